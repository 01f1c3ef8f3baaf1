"""Finds bounds on a clause's variables that hold in every solution, on the unbounded plane.

This is bounds propagation: each goal narrows what is known of its variables, in turn, until none
can. A goal that calls a relation is followed into its clauses, down to the world's own cells. The
bounds may be wider than they need be, and are never narrower.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from math import inf
from typing import cast

from life_logic.datalog.linking import LinkedProgram
from life_logic.datalog.model import facts_of
from life_logic.language.clauses import (
    Aggregate,
    Atom,
    Clause,
    Comparison,
    Goal,
    subterms,
    variables,
    with_values,
)
from life_logic.language.equations import implied_inequalities
from life_logic.language.sorts import Number, Sort
from life_logic.language.terms import (
    MIRRORED,
    OPPOSITES,
    Arithmetic,
    Between,
    Range,
    Term,
    Variable,
    ends_of,
)
from life_logic.progress import heartbeat
from life_logic.queries.intervals import (
    Bound,
    Impossible,
    Interval,
    bound_of,
    hull,
    meet,
    operands_of,
    result_of,
    size_of,
)
from life_logic.world import World

Known = dict[Variable, Bound]

_MOST_PASSES = 16  # (X < Y) & (Y < X) would narrow for ever
_MOST_CALLS = 20_000  # beyond this, calls give no bounds
_LONG_TABLE = 1_000  # facts; of more, only the hull is kept


class Bounds:
    def __init__(self, linked: LinkedProgram, world: World) -> None:
        self._relations = linked.relations
        self._own = linked.own.flat.keys()
        self._facts: dict[str, list[Bound]] = {}
        for name, rows in {**linked.facts, **facts_of(world, linked)}.items():
            bounds = list(map(bound_of, rows))
            self._facts[name] = bounds if len(bounds) < _LONG_TABLE else [reduce(hull, bounds)]
        self._calls: dict[tuple[str, Bound, bool], list[Bound]] = {}
        self._implied: dict[tuple[Goal, ...], tuple[Goal, ...]] = {}

    def in_clause(self, clause: Clause, head: Bound) -> Known:
        """Bounds on a flat clause's variables, given its head's. Raises `Impossible`."""
        known: Known = {}
        narrow(clause.head.arguments, head, known)
        if clause.body not in self._implied:
            self._implied[clause.body] = implied_inequalities(clause.body)
        return self._propagated(clause.body + self._implied[clause.body], known)

    def _propagated(self, goals: Sequence[Goal], known: Known) -> Known:
        for _ in range(_MOST_PASSES):
            before = dict(known)
            for goal in goals:
                if isinstance(goal, Comparison):
                    _compare(goal, known)
                else:
                    arguments = bound_on(goal.arguments, known)
                    narrow(goal.arguments, self._called(goal.name, arguments, goal.negated), known)
            if known == before:
                break
        return known

    def _called(self, name: str, arguments: Bound, negated: bool) -> Bound:
        """Bounds on a call's arguments where it holds or, if negated, where it fails."""
        call = name, arguments, negated
        if call not in self._calls:
            heartbeat()
            # A recursive call finds this placeholder, which narrows nothing.
            self._calls[call] = [arguments]
            if len(self._calls) < _MOST_CALLS:
                work = self._where_false if negated else self._where_true
                self._calls[call] = _possible([partial(work, name, arguments)])
        return _any_of(self._calls[call])

    def _where_true(self, name: str, arguments: Bound) -> Bound:
        if name == "near_life":
            return arguments
        sorts = self._relations.signatures[name]
        if name in self._relations.stratum_of and arguments != (None,) * len(sorts):
            # A recursion is derived whole. Following each call's own bounds might never end.
            return meet(arguments, self._called(name, (None,) * len(sorts), False))
        if name not in self._own:
            arguments = meet(arguments, tuple(map(_stated_bound, sorts)))
        ways = [partial(meet, arguments, row) for row in self._facts.get(name, ())]
        ways += [partial(self._head_of, c, arguments) for c in self._relations.flat.get(name, ())]
        return _any_of(_possible(ways))

    def _head_of(self, clause: Clause, arguments: Bound) -> Bound:
        if clause.aggregate is None:
            return bound_on(clause.head.arguments, self.in_clause(clause, arguments))
        *keys, total = cast(tuple[Bound, ...], arguments)

        def over_something() -> Bound:
            known = self.in_clause(clause, tuple(keys))
            found = cast(tuple[Bound, ...], bound_on(clause.head.arguments, known))
            return *found, meet(total, _total_of(cast(Aggregate, clause.aggregate), known))

        def over_nothing() -> Bound:
            return *keys, meet(total, Interval(0, 0))

        ways = [over_something, over_nothing] if clause.aggregate.may_be_zero else [over_something]
        return _any_of(_possible(ways))

    def _where_false(self, name: str, arguments: Bound) -> Bound:
        """Bounds on the arguments for which every clause of the relation fails."""
        if name == "near_life":
            raise Impossible
        if name not in self._relations.stratum_of:
            for clause in self._relations.flat.get(name, ()):
                arguments = meet(arguments, self._where_it_fails(clause, arguments))
        return arguments

    def _where_it_fails(self, clause: Clause, arguments: Bound) -> Bound:
        """Bounds on the arguments for which a clause fails; unchanged if that cannot be told."""
        head = clause.head.arguments
        if clause.aggregate or not _is_sure_to_match(head, arguments):
            return arguments
        bound, definitions, tests = set(variables(head)), list[Goal](), list[Goal]()
        for goal in clause.body:
            if bound >= set(variables(goal)):
                tests.append(goal)
            elif _is_a_definition(goal, bound):
                definitions.append(goal)
                bound.update(variables(goal))
            else:
                for case in _cases_of(clause, goal):  # it fails in each of them
                    arguments = meet(arguments, self._where_it_fails(case, arguments))
                return arguments

        def where_false(test: Goal) -> Bound:
            known: Known = {}
            narrow(head, arguments, known)
            return bound_on(head, self._propagated([*definitions, _opposite(test)], known))

        return _any_of(_possible(partial(where_false, test) for test in tests))


