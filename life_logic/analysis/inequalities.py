"""What a body's linear comparisons imply together, by Fourier-Motzkin elimination.

No one side of the diamond `C + R < 5, C - R < 5, R - C < 5, -C - R < 5` bounds a variable. The sum
of the first two does.
"""

from collections.abc import Iterator
from itertools import islice, product

from life_logic.language.clauses import Arithmetic, Comparison, Goal, Term, Variable, variables
from life_logic.language.equations import Equations, Sum

_MOST_IMPLIED = 40  # for each variable; leaving some out only leaves bounds wider


def implied_inequalities(body: tuple[Goal, ...]) -> tuple[Goal, ...]:
    """Comparisons that follow from the body's, with fewer variables each."""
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
    # These say X + X as 2 * X, which an interval can be divided by.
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
    """The sum of two multiples, in which the variable cancels."""
    total = {
        key: -other[variable] * one.get(key, 0) + one[variable] * other.get(key, 0)
        for key in one | other
    }
    return {key: multiple for key, multiple in total.items() if multiple}


def _as_a_term(total: Sum) -> Term:
    term: Term = total.get(None, 0)
    for variable, multiple in total.items():
        if variable is not None:
            term = Arithmetic("+", term, Arithmetic("*", multiple, variable))
    return term
