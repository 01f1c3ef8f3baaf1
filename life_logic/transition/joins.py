"""A board's joins, derived from its clauses."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from life_logic.datalog.linking import link
from life_logic.language.built_in import built_in_for
from life_logic.transition.evaluator import Evaluator
from life_logic.transition.symbolic import YES, Coordinate, PlaceMatters, Possibility
from life_logic.world import Board, Grid, Rule
from life_logic.world.packed import Integers


@lru_cache(maxsize=4)
def joins_of(board: Board, grid: Grid, length: int = 0) -> Integers:
    """An array with a row for each join: an off-board column and row, then those it maps to.

    Along an endless side, it has those from 1 to `length`.
    """
    lines = [np.zeros((0, 4), np.int64)]
    if board.traits.glued:
        rule = Rule.from_counts((), (), grid)
        all_in_play = {"near_life": lambda pattern: {pattern: YES}}
        evaluator = Evaluator(link(board, rule, built_in_for(rule)), YES, all_in_play)
        columns = (0, board.columns + 1) if board.columns else (1, length)  # with any corners
        if board.rows:
            for row in 0, board.rows + 1:
                lines += _along(evaluator, (None, row), *columns)
        if board.columns:
            for column in 0, board.columns + 1:
                lines += _along(evaluator, (column, None), 1, board.rows or length)
    joins = np.concatenate(lines)
    joins.flags.writeable = False  # it is shared through the cache
    return joins


def _along(
    evaluator: Evaluator[Possibility], side: tuple[int | None, int | None], first: int, last: int
) -> Iterator[Integers]:
    """The joins along one side. The None in `side` is the coordinate from `first` to `last`.

    The clauses are evaluated once, with that coordinate symbolic. If they do not treat the whole
    range alike, it is split.
    """
    if first > last:
        return
    along = first if first == last else Coordinate(1, 0, 0, 0, span=(first, last))
    outside = tuple(along if part is None else part for part in side)
    try:
        rows = list(evaluator.table("joined", (outside, None)))
    except PlaceMatters:
        middle = (first + last) // 2  # ends are the likely exceptions, so they go alone
        for stretch in (first, first), (first + 1, middle), (middle + 1, last - 1), (last, last):
            yield from _along(evaluator, side, *stretch)
        return
    numbers = np.arange(first, last + 1)

    def values(part: Any) -> Integers:
        if isinstance(part, Coordinate):
            return part.columns * numbers + part.offset
        return np.full_like(numbers, part)

    for position, cell in rows:
        yield np.stack([values(part) for part in (*position, *cell)], axis=1)
