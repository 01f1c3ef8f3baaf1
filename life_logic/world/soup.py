"""Random soups."""

import numpy as np
from numpy.typing import NDArray

from life_logic.world.board import Board
from life_logic.world.cells import Cell
from life_logic.world.packed import PackedCells, check_population
from life_logic.world.packing import from_bands

_ROWS_AT_ONCE = 64


def soup_cells(field: Board, density: float, seed: int, corner: Cell) -> PackedCells:
    """Each cell of a finite board with this chance, and the board's [1,1] moved to the corner."""
    check_population(int(density * field.columns * field.rows))
    # A bit generator's raw stream is fixed for good, so a seed means one soup in every release.
    bits = np.random.PCG64(seed)

    def band(first: int) -> NDArray[np.bool_]:
        rows = range(first, min(first + _ROWS_AT_ONCE, field.rows + 1))
        cells = np.zeros((len(rows), field.box.width), np.bool_)
        for line, row in zip(cells, rows, strict=True):
            line[field.indent(row) :][: field.columns] = (
                bits.random_raw(field.columns) >> 11 < density * 2**53
            )
        return cells

    return from_bands(map(band, range(1, field.rows + 1, _ROWS_AT_ONCE)), *corner)
