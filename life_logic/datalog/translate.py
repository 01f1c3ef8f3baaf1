"""Rewrites checked clauses for pyDatalog: one adorned copy of a relation for each calling mode.

In each copy the goals are in the order that order.py picks for that mode, and equations that only
name a value are inlined. The copies also keep to the forms that pyDatalog gets right: every
argument of a call is a bound value or a distinct variable, every comparison starts with a variable,
and an aggregate is called with its value unbound.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import lru_cache
from math import inf
from typing import NamedTuple

from life_logic.datalog.linking import Facts
from life_logic.datalog.order import Mode, Ordering, Step, bound_by
from life_logic.datalog.table import Row
from life_logic.language.check.relations import Relations
from life_logic.language.clauses import (
    Aggregate,
    Atom,
    Clause,
    Comparison,
    Goal,
    substituted,
    subterms,
    variables,
    with_parts,
    with_values,
)
from life_logic.language.flatten import FreshVariables, without_repeats
from life_logic.language.terms import FUNCTIONS, Arithmetic, Between, Range, Term, Variable, ends_of

_LARGEST_TERM = 8  # or a chain such as (B == A + A) & (C == B + B) would double at each link


def primitive_name(name: str) -> str:
    """pyDatalog's name for `between` or a function such as `min`, which Python supplies."""
    return f"life_{name}"


class Translation(NamedTuple):
    """What pyDatalog runs for one flat clause in one mode."""

    source: Clause
    mode: Mode
    order: tuple[Goal, ...]
    name: str
    clauses: list[Clause]
    """The first has the source's goals. Those whose head is `name` give its answers."""
    calls: list[tuple[str, Mode]]
    """The derived relations that it calls, whose copies pyDatalog needs too."""


class Translator:
    def __init__(self, relations: Relations, ordering: Ordering) -> None:
        self._relations, self._ordering = relations, ordering
        self._numbers = {name: number for number, name in enumerate(relations.signatures)}
        self._copies: dict[tuple[str, Mode], list[Translation]] = {}

    def is_stored(self, name: str) -> bool:
        """Whether the relation is nothing but facts."""
        return all(clause.is_fact for clause in self._relations.flat.get(name, ()))

    def stored_name(self, name: str) -> str:
        """pyDatalog's name for a relation of facts.

        Names are generated because a user's may not be a Python identifier, and could clash with
        the caller's own relations in pyDatalog's global state.
        """
        return f"life_{self._numbers[name]}_facts"

    def copy_name(self, name: str, mode: Mode) -> str:
        """pyDatalog's name for the copy of a derived relation in this mode."""
        return f"life_{self._numbers[name]}_x{''.join('b' if known else 'f' for known in mode)}"

    def question(self, question: Clause, mode: Mode) -> Translation:
        steps = self._ordering.ordered(question.body, bound_by(question, mode))
        return self._translated(question, question.head.name, mode, steps)

    def copy(self, name: str, mode: Mode) -> list[Translation]:
        """A derived relation's clauses, for calls in this mode."""
        if (name, mode) not in self._copies:
            copy = self.copy_name(name, mode)
            self._copies[name, mode] = [
                self._translated(clause, copy, mode, self._ordering.plan(clause, mode))
                for clause in self._relations.flat[name]
            ]
        return self._copies[name, mode]

    def _translated(
        self, clause: Clause, name: str, mode: Mode, steps: Sequence[Step]
    ) -> Translation:
        calls: list[tuple[str, Mode]] = []
        fresh = FreshVariables(variables(clause.head, *(step.goal for step in steps)), "Step")
        arguments, equations = without_repeats(clause.head.arguments, fresh)
        head = Atom(name, arguments)
        known = bound_by(replace(clause, head=head), mode)
        bound, body = set(known), list[Goal]()
        # A variable repeated in the head is now an equation, placed first if either side is bound.
        early = [goal for goal in equations if bound.intersection(variables(goal))]
        late = [goal for goal in equations if goal not in early]
        for step in steps:
            assert step.cost.degree < inf, f"{step.goal} cannot be asked this way"
        for goal in [*early, *(step.goal for step in steps), *late]:
            if isinstance(goal, Atom):
                body += self._call(goal, bound, fresh, calls)
            else:
                body += _comparison(goal, bound, fresh)
            bound.update(variables(goal))
        if clause.aggregate:
            clauses = _aggregate(head, clause.aggregate, body, known)
        else:
            clauses = [_clause(head, body, known)]
        return Translation(clause, mode, tuple(step.goal for step in steps), name, clauses, calls)

    def _call(
        self, atom: Atom, bound: set[Variable], fresh: FreshVariables, calls: list[tuple[str, Mode]]
    ) -> list[Goal]:
        mode = [bound >= set(variables(argument)) for argument in atom.arguments]
        if self._relations.is_aggregate(atom.name):
            mode[-1] = False
        arguments: list[Term] = []
        afterwards: list[Goal] = []
        for argument, known in zip(atom.arguments, mode, strict=True):
            if not known and (argument in bound or not isinstance(argument, Variable)):
                afterwards.append(Comparison("==", stand_in := fresh(), argument))
                argument = stand_in
            arguments.append(argument)
        if self.is_stored(atom.name):
            name = self.stored_name(atom.name)
        else:
            name = self.copy_name(atom.name, tuple(mode))
            calls.append((atom.name, tuple(mode)))
        return [Atom(name, tuple(arguments), atom.negated), *afterwards]


