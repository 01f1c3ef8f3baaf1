"""Cuts a pattern into clusters that do not interact during a window of generations.

The envelope is every cell that is alive at some time in a window of generations. Two of its cells
are in one cluster if some cell could see both: if they are within two columns and two rows. During
the window, each cluster therefore evolves as it would alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from life_logic.census.stepper import Moment
from life_logic.world.packed import WIDTH, Integers, PackedCells, key_of, position_of

REACH = 2
_BYTES_A_CELL = 16  # in an outline
Marks = NDArray[np.bool_]


@dataclass(frozen=True)
class Clusters:
    """Cells sorted by cluster, and in reading order within each cluster."""

    columns: Integers
    rows: Integers
    numbers: Integers
    """Each cell's cluster."""

    @cached_property
    def starts(self) -> Integers:
        """Where each cluster's cells begin."""
        return np.flatnonzero(np.diff(self.numbers, prepend=-1))

    def only(self, chosen: Marks | Integers) -> "Clusters":
        return Clusters(self.columns[chosen], self.rows[chosen], self.numbers[chosen])

    def boxes(self) -> Integers:
        """Each cluster's bounding box, indexed [min or max, axis, cluster]."""
        places = np.stack([self.columns, self.rows])
        return np.stack([end.reduceat(places, self.starts, 1) for end in (np.minimum, np.maximum)])

    def among(self, planes: Sequence[PackedCells]) -> "Snapshot":
        """A snapshot of the cells that are set in any of these bit planes."""
        bits = self.columns % WIDTH
        words = (plane.words_at(self.columns - bits, self.rows).view(np.int64) for plane in planes)
        values = reduce(or_, ((word >> bits & 1) << place for place, word in enumerate(words)))
        lit = np.flatnonzero(values)
        return Snapshot(self.only(lit), values[lit])


@dataclass(frozen=True)
class Snapshot:
    """Clusters in one generation."""

    cells: Clusters
    values: Integers
    """For each cell, a bit for each plane that it is in."""

    def only(self, chosen: Marks) -> "Snapshot":
        return Snapshot(self.cells.only(chosen), self.values[chosen])

    def outlines(self) -> Iterator[bytes]:
        """Each cluster's outline: bytes that are equal exactly for shifted copies of it."""
        cells, starts = self.cells, self.cells.starts
        places = key_of(cells.columns, cells.rows)
        places -= np.repeat(places[starts], np.diff(starts, append=len(places)))
        table = np.stack([places, self.values], axis=1)
        written, ends = table.tobytes(), (np.append(starts, len(table)) * _BYTES_A_CELL).tolist()
        return map(written.__getitem__, map(slice, ends, ends[1:]))


def size_of(outline: bytes) -> int:
    return len(outline) // _BYTES_A_CELL


def moment_of(outline: bytes, memory: int) -> Moment:
    """Decodes an outline from `Snapshot.outlines` into cells."""
    places, values = np.frombuffer(outline, np.int64).reshape(-1, 2).T
    columns, rows = position_of(places)
    cells = list(zip(columns.tolist(), rows.tolist(), values.tolist(), strict=True))
    return tuple(
        frozenset((column, row) for column, row, value in cells if value >> ago & 1)
        for ago in range(memory + 1)
    )


def clusters_of(envelope: PackedCells, reach: int = REACH) -> Clusters:
    """The envelope's clusters, numbered from 0 in the reading order of their first cells."""
    batches = [(np.zeros(0, np.int64),) * 2, *envelope.coordinates()]
    columns, rows = map(np.concatenate, zip(*batches, strict=True))
    firsts = _components(len(columns), *_near_pairs(key_of(columns, rows), reach))
    numbers = (np.cumsum(firsts == np.arange(len(firsts))) - 1)[firsts]
    return Clusters(columns, rows, numbers).only(np.argsort(numbers, kind="stable"))


def _near_pairs(places: Integers, reach: int) -> tuple[Integers, Integers]:
    """Enough pairs of cells within reach to connect each cluster. The places are sorted."""
    cells = np.arange(len(places))
    beside = np.flatnonzero(np.diff(places) <= reach)
    ones, others = [beside], [beside + 1]
    for down in range(1, reach + 1):
        # Of the cells within reach in a lower row, any others are near the first or the last.
        first = np.searchsorted(places, places + key_of(-reach, down))
        last = np.searchsorted(places, places + key_of(reach, down), "right") - 1
        for end, is_there in (first, first <= last), (last, first < last):
            ones.append(cells[is_there])
            others.append(end[is_there])
    return np.concatenate(ones), np.concatenate(others)


def _components(count: int, ones: Integers, others: Integers) -> Integers:
    """For each node of a graph with these edges, the least node that it is connected to."""
    least = np.arange(count)
    while len(ones):
        least[np.maximum(ones, others)] = np.minimum(ones, others)
        while not np.array_equal(further := least[least], least):
            least = further
        ones, others = least[ones], least[others]
        apart = ones != others
        ones, others = ones[apart], others[apart]
    return least
