"""The grids. Their directions are read from rules/grids/."""

import re
from functools import cache

from life_logic import resources
from life_logic.errors import LifeLogicError, did_you_mean
from life_logic.world.cells import Cell

FLAT_GRIDS = ("square", "hex", "von-neumann")
CUBE = "cube"
GRIDS = (*FLAT_GRIDS, CUBE)

_STEP = re.compile(r'^\+step\("(\w+)", ([-\d, ]+)\)', re.MULTILINE)


@cache
def steps_of(grid: str) -> dict[str, Cell]:
    """Each direction with its step, clockwise from north."""
    text = (resources.RULES / "grids" / f"{grid}.dl").read_text(encoding="utf-8")
    return {way: tuple(map(int, step.split(","))) for way, step in _STEP.findall(text)}


BITS = {direction: 2**place for place, direction in enumerate(steps_of("square"))}
"""Each direction's bit in a shape, which is a bit mask of neighbours."""


def dimensions_of(grid: str) -> int:
    return len(steps_of(grid)["n"])


def is_flat(grid: str) -> bool:
    return dimensions_of(grid) == 2


def has_layers(grid: str) -> bool:
    return dimensions_of(grid) == 3


def origin_of(grid: str) -> Cell:
    """The cell [0,0], or [0,0,0]. As an offset, it is the cell itself."""
    return (0,) * dimensions_of(grid)


def distance_on(grid: str, offset: Cell) -> int:
    """The number of grid steps needed to cover an offset."""
    signs = tuple(max(-1, min(1, part)) for part in offset)
    has_the_diagonal = signs in steps_of(grid).values()
    return max(map(abs, offset)) if has_the_diagonal else sum(map(abs, offset))


def check_grid(grid: str) -> None:
    """Refuse an unknown grid."""
    if not isinstance(grid, str) or grid not in GRIDS:
        mend = did_you_mean(str(grid), GRIDS) or f"Use {', '.join(GRIDS)}."
        raise LifeLogicError(f"There is no grid called {grid!r}. {mend}")
