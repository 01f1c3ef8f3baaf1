"""Exports the clauses in force to Prolog and to clingo."""
