"""Why a cell is alive, and whether two formulations are one rule."""
