"""Random soups."""

from dataclasses import replace

import numpy as np

from life_logic.errors import LifeLogicError
from life_logic.formats.setup import Setup, empty_world
from life_logic.world import Board, World
from life_logic.world.cells import whole_number
from life_logic.world.packed import check_population
from life_logic.world.packing import from_bands

_ROWS_AT_ONCE = 64


def soup(density: float, seed: int, setup: Setup) -> World:
    """A world whose cells are each alive with this chance. On the plane, `size` is its box."""
    if not isinstance(density, int | float) or not 0 <= density <= 1:
        raise LifeLogicError(f"A density lies between 0 and 1, not {density}. For 35%, write 0.35.")
    if whole_number(seed, "The seed") < 0:
        raise LifeLogicError(f"The seed must be 0 or more, not {seed}.")
    on_plane = setup.board == "plane"
    empty = empty_world(replace(setup, size=None) if on_plane else setup)
    field = Board("bounded", *setup.size) if on_plane and setup.size else empty.board
    if not field.finite:
        raise LifeLogicError("A random soup needs a size. Add --size, like --size 40x30.")
    if setup.at and not on_plane:
        raise LifeLogicError("A soup fills a finite board, so --at has no use. Drop it.")
    check_population(int(density * field.columns * field.rows))
    # A bit generator's raw stream is fixed for good, so a seed means one soup in every release.
    bits = np.random.PCG64(seed)

    def band(first: int) -> "np.typing.NDArray[np.bool_]":
        rows = range(first, min(first + _ROWS_AT_ONCE, field.rows + 1))
        cells = np.zeros((len(rows), field.box.width), np.bool_)
        for line, row in zip(cells, rows, strict=True):
            line[field.indent(row) :][: field.columns] = (
                bits.random_raw(field.columns) >> 11 < density * 2**53
            )
        return cells

    corner = setup.at or ((0, 0) if on_plane else (1, 1))
    return replace(
        empty, cells=from_bands(map(band, range(1, field.rows + 1, _ROWS_AT_ONCE)), *corner)
    )
