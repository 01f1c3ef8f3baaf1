"""The checks that make clauses into sound relations."""
