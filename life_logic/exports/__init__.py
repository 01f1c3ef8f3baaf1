"""The clauses in force, in other languages."""
