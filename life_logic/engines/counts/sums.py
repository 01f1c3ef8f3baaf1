"""Adds up a count, with far fewer additions than it has offsets.

Two things save work. A cell's sum differs from that of the cell above it only by the offsets that
enter and leave the stencil, so a sum can run down the rows. And if every row of the stencil has one
weight from end to end, only one column is summed, and a window then slides along the row.

Sums wrap round in the narrowest integers that hold every total, which leaves the totals exact.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from llvmlite import ir

from life_logic.engines.circuit.machine import Value, Writer, vector_of
from life_logic.engines.counts.fate import CELLS, every
from life_logic.transition.diagram import Count
from life_logic.world.stencil import Stencil, Weights

MOST_ROWS_BACK = 2  # a checkerboard repeats only every other row

Offset = tuple[int, int, int]
"""(layer, row, column), in the order of an array's axes."""

_MOST_IN_A_BYTE = 127

OneIf = Callable[[Offset], Value]
"""Gives 1 for each cell of a vector where the cell at an offset is counted, else 0."""


@dataclass(frozen=True)
class Sums:
    """A recipe: add the terms, then the sum from the rows above, then slide the window."""

    terms: tuple[tuple[Offset, int], ...]
    """The cells to add for each column, with their weights."""
    rows_back: int
    """How many rows up the sum is that the terms are added to; 0 if they are added to nothing."""
    half_window: int
    """How many columns on each side are added to a column's sum."""
    centre: int
    """The weight that this gives the cell itself in error, and which must be taken off again."""


