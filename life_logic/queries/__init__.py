"""Asks any relation about one world, however large that is."""
