"""How a world looks in a picture, whatever the file's format.

Live cells are dark blue, and further states fade from vermilion to pale amber. Blue and orange stay
apart in each common kind of colour blindness, and every state differs in lightness too.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache
from itertools import combinations, product
from math import sqrt
from operator import sub
from typing import NamedTuple

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.progress import heartbeat
from life_logic.world import Board, Box, Cell, Grid, Rule, World
from life_logic.world.cells import batches, extent_of, plus
from life_logic.world.text import view_of

COLOURS = {"outside": "#e9ecef", "dead": "#ffffff", "line": "#ced4da", "alive": "#14508c"}
_SECOND_STATE, _LAST_STATE = "#d55e00", "#f6d58e"

ROW_PITCH = sqrt(3) / 2
"""The distance between rows of hexagons whose centres are 1 apart."""
TIP = 1 / sqrt(3)
"""The distance from such a hexagon's centre to its top."""

Point = tuple[float, float]
# The three visible faces: each one's corners, and the colour and share that shade it.
_FACES = (
    (((0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)), "#ffffff", 0.35),
    (((0, 1, 0), (1, 1, 0), (1, 1, 1), (0, 1, 1)), "#ffffff", 0.0),
    (((1, 0, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1)), "#000000", 0.25),
)


def colour_of(state: int, states: int) -> str:
    """The colour of a state, under a rule with `states` states."""
    if state < 2:
        return COLOURS["alive" if state else "dead"]
    return _mixed(_SECOND_STATE, _LAST_STATE, (state - 2) / max(1, states - 3))


def palette_of(rule: Rule) -> list[str]:
    """Each state's colour: the one that the rule's table gives it, or else ours."""
    given = dict(enumerate(rule.table.colours if rule.table else ()))
    return [given.get(state) or colour_of(state, rule.states) for state in range(rule.states)]


def _mixed(colour: str, other: str, share: float) -> str:
    """A blend of two colours, in which `share` is the fraction of `other`."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return f"#{bytes(round(ours + (theirs - ours) * share) for ours, theirs in pairs).hex()}"


def picture_view(cells: Set[Cell], board: Board) -> Box:
    """The cells that a picture shows: along an endless side, a little more than the pattern."""
    return board.box if board.finite else board.across(view_of(cells, board).widened(2))


def frame_of(view: Box, board: Board, grid: Grid) -> tuple[float, float, float, float]:
    """The left, top, width and height of the drawing, in cell widths."""
    if not grid.has_hexagons:
        return -0.5, -0.5, view.width, view.height
    height = (view.height - 1) * ROW_PITCH + 2 * TIP
    if board.traits.leans:
        return -0.5, -TIP, board.columns + 0.5, height
    lean = (view.height - 1) / 2
    return -0.5 - lean, -TIP, view.width + lean, height


class Stage(NamedTuple):
    """The box that is drawn round the cube's cells, in isometric view.

    Columns run down to the right, rows down to the left, and layers straight down.
    """

    low: Cell
    high: Cell
    """The far corner, just beyond the last cell."""

    def point(self, corner: Cell) -> Point:
        """Where a cell's first corner is drawn, in cell widths from the drawing's top left."""
        right, lower = _projected(tuple(map(sub, corner, self.low)))
        rows = self.high[1] - self.low[1]
        return 0.5 + rows * sqrt(3) / 2 + right, 0.5 + lower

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
        for cell in sorted(_in_sight(world.cells), key=lambda c: (c[0] + c[1] - c[2], c)):
            heartbeat()
            x, y = self.point(cell)
            for corners, colour in _shaded_faces(world.states[cell], world.rule.states):
                yield [(x + right, y + lower) for right, lower in corners], colour


def _projected(step: Cell) -> Point:
    """How far right and down the picture a step in the cube goes."""
    across, down, on = step
    return (across - down) * sqrt(3) / 2, (across + down) / 2 + on


@cache
def _shaded_faces(state: int, states: int) -> list[tuple[list[Point], str]]:
    """The faces of a cell in this state, measured from its first corner, with their colours."""
    colour = colour_of(state, states)
    return [
        (list(map(_projected, corners)), _mixed(colour, light, share))
        for corners, light, share in _FACES
    ]


def _in_sight(cells: Set[Cell]) -> Iterable[Cell]:
    """The nearest cell on each line of sight, which hides the others on that line."""
    nearest: dict[tuple[int, int], Cell] = {}
    for batch in batches(cells):  # the top layer comes first, and is the nearest
        heartbeat()
        for cell in batch:
            column, row, layer = cell
            nearest.setdefault((column + layer, row + layer), cell)
        if len(nearest) > limits.ISOMETRIC_CELLS:
            raise LimitError(
                f"A picture of the cube can show {limits.ISOMETRIC_CELLS:,} cells, and more than "
                "that are in sight. Save the world as RLE3, or draw a smaller one."
            )
    return nearest.values()


def stage_for(worlds: Sequence[World]) -> Stage:
    """The box to draw: a finite board, or else the cells of all the worlds with a margin."""
    if (board := worlds[0].board).finite:
        return Stage((1, 1, 1), plus(board.size, (1, 1, 1)))
    extents = (extent_of(world.cells) for world in worlds if world.cells)
    corners = {tuple(span[end] for span in spans) for spans in extents for end in (0, -1)}
    spans = extent_of(corners or {(0, 0, 0)})
    return Stage(tuple(span.start - 1 for span in spans), tuple(span.stop + 1 for span in spans))
