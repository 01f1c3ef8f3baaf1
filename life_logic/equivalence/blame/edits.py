"""The small edits that would undo a slip in a flat clause. They only help to rank the suspects."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise, permutations
from typing import NamedTuple

from life_logic.datalog.linking import LinkedProgram
from life_logic.language.check.bags import PROOFS
from life_logic.language.clauses import Atom, Clause, Comparison, Goal, atoms, parts, variables
from life_logic.language.sorts import Number, Sort, Text, coordinates_in
from life_logic.language.terms import (
    MADE_UP,
    OPPOSITES,
    Arithmetic,
    Between,
    Range,
    Term,
    Variable,
    as_written,
    term_text,
)

_OTHER_BOUNDS = {"<": ["<="], "<=": ["<", "=="], ">": [">="], ">=": [">", "=="], "==": ["<=", ">="]}
_OTHER_SIGN = {"+": "-", "-": "+"}
_COUNTS = range(1, 5)


class Edit(NamedTuple):
    clause: Clause
    words: str
    """Such as "with 3 in place of 4"."""


def changes_in_a_goal(clause: Clause, linked: LinkedProgram) -> Iterator[Edit]:
    """Another number, sign, direction or comparison; a negation more or less; or no clause."""
    ways = list(linked.rule.grid.steps)
    for position, goal in enumerate(clause.body):
        if isinstance(goal, Comparison) and MADE_UP in str(getattr(goal.left, "name", "")):
            continue
        for changed, words in _changed_goals(goal, ways):
            body = (*clause.body[:position], changed, *clause.body[position + 1 :])
            yield Edit(replace(clause, body=body), words)
    head = clause.head
    written = len(head.arguments) - head.name.endswith(PROOFS)  # the record of a proof is ours
    for arguments, words in _changed_parts(head.arguments[:written], ways):
        arguments += head.arguments[written:]
        yield Edit(replace(clause, head=replace(head, arguments=arguments)), words)
    if MADE_UP not in head.name.removesuffix(PROOFS) and len(linked.own.flat[head.name]) > 1:
        never = Comparison("!=", 0, 0)
        yield Edit(replace(clause, body=(never, *clause.body)), "without this clause")


def changes_of_the_goals(clause: Clause, linked: LinkedProgram) -> Iterator[Edit]:
    """A goal more, or one fewer."""
    if not clause.body:
        return
    for goal, words in _further_goals(clause, linked):
        yield Edit(replace(clause, body=(*clause.body, goal)), f"if it also asks {words}")
    for position, goal in enumerate(clause.body):
        body = clause.body[:position] + clause.body[position + 1 :]
        if body and MADE_UP not in str(goal):
            yield Edit(replace(clause, body=body), f"without {goal}")


def _changed_goals(goal: Goal, ways: list[str]) -> Iterator[tuple[Goal, str]]:
    if isinstance(goal, Atom):
        for arguments, words in _changed_parts(goal.arguments, ways):
            yield replace(goal, arguments=arguments), f"{words} in {goal}"
        if not goal.lookup:
            yield replace(goal, negated=not goal.negated), f"with the opposite of {goal}"
        return
    for (left, right), words in _changed_parts((goal.left, goal.right), ways):
        yield replace(goal, left=left, right=right), f"{words} in {goal}"
    yield replace(goal, operator=OPPOSITES[goal.operator]), f"with the opposite of {goal}"
    if not any(isinstance(side, Arithmetic | tuple) for side in (goal.left, goal.right)):
        for operator in _OTHER_BOUNDS.get(goal.operator, ()):
            yield replace(goal, operator=operator), f"with another comparison in {goal}"


def _changed_parts(
    terms: tuple[Term, ...], ways: list[str]
) -> Iterator[tuple[tuple[Term, ...], str]]:
    for position, term in enumerate(terms):
        for changed, words in _changed_terms(term, ways):
            yield (*terms[:position], changed, *terms[position + 1 :]), words


def _changed_terms(term: Term, ways: list[str]) -> Iterator[tuple[Term, str]]:
    others: list[Term] = []
    if isinstance(term, int):
        others += dict.fromkeys([term - 1, term + 1, -term, term - 2, term + 2])
    elif term in ways:
        others += ways
    for other in others:
        if other != term:
            yield other, f"with {term_text(other)} in place of {term_text(term)}"
    if isinstance(term, Arithmetic) and term.operator in _OTHER_SIGN:
        sign = _OTHER_SIGN[term.operator]
        yield replace(term, operator=sign), f"with {sign} in place of {term.operator}"
    for inside, words in _changed_parts(parts(term), ways):
        match term:
            case Arithmetic():
                yield Arithmetic(term.operator, *inside), words
            case Between() | Range():
                yield type(term)(*inside), words
            case tuple():
                yield inside, words


def _further_goals(clause: Clause, linked: LinkedProgram) -> Iterator[tuple[Goal, str]]:
    own = linked.own
    sorts = own.scope_of(clause).sorts
    named = [one for one in variables(clause.head, *clause.body) if MADE_UP not in one.name]
    for cell in _cells_in(clause, sorts, own.dimensions):
        for name, arguments in _properties_of(cell, clause, linked):
            call = f"{as_written(name)}({', '.join(map(term_text, arguments))})"
            if MADE_UP not in name:
                yield Atom(name, arguments), f"that {call} holds"
                yield Atom(name, arguments, negated=True), f"that {call} fails"
    words = [one for one in named if isinstance(sorts[one], Text)]
    numbers = [one for one in named if isinstance(sorts[one], Number)]
    counts = [one for one in numbers if not coordinates_in(sorts[one])]
    tests = [Comparison("<", one, other) for one, other in permutations(words, 2)]
    tests += [Comparison("!=", (one, other), (0, 0)) for one, other in pairwise(counts)]
    tests += [
        Comparison(sign, one, n) for one in counts for sign in ("<=", ">=", "==") for n in _COUNTS
    ]
    tests += [Comparison("in", one, (n, n + 1)) for one in counts for n in _COUNTS]
    yield from ((test, f"that {test} holds") for test in tests)


def _cells_in(clause: Clause, sorts: Mapping[Variable, Sort], dimensions: int) -> list[Term]:
    cells: list[Term] = []
    for goal in clause.head, *atoms(clause.body):
        named = [one for one in variables(goal) if MADE_UP not in one.name]
        cells += [one for one in named if coordinates_in(sorts[one]) == dimensions]
        apart = [one for one in named if coordinates_in(sorts[one]) == 1]
        starts = range(0, len(apart) - dimensions + 1, dimensions)
        cells += [tuple(apart[start : start + dimensions]) for start in starts]
    return list(dict.fromkeys(cells))


def _properties_of(
    cell: Term, clause: Clause, linked: LinkedProgram
) -> Iterator[tuple[str, tuple[Term, ...]]]:
    """What a clause might have asked about one cell, each as a name and its arguments."""
    own = linked.own
    yield "alive", (cell,)
    for name in own.flat:
        signature = own.signatures.get(name, ())
        is_of_a_cell = (
            all(map(coordinates_in, signature)) and coordinates_in(signature) == own.dimensions
        )
        if is_of_a_cell and clause.head.name not in own.used_by([name]):
            if len(signature) == 1:
                yield name, (cell,)
            elif isinstance(cell, tuple):
                yield name, cell
    yield from (("neighbour_count", (cell, count)) for count in _COUNTS)