def bound_on(term: Term, known: Known) -> Bound:
    if isinstance(term, Variable):
        return known.get(term)
    if isinstance(term, tuple):
        return tuple(bound_on(item, known) for item in term)
    if isinstance(term, Arithmetic):
        term = _with_squares(term)
        return result_of(term.operator, _number(term.left, known), _number(term.right, known))
    return bound_of(cast(int | str, term))


def narrow(term: Term, bound: Bound, known: Known) -> None:
    """Narrow the bounds in `known`, given that the term lies within `bound`."""
    both = meet(bound_on(term, known), bound)
    if isinstance(term, Variable):
        known[term] = both
    elif isinstance(term, tuple) and isinstance(both, tuple):
        for item, its_bound in zip(term, both, strict=True):
            narrow(item, its_bound, known)
    elif isinstance(term, Arithmetic) and isinstance(both, Interval):
        term = _with_squares(term)
        sides = _number(term.left, known), _number(term.right, known)
        narrow((term.left, term.right), operands_of(term.operator, both, *sides), known)


def _with_squares(term: Arithmetic) -> Arithmetic:
    """Rewrite X * X as X ** 2, which interval arithmetic knows is never negative."""
    is_a_square = term.operator == "*" and term.left == term.right
    return Arithmetic("**", term.left, 2) if is_a_square else term


def _number(term: Term, known: Known) -> Interval:
    bound = bound_on(term, known)
    return bound if isinstance(bound, Interval) else Interval()


def _compare(goal: Comparison, known: Known) -> None:
    operator, left, right = goal.operator, goal.left, goal.right
    if isinstance(right, Range | Between):
        low, high = ends_of(right)
        if operator == "in":
            _relate(left, ">=", low, known)
            _relate(left, "<=", high, known)
        else:
            _exclude(left, _number(low, known).most, _number(high, known).least, known)
    elif operator == "in" and isinstance(choices := bound_on(right, known), tuple):
        ways = (partial(meet, bound_on(left, known), choice) for choice in choices)
        narrow(left, _any_of(_possible(ways)), known)
    elif operator == "not in" and isinstance(right, tuple):
        for choice in right:
            _relate(left, "!=", choice, known)
    elif operator in MIRRORED:
        _relate(left, operator, right, known)


