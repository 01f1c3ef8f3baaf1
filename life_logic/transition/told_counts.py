"""Asks pyDatalog about a grid on which it would take too long to count a cell's neighbours.

It is told each count that it asks for, which is added up from the grid's stencil. Everything else
still comes from the clauses.
"""

from collections.abc import Callable, Iterable, Set
from dataclasses import replace
from functools import cache, partial
from typing import cast

from life_logic import limits
from life_logic.datalog.database import Pattern, Row
from life_logic.datalog.linking import LinkedProgram
from life_logic.datalog.model import Model, facts_of
from life_logic.datalog.solver import Solver
from life_logic.errors import LimitError
from life_logic.world import Cell, Grid, World

_CELLS_IN_PLAY = 10_000  # sets how much work a question may take


def is_told_counts(grid: Grid) -> bool:
    return grid.neighbours > limits.REPLAYED_NEIGHBOURS


def about_told_counts(grid: Grid) -> str:
    """What a verdict has to say if it was replayed so."""
    return (
        f"A cell has {grid.neighbours:,} neighbours, and pyDatalog counts up to "
        f"{limits.REPLAYED_NEIGHBOURS:,}. So it was told\neach neighbour_count, added up over the "
        "grid's offsets, and derived the rest from the clauses."
    )


def model_for(linked: LinkedProgram, reach: int) -> Model:
    """A model that can be asked about single cells, however wide the grid."""
    return ToldModel(linked, reach) if is_told_counts(linked.rule.grid) else Model(linked, reach)


def solver_without_counting(linked: LinkedProgram) -> Solver:
    """A solver that has no clauses for neighbour_count, and so can be given it."""
    relations = linked.relations
    flat = {name: group for name, group in relations.flat.items() if name != "neighbour_count"}
    return Solver(replace(relations, flat=flat), linked.facts)


class ToldModel(Model):
    """It looks up each cell in the world when a goal asks about it, so the world may be huge."""

    def hand_over(self, world: World, of_interest: Set[Cell] = frozenset()) -> None:
        linked, relations = self.linked, self.linked.relations
        self.solver = solver_without_counting(linked)
        self.solver.cells_in_play = _CELLS_IN_PLAY
        look_ups: dict[str, Callable[[Cell], Iterable[Row]]] = {
            name: partial(self._facts_about, world, name) for name in facts_of(world, linked, ())
        }
        look_ups["near_life"] = lambda cell: [(cell,)]
        look_ups["neighbour_count"] = cache(partial(self._count_of, world))
        for name, look_up in look_ups.items():
            if name in relations.signatures:
                self.solver.supply(name, partial(self._rows_like, look_up))

    def _facts_about(self, world: World, name: str, cell: Cell) -> Iterable[Row]:
        return facts_of(world, self.linked, among=[cell])[name]

    def _count_of(self, world: World, cell: Cell) -> list[Row]:
        from life_logic.transition.bundles import Sight  # it needs NumPy

        if cell not in world.board:
            return []
        sight = Sight(world.board, cell, [self.linked.rule.grid.stencil])
        return [(cell, *sight.totals(world.states.alive))]

    def _rows_like(self, look_up: Callable[[Cell], Iterable[Row]], pattern: Pattern) -> list[Row]:
        board = self.linked.board
        if pattern[0] is not None:
            cells = [cast(Cell, pattern[0])]
        elif board.finite and board.area <= _CELLS_IN_PLAY:
            cells = board.cells()
        else:
            raise LimitError(
                f"It goes through every cell, and pyDatalog cannot do that on {board.in_words} "
                f"where each has {self.linked.rule.grid.neighbours:,} neighbours."
            )
        rows = (row for cell in cells for row in look_up(cell))
        return [r for r in rows if all(p in (None, v) for p, v in zip(pattern, r, strict=True))]
