"""Asks any relation about one world."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from life_logic.analysis.open_plane import solved_on_the_plane
from life_logic.datalog.model import Model
from life_logic.datalog.rulebook import Rulebook
from life_logic.datalog.solver import Solver
from life_logic.language.clauses import (
    MADE_UP,
    Atom,
    Clause,
    Value,
    functor_of,
    prolog_text,
    variables,
)
from life_logic.language.modes import QUESTION
from life_logic.language.program import Program
from life_logic.language.reading import read_clauses, read_question
from life_logic.transition.plane import model_for
from life_logic.world import World


class Helpers(NamedTuple):
    """Clauses that a question may use, beside the program's."""

    text: str
    source: str


class Answers(list[dict[str, Value]]):
    """Each binding of the question's variables under which it holds; cells in reading order."""

    variables: list[str]
    rounds: list[list[str]]
    """For each round of the recursions that the question needed, the facts that it added."""


def rulebook_for(
    world: World, question: str, program: Program | None, helpers: Iterable[Helpers]
) -> Rulebook:
    """The rules in force, with the helpers and the question checked and added."""
    read = [read_clauses(*one) for one in helpers]
    clauses = [clause for found, _ in read for clause in found]
    book = model_for(world.board, world.rule, program).rulebook
    asked = read_question(question, [*clauses, *chain(*book.own.written.values())])
    return book.with_clauses([*clauses, *asked], [fault for _, faults in read for fault in faults])


def answers(world: World, book: Rulebook) -> Answers:
    head = book.own.flat[QUESTION][0].head
    question = Clause(head, (head,))
    if world.board.finite:
        model = Model(book)
        model.hand_over(world)
        rows, solvers = model.solver.rows(question, ()), [model.solver]
    else:
        rows, solvers = solved_on_the_plane(question, book, world)
    names = [variable.name for variable in variables(head)]
    found = Answers(
        dict(zip(names, map(_shown, row), strict=True)) for row in sorted(rows, key=_reading_key)
    )
    found.variables, found.rounds = names, _rounds(solvers, book)
    return found


def _rounds(solvers: Sequence[Solver], book: Rulebook) -> list[list[str]]:
    rounds = (
        [
            _fact_text(name, row, book)
            for name in sorted(added)
            if MADE_UP not in name
            for row in sorted(added[name], key=_reading_key)
        ]
        for solver in solvers
        for fixpoint in solver.fixpoints
        for added in fixpoint.rounds
    )
    return [facts for facts in rounds if facts]


def _fact_text(name: str, row: tuple[Value, ...], book: Rulebook) -> str:
    clause, name = book.own.flat[name][0], name.partition("/")[0]
    if clause.prolog:
        return f"{name}({', '.join(map(prolog_text, row))})"
    return str(Atom(name, row, lookup=clause.aggregate is not None))


def _shown(value: Value) -> Value:
    """A Prolog term such as 1-2 has no other value in Python than its text."""
    if functor_of(value):
        return prolog_text(value)
    return tuple(map(_shown, value)) if isinstance(value, tuple) else value


def _reading_key(row: tuple[Value, ...]) -> tuple[Value, ...]:
    return tuple(value[::-1] if isinstance(value, tuple) else value for value in row)
