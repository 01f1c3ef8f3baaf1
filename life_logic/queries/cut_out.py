"""Questions about named cells of a large world: pyDatalog is given only the cells that matter."""

from collections.abc import Callable, Iterable, Set
from contextlib import suppress
from functools import partial
from typing import NoReturn, cast

from life_logic.datalog.database import Pattern, Row
from life_logic.datalog.linking import LinkedProgram
from life_logic.datalog.model import facts_of
from life_logic.datalog.solver import Solver
from life_logic.language.check.relations import Relations
from life_logic.language.clauses import Clause
from life_logic.queries.local_relations import LocalRelations
from life_logic.world import Cell, World

_CELLS_IN_PLAY = 10_000  # sets how much work a question may take


class _NeedsEveryCell(Exception):
    pass


def solved_by_cutting_out(
    question: Clause, linked: LinkedProgram, world: World
) -> tuple[list[Row], list[Solver]] | None:
    """A query's rows and the solvers that found them; None if it has to scan every cell."""
    with suppress(_NeedsEveryCell):
        solver = _looking_up(linked.relations, linked, world)
        return solver.rows(question, ()), [solver]
    if world.board.finite:
        return None
    # A recursion is derived for all the cells that it is given, so it gets those within its reach.
    with suppress(_NeedsEveryCell):
        local = _CutOut(linked, world, set())
        solver = _looking_up(local.as_tables(), linked, world)
        for name in local.names:
            solver.supply(name, partial(local.rows_like, name))
        return solver.rows(question, ()), [local.solver, solver]
    return None


def _looking_up(relations: Relations, linked: LinkedProgram, world: World) -> Solver:
    """A solver that looks up each cell in the world when a goal asks about it."""
    solver = Solver(relations, linked.facts)
    solver.cells_in_play = _CELLS_IN_PLAY
    look_ups: dict[str, Callable[[Cell], Iterable[Row]]] = {
        name: partial(_rows_about, world, linked, name)
        for name in facts_of(world, linked, among=())
    }
    if not world.board.finite:
        look_ups["near_life"] = lambda cell: [(cell,)]
    for name, look_up in look_ups.items():
        if name in relations.signatures:
            solver.supply(name, partial(_rows_like, look_up))
    return solver


def _rows_like(look_up: Callable[[Cell], Iterable[Row]], pattern: Pattern) -> list[Row]:
    if pattern[0] is None:
        raise _NeedsEveryCell
    rows = look_up(cast(Cell, pattern[0]))
    return [row for row in rows if all(p in (None, v) for p, v in zip(pattern, row, strict=True))]


def _rows_about(world: World, linked: LinkedProgram, name: str, cell: Cell) -> Iterable[Row]:
    return facts_of(world, linked, among=[cell])[name]


class _CutOut(LocalRelations):
    def walk(self) -> NoReturn:
        raise _NeedsEveryCell

    def near_life(self, reach: int) -> NoReturn:
        raise _NeedsEveryCell

    def hand_over(self, in_play: Set[Cell]) -> None:
        for name, rows in facts_of(self._world, self._linked, among=in_play).items():
            self.solver.set_facts(name, rows)
