"""Cells, boxes, and operations on any set of cells."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from itertools import islice
from operator import add, and_, or_
from typing import TYPE_CHECKING, Any, NamedTuple

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError
from life_logic.wording import worded
from life_logic.world.checks import listed, whole_number

if TYPE_CHECKING:
    from life_logic.world.packed import PackedCells

Cell = tuple[int, ...]
"""(column, row), or on the cube (column, row, layer). Columns grow rightwards, rows downwards."""
Bitwise = Callable[[Any, Any], Any]
"""An operation on two arrays of words, such as |."""

_BATCH = 50_000


class Box(NamedTuple):
    """A rectangle of cells. On the cube, it stands for the same rectangle in any layer."""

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

    @property
    def farthest(self) -> int:
        """The largest absolute coordinate of any cell in the box."""
        return max(-self.left, -self.top, self.right, self.bottom)

    def holds(self, cell: Cell) -> bool:
        return self.left <= cell[0] <= self.right and self.top <= cell[1] <= self.bottom

    def widened(self, margin: int) -> "Box":
        left, top, width, height = self
        return Box(left - margin, top - margin, width + 2 * margin, height + 2 * margin)

    def overlap(self, other: "Box") -> "Box | None":
        """The cells that are in both boxes; None if there are none."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        if left > right or top > bottom:
            return None
        return Box(left, top, right - left + 1, bottom - top + 1)

    def cells(self) -> list[Cell]:
        """Every cell of the box, in reading order."""
        columns = range(self.left, self.right + 1)
        return [(column, row) for row in range(self.top, self.bottom + 1) for column in columns]


class BulkCells(Set[Cell]):
    """An immutable set of cells with bulk operations. It iterates in reading order.

    Packed tiles, the packed cube and the quadtree implement it. Naming it here keeps NumPy out of
    small runs.
    """

    dimensions = 2
    """How many coordinates each cell has."""
    is_unlimited = False
    """Whether it can hold cells beyond the limit of the coordinates."""

    @classmethod
    def _from_iterable(cls, cells: Iterable[Any]) -> frozenset[Any]:
        return frozenset(cells)

    @property
    @abstractmethod
    def population(self) -> int:
        """The number of cells. Unlike len(), this can exceed a machine integer."""

    @abstractmethod
    def packed(self) -> "PackedCells": ...

    def check_listable(self) -> None:
        """Raise `LimitError` if there are too many cells to iterate over."""

    @abstractmethod
    def within(self, box: Box) -> "BulkCells":
        """The cells in the box, and perhaps some around it."""

    @property
    @abstractmethod
    def box(self) -> Box | None:
        """The smallest box that holds the cells; None if there are none."""

    def extent(self) -> list[range]:
        """The columns that the cells span, the rows, and on the cube the layers."""
        box = self.box
        return [range(box.left, box.right + 1), range(box.top, box.bottom + 1)] if box else []

    @abstractmethod
    def shifted(self, across: int, down: int) -> Set[Cell]: ...

    @abstractmethod
    def slanted_span(self) -> tuple[int, int]: ...

    @abstractmethod
    def alike(self, cells: Set[Cell]) -> "BulkCells":
        """Convert cells to this set's representation, so that |, & and - work in bulk."""

    @abstractmethod
    def _combined(self, other: Any, how: Bitwise) -> Set[Cell]:
        """The set whose words of bits `how` makes from this set's and the other's."""

    def _combines_with(self, other: Set[Any]) -> bool:
        """Whether |, & and - can work in bulk. Otherwise they go cell by cell."""
        return isinstance(other, type(self))

    def __or__(self, other: Set[Any]) -> Set[Any]:
        return self._combined(other, or_) if self._combines_with(other) else super().__or__(other)

    def __and__(self, other: Set[Any]) -> Set[Cell]:
        return self._combined(other, and_) if self._combines_with(other) else super().__and__(other)

    def __sub__(self, other: Set[Any]) -> Set[Cell]:
        if self._combines_with(other):
            return self._combined(other, lambda ours, theirs: ours & ~theirs)
        return super().__sub__(other)

    def __len__(self) -> int:
        return self.population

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


class BulkCube(BulkCells):
    """Bulk cells of the cube, which are kept layer by layer."""

    dimensions = 3

    @property
    @abstractmethod
    def layers(self) -> Mapping[int, "PackedCells"]:
        """The flat cells of each layer that has any, from the first layer to the last."""


def population_of(cells: Set[Cell]) -> int:
    return cells.population if isinstance(cells, BulkCells) else len(cells)


def dimensions_of(cells: Set[Cell]) -> int:
    """How many coordinates the cells have; 0 if there are no cells."""
    if not cells:
        return 0
    return cells.dimensions if isinstance(cells, BulkCells) else len(next(iter(cells)))


def check_listable(cells: Set[Cell]) -> None:
    if isinstance(cells, BulkCells):
        cells.check_listable()


def expanded(cells: Set[Cell]) -> Set[Cell]:
    """A quadtree's cells as packed tiles, or any other set unchanged. May raise `LimitError`."""
    if isinstance(cells, BulkCells) and cells.is_unlimited:
        cells.check_listable()
        return cells.packed()
    return cells


def is_far_out(cells: Set[Cell]) -> bool:
    """Whether some cells lie beyond the limit of the coordinates, as only a quadtree's can."""
    if not (isinstance(cells, BulkCells) and cells.is_unlimited):
        return False
    return cells.box is not None and cells.box.farthest > limits.COORDINATE


