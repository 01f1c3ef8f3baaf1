"""Queries on any relation, in a world of any size."""
