"""Random soups."""

from collections.abc import Set

import numpy as np
from numpy.typing import NDArray

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.world.board import Board
from life_logic.world.cells import Cell, check_cube_population
from life_logic.world.packed import check_population
from life_logic.world.packing import from_bands

_ROWS_AT_ONCE = 64
_CELLS_AT_ONCE = 2**20


def soup_cells(field: Board, density: float, seed: int, corner: Cell) -> Set[Cell]:
    """A random soup of this density that fills `field`, with its [1,1] moved to `corner`."""
    check_population(int(density * field.area))
    # A bit generator's raw stream is stable, so a seed gives the same soup in every release.
    bits = np.random.PCG64(seed)
    if field.layers:
        return _cube_soup(field, density, bits, corner)

    def band(first: int) -> NDArray[np.bool_]:
        rows = range(first, min(first + _ROWS_AT_ONCE, field.rows + 1))
        cells = np.zeros((len(rows), field.box.width), np.bool_)
        for line, row in zip(cells, rows, strict=True):
            line[field.indent(row) :][: field.columns] = _drawn(bits, field.columns, density)
        return cells

    return from_bands(map(band, range(1, field.rows + 1, _ROWS_AT_ONCE)), *corner)


def soup_array(size: tuple[int, int], density: float, seed: int) -> NDArray[np.bool_]:
    """The soup that `soup_cells` gives for a small rectangle, indexed [row, column]."""
    columns, rows = size
    return _drawn(np.random.PCG64(seed), columns * rows, density).reshape(rows, columns)


def _drawn(bits: np.random.PCG64, count: int, density: float) -> NDArray[np.bool_]:
    return bits.random_raw(count) >> 11 < density * 2**53


def _cube_soup(field: Board, density: float, bits: np.random.PCG64, corner: Cell) -> Set[Cell]:
    check_cube_population(int(density * field.area))
    if field.area > limits.CELLS:
        raise LimitError(f"A soup of the cube can fill a board of up to {limits.CELLS:,} cells.")
    cells: set[Cell] = set()
    for first in range(0, field.area, _CELLS_AT_ONCE):
        count = min(_CELLS_AT_ONCE, field.area - first)
        places = first + np.flatnonzero(_drawn(bits, count, density))
        layers, rows, columns = np.unravel_index(places, field.size[::-1])
        cells.update(map(tuple, (np.stack([columns, rows, layers], axis=1) + corner).tolist()))
    return frozenset(cells)
