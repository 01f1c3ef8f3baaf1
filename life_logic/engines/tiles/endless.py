"""A tube or a strip: the stretches that have life in them, laid end to end on a finite board.

Each stretch has a margin of empty tiles at both ends. Until life has had time to cross a margin,
it does not matter what lies beyond it. Then the stretches are cut out and laid again.
"""

from collections.abc import Callable, Sequence, Set

import numpy as np

from life_logic import limits
from life_logic.engines.circuit.circuit import Circuit
from life_logic.engines.circuit.machine import Processor
from life_logic.engines.tiles.finite import FiniteBoard
from life_logic.world import Board, Cell
from life_logic.world.cells import check_coordinates
from life_logic.world.packed import (
    HEIGHT,
    WIDTH,
    Integers,
    PackedCells,
    distinct,
    key_of,
    pack,
    position_of,
)

_MARGIN = 2  # tiles


class EndlessBoard:
    def __init__(
        self,
        circuit: Circuit,
        processor: Processor,
        board: Board,
        joins_along: Callable[[int], Integers],
    ) -> None:
        """`joins_along` gives the joins of a stretch of so many cells."""
        self._circuit, self._processor, self._joins_along = circuit, processor, joins_along
        self._board, self._axis = board, board.size.index(0)
        self._tile_length = (WIDTH, HEIGHT)[self._axis]
        self._places = np.zeros(0, np.int64)
        """For each tile along the finite board, its place along the endless one."""
        self._generations_left = 0
        """Until life may have crossed a margin."""
        self._unlaid: list[PackedCells] = []
        """The cells, if they were too many to lay."""
        self.shortage: str | None = None

    def load(self, planes: Sequence[Set[Cell]]) -> None:
        packed = list(map(pack, planes))
        places = self._places_near(packed)
        if len(places) and np.abs(places).max() * self._tile_length > limits.COORDINATE:
            for box in filter(None, (cells.box for cells in packed)):
                check_coordinates(box.farthest)
        self.shortage = self._shortage_for(len(places))
        self._unlaid = packed if self.shortage else []
        if self.shortage:
            return
        if len(places) != len(self._places):
            self._finite = self._finite_board(len(places))
        self._places = places
        self._finite.load([self._moved(cells, places.searchsorted) for cells in packed])
        # The very first column or row is the finite board's rim, so that margin is one cell less.
        self._generations_left = _MARGIN * self._tile_length - 1

    def planes(self) -> list[PackedCells]:
        if self.shortage:
            return self._unlaid
        return [self._moved(cells, self._places.take) for cells in self._finite.planes()]

    def population(self, planes: int) -> int:
        return self._finite.population(planes)

    def step(self, generations: int, deadline: float) -> int:
        if not self._generations_left:
            self.load(self.planes())
        if self.shortage:
            return 0
        done = self._finite.step(min(self._generations_left, generations), deadline)
        self._generations_left -= done
        return done

    def _places_near(self, planes: list[PackedCells]) -> Integers:
        """The sorted places along the board of the tiles with life, and of their margins."""
        lit = distinct(np.concatenate([position_of(cells.keys)[self._axis] for cells in planes]))
        if not len(lit):
            lit = np.zeros(1, np.int64)
        return distinct(np.add.outer(lit, np.arange(-_MARGIN, _MARGIN + 1)).reshape(-1))

    def _moved(self, cells: PackedCells, new_place: Callable[[Integers], Integers]) -> PackedCells:
        """The same tiles at other places along the board. Their order must stay the same."""
        position = list(position_of(cells.keys))
        position[self._axis] = new_place(position[self._axis])
        return PackedCells(key_of(*position), cells.tiles)

    def _finite_board(self, tiles: int) -> FiniteBoard:
        length = tiles * self._tile_length - 1
        size = self._board.columns or length, self._board.rows or length
        return FiniteBoard(self._circuit, self._processor, size, self._joins_along(length))

    def _shortage_for(self, tiles: int) -> str | None:
        width = max(self._board.size)
        cells = limits.TILES * WIDTH * HEIGHT // len(self._circuit)
        most = min(limits.STRIP_LENGTH // len(self._circuit), cells // width)
        if tiles * self._tile_length <= most:
            return None
        return (
            f"life has spread along more of the {self._board.kind} than the memory limit of "
            f"{most:,} cells. Stop earlier, or use a finite board."
        )
