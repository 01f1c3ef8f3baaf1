"""Asking about a world, and watching a run: edges, cycles, and what a pattern settles into."""
