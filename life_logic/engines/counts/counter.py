"""Emits the additions for one count, as its `Sums` plans them.

Sums wrap round in the narrowest integers that hold every total, which leaves the totals exact.
"""

from collections.abc import Callable

from llvmlite import ir

from life_logic.engines.circuit.emit import Value, Writer, vector_of
from life_logic.engines.counts.fate import CELLS, every
from life_logic.engines.counts.sums import MOST_ROWS_BACK, Offset, sums_for
from life_logic.transition.diagram import Count

_MOST_IN_A_BYTE = 127

OneIf = Callable[[Offset], Value]
"""Gives 1 for each cell of a vector where the cell at an offset is counted, else 0."""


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
