"""The grids: which cells are a cell's neighbours. Their steps are read from rules/grids/."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from life_logic import resources
from life_logic.errors import LifeLogicError, did_you_mean
from life_logic.world.cells import Cell

if TYPE_CHECKING:
    from life_logic.world.stencil import Stencil

_STEP = re.compile(r'^\+step\("(\w+)", ([-\d, ]+)\)', re.MULTILINE)


@dataclass(frozen=True, eq=False, repr=False)
class Grid(str):
    """A grid's steps and traits.

    Like a member of a `StrEnum`, it is also its name: it prints, compares and goes into JSON as
    that text. So a user can write `rule.grid == "hex"`, while our own code asks for a trait.
    """

    name: str
    steps: Mapping[str, Cell]
    """Each named direction with its offset, clockwise from north."""
    suffix: str = ""
    """The letter that ends a rule string for this grid, as in B2/S34H."""
    has_hexagons: bool = False
    """Whether its cells are drawn and turned as hexagons, and not as squares or cubes."""

    def __new__(cls, name: str, *fields: object, **traits: object) -> Self:
        return super().__new__(cls, name)

    def __reduce__(self) -> tuple[Callable[..., "Grid"], tuple[Any, ...]]:
        return grid_named, (self.name,)

    @cached_property
    def offsets(self) -> tuple[Cell, ...]:
        """Where a cell's neighbours lie."""
        return tuple(self.steps.values())

    @cached_property
    def stencil(self) -> "Stencil":
        """What each offset adds to a cell's count of live neighbours."""
        from life_logic.world.stencil import Stencil  # it needs NumPy

        return Stencil.of(dict.fromkeys(self.offsets, 1))

    @property
    def neighbours(self) -> int:
        """How many neighbours a cell has."""
        return len(self.offsets)

    @property
    def counts(self) -> range:
        """From the least count of live neighbours to the greatest."""
        return range(self.neighbours + 1)

    @property
    def reach(self) -> int:
        """How many columns, rows or layers away a neighbour can be."""
        return 1

    @property
    def dimensions(self) -> int:
        """The number of axes."""
        return len(self.offsets[0])

    @property
    def is_wide(self) -> bool:
        return isinstance(self, WideGrid)

    @property
    def has_shapes(self) -> bool:
        """Whether its directions are among the square's eight, so a rule can name shapes."""
        return self.is_flat and not self.is_wide

    @property
    def is_flat(self) -> bool:
        return self.dimensions == 2

    @property
    def has_layers(self) -> bool:
        return self.dimensions == 3

    @property
    def origin(self) -> Cell:
        """The cell [0,0], or [0,0,0]. As an offset, it is the cell itself."""
        return (0,) * self.dimensions

    def distance(self, offset: Cell) -> int:
        """The number of steps needed to cover an offset, where a step leads to a touching cell."""
        signs = tuple(max(-1, min(1, part)) for part in offset)
        is_straight = self.has_layers or signs in self.offsets
        return max(map(abs, offset)) if is_straight else sum(map(abs, offset))


class WideGrid(Grid):
    """A grid of Larger than Life, with a name like R5,NM. Its directions have no names."""

    shape: str
    """What follows the N of its rule strings."""
    _reach: int

    def __new__(cls, reach: int, shape: str, *fields: object) -> Self:
        return super().__new__(cls, f"R{reach},N{shape}")

    def __init__(self, reach: int, shape: str, stencil: "Stencil", has_hexagons: bool) -> None:
        super().__init__(str(self), MappingProxyType({}), has_hexagons=has_hexagons)
        vars(self).update(shape=shape, stencil=stencil, _reach=reach)

    def __reduce__(self) -> tuple[Callable[..., Grid], tuple[Any, ...]]:
        return WideGrid, (self.reach, self.shape, self.stencil, self.has_hexagons)

    @cached_property
    def offsets(self) -> tuple[Cell, ...]:
        return tuple(self.stencil.by_offset)

    @property
    def neighbours(self) -> int:
        return self.stencil.size

    @property
    def counts(self) -> range:
        return self.stencil.totals

    @property
    def reach(self) -> int:
        return self._reach

    @property
    def dimensions(self) -> int:
        return 2

    @property
    def is_listed(self) -> bool:
        """Whether its rule strings spell out each offset, after N@ or NW."""
        return len(self.shape) > 1

    def distance(self, offset: Cell) -> int:
        return (HEX if self.has_hexagons else SQUARE).distance(offset)


