"""The grids. Their directions are written in rules/grids/ alone, and read from there."""

import re
from functools import cache

from life_logic import resources
from life_logic.errors import LifeLogicError, did_you_mean
from life_logic.world.cells import Cell

GRIDS = ("square", "hex", "von-neumann")

_STEP = re.compile(r'^\+step\("(\w+)", (-?\d+), (-?\d+)\)', re.MULTILINE)


@cache
def steps_of(grid: str) -> dict[str, Cell]:
    """Each direction with its step across and down, clockwise from north."""
    text = (resources.RULES / "grids" / f"{grid}.dl").read_text(encoding="utf-8")
    return {direction: (int(across), int(down)) for direction, across, down in _STEP.findall(text)}


BITS = {direction: 2**place for place, direction in enumerate(steps_of("square"))}
"""What each direction adds to a shape."""


def distance_on(grid: str, offset: Cell) -> int:
    """The fewest steps that lead so far across and down."""
    across, down = offset
    signs = max(-1, min(1, across)), max(-1, min(1, down))
    has_the_diagonal = signs in steps_of(grid).values()
    return max(abs(across), abs(down)) if has_the_diagonal else abs(across) + abs(down)


def check_grid(grid: str) -> None:
    """Refuse an unknown grid."""
    if not isinstance(grid, str) or grid not in GRIDS:
        mend = did_you_mean(str(grid), GRIDS) or f"Use {', '.join(GRIDS)}."
        raise LifeLogicError(f"There is no grid called {grid!r}. {mend}")
