"""A cell with its neighbours, and its picture in text."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from life_logic.world import shapes
from life_logic.world.cells import Box, Cell
from life_logic.world.grids import BITS, Grid, symmetries
from life_logic.world.text import symbol_of

_PICTURE_REACH = 10  # columns and rows each way


class Neighbourhood(NamedTuple):
    """A two-state neighbourhood on a flat grid, as bit masks."""

    alive: bool
    shape: int
    """The directions that lead to a live cell."""
    missing: int = 0
    """The directions that lead off the board."""

    @property
    def population(self) -> int:
        return self.alive + self.shape.bit_count()

    def picture(self, grid: Grid) -> str:
        return self.as_states(grid).picture()

    def as_states(self, grid: Grid) -> "Surroundings":
        on_board = {way: step for way, step in grid.steps.items() if not self.missing & BITS[way]}
        states = {step: 1 if self.shape & BITS[way] else 0 for way, step in on_board.items()}
        return Surroundings(grid, {(0, 0): int(self.alive), **states})


class Surroundings(NamedTuple):
    """A neighbourhood with any number of states, on any grid."""

    grid: Grid
    states: Mapping[Cell, int]
    """The states by offset from the centre. Offsets that are off the board are left out."""
    further: tuple[Cell, ...] = ()
    """The offsets beyond the grid's neighbours that a program looks at."""

    @property
    def is_cropped(self) -> bool:
        """Whether a picture shows only its middle."""
        return self.grid.reach > _PICTURE_REACH and self.grid.stencil.reach > _PICTURE_REACH

    def pictured(self) -> list[Cell]:
        """The offsets that a picture shows."""
        offsets: Iterable[Cell] = self.grid.offsets
        if self.is_cropped:
            middle = Box(0, 0, 1, 1).widened(_PICTURE_REACH).cells()
            offsets = filter(self.grid.stencil.weight_of, middle)
        return [self.grid.origin, *offsets, *self.further]

    def picture(self) -> str:
        """A line for each row, with the centre in brackets and # beyond an edge.

        The cube's three layers stand side by side.
        """
        marks: dict[tuple[int, int], str] = {}
        for offset in self.pictured():
            across, down = offset[:2]
            place = 2 * across - (down if self.grid.has_hexagons else 0)
            place += 9 * offset[2] if self.grid.has_layers else 0
            marks[place, down] = symbol_of(self.states[offset]) if offset in self.states else "#"
        marks[-1, 0], marks[1, 0] = "[", "]"
        places, rows = zip(*marks, strict=True)
        return "\n".join(
            "".join(
                marks.get((place, row), " ") for place in range(min(places), max(places) + 1)
            ).rstrip()
            for row in range(min(rows), max(rows) + 1)
        )


def all_neighbourhoods(grid: Grid, missing: int = 0) -> list[Neighbourhood]:
    """Every neighbourhood of a cell that lacks these directions."""
    possible = [shape for shape in shapes.all_shapes(grid) if not shape & missing]
    return [Neighbourhood(alive, shape, missing) for alive in (False, True) for shape in possible]


def one_of_each_kind(neighbourhoods: list[Neighbourhood], grid: Grid) -> list[Neighbourhood]:
    """The neighbourhoods, smallest first, without rotations and reflections of earlier ones."""
    kinds: dict[object, Neighbourhood] = {}
    for one in sorted(neighbourhoods, key=lambda n: (n.population, n.missing.bit_count(), n)):
        images = [
            (shapes.turned(one.shape, way, grid), shapes.turned(one.missing, way, grid))
            for way in symmetries(grid)
        ]
        kinds.setdefault((one.alive, min(images)), one)
    return list(kinds.values())
