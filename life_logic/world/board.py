"""A board's kind and size. Its adjacency is defined by the clauses in rules/boards/."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from math import prod
from typing import NamedTuple

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError, did_you_mean
from life_logic.world.cells import Box, Cell, around, bounding_box, layers_of, slanted_span
from life_logic.world.checks import listed, whole_number
from life_logic.world.grids import CUBE, HEX, Grid


class BoardKind(NamedTuple):
    """The traits of a kind of board, such as whether its edges are joined."""

    walled: bool = False
    """The board has an edge with nothing beyond it."""
    glued: bool = False
    """The board's edges are joined."""
    twisted: bool = False
    """Across some join, the way back is not the opposite way."""
    pinched: bool = False
    """At any size, some cell has two directions that lead to the same cell."""
    leans: bool = False
    """The rows are offset against the hex axes, so that the board is a rectangle on screen."""
    is_square: bool = False
    """Rows are joined to columns, so there must be as many of each."""
    suits_every_grid: bool = False
    """The cube and the wide grids can have this board too."""
    endless: bool = False
    """The board has a width, and no ends. Its size is 0 along its length."""
    shifts: tuple[bool, bool] = (False, False)
    """Whether the top and bottom edges can be shifted, and whether the sides can."""

    @property
    def grid(self) -> Grid | None:
        """The grid that this kind requires; None if it has no such requirement."""
        return HEX if self.leans else None


BOARD_KINDS = {
    "bounded": BoardKind(walled=True, suits_every_grid=True),
    "torus": BoardKind(glued=True, suits_every_grid=True, shifts=(True, True)),
    "klein": BoardKind(glued=True, twisted=True, shifts=(False, True)),
    "klein-top": BoardKind(glued=True, twisted=True, shifts=(True, False)),
    "cross": BoardKind(glued=True, twisted=True, pinched=True),
    "sphere": BoardKind(glued=True, twisted=True, pinched=True, is_square=True),
    "honeycomb": BoardKind(walled=True, leans=True),
    "strip": BoardKind(walled=True, endless=True),
    "tube": BoardKind(glued=True, endless=True),
    "plane": BoardKind(suits_every_grid=True),
}
LEANING_KIND = next(name for name, kind in BOARD_KINDS.items() if kind.leans)
NO_SHIFT = (0, 0)


def board_kind(name: object) -> BoardKind:
    """The kind with this name. Raises `LifeLogicError` if there is none."""
    if not isinstance(name, str) or name not in BOARD_KINDS:
        mend = did_you_mean(str(name), BOARD_KINDS) or f"Use {', '.join(BOARD_KINDS)}."
        raise LifeLogicError(f"There is no board called {name!r}. {mend}")
    return BOARD_KINDS[name]


def kinds_for(grid: Grid) -> list[str]:
    """The names of the plane and of the finite boards that a grid can have.

    What holds of each cell on all of these holds on the rest. Near any cell, a strip is like a
    bounded board and a tube is like a torus.
    """
    return [name for name in all_kinds_for(grid) if not BOARD_KINDS[name].endless]


def all_kinds_for(grid: Grid) -> list[str]:
    """The names of the boards that a grid can have."""
    if not grid.has_shapes:
        return [name for name, kind in BOARD_KINDS.items() if kind.suits_every_grid]
    return [name for name, kind in BOARD_KINDS.items() if kind.grid in (None, grid)]


