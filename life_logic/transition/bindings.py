"""The evaluator's variable bindings. A value may hold symbolic coordinates."""

from collections.abc import Iterable
from typing import Any

from life_logic.language.clauses import Comparison
from life_logic.language.terms import (
    Arithmetic,
    Between,
    Range,
    Term,
    Variable,
    ends_of,
    numbers_between,
)
from life_logic.transition.coordinates import (
    ANY_NUMBER,
    Coordinate,
    PlaceMatters,
    compared,
    worked_out,
)
from life_logic.transition.stretches import Stretch, TooManyTotals

Bindings = dict[str, Any]
Row = tuple[Any, ...]


def value_of(term: Term, bindings: Bindings) -> Any:
    if isinstance(term, Variable):
        return bindings[term.name]
    if isinstance(term, tuple):
        return tuple([value_of(item, bindings) for item in term])
    if isinstance(term, Arithmetic):
        return worked_out(
            term.operator, value_of(term.left, bindings), value_of(term.right, bindings)
        )
    return term


def matched(term: Term, value: Any, bindings: Bindings) -> Bindings | None:
    """The bindings, extended so that the term equals the value; None if it cannot."""
    if value is None:
        return bindings
    if isinstance(term, Variable) and term.name not in bindings:
        return bindings | {term.name: value}
    if isinstance(term, tuple):
        for item, part in zip(term, value, strict=True):
            further = matched(item, part, bindings)
            if further is None:
                return None
            bindings = further
        return bindings
    ours = value_of(term, bindings)
    return bindings if ours == value or compared("==", ours, value) else None


def ways_of(goal: Comparison, bindings: Bindings) -> list[Bindings]:
    """Every extension of the bindings under which a comparison holds."""
    left, right = goal.left, goal.right
    if goal.operator == "==":
        if not _is_bound(right, bindings):
            left, right = right, left
        values: Iterable[Any] = [value_of(right, bindings)]
    elif goal.operator in ("in", "not in") and _is_bound(left, bindings):
        return [bindings] if _passes(goal, bindings) else []
    elif goal.operator == "in":
        values = _choices(right, bindings)
    else:
        holds = compared(goal.operator, value_of(left, bindings), value_of(right, bindings))
        return [bindings] if holds else []
    return [further for value in values if (further := matched(left, value, bindings)) is not None]


def _is_bound(term: Term, bindings: Bindings) -> bool:
    if isinstance(term, Variable):
        return term.name in bindings
    return not isinstance(term, tuple) or all(_is_bound(item, bindings) for item in term)


def _passes(goal: Comparison, bindings: Bindings) -> bool:
    value = value_of(goal.left, bindings)
    if isinstance(goal.right, Range | Between):
        low, high = value_of(ends_of(goal.right), bindings)
        if goal.operator == "in":
            return compared(">=", value, low) and compared("<=", value, high)
        return compared("<", value, low) or compared(">", value, high)
    choices = value_of(goal.right, bindings)
    if goal.operator == "in":
        return any(compared("==", value, choice) for choice in choices)
    return all(compared("!=", value, choice) for choice in choices)


def _choices(term: Term, bindings: Bindings) -> Iterable[Any]:
    if not isinstance(term, Range | Between):
        choices: Iterable[Any] = value_of(term, bindings)
        return choices
    low, high = value_of(ends_of(term), bindings)
    gap = worked_out("-", high, low)
    if isinstance(gap, Coordinate):
        raise PlaceMatters("counts up to a column or a row from a fixed number")
    if isinstance(gap, Stretch):
        raise TooManyTotals("A count this large cannot be counted up to.")
    if gap is ANY_NUMBER:
        return [ANY_NUMBER]
    return [worked_out("+", low, step) for step in numbers_between(0, gap)]
