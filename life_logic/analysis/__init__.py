"""Watching a run: edges, cycles, and what kind of thing a pattern is."""