def _from_its_file(name: str, suffix: str = "", has_hexagons: bool = False) -> Grid:
    text = (resources.RULES / "grids" / f"{name}.dl").read_text(encoding="utf-8")
    steps = {way: tuple(map(int, step.split(","))) for way, step in _STEP.findall(text)}
    return Grid(name, MappingProxyType(steps), suffix, has_hexagons)


SQUARE = _from_its_file("square")
HEX = _from_its_file("hex", suffix="H", has_hexagons=True)
VON_NEUMANN = _from_its_file("von-neumann", suffix="V")
CUBE = _from_its_file("cube")
CUBES = (
    CUBE,
    _from_its_file("cube-face", suffix="F"),
    _from_its_file("cube-corner", suffix="C"),
    _from_its_file("cube-edge", suffix="E"),
)

GRIDS = (SQUARE, HEX, VON_NEUMANN, CUBE)
"""The grids that the front ends offer by name."""
FLAT_GRIDS = tuple(grid for grid in GRIDS if grid.is_flat)

BITS = {direction: 2**place for place, direction in enumerate(SQUARE.steps)}
"""Each direction's bit in a shape, which is a bit mask of neighbours."""


def grid_named(name: object) -> Grid:
    """The grid with this name, or the name itself if it is a grid. Raises if there is none."""
    if isinstance(name, Grid):
        return name
    for grid in (*GRIDS, *CUBES):
        if isinstance(name, str) and grid == name:
            return grid
    mend = did_you_mean(str(name), GRIDS) or f"Use {', '.join(GRIDS)}."
    raise LifeLogicError(f"There is no grid called {name!r}. {mend}")


@cache
def some_wide_grid() -> Grid:
    """An example of a wide grid, for where only the form of its directions matters."""
    return WideGrid(1, "@ff", SQUARE.stencil, SQUARE.has_hexagons)


def usual_grid(dimensions: int) -> Grid:
    """The grid for cells with this many numbers, where nothing names another."""
    return CUBE if dimensions == 3 else SQUARE


class Symmetry(NamedTuple):
    """A rotation or a reflection of a flat grid."""

    right: Cell
    """Where one step right goes."""
    down: Cell
    """Where one step down goes."""

    def image(self, cell: Cell) -> Cell:
        column, row = cell
        return (
            column * self.right[0] + row * self.down[0],
            column * self.right[1] + row * self.down[1],
        )

    def after(self, other: "Symmetry") -> "Symmetry":
        return Symmetry(self.image(other.right), self.image(other.down))


_EVERYWHERE = {
    "diagonal": Symmetry((0, 1), (1, 0)),
    "anti-diagonal": Symmetry((0, -1), (-1, 0)),
    "half-turn": Symmetry((-1, 0), (0, -1)),
}
_ON_SQUARES = _EVERYWHERE | {
    "left-right": Symmetry((-1, 0), (0, 1)),
    "top-bottom": Symmetry((1, 0), (0, -1)),
    "quarter-turn": Symmetry((0, 1), (-1, 0)),
}
_ON_HEXAGONS = _EVERYWHERE | {
    "left-right": Symmetry((-1, 0), (1, 1)),
    "top-bottom": Symmetry((1, 0), (-1, -1)),
    "third-turn": Symmetry((0, 1), (-1, -1)),
    "sixth-turn": Symmetry((1, 1), (-1, 0)),
}
SYMMETRY_NAMES = tuple(sorted(_ON_SQUARES | _ON_HEXAGONS))


def named_symmetries(grid: Grid) -> dict[str, Symmetry]:
    return _ON_HEXAGONS if grid.has_hexagons else _ON_SQUARES


@cache
def symmetries(grid: Grid) -> frozenset[Symmetry]:
    """Every symmetry of a grid: the named ones and their pairwise compositions."""
    named = named_symmetries(grid).values()
    return frozenset(second.after(first) for first in named for second in named).union(named)
