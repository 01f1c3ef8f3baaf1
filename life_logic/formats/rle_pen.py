"""Puts the cells of an RLE body in their places, row after row."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from life_logic.world import Cell
from life_logic.world.cells import check_coordinates
from life_logic.world.packed import WIDTH, Integers, Packer, check_population
from life_logic.world.packing import add_runs, words_of
from life_logic.world.states import States, bits_for

ROW = -1
"""In place of a state: the end of a row."""

_MOST_PADDING = 4  # how many times their cells a block of ragged rows may take
_SHORTEST_ROWS = 16  # on average; shorter ones are not worth a step of Python each


class Pen:
    def __init__(self, corner: Cell, last_state: int, is_marked: bool) -> None:
        """In a body that is marked, odd states are alive and others dead."""
        self._left, self._top = corner
        self._x, self._y, self._population, self._is_marked = 0, self._top, 0, is_marked
        self._packers = [Packer() for _ in range(1 if is_marked else 1 + bits_for(last_state + 1))]

    @property
    def rows_begun(self) -> int:
        return self._y - self._top + (1 if self._x else 0)

    def states(self) -> States:
        cells, *bits = (packer.finish() for packer in self._packers)
        return States(cells, bits)

    def draw_runs(self, states: Integers, counts: Integers) -> None:
        """So many cells of each state, or so many ends of rows."""
        if not len(states):
            return
        is_row, (lit, *bits) = states == ROW, self._planes_of(states)
        live, breaks = np.flatnonzero(lit), np.flatnonzero(is_row)
        rights = np.cumsum(np.where(is_row, 0, counts)) + self._x
        line = np.cumsum(is_row, dtype=np.int32)[live]
        line_starts = np.r_[0, rights[breaks]]
        line_rows = np.r_[0, np.cumsum(counts[breaks])] + self._y
        lengths, rows = counts[live], line_rows[line]
        lefts = rights[live] - line_starts[line] - lengths + self._left
        self._move(int(rights[-1] - line_starts[-1]), int(line_rows[-1]), int(lengths.sum()))
        check_coordinates(int((lefts + lengths).max(initial=1)) - 1)
        add_runs(self._packers[0], lefts, rows, lengths)
        for packer, has_the_bit in zip(self._packers[1:], bits, strict=True):
            chosen = np.flatnonzero(has_the_bit[live])
            add_runs(packer, lefts[chosen], rows[chosen], lengths[chosen])

    def draw_cells(self, states: NDArray[np.int8]) -> bool:
        """One of each, which is faster for a busy pattern. Tells if they suited this way."""
        breaks = np.flatnonzero(states == ROW)
        if _SHORTEST_ROWS * len(breaks) > len(states):
            return False
        letters = states.tobytes()
        lines = [letters[a + 1 : b] for a, b in pairwise([-1, *breaks.tolist(), len(letters)])]
        skipped = self._left % WIDTH  # so that the block starts where a tile does
        width = skipped + max(self._x + len(lines[0]), *map(len, lines))
        if not 0 < len(lines) * width <= _MOST_PADDING * len(states):
            return False
        lines[0] = bytes(self._x) + lines[0]
        block = np.array([bytes(skipped) + line for line in lines], f"S{width}")
        planes, top = self._planes_of(block.view(np.int8).reshape(-1, width)), self._y
        self._move(len(lines[-1]), top + len(lines) - 1, int(np.count_nonzero(planes[0])))
        for packer, plane in zip(self._packers, planes, strict=True):
            packer.add_block(self._left // WIDTH, top, words_of(plane))
        return True

    def _planes_of(self, states: NDArray[Any]) -> list[NDArray[np.bool_]]:
        """Which have life; then for each further bit of a state, which have that."""
        lit = (states > 0) & (states & 1 == 1) if self._is_marked else states > 0
        return [lit, *(lit & (states - 1 >> i & 1 == 1) for i in range(len(self._packers) - 1))]

    def _move(self, x: int, y: int, drawn: int) -> None:
        self._x, self._y, self._population = x, y, self._population + drawn
        check_population(self._population)
        check_coordinates(x + self._left - 1, y)
