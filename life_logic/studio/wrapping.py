"""Where positions beyond a join come onto the board. The board's clauses say how it is joined."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from life_logic.transition.joins import joins_of
from life_logic.world import Board
from life_logic.world.packed import Integers

Places = tuple[Integers, Integers]
"""Columns, and their rows."""

_MOST_LAPS = 4


class _Side(NamedTuple):
    """The line of positions just beyond one side, and where the first of them leads."""

    first: Integers
    along: Integers
    outwards: Integers
    arrival: Integers
    arrives_along: Integers
    inwards: Integers


def wrapped(board: Board, grid: str) -> Callable[[Integers, Integers], Places]:
    """A function that takes positions across the joins. Those far away stay off the board."""
    sides = [
        _side(board, grid, (0, 1), (0, 1), (-1, 0)),
        _side(board, grid, (board.columns + 1, 1), (0, 1), (1, 0)),
        _side(board, grid, (1, 0), (1, 0), (0, -1)),
        _side(board, grid, (1, board.rows + 1), (1, 0), (0, 1)),
    ]

    def wrap(columns: Integers, rows: Integers) -> Places:
        places = np.stack([columns, rows], axis=1)
        for side in sides * _MOST_LAPS:
            steps = places - side.first
            is_beyond = steps @ side.outwards >= 0
            along, depth = steps[is_beyond] @ side.along, steps[is_beyond] @ side.outwards
            places[is_beyond] = (
                side.arrival + np.outer(along, side.arrives_along) + np.outer(depth, side.inwards)
            )
        return places[:, 0], places[:, 1]

    return wrap


def _side(board: Board, grid: str, *vectors: tuple[int, int]) -> _Side:
    """A join keeps a straight line straight, so two of its positions tell all the others."""
    first, along, outwards = map(np.array, vectors)
    joins = joins_of(board, grid)

    def arrival_of(position: Integers) -> Integers:
        found: Integers = joins[(joins[:, :2] == position).all(axis=1)][0, 2:]
        return found

    arrival, is_long = arrival_of(first), np.array(board.size) @ along > 1
    arrives_along = arrival_of(first + along) - arrival if is_long else along
    across = np.abs(arrives_along[::-1])
    inwards = across if arrival @ across == 1 else -across
    return _Side(first, along, outwards, arrival, arrives_along, inwards)