def _relate(left: Term, operator: str, right: Term, known: Known) -> None:
    for term, sign, other in (left, operator, right), (right, MIRRORED[operator], left):
        bound = bound_on(other, known)
        if sign == "==":
            narrow(term, bound, known)
        elif isinstance(bound, Interval):
            gap = 0 if sign.endswith("=") else 1
            if sign == "!=":
                _exclude(term, bound.most, bound.least, known)
            elif sign.startswith("<"):
                narrow(term, Interval(-inf, bound.most - gap), known)
            else:
                narrow(term, Interval(bound.least + gap, inf), known)


def _exclude(term: Term, first: int, last: int, known: Known) -> None:
    """Exclude first..last from a term. This narrows its interval only if it covers an end."""
    bound = _number(term, known)
    if first <= bound.least <= last:
        narrow(term, Interval(last + 1, inf), known)
    elif first <= bound.most <= last:
        narrow(term, Interval(-inf, first - 1), known)


def _total_of(aggregate: Aggregate, known: Known) -> Bound:
    """Bounds on an aggregate's value over at least one item."""
    count = Interval(1, size_of(bound_on(tuple(aggregate.counted), known)))
    if aggregate.kind == "len_":
        return count
    value = _number(aggregate.value, known)
    return value * count if aggregate.kind == "sum_" else value


def _stated_bound(sort: Sort) -> Bound:
    """The bounds of a built-in relation's number, such as a count. A coordinate has none."""
    if isinstance(sort, Number) and not sort.is_coordinate:
        return Interval(sort.least, sort.most)
    return None


def _possible(ways: Iterable[Callable[[], Bound]]) -> list[Bound]:
    found = []
    for way in ways:
        with suppress(Impossible):
            found.append(way())
    return found


def _any_of(bounds: Sequence[Bound]) -> Bound:
    if not bounds:
        raise Impossible
    return reduce(hull, bounds)


def _is_sure_to_match(pattern: Term, bound: Bound) -> bool:
    names = [term for term in subterms(pattern) if isinstance(term, Variable)]
    if len(set(names)) < len(names):
        return False
    if not isinstance(pattern, tuple):
        return isinstance(pattern, Variable) or bound_on(pattern, {}) == bound
    bounds = bound if isinstance(bound, tuple) else (None,) * len(pattern)
    return all(map(_is_sure_to_match, pattern, bounds))


def _is_a_definition(goal: Goal, bound: set[Variable]) -> bool:
    """Whether a goal only binds new variables to a value or its parts, and so cannot fail."""
    if not (isinstance(goal, Comparison) and goal.operator == "=="):
        return False
    return any(
        bound >= set(variables(value))
        and bound.isdisjoint(variables(names))
        and not any(isinstance(term, Arithmetic) for term in subterms(names))
        and _is_sure_to_match(names, None)
        for names, value in ((goal.left, goal.right), (goal.right, goal.left))
    )


def _cases_of(clause: Clause, goal: Goal) -> Iterator[Clause]:
    """The clause with the first and with the last value that a goal lists for a variable."""
    if isinstance(goal, Comparison) and goal.operator == "in" and isinstance(goal.left, Variable):
        listed = ends_of(goal.right) if isinstance(goal.right, Range | Between) else goal.right
        if isinstance(listed, tuple) and all(isinstance(value, int) for value in listed):
            for value in {listed[0], listed[-1]}:
                values = {goal.left.name: value}
                yield replace(clause, body=tuple(with_values(g, values) for g in clause.body))


def _opposite(goal: Goal) -> Goal:
    if isinstance(goal, Atom):
        return replace(goal, negated=not goal.negated)
    return replace(goal, operator=OPPOSITES[goal.operator])