def keep_it_whole() -> str:
    """The advice in errors about a world so large that only a quadtree can hold it."""
    return worded(
        cli="Save it as macrocell with -o FILE.mc, draw it with -o FILE.png, or get its "
        "population with --format csv.",
        python="Save it as macrocell, in a .mc file, or draw it in a .png.",
        studio="Export it as macrocell or PNG, or work on a smaller part.",
    )


def within(cells: Set[Cell], box: Box) -> Set[Cell]:
    """The cells in the box, and perhaps some around it."""
    if isinstance(cells, BulkCells):
        return cells.within(box)
    return frozenset(filter(box.holds, cells))


def kept_if(cells: Set[Cell], wanted: Iterable[Cell]) -> Set[Cell]:
    """The wanted cells that are in the set. Works on a set of any size or extent."""
    found = frozenset(cell for cell in wanted if cell in cells)
    return cells.alike(found) if isinstance(cells, BulkCells) and cells.is_unlimited else found


def bounding_box(cells: Set[Cell]) -> Box | None:
    """The smallest box that holds the cells; None if there are none."""
    if isinstance(cells, BulkCells):
        return cells.box
    if not cells:
        return None
    columns, rows, *_ = zip(*cells, strict=True)
    left, top = min(columns), min(rows)
    return Box(left, top, max(columns) - left + 1, max(rows) - top + 1)


def extent_of(cells: Set[Cell]) -> list[range]:
    """The columns that some cells span, the rows, and on the cube the layers."""
    if isinstance(cells, BulkCells):
        return cells.extent()
    return [range(min(parts), max(parts) + 1) for parts in zip(*cells, strict=True)]


def corner_of(cells: Set[Cell]) -> Cell:
    """The first column and row of some cells, and on the cube their first layer."""
    return tuple(span.start for span in extent_of(cells))


def layers_of(cells: Set[Cell]) -> range:
    """From the first to the last layer that has one of these cells of the cube."""
    return extent_of(cells)[2] if cells else range(1)


def by_layer(cells: Set[Cell]) -> Mapping[int, Set[Cell]]:
    """The flat cells of each layer of the cube that has any, from the first layer to the last."""
    if isinstance(cells, BulkCube):
        return cells.layers
    layers: dict[int, set[Cell]] = {}
    for column, row, layer in cells:
        layers.setdefault(layer, set()).add((column, row))
    return {layer: frozenset(layers[layer]) for layer in sorted(layers)}


def plus(cell: Cell, step: Cell) -> Cell:
    return tuple(map(add, cell, step))


def shifted(cells: Set[Cell], *step: int) -> Set[Cell]:
    """The cells translated by `step`: across, down and, on the cube, in layers."""
    if isinstance(cells, BulkCells):
        return cells.shifted(*step)
    return frozenset(plus(cell, step) for cell in cells)


def united(*sets: Set[Cell]) -> Set[Cell]:
    """The union of the sets, in a bulk representation if any of them has one."""
    forms = (cells for cells in sets if isinstance(cells, BulkCells))
    bulk = max(forms, key=lambda cells: cells.is_unlimited, default=None)
    found: Set[Cell] = frozenset()
    for cells in filter(None, sets):
        same_form = cells if bulk is None else bulk.alike(cells)
        found = found | same_form if found else same_form
    return found


def around(cells: Iterable[Cell], distance: int) -> set[Cell]:
    """The cells, and all within `distance` columns, rows and layers of one."""
    found, span = set(cells), range(-distance, distance + 1)
    for axis in range(len(next(iter(found), ()))):
        found = {
            (*c[:axis], c[axis] + step, *c[axis + 1 :])
            for c in found
            # A cell that follows another along this axis adds only its farthest step.
            for step in (span[-1:] if (*c[:axis], c[axis] - 1, *c[axis + 1 :]) in found else span)
        }
    return found


def slanted_span(cells: Set[Cell]) -> tuple[int, int]:
    """The least and greatest of `column - row // 2`: how far hexagons reach across the screen."""
    if isinstance(cells, BulkCells):
        return cells.slanted_span()
    places = [column - row // 2 for column, row in cells]
    return min(places), max(places)


def in_reading_order(cells: Iterable[Cell]) -> list[Cell]:
    """By layer, then by row, then by column."""
    return sorted(cells, key=lambda cell: cell[::-1])


def cell_text(cell: Cell) -> str:
    """A cell as a Prolog list, such as [3,4]."""
    return f"[{','.join(map(str, cell))}]"


def as_cell(value: object) -> Cell:
    """A caller's [column, row] or [column, row, layer] as a cell."""
    if type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int:
        return value
    parts = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else []
    if len(parts) not in (2, 3):
        raise LifeLogicError(f"{value!r} is not a cell. Write it as [column, row].")
    return tuple(map(whole_number, parts, ("A cell's column", "A cell's row", "A cell's layer")))


def as_cells(values: object) -> Set[Cell]:
    """A caller's cells as an immutable set."""
    if isinstance(values, BulkCells):
        return values
    return frozenset(map(as_cell, listed(values, "The cells")))


def check_coordinates(*coordinates: int) -> None:
    """Raise `LimitError` if a coordinate is beyond the limit."""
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