@dataclass(frozen=True, slots=True, repr=False)
class Board:
    """Where cells can be. Each side counts its cells from 1, or has the size 0 and no end."""

    kind: str = "plane"
    columns: int = 0
    rows: int = 0
    layers: int = 0
    """0, except on a finite board of the cube grid."""
    shift: tuple[int, int] = field(default=NO_SHIFT, kw_only=True)
    """How far right a step over the bottom slides, and how far down one over the right side."""

    def __post_init__(self) -> None:
        board_kind(self.kind)
        for side in ("columns", "rows", "layers"):
            object.__setattr__(self, side, whole_number(getattr(self, side), f"A board's {side}"))
        self._check_size()
        object.__setattr__(self, "shift", self._checked_shift())

    def _check_size(self) -> None:
        if self.is_plane:
            if any(self.size):
                raise LifeLogicError("The plane has no size. Drop the size, or pick another board.")
        elif self.traits.endless and not min(self.size) == 0 < max(self.columns, self.rows):
            raise LifeLogicError(
                f"A {self.kind} has a width and no ends, so it cannot be {size_text(self.size)}. "
                "Give 0 for its length: 0x20 runs left and right, and 30x0 up and down."
            )
        elif self.finite and min(self.size) < 1:
            raise LifeLogicError(
                f"A board of {size_text(self.size)} has no cells. The smallest is 1x1."
            )
        elif self.layers and not self.traits.suits_every_grid:
            raise LifeLogicError(
                f"A {self.kind} board is flat. The cube grid has {', '.join(kinds_for(CUBE))}."
            )
        elif max(self.size) > limits.BOARD_SIDE:
            raise LimitError(
                f"A board of {size_text(self.size)} is too large: the limit is "
                f"{limits.BOARD_SIDE:,} a side. The plane has no edges at all."
            )
        elif self.traits.is_square and self.columns != self.rows:
            raise LifeLogicError(
                f"A sphere joins its top to its left side, so it must be square, "
                f"not {self.columns}x{self.rows}."
            )

    def _checked_shift(self) -> tuple[int, int]:
        """The shift, without any whole laps."""
        given = [whole_number(part, "A shift") for part in listed(self.shift, "A shift")]
        if len(given) != len(NO_SHIFT):
            raise LifeLogicError("A shift is two numbers, across and down, like (7, 0).")
        if not any(given):
            return NO_SHIFT
        if self.layers or not any(self.traits.shifts):
            raise LifeLogicError(
                f"A {'board with layers' if self.layers else self.kind} cannot be shifted: only "
                "a flat torus or a Klein bottle can. Drop the shift."
            )
        across, down = map(_without_laps, given, self.size)
        if across and down:
            raise LifeLogicError("Only one pair of edges can be shifted. Make the other shift 0.")
        axis = 0 if across else 1
        suits_a_twist = self.traits.shifts[axis] and across + down == 1 and self.size[axis] % 2 == 0
        if self.traits.twisted and (across or down) and not suits_a_twist:
            only = "1,0" if self.traits.shifts[0] else "0,1"
            raise LifeLogicError(
                f"A {self.kind} board can only be shifted by {only}, along its reversed edges, and "
                "only if their length is even."
            )
        return across, down

    def __str__(self) -> str:
        if self.is_plane:
            return self.kind
        shifted = f" shifted by {self.shift[0]},{self.shift[1]}" if self.is_shifted else ""
        return f"{self.kind} {size_text(self.size)}{shifted}"

    def __repr__(self) -> str:
        layers = f", layers={self.layers}" if self.layers else ""
        shift = f", shift={self.shift}" if self.is_shifted else ""
        return f"Board(kind={self.kind!r}, columns={self.columns}, rows={self.rows}{layers}{shift})"

    @property
    def size(self) -> tuple[int, ...]:
        """Its columns and rows, and its layers if it has any."""
        return (self.columns, self.rows, self.layers) if self.layers else (self.columns, self.rows)

    @property
    def area(self) -> int:
        """How many cells a finite board has."""
        return prod(self.size)

    @property
    def finite(self) -> bool:
        return not (self.is_plane or self.traits.endless)

    @property
    def is_plane(self) -> bool:
        return self.kind == "plane"

    @property
    def is_shifted(self) -> bool:
        return self.shift != NO_SHIFT

    @property
    def shortest_side(self) -> int:
        """The shortest of the sides that have an end."""
        return min(side for side in self.size if side)

    @property
    def in_words(self) -> str:
        """What to call it in a sentence."""
        return "the plane" if self.is_plane else f"the board '{self}'"

    @property
    def traits(self) -> BoardKind:
        return BOARD_KINDS[self.kind]

    def suits(self, grid: Grid) -> bool:
        has_its_layers = not self.finite or bool(self.layers) == grid.has_layers
        can_shift = grid.has_shapes or not self.is_shifted
        return self.kind in all_kinds_for(grid) and has_its_layers and can_shift

    @property
    def box(self) -> Box:
        """The smallest box that holds the board. An endless side goes to the coordinates' limit."""
        if self.traits.endless:
            return self.across(Box(0, 0, 1, 1).widened(limits.COORDINATE))
        return Box(1, 1, self.columns + self.indent(self.rows), self.rows)

    def has_room_for(self, box: Box) -> bool:
        """Whether a box is no wider and no higher than the board."""
        return self.is_plane or (box.width <= self.box.width and box.height <= self.box.height)

    def across(self, box: Box) -> Box:
        """The stretch of a tube or a strip that a box lies along. On the plane, the box itself."""
        if self.columns:
            box = box._replace(left=1, width=self.columns)
        if self.rows:
            box = box._replace(top=1, height=self.rows)
        return box

    def around(self, cells: Iterable[Cell], distance: int) -> set[Cell]:
        """The cells within so many columns and rows of these, where no join twists or shifts."""
        near = around(cells, distance)
        if self.is_plane:
            return near
        if self.traits.glued:
            return {tuple(map(_wrapped, cell, self.size)) for cell in near}
        return {cell for cell in near if cell in self}

    def indent(self, row: int) -> int:
        """How many columns a row skips."""
        return row // 2 if self.traits.leans else 0

    def cells(self) -> list[Cell]:
        """Every cell of a finite board, in reading order."""
        if self.traits.endless:
            raise LifeLogicError(f"A {self.kind} has no end, so its cells cannot be listed.")
        if self.layers:
            return [(*c, layer) for layer in range(1, self.layers + 1) for c in self.box.cells()]
        return [cell for cell in self.box.cells() if cell in self]

    def __contains__(self, cell: Cell) -> bool:
        if self.layers:
            return all(1 <= part <= side for part, side in zip(cell, self.size, strict=True))
        column, row, *_ = cell
        has_the_row = not self.rows or 1 <= row <= self.rows
        has_the_column = not self.columns or 1 <= column - self.indent(row) <= self.columns
        return has_the_row and has_the_column

    def clearance(self, cells: Set[Cell]) -> int | None:
        """The cells' distance to the rim: 0 on it, less outside. None with no cells or no rim."""
        box = bounding_box(cells)
        if box is None or self.is_plane:
            return None
        left, right = slanted_span(cells) if self.traits.leans else (box.left, box.right)
        gaps = []
        if self.columns:
            gaps += [left - 1, self.columns - right]
        if self.rows:
            gaps += [box.top - 1, self.rows - box.bottom]
        if self.layers:
            layers = layers_of(cells)
            gaps += [layers[0] - 1, self.layers - layers[-1]]
        return min(gaps)


def _without_laps(shift: int, side: int) -> int:
    """What is left of a shift, with its sign."""
    return shift % side if shift >= 0 else -(-shift % side)


def _wrapped(number: int, side: int) -> int:
    return (number - 1) % side + 1 if side else number


def size_text(size: tuple[int, ...]) -> str:
    return "x".join(map(str, size))


PLANE = Board()