def translator_for(relations: Relations, facts: Facts) -> Translator:
    """The translator that all solvers of these clauses and facts share. The board's size changes
    no order of goals, so it is left out.
    """
    rules_facts = [name for name in facts if name not in ("size", "board_size")]
    return _translator(relations, tuple((name, tuple(facts[name])) for name in rules_facts))


@lru_cache(maxsize=32)
def _translator(relations: Relations, facts: tuple[tuple[str, tuple[Row, ...]], ...]) -> Translator:
    return Translator(relations, Ordering(relations, dict(facts)))


def _comparison(goal: Comparison, bound: set[Variable], fresh: FreshVariables) -> list[Goal]:
    goals: list[Goal] = []

    def named(term: Term) -> Term:
        if isinstance(term, Variable):
            return term
        goals.append(Comparison("==", name := fresh(), term))
        return name

    def plain(term: Term) -> Term:
        """The term with a call in place of each function, which pyDatalog's arithmetic lacks."""
        term = with_parts(term, plain)
        if not (isinstance(term, Arithmetic) and term.operator in FUNCTIONS):
            return term
        operands = named(term.left), named(term.right)
        goals.append(Atom(primitive_name(term.operator), (*operands, result := fresh())))
        return result

    operator, left, right = goal.operator, goal.left, goal.right
    if operator == "==" and not bound >= set(variables(right)):
        left, right = right, left
    is_test = bound >= set(variables(left))
    left, right = plain(left), plain(right)
    if isinstance(right, Range | Between):
        # pyDatalog's own range_ carries the whole range in each answer, which is quadratic.
        ends = [named(end) for end in ends_of(right)]
        call = Atom(primitive_name("between"), (*ends, named(left) if is_test else left))
        return [*goals, replace(call, negated=operator == "not in")]
    if is_test or isinstance(left, Variable):
        left = named(left)
        return [*goals, Comparison(operator, left, right)]
    return [*goals, *_taken_apart(operator, left, right, fresh)]


def _taken_apart(operator: str, left: Term, right: Term, fresh: FreshVariables) -> Iterator[Goal]:
    (pattern,), equations = without_repeats((left,), fresh)
    yield Comparison(operator, name := fresh(), right)
    yield Comparison("==", name, pattern)
    yield from equations


def _clause(head: Atom, body: list[Goal], known: Set[Variable]) -> Clause:
    """Build an inlined clause. An empty body becomes 0 == 0, as facts cannot hold variables."""
    head, body = inlined(head, body, known)
    return Clause(head, tuple(body) or (Comparison("==", 0, 0),))


def _aggregate(
    head: Atom, aggregate: Aggregate, body: list[Goal], known: Set[Variable]
) -> list[Clause]:
    """The clauses for an aggregate, wrapped in a plain relation so that it is safe to negate."""
    keys = tuple(Variable(f"Key{i}") for i in range(len(head.arguments)))
    value = Variable("Value")
    rows = Atom(f"{head.name}_total", (*head.arguments, *aggregate.counted))
    total = Atom(rows.name, (*keys, value), lookup=True)
    clauses = [
        replace(_clause(rows, body, known), aggregate=aggregate),
        Clause(Atom(head.name, (*keys, value)), (total,)),
    ]
    if aggregate.may_be_zero:
        some = Atom(f"{head.name}_some", keys)
        clauses.append(Clause(some, (total,)))
        clauses.append(Clause(Atom(head.name, (*keys, 0)), (replace(some, negated=True),)))
    return clauses


# Inlining equations.


def inlined(head: Atom, body: list[Goal], known: Set[Variable]) -> tuple[Atom, list[Goal]]:
    """Substitute away the equations that only name a value. `body` must be in running order.

    pyDatalog copies the rest of a clause for each answer to each goal, so `cell([C + 1, R])` is
    much faster than `(X == C + 1) & cell([X, R])`. The head gains arithmetic only in its unbound
    arguments.
    """
    bound = set(known)
    values: dict[str, Term] = {}
    kept: list[Goal] = []
    for written in body:
        goal = with_values(written, values) if values else written
        match goal:
            case Comparison("==", Variable() as name, value) if name not in bound:
                if len(list(subterms(value))) <= _LARGEST_TERM:
                    values[name.name] = value
                    continue
        kept.append(goal)
        bound.update(variables(goal))
    arguments = tuple(substituted(argument, values) for argument in head.arguments)
    return replace(head, arguments=arguments), kept
