"""Pictures of worlds and of runs, and the layout of text."""
