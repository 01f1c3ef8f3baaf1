"""Puts the cells of an RLE body in their places, row after row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from life_logic import limits
from life_logic.world import Cell
from life_logic.world.cells import check_coordinates
from life_logic.world.packed import WIDTH, Integers, Packer, check_population
from life_logic.world.packing import add_runs, words_of
from life_logic.world.states import States, bits_for

ROW = -1
"""In place of a state: the end of a row."""

_GOES_ON = -2  # in place of a state: a cell that belongs to the run before it
_MOST_CELLS_A_RUN = 32  # in a block; with more, going run by run is faster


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

    def draw(self, states: NDArray[Any], counts: NDArray[Any]) -> None:
        """So many cells of each state, or so many ends of rows. A dead run may have no cells."""
        if len(states) and not self._draw_as_a_block(states, counts):
            self._draw_run_by_run(states, counts.astype(np.int64))

    def _draw_as_a_block(self, states: NDArray[Any], counts: NDArray[Any]) -> bool:
        """The faster way for a busy pattern. Tells if the runs suited it."""
        breaks = np.flatnonzero(states == ROW)
        drops = counts[breaks].astype(np.int64)
        # The pen's moves along the block's rows, laid end to end: to its start, then past each run.
        moves = np.empty(1 + len(counts), np.int64)
        moves[0], moves[1:] = self._x, counts
        moves[1 + breaks] = 0
        lengths = np.add.reduceat(moves, np.r_[0, 1 + breaks])
        skipped = self._left % WIDTH  # so that the block starts where a tile does
        width, height = skipped + int(lengths.max()), 1 + int(drops.sum())
        if not width or max(width, WIDTH) * height > _MOST_CELLS_A_RUN * len(states):
            return False
        if self._left + width > limits.COORDINATE:  # only the runs tell if a live cell is too far
            return False
        moves[0] += skipped
        moves[1 + breaks] = drops * width - lengths[:-1]
        starts = np.cumsum(moves, out=moves)
        marks = np.full(height * width + 1, _GOES_ON, states.dtype)
        marks[starts[:-1]] = states  # the last for a place wins, so an empty run leaves no mark
        marks[starts[-1]] = 0
        goes_on = marks == _GOES_ON
        planes = [_whole_runs(firsts, goes_on)[:-1] for firsts in self._planes_of(marks)]
        top = self._y
        self._move(int(lengths[-1]), top + height - 1, int(np.count_nonzero(planes[0])))
        for packer, plane in zip(self._packers, planes, strict=True):
            packer.add_block(self._left // WIDTH, top, words_of(plane.reshape(height, width)))
        return True

    def _draw_run_by_run(self, states: NDArray[Any], counts: Integers) -> None:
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

    def _planes_of(self, states: NDArray[Any]) -> list[NDArray[np.bool_]]:
        """Which have life; then for each further bit of a state, which have that."""
        lit = (states > 0) & (states & 1 == 1) if self._is_marked else states > 0
        return [lit, *(lit & (states - 1 >> i & 1 == 1) for i in range(len(self._packers) - 1))]

    def _move(self, x: int, y: int, drawn: int) -> None:
        self._x, self._y, self._population = x, y, self._population + drawn
        check_population(self._population)
        check_coordinates(x + self._left - 1, y)


def _whole_runs(firsts: NDArray[np.bool_], goes_on: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The cells of some runs, from their first cells and all cells that are no run's first.

    Each array is taken as the bits of one long number. Adding 1 just after a first cell carries
    through the rest of its run, and so changes just those bits of `goes_on`.
    """
    first, rest = (
        int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")
        for bits in (firsts, goes_on)
    )
    runs = first | (rest & ~(rest + (first << 1)))
    octets = np.frombuffer(runs.to_bytes(len(firsts) // 8 + 1, "little"), np.uint8)
    return np.unpackbits(octets, count=len(firsts), bitorder="little").view(np.bool_)
