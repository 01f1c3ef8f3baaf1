"""Rewrites goals into their simplest form, so that later stages meet few cases.

In a flat goal an aggregate is an atom of its own, arithmetic stands only on a side of a comparison,
and no variable appears twice in one positive atom or list (pyDatalog mismatches some of those).
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from life_logic.syntax.clauses import (
    Arithmetic,
    Atom,
    Clause,
    Comparison,
    Goal,
    Lookup,
    Term,
    Variable,
    variables,
    with_parts,
)


class FreshVariables:
    """Makes variables whose names are not yet taken."""

    def __init__(self, taken: Iterable[Variable], stem: str = "Value") -> None:
        names = {variable.name for variable in taken}
        self._names = (f"{stem}{n}" for n in count(1) if f"{stem}{n}" not in names)

    def __call__(self) -> Variable:
        return Variable(next(self._names))


def flat_clause(clause: Clause) -> Clause:
    """The clause with a flat body."""
    return replace(clause, body=flat_goals(clause.body, variables(clause.head)))


def flat_goals(goals: tuple[Goal, ...], taken: Iterable[Variable] = ()) -> tuple[Goal, ...]:
    """Flat goals that hold exactly when these do."""
    fresh = FreshVariables([*taken, *variables(*goals)])
    return tuple(flat for goal in goals for flat in _flat(goal, fresh))


def _flat(goal: Goal, fresh: FreshVariables) -> list[Goal]:
    before: list[Goal] = []
    after: list[Goal] = []

    def pattern(term: Term, seen: set[Variable]) -> Term:
        """The term with only variables, constants and lists left in it."""
        if isinstance(term, Arithmetic | Lookup):
            name = fresh()
            before.extend(_flat(Comparison("==", term, name, goal.place), fresh))
            return name
        if isinstance(term, Variable) and not (isinstance(goal, Atom) and goal.negated):
            if term in seen:
                after.append(Comparison("==", twin := fresh(), term, goal.place))
                return twin
            seen.add(term)
        return with_parts(term, lambda part: pattern(part, seen))

    def side(term: Term) -> Term:
        return pattern(term, set()) if isinstance(term, tuple | Lookup) else with_parts(term, side)

    if isinstance(goal, Comparison) and goal.operator == "==":
        for one, other in ((goal.left, goal.right), (goal.right, goal.left)):
            if isinstance(one, Lookup):
                atom = Atom(one.name, (*one.keys, other), lookup=True, place=goal.place)
                return _flat(atom, fresh)
    flat: Goal
    if isinstance(goal, Atom):
        seen: set[Variable] = set()
        flat = replace(goal, arguments=tuple(pattern(term, seen) for term in goal.arguments))
    elif goal.operator.endswith("in"):
        flat = replace(goal, left=side(goal.left), right=with_parts(goal.right, side))
    else:
        flat = replace(goal, left=side(goal.left), right=side(goal.right))
    return [*before, flat, *after]
