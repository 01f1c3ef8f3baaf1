"""A board's joins, from its clauses."""

from functools import lru_cache
from typing import cast

import numpy as np

from life_logic.datalog.rulebook import rulebook
from life_logic.datalog.solver import Solver
from life_logic.language.clauses import Atom, Variable
from life_logic.world import Board, Cell, Rule
from life_logic.world.packed import Integers

_JOINED = Atom("joined", (Variable("Outside"), Variable("Cell")))
_ALL_ASKED = 16


@lru_cache(maxsize=4)
def joins_of(board: Board, rule: Rule) -> Integers:
    """A line for each joined position: its column and row, then those of the cell it leads to."""
    if not board.traits.glued:
        return np.zeros((0, 4), np.int64)
    book = rulebook(board, rule)
    solver = Solver(book.relations, book.facts)

    def asked(positions: Integers) -> Integers:
        lines = [
            (*position, *cast(Cell, row["Cell"]))
            for position in positions.tolist()
            for row in solver.solve((_JOINED,), {"Outside": tuple(position)})
        ]
        return np.array(lines, np.int64).reshape(-1, 4)

    def along(side: Integers) -> Integers:
        """A long side that runs evenly at its ends and middle is taken to do so all along."""
        if len(side) > _ALL_ASKED:
            places = [0, 1, len(side) // 2, -2, -1]
            if len(sample := asked(side[places])) == len(places):
                even = sample[0] + np.arange(len(side))[:, None] * (sample[1] - sample[0])
                if np.array_equal(even[places], sample):
                    return cast(Integers, even)
        return asked(side)

    columns, rows = np.arange(1, board.columns + 1), np.arange(1, board.rows + 1)
    beside, beyond = (0, board.columns + 1), (0, board.rows + 1)
    sides = [np.c_[columns, np.full_like(columns, row)] for row in beyond]
    sides += [np.c_[np.full_like(rows, column), rows] for column in beside]
    corners = np.array([(column, row) for column in beside for row in beyond])
    joins = np.concatenate([*map(along, sides), asked(corners)])
    joins.flags.writeable = False  # it is shared through the cache
    return joins
