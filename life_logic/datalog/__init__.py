"""Evaluation: the clauses in force, put in order and handed to pyDatalog."""
