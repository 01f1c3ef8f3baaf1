"""Compares our runs with SWI-Prolog's, cell by cell."""
