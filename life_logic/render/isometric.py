"""The cube in isometric view: columns run down to the right, rows to the left, and layers down."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import sqrt
from typing import NamedTuple

from life_logic.render.colours import colour_of, mixed
from life_logic.world import Cell, World
from life_logic.world.cells import extent_of, plus

Point = tuple[float, float]
# The three visible faces: each one's corners, and the colour and share that shade it.
_FACES = (
    (((0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)), "#ffffff", 0.35),
    (((0, 1, 0), (1, 1, 0), (1, 1, 1), (0, 1, 1)), "#ffffff", 0.0),
    (((1, 0, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1)), "#000000", 0.25),
)
_TOWARDS_THE_EYE = (1, 1, -1)


class Stage(NamedTuple):
    """The box that is drawn round the cells."""

    low: Cell
    high: Cell
    """The far corner, just beyond the last cell."""

    def point(self, corner: Cell) -> Point:
        """Where a cell's first corner is drawn, in cell widths from the drawing's top left."""
        across, down, on = (part - first for part, first in zip(corner, self.low, strict=True))
        rows = self.high[1] - self.low[1]
        return 0.5 + (across - down + rows) * sqrt(3) / 2, 0.5 + (across + down) / 2 + on

    @property
    def size(self) -> Point:
        rightmost = self.point((self.high[0], *self.low[1:]))
        return rightmost[0] + 0.5, self.point(self.high)[1] + 0.5

    def edges(self) -> Iterator[list[Point]]:
        """The box's edges, except the three that would pass in front of the cells."""
        nearest = (*self.high[:2], self.low[2])
        corners = (c for c in product(*zip(self.low, self.high, strict=True)) if c != nearest)
        for ends in combinations(corners, 2):
            if sum(one != other for one, other in zip(*ends, strict=True)) == 1:
                yield list(map(self.point, ends))

    def faces(self, world: World) -> Iterator[tuple[list[Point], str]]:
        """Yields each cell face to draw with its colour, the farthest first."""
        for cell in sorted(world.cells, key=lambda cell: (cell[0] + cell[1] - cell[2], cell)):
            if plus(cell, _TOWARDS_THE_EYE) not in world.cells:
                colour = colour_of(world.states[cell], world.rule.states)
                for corners, light, share in _FACES:
                    yield [self.point(plus(cell, c)) for c in corners], mixed(colour, light, share)


def stage_for(worlds: Sequence[World]) -> Stage:
    """The box to draw: a finite board, or else the cells of all the worlds with a margin."""
    if (board := worlds[0].board).finite:
        return Stage((1, 1, 1), plus(board.size, (1, 1, 1)))
    spans = extent_of({cell for world in worlds for cell in world.cells} or {(0, 0, 0)})
    return Stage(tuple(span.start - 1 for span in spans), tuple(span.stop + 1 for span in spans))
