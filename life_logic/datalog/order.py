"""Puts a body's goals in an order that suits the way it is asked.

A relation has no direction, but pyDatalog runs goals from left to right. `neighbour` is asked both
from the cell and from its neighbour, and each way needs its own order to stay linear in the board.
The order changes the time taken, never the answers.
"""

from collections.abc import Iterator, Set
from dataclasses import replace
from typing import NamedTuple

from life_logic.language.check import Relations
from life_logic.language.clauses import (
    Arithmetic,
    Atom,
    Clause,
    Comparison,
    Goal,
    Range,
    Term,
    Variable,
    subterms,
    variables,
)
from life_logic.language.safety import awaited

Mode = tuple[bool, ...]
"""Which arguments are known when a relation is asked."""

# Given facts that are better looked up than walked through, like any long table.
_LARGE = ("alive", "was_alive", "near_life", "cell", "neighbour", "birth_shape", "survival_shape")
_LONG_TABLE = 16


class Cost(NamedTuple):
    degree: float = 0
    """The work grows as the board's area to this power."""
    dense: bool = False
    """It visits every cell, not only those near life."""


def mode_of(atom: Atom, bound: Set[Variable]) -> Mode:
    return tuple(bound >= set(variables(argument)) for argument in atom.arguments)


def bound_by(clause: Clause, mode: Mode) -> set[Variable]:
    """The variables that are known on entering a clause."""
    return set(
        variables(*(a for a, known in zip(clause.head.arguments, mode, strict=False) if known))
    )


class Ordering:
    """Chooses, goal by goal, the cheapest that can run; among equals, the one written first."""

    def __init__(self, relations: Relations) -> None:
        self._relations = relations
        self._costs: dict[tuple[str, Mode], Cost] = {}

    def ordered(self, goals: tuple[Goal, ...], known: Set[Variable]) -> list[tuple[Goal, Cost]]:
        waiting, bound, order = list(goals), set(known), []
        while waiting:
            _, position, goal, cost = min(self._choices(waiting, bound), key=lambda c: c[:2])
            del waiting[position]
            order.append((goal, cost))
            bound.update(variables(goal))
        return order

    def readable(self, goals: tuple[Goal, ...], known: Set[Variable]) -> tuple[Goal, ...]:
        """The goals as written, unless that order would walk the whole board."""
        if any(
            self._cost(goal, {*known, *variables(*goals[:i])}).degree
            for i, goal in enumerate(goals)
        ):
            return tuple(goal for goal, _ in self.ordered(goals, known))
        return goals

    def _choices(
        self, waiting: list[Goal], bound: Set[Variable]
    ) -> Iterator[tuple[tuple[float, ...], int, Goal, Cost]]:
        for position, written in enumerate(waiting):
            goal = _solved(written, bound)
            if awaited(goal, bound) or (position and _needs_its_guards(goal, bound)):
                continue
            cost = self._cost(goal, bound)
            branches = not bound >= set(variables(goal))
            known = sum(mode_of(goal, bound)) if isinstance(goal, Atom) else 0
            if isinstance(goal, Comparison) and goal.operator == "==":
                branches = False
            yield (
                (cost.degree, branches, cost.dense, -known if branches else 0),
                position,
                goal,
                cost,
            )

    def _cost(self, goal: Goal, bound: Set[Variable]) -> Cost:
        if isinstance(goal, Comparison):
            walks = isinstance(goal.right, Range) and not bound >= set(variables(goal.left))
            return Cost(0.5, True) if walks and variables(goal.right) else Cost()
        key = goal.name, mode_of(goal, bound)
        if key not in self._costs:
            self._costs[key] = self._relation_cost(*key)
        return self._costs[key]

    def _relation_cost(self, name: str, mode: Mode) -> Cost:
        clauses = self._relations.flat.get(name, ())
        if not any(clause.body for clause in clauses):
            anchored = not mode or mode[0] or mode[-1]
            large = len(clauses) > _LONG_TABLE if clauses else name.rstrip("_") in _LARGE
            return Cost(1, not name.endswith("alive")) if large and not anchored else Cost()
        bodies = [[cost for _, cost in self.ordered(c.body, bound_by(c, mode))] for c in clauses]
        costs = [
            Cost(sum(cost.degree for cost in body), any(cost.dense for cost in body))
            for body in bodies
        ]
        degree = max(cost.degree for cost in costs)
        return Cost(degree, all(cost.dense for cost in costs if cost.degree == degree))


def _solved(goal: Goal, bound: Set[Variable]) -> Goal:
    """An equation rearranged for its one unknown: (B == A + 1) gives (A == B - 1)."""
    if not (isinstance(goal, Comparison) and goal.operator == "==" and awaited(goal, bound)):
        return goal

    def is_open(term: Term) -> bool:
        return not bound >= set(variables(term))

    unknown, known = (goal.left, goal.right) if is_open(goal.left) else (goal.right, goal.left)
    while isinstance(unknown, Arithmetic) and unknown.operator in ("+", "-"):
        adds, first, second = unknown.operator == "+", unknown.left, unknown.right
        if is_open(first):
            unknown, known = first, Arithmetic("-" if adds else "+", known, second)
        else:
            unknown = second
            known = Arithmetic("-", known, first) if adds else Arithmetic("-", first, known)
    return replace(goal, left=unknown, right=known)


def _needs_its_guards(goal: Goal, bound: Set[Variable]) -> bool:
    """Whether a goal is safe only after those written before it, which bound its numbers."""
    return any(
        (isinstance(term, Range) and variables(term) and not bound >= set(variables(goal)))
        or (
            isinstance(term, Arithmetic)
            and term.operator in ("**", "//", "%")
            and variables(term.right)
        )
        for term in subterms(goal)
    )
