"""Runs a query against one world."""

from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from typing import NamedTuple, NoReturn, cast

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.datalog.database import Pattern, Row
from life_logic.datalog.effort import check_effort, check_range
from life_logic.datalog.linking import LinkedProgram
from life_logic.datalog.model import Model, facts_of
from life_logic.datalog.solver import Solver
from life_logic.errors import LimitError
from life_logic.language.check.relations import Relations
from life_logic.language.clauses import Atom, Clause, variables
from life_logic.language.modes import QUESTION
from life_logic.language.syntax.reading import read_clauses, read_question
from life_logic.language.terms import MADE_UP, Value, as_written, functor_of, prolog_text
from life_logic.queries.local_relations import LocalRelations, Solution
from life_logic.queries.open_plane import solved_on_the_plane
from life_logic.world import Cell, World

_CELLS_GIVEN_WHOLE = 1_000  # of a larger world, pyDatalog gets only what the question needs
_CELLS_IN_PLAY = 10_000  # sets how much work such a question may take
_NAME_THE_CELLS = "Name the cells that it is about, as in next_alive([10, 20])."


class Helpers(NamedTuple):
    """Clauses that a question may use, beside the program's."""

    text: str
    source: str


class Answers(list[dict[str, Value]]):
    """The variable bindings that satisfy a query, with cells in reading order."""

    variables: list[str]
    complete: bool
    """Whether these are known to be all. On the plane, a query may have infinitely many."""
    added: list[list[tuple[Clause, list[Row]]]]
    """For each round, each relation's first clause and its new rows."""

    @property
    def rounds(self) -> list[list[str]]:
        """For each round of the recursions that the question needed, the facts that it added."""
        return [
            [
                _fact_text(clause, row)
                for clause, rows in relations
                for row in sorted(rows, key=_reading_key)
            ]
            for relations in self.added
        ]


def linked_with_question(
    automaton: Automaton, question: str, helpers: Iterable[Helpers]
) -> LinkedProgram:
    """The linked program, with the helpers and the query checked and added."""
    read = [read_clauses(*one) for one in helpers]
    clauses = [clause for found, _ in read for clause in found]
    linked = automaton.model().linked
    asked = read_question(question, [*clauses, *chain(*linked.own.written.values())])
    linked = linked.with_clauses(
        [*clauses, *asked], [fault for _, faults in read for fault in faults]
    )
    check_range(linked, QUESTION)
    return linked


def answers(world: World, linked: LinkedProgram) -> Answers:
    head = linked.own.flat[QUESTION][0].head
    rows, solvers, complete = _solved(Clause(head, (head,)), linked, world)
    names = [variable.name for variable in variables(head)]
    shown = cache(_shown)  # a cell comes up in many answers
    found = Answers(
        dict(zip(names, map(shown, row), strict=True)) for row in sorted(rows, key=_reading_key)
    )
    found.variables, found.added = names, _added(solvers, linked)
    found.complete = complete
    return found


def _solved(question: Clause, linked: LinkedProgram, world: World) -> Solution:
    check_effort(linked, QUESTION, world, _NAME_THE_CELLS)
    is_large = world.population > _CELLS_GIVEN_WHOLE
    if is_large and (solution := _solved_from_a_part(question, linked, world)):
        return solution
    if world.population > limits.DATALOG_CELLS:
        raise LimitError(
            f"This question goes through every cell, and {world.population:,} live cells are too "
            f"many for pyDatalog: the limit is {limits.DATALOG_CELLS:,}. {_NAME_THE_CELLS}"
        )
    if not world.board.finite:
        return solved_on_the_plane(question, linked, world)
    model = Model(linked)
    model.hand_over(world)
    return Solution(model.solver.rows(linked.own.flat[QUESTION][0], ()), [model.solver])


def _added(
    solvers: Sequence[Solver], linked: LinkedProgram
) -> list[list[tuple[Clause, list[Row]]]]:
    rounds = (
        [(linked.own.flat[name][0], added[name]) for name in sorted(added) if MADE_UP not in name]
        for solver in solvers
        for fixpoint in solver.fixpoints
        for added in fixpoint.rounds
    )
    return [relations for relations in rounds if relations]


def _fact_text(clause: Clause, row: Row) -> str:
    name = as_written(clause.head.name)
    if clause.prolog:
        return f"{name}({', '.join(map(prolog_text, row))})"
    return str(Atom(name, row, lookup=clause.aggregate is not None))


def _shown(value: Value) -> Value:
    """A value as returned to Python: a compound Prolog term such as 1-2 becomes its text."""
    if functor_of(value):
        return prolog_text(value)
    return tuple(map(_shown, value)) if isinstance(value, tuple) else value


def _reading_key(row: tuple[Value, ...]) -> tuple[Value, ...]:
    return tuple(value[::-1] if isinstance(value, tuple) else value for value in row)


# Questions about named cells of a large world.


class _NeedsEveryCell(Exception):
    pass


def _solved_from_a_part(question: Clause, linked: LinkedProgram, world: World) -> Solution | None:
    """Gives pyDatalog only the cells that matter; None if the query has to scan every cell."""
    with suppress(_NeedsEveryCell):
        solver = _looking_up(linked.relations, linked, world)
        return Solution(solver.rows(question, ()), [solver])
    if world.board.finite:
        return None
    # A recursion is derived for all the cells that it is given, so it gets those within its reach.
    with suppress(_NeedsEveryCell):
        local = _NearNamedCells(linked, world, set())
        return local.solved(question, _looking_up(local.as_tables(), linked, world))
    return None


def _looking_up(relations: Relations, linked: LinkedProgram, world: World) -> Solver:
    """A solver that looks up each cell in the world when a goal asks about it."""
    solver = Solver(relations, linked.facts)
    solver.cells_in_play = _CELLS_IN_PLAY

    def rows_like(name: str, pattern: Pattern) -> list[Row]:
        if pattern[0] is None:
            raise _NeedsEveryCell
        cell = cast(Cell, pattern[0])
        if name == "near_life":
            return [(cell,)]
        return [
            row
            for row in facts_of(world, linked, among=[cell])[name]
            if all(wanted in (None, value) for wanted, value in zip(pattern, row, strict=True))
        ]

    names = [*facts_of(world, linked, among=()), *([] if world.board.finite else ["near_life"])]
    for name in filter(relations.signatures.__contains__, names):
        solver.supply(name, partial(rows_like, name))
    return solver


class _NearNamedCells(LocalRelations):
    """Local relations that are only ever asked about one cell."""

    def walk(self) -> NoReturn:
        raise _NeedsEveryCell

    def near_life(self, reach: int) -> NoReturn:
        raise _NeedsEveryCell

    def hand_over(self, in_play: Set[Cell]) -> None:
        for name, rows in facts_of(self._world, self._linked, among=in_play).items():
            self.solver.set_facts(name, rows)
