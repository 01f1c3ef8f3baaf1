"""Parses a Prolog program's output, whose format is not known in advance."""
