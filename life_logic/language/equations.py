"""What follows from a body's linear comparisons: that U is T + 1, say, or that C is below 5."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product

from life_logic.language.clauses import Comparison, Goal, substituted, variables
from life_logic.language.terms import Arithmetic, Term, Value, Variable

Sum = dict[Variable | None, int]
"""A linear expression: each variable's coefficient, and the constant under None. No entry is 0."""

_MOST_IMPLIED = 40  # for each variable; leaving some out only leaves bounds wider


class Equations:
    """Solves each linear equation for its newest variable, in the order written."""

    def __init__(self, goals: Iterable[Goal]) -> None:
        self._solved: dict[Variable, Sum] = {}
        seen: list[Variable] = []
        for goal in goals:
            seen += [variable for variable in variables(goal) if variable not in seen]
            if isinstance(goal, Comparison) and goal.operator == "==":
                zero = self.difference(goal.left, goal.right) or {}
                unknowns = [variable for variable in seen if zero.get(variable) in (1, -1)]
                if unknowns:
                    newest = unknowns[-1]
                    self._solved[newest] = _plus({newest: 1}, zero, -zero[newest])

    def difference(self, one: Term, other: Term) -> Sum | None:
        """`one - other` in terms of the earliest variables; None if that is not linear."""
        return self._sum_of(Arithmetic("-", one, other))

    def constant_difference(self, one: Term, other: Term) -> int | None:
        found = self.difference(one, other)
        return found.get(None, 0) if found is not None and found.keys() <= {None} else None

    def _sum_of(self, term: Term) -> Sum | None:
        if isinstance(term, int):
            return {None: term} if term else {}
        if isinstance(term, Variable):
            return self._expanded({term: 1})
        if not isinstance(term, Arithmetic):
            return None
        left, right = self._sum_of(term.left), self._sum_of(term.right)
        if left is None or right is None:
            return None
        if term.operator in ("+", "-"):
            return _plus(left, right, 1 if term.operator == "+" else -1)
        for factor, other in (left, right), (right, left):
            if term.operator == "*" and factor.keys() <= {None}:
                return _plus({}, other, factor.get(None, 0))
        return None

    def _expanded(self, total: Sum) -> Sum:
        for variable, value in self._solved.items():  # each holds only those solved after it
            if times := total.get(variable):
                total = _plus(_plus(total, {variable: 1}, -times), value, times)
        return total


def implied_values(goals: Sequence[Goal], given: Mapping[str, Value]) -> dict[str, Value]:
    """The given values, and those that the equations fix: Time is 0 if Time + 1 is 1."""
    values, equations = dict(given), Equations(())
    for goal in goals:
        if isinstance(goal, Comparison) and goal.operator == "==":
            left, right = substituted(goal.left, values), substituted(goal.right, values)
            zero = equations.difference(left, right) or {}
            unknowns = [variable for variable in zero if variable]
            if len(unknowns) == 1 and zero[unknown := unknowns[0]] in (1, -1):
                found = {unknown.name: -zero[unknown] * zero.get(None, 0)}
                return implied_values(goals, values | found)
    return values


def implied_inequalities(body: tuple[Goal, ...]) -> tuple[Goal, ...]:
    """Comparisons that follow from a body's linear ones, by Fourier-Motzkin elimination.

    No one side of the diamond `C + R < 5, C - R < 5, R - C < 5, -C - R < 5` bounds a variable, but
    the sum of the first two does.
    """
    comparisons = [goal for goal in body if isinstance(goal, Comparison)]
    # A comparison of two variables may be one of cells or of text, unless another shows otherwise.
    numbers = {
        variable
        for goal in comparisons
        if not (isinstance(goal.left, Variable) and isinstance(goal.right, Variable))
        for total in _at_most_zero(goal)
        for variable in total
    }
    sums = [
        t
        for goal in comparisons
        for t in _at_most_zero(goal)
        if numbers.intersection(variables(goal))
    ]
    # The normalised sums count too: X + X becomes 2 * X, which interval division can solve.
    implied = list(sums)
    for variable in reversed(variables(*body)):
        above = [total for total in sums if total.get(variable, 0) > 0]
        below = [total for total in sums if total.get(variable, 0) < 0]
        pairs = islice(product(above, below), _MOST_IMPLIED)
        combined = [_without(variable, *pair) for pair in pairs]
        sums = [total for total in sums if variable not in total] + combined
        implied += combined
    return tuple(dict.fromkeys(Comparison("<=", _as_a_term(total), 0) for total in implied))


def _at_most_zero(goal: Comparison) -> Iterator[Sum]:
    """A linear comparison of numbers, as sums that are at most 0."""
    sides = []
    if goal.operator in ("<", "<=", "=="):
        sides.append((goal.left, goal.right))
    if goal.operator in (">", ">=", "=="):
        sides.append((goal.right, goal.left))
    for small, large in sides:
        gap = 0 if goal.operator.endswith("=") else 1
        if (total := Equations(()).difference(Arithmetic("+", small, gap), large)) is not None:
            yield total


def _without(variable: Variable, one: Sum, other: Sum) -> Sum:
    """The linear combination of two sums in which the variable cancels."""
    return _plus(_plus({}, one, -other[variable]), other, one[variable])


def _as_a_term(total: Sum) -> Term:
    term: Term = total.get(None, 0)
    for variable, multiple in total.items():
        if variable is not None:
            term = Arithmetic("+", term, Arithmetic("*", multiple, variable))
    return term


def _plus(total: Sum, other: Sum, times: int) -> Sum:
    added = {key: total.get(key, 0) + times * other.get(key, 0) for key in total | other}
    return {key: multiple for key, multiple in added.items() if multiple}
