"""A pattern on a torus, apart from where it happens to lie."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from life_logic.world import Cell

Layers = NDArray[np.uint8]
"""A number for each cell, indexed [row, column]."""


def cut_open(layers: Layers) -> tuple[Cell, bytes]:
    """Where to cut the torus, and a fingerprint that is the same for every moved copy.

    The sums of the columns mostly say where. If several cuts give the same sums, the cells decide.
    """
    cuts: dict[bytes, Cell] = {}
    for column in _greatest_turns(layers.sum(axis=0).tolist()):
        rows = [row.tobytes() for row in np.roll(layers, -column, axis=1)]
        row = _greatest_turns(rows)[0]
        fingerprint = blake2b(b"".join(rows[row:] + rows[:row])).digest()
        if fingerprint in cuts:  # the pattern repeats itself, so the other cuts do too
            break
        cuts[fingerprint] = column, row
    return cuts[max(cuts)], max(cuts)


def shortest_alike(shift: Cell, layers: Layers) -> Cell:
    """The shortest move with the same result: a pattern that repeats itself has several."""
    rows, columns = layers.shape
    across, down = (_periods(layers.sum(axis=axis).tolist()) for axis in (0, 1))
    moves = {
        (_nearest(shift[0] + right, columns), _nearest(shift[1] + lower, rows)): (lower, right)
        for right, lower in product(across, down)
    }
    by_length = sorted(moves, key=lambda move: (abs(move[0]) + abs(move[1]), -move[0], -move[1]))
    return next(m for m in by_length if np.array_equal(np.roll(layers, moves[m], (0, 1)), layers))


def _greatest_turns(ring: list[Any]) -> list[int]:
    """Each place from which the ring reads greatest."""
    most = max(ring)
    starts = [i for i, item in enumerate(ring) if item == most and ring[i - 1] != most]
    best = max(starts, key=lambda i: ring[i:] + ring[:i], default=0)
    return [(best + period) % len(ring) for period in _periods(ring)]


def _periods(ring: list[Any]) -> Sequence[int]:
    """Each turn that leaves the ring as it is."""
    divisors = (turn for turn in range(1, len(ring) + 1) if len(ring) % turn == 0)
    return range(0, len(ring), next(n for n in divisors if ring[n:] + ring[:n] == ring))


def _nearest(shift: int, side: int) -> int:
    return (shift + (side - 1) // 2) % side - (side - 1) // 2
