"""Cells, boxes, and what can be asked of any set of cells, whether tuples or packed bits."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Set
from itertools import islice
from numbers import Integral, Real
from typing import NamedTuple

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError

Cell = tuple[int, int]
"""(column, row). Columns grow rightwards, rows downwards."""

_BATCH = 50_000


class Box(NamedTuple):
    """A rectangle of cells."""

    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width - 1

    @property
    def bottom(self) -> int:
        return self.top + self.height - 1

    def holds(self, cell: Cell) -> bool:
        return self.left <= cell[0] <= self.right and self.top <= cell[1] <= self.bottom

    def widened(self, margin: int) -> "Box":
        left, top, width, height = self
        return Box(left - margin, top - margin, width + 2 * margin, height + 2 * margin)

    def cells(self) -> list[Cell]:
        """Every cell of the box, in reading order."""
        columns = range(self.left, self.right + 1)
        return [(column, row) for row in range(self.top, self.bottom + 1) for column in columns]


class BulkCells(Set[Cell]):
    """An immutable set that answers for all its cells at once. It iterates in reading order.

    The packed set implements it; naming it here keeps NumPy out of small runs.
    """

    @abstractmethod
    def bounding_box(self) -> Box | None: ...

    @abstractmethod
    def shifted(self, across: int, down: int) -> Set[Cell]: ...

    @abstractmethod
    def slanted_span(self) -> tuple[int, int]: ...

    # A caller cannot tell when cells get packed, so frozenset's named methods are here too.
    def union(self, *others: Iterable[Cell]) -> Set[Cell]:
        return frozenset(self).union(*others)

    def intersection(self, *others: Iterable[Cell]) -> Set[Cell]:
        return frozenset(self).intersection(*others)

    def difference(self, *others: Iterable[Cell]) -> Set[Cell]:
        return frozenset(self).difference(*others)

    def symmetric_difference(self, other: Iterable[Cell]) -> Set[Cell]:
        return frozenset(self).symmetric_difference(other)

    def issubset(self, other: Iterable[Cell]) -> bool:
        return frozenset(self).issubset(other)

    def issuperset(self, other: Iterable[Cell]) -> bool:
        return all(cell in self for cell in other)


def bounding_box(cells: Set[Cell]) -> Box | None:
    """The smallest box that holds the cells; None if there are none."""
    if isinstance(cells, BulkCells):
        return cells.bounding_box()
    if not cells:
        return None
    columns, rows = zip(*cells, strict=True)
    left, top = min(columns), min(rows)
    return Box(left, top, max(columns) - left + 1, max(rows) - top + 1)


def shifted(cells: Set[Cell], across: int, down: int) -> Set[Cell]:
    """The same shape, moved."""
    if isinstance(cells, BulkCells):
        return cells.shifted(across, down)
    return frozenset((column + across, row + down) for column, row in cells)


def around(cells: Iterable[Cell], distance: int) -> set[Cell]:
    """The cells, and those within so many columns and rows of one."""
    span = range(-distance, distance + 1)
    widened = {(column + step, row) for column, row in cells for step in span}
    return {(column, row + step) for column, row in widened for step in span}


def slanted_span(cells: Set[Cell]) -> tuple[int, int]:
    """The least and greatest of `column - row // 2`: how far hexagons reach across the screen."""
    if isinstance(cells, BulkCells):
        return cells.slanted_span()
    places = [column - row // 2 for column, row in cells]
    return min(places), max(places)


def in_reading_order(cells: Iterable[Cell]) -> list[Cell]:
    """By row, then by column."""
    return sorted(cells, key=lambda cell: (cell[1], cell[0]))


def cell_text(cell: Cell) -> str:
    """A cell as the Prolog writes it."""
    return f"[{cell[0]},{cell[1]}]"


def whole_number(value: object, what: str) -> int:
    """The value as an int. NumPy's integers pass; floats, text and booleans do not."""
    if type(value) is int:
        return value
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise LifeLogicError(f"{what} must be a whole number, not {value!r}.")
    return int(value)


def at_least(least: int, value: object, what: str) -> None:
    """Refuse anything but a whole number of this size or more."""
    if whole_number(value, what) < least:
        raise LifeLogicError(f"{what} must be {least} or more, not {value}.")


def check_timeout(seconds: object) -> None:
    if isinstance(seconds, bool) or not (isinstance(seconds, Real) and float(seconds) > 0):
        raise LifeLogicError(f"The timeout must be above 0 seconds, not {seconds!r}.")


def as_text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise LifeLogicError(f"{what} must be text, not {value!r:.60}.")
    return value


def listed(values: object, what: str) -> list[object]:
    """The items of a list, set or other collection that a caller passed."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise LifeLogicError(f"{what} must be a list, not {values!r}.")
    return list(values)


def as_cell(value: object) -> Cell:
    """A caller's [column, row] pair as a cell."""
    if type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int:
        return value
    pair = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else []
    if len(pair) != 2:
        raise LifeLogicError(f"{value!r} is not a cell. Write it as [column, row].")
    return whole_number(pair[0], "A cell's column"), whole_number(pair[1], "A cell's row")


def as_cells(values: object) -> Set[Cell]:
    """A caller's cells as an immutable set."""
    if isinstance(values, BulkCells):
        return values
    return frozenset(map(as_cell, listed(values, "The cells")))


def check_coordinates(*coordinates: int) -> None:
    """Refuse a position too far out."""
    farthest = max(coordinates, key=abs)
    if abs(farthest) > limits.COORDINATE:
        raise LimitError(
            f"A cell lies at coordinate {farthest:,}; the limit is {limits.COORDINATE:,} "
            "either way. Move the pattern nearer to [0,0]."
        )


def batches(cells: Set[Cell]) -> Iterator[list[Cell]]:
    """The cells in reading order, few enough at a time to hold as tuples."""
    ordered = iter(cells if isinstance(cells, BulkCells) else in_reading_order(cells))
    while batch := list(islice(ordered, _BATCH)):
        yield batch