def sums_for(stencil: Stencil) -> Sums:
    """The recipe with the fewest terms."""
    weights = stencil.weights if stencil.weights.ndim == 3 else stencil.weights[None]
    filled, middle = weights.copy(), tuple(side // 2 for side in weights.shape)
    if stencil.reach:  # without its hole, a shape is more regular
        filled[middle] = weights[middle[0], middle[1], middle[2] + 1]
    recipes = []
    for whole in weights, filled:
        column, half_window = _as_one_column(whole)
        for rows_back in range(MOST_ROWS_BACK + 1):
            changes = _changes(column, rows_back)
            centre = int(whole[middle] - weights[middle])
            recipes.append((changes, rows_back, half_window, centre))
    changes, *others = min(recipes, key=lambda one: np.count_nonzero(one[0]) + one[1])
    rows_back, half_window, centre = others
    corner = (middle[0], middle[1] + rows_back, changes.shape[2] // 2)
    offsets = (np.argwhere(changes) - corner).tolist()
    terms = zip(map(tuple, offsets), changes[changes != 0].tolist(), strict=True)
    return Sums(tuple(terms), rows_back, half_window, centre)


def _as_one_column(weights: Weights) -> tuple[Weights, int]:
    """The middle column and a half window, if the columns are all alike; or else the weights."""
    middle = weights.shape[2] // 2
    half_window = int(np.abs(np.flatnonzero(weights.any(axis=(0, 1))) - middle).max(initial=0))
    column = weights[:, :, middle : middle + 1]
    if (weights[:, :, middle - half_window : middle + half_window + 1] == column).all():
        return column, half_window
    return weights, 0


def _changes(weights: Weights, rows_back: int) -> Weights:
    """The weights, less those of the cell so many rows up. It has that many more rows on top."""
    if not rows_back:
        return weights
    here = np.pad(weights, [(0, 0), (rows_back, 0), (0, 0)])
    above = np.pad(weights, [(0, 0), (0, rows_back), (0, 0)])
    return here - above


class Counter:
    """A count's rows of sums, which lie in each thread's own memory from the byte `start` on.

    A short window slides along a row in the processor's registers. A long one is the difference of
    two prefix sums, which are stored first.
    """

    def __init__(self, count: Count, columns: int, start: int) -> None:
        self.count, self.sums = count, sums_for(count.stencil)
        self._size = next(size for size in (1, 2, 4) if len(count.totals) <= 256**size)
        self._vector = vector_of(ir.IntType(8 * self._size), CELLS)
        self._width = 2 * self.sums.half_window + 1
        self.has_prefix_sums = self._width > CELLS
        self._row_bytes = (columns + 2 * CELLS) * self._size
        # The rows of column sums take turns. The prefix sums follow, with a 0 before them.
        self._start, self._prefix_sums = start, start + MOST_ROWS_BACK * self._row_bytes + 64
        self.end = self._prefix_sums + self._row_bytes

    def clear(self, w: Writer, columns: Value) -> None:
        """Start the running sums again, for rows with nothing above them."""
        for row in range(self.sums.rows_back):
            with w.loop(0, w.sum(columns, self._width + CELLS), CELLS) as place:
                w.store(self._vector(None), self._kept_sums(w, row), (place, self._size))

    def run_down(self, w: Writer, row: Value, columns: Value, at: Callable[[Value], OneIf]) -> None:
        """Bring the running sums down to a row whose totals are not wanted."""
        half_window = self.sums.half_window
        first = -half_window if self.has_prefix_sums else half_window - CELLS
        with w.loop(0, w.sum(columns, half_window - first), CELLS) as place:
            self._column_sums(w, row, place, at(w.sum(place, first)))

    def store_prefix_sums(
        self, w: Writer, row: Value, columns: Value, at: Callable[[Value], OneIf]
    ) -> None:
        """Do this first in each row, for a long window. `at` reads the cells round a column."""
        code, carried = w.code, [self._vector(None)]
        with w.loop(0, w.sum(columns, self._width - 1), CELLS, carried) as place:
            sums = self._column_sums(w, row, place, at(w.sum(place, -self.sums.half_window)))
            within = self._prefix_sums_of(w, sums)
            start = w.sum(w.given["workspace"], self._prefix_sums)
            w.store(code.add(within, carried[0]), start, (place, self._size))
            carried[0] = code.add(carried[0], w.shuffled(within, within, [CELLS - 1] * CELLS))

    def registers(self) -> list[Value]:
        """The values that a short window carries from one vector to the next, at a row's start."""
        return [] if self.has_prefix_sums else [self._vector(None)] * (self._width.bit_length() - 1)

    def above_least(
        self, w: Writer, row: Value, column: Value, one_if: OneIf, registers: list[Value]
    ) -> Value:
        """How far the totals of a vector of cells are above the least. It updates `registers`.

        A short window is right only once it has had the vector before.
        """
        code, half_window = w.code, self.sums.half_window
        if self.has_prefix_sums:
            first = w.sum(w.given["workspace"], self._prefix_sums, (column, self._size))
            ends = (w.load(self._vector, first, self._size * at) for at in (self._width - 1, -1))
            totals = code.sub(*ends)
        else:

            def ahead(offset: Offset) -> Value:
                return one_if((offset[0], offset[1], offset[2] + half_window))

            sums = self._column_sums(w, row, w.sum(column, CELLS), ahead)
            totals = self._windows_ending_at(w, sums, registers)
        if self.sums.centre:
            own = code.sext(one_if((0, 0, 0)), self._vector)
            totals = code.sub(totals, code.mul(own, every(self.sums.centre, self._vector)))
        return code.sub(totals, every(self.count.totals.start, self._vector))

    def _column_sums(self, w: Writer, row: Value, place: Value, one_if: OneIf) -> Value:
        sums = self._terms(w, one_if)
        if self.sums.rows_back:
            kept = w.sum(self._kept_sums(w, row), (place, self._size))
            sums = w.code.add(sums, w.load(self._vector, kept))
            w.store(sums, kept)
        return sums

    def _kept_sums(self, w: Writer, row: Value) -> Value:
        turn = w.code.and_(w.number(row), w.number(1)) if self.sums.rows_back == 2 else 0
        return w.sum(w.given["workspace"], self._start, (turn, self._row_bytes))

    def _terms(self, w: Writer, one_if: OneIf) -> Value:
        """The terms are added as bytes, which is faster, for as long as a byte holds their sum."""
        code, sums, in_bytes, filled = w.code, self._vector(None), every(0), 0
        for offset, weight in self.sums.terms:
            if abs(weight) > _MOST_IN_A_BYTE:
                term = code.sext(one_if(offset), self._vector)
                sums = code.add(sums, code.mul(term, every(weight, self._vector)))
                continue
            if filled + abs(weight) > _MOST_IN_A_BYTE:
                sums = code.add(sums, code.sext(in_bytes, self._vector))
                in_bytes, filled = every(0), 0
            in_bytes = code.add(in_bytes, code.mul(one_if(offset), every(weight)))
            filled += abs(weight)
        return code.add(sums, code.sext(in_bytes, self._vector))

    def _windows_ending_at(self, w: Writer, sums: Value, registers: list[Value]) -> Value:
        """Each lane plus the lanes before it, over the window's width.

        Windows of 1, 2, 4 and so on are each made of two of the one before. Those that the width's
        binary digits name are then laid end to end.
        """
        windows, before = [sums], list(registers)

        def earlier(place: int, lanes: int) -> Value:
            """The windows of 2 ** place lanes that end so many lanes earlier."""
            return w.shuffled(
                before[place], windows[place], range(CELLS - lanes, 2 * CELLS - lanes)
            )

        for place in range(len(registers)):
            windows.append(w.code.add(windows[place], earlier(place, 2**place)))
        totals, covered = windows[-1], 2 ** len(registers)
        for place in reversed(range(len(registers))):
            if self._width & 2**place:
                totals, covered = w.code.add(totals, earlier(place, covered)), covered + 2**place
        registers[:] = windows[:-1]
        return totals

    def _prefix_sums_of(self, w: Writer, sums: Value) -> Value:
        """Each lane plus all before it. Each round completes groups of twice as many lanes."""
        half = 1
        while half < CELLS:
            lanes = [
                lane // half * half - 1 if lane // half % 2 else CELLS for lane in range(CELLS)
            ]
            sums = w.code.add(sums, w.shuffled(sums, self._vector(None), lanes))
            half *= 2
        return sums
