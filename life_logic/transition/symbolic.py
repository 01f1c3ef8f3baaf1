"""Symbolic values, which let the evaluator work with what it does not know.

A `Coordinate` is the centre cell's column or row, plus an offset. Two columns can be compared,
because the unknown part cancels. Whatever would depend on where the centre is raises PlaceMatters.

A `Stretch` is a neighbour count within some bounds. At range 500 a count has a million totals, and
a rule tells only a few stretches of them apart. So the clauses are evaluated once for a whole
stretch. Where they would treat its totals differently, it is cut and the evaluation starts again.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.language.clauses import Comparison
from life_logic.language.terms import (
    COMPARISONS,
    OPERATIONS,
    UNBOUND,
    Arithmetic,
    Between,
    Range,
    Term,
    Variable,
    ends_of,
    numbers_between,
)
from life_logic.world import Cell
from life_logic.world.rule import spans_of

T = TypeVar("T")
Bindings = dict[str, Any]
Row = tuple[Any, ...]

_TRIED_ONE_BY_ONE = 1_000  # totals
_MOST_RESTARTS = 200


class Possibility(Enum):
    """Kleene's three-valued logic, used by the static checks."""

    NO = 0
    MAYBE = 1
    YES = 2

    def __and__(self, other: "Possibility") -> "Possibility":
        return self if other is YES or self is NO else other

    def __or__(self, other: "Possibility") -> "Possibility":
        return self if other is NO or self is YES else other

    def __invert__(self) -> "Possibility":
        return self if self is MAYBE else YES if self is NO else NO


NO, MAYBE, YES = Possibility


class PlaceMatters(Exception):
    """The result depends on the centre's position. The message completes "this ..."."""


@dataclass(frozen=True, slots=True)
class Coordinate:
    """A linear combination of the centre's column, row and layer, plus an offset."""

    columns: int
    rows: int
    layers: int
    offset: int
    span: tuple[int, int] | None = None
    """The range of the unknown, if there is only one unknown and its range is known."""


class _AnyNumber:
    """An unknown number: the value of an aggregate with too many possible values to list."""


ANY_NUMBER = _AnyNumber()
_CENTRE = (Coordinate(1, 0, 0, 0), Coordinate(0, 1, 0, 0), Coordinate(0, 0, 1, 0))


def centre_in(dimensions: int) -> tuple[Coordinate, ...]:
    return _CENTRE[:dimensions]


def offset_of(cell: Any) -> Cell:
    """A cell's offset from the centre. Raises `PlaceMatters` if that is not constant."""
    if kind_of(cell) != kind_of(centre_in(len(cell))):
        names_it = any(not isinstance(part, Coordinate) for part in cell)
        raise PlaceMatters(
            "names a column or a row" if names_it else "looks at a cell that is not near the centre"
        )
    return tuple(part.offset for part in cell)


def stepped(cell: Any, step: Cell) -> Any:
    return tuple(worked_out("+", *pair) for pair in zip(cell, step, strict=True))


def kind_of(value: Any) -> Any:
    """A value's coefficients. Values with equal ones compare alike wherever the centre is."""
    if isinstance(value, tuple):
        return tuple(map(kind_of, value))
    if isinstance(value, Stretch):
        return value.cell, value.added
    return (value.columns, value.rows, value.layers) if isinstance(value, Coordinate) else None


class TooManyTotals(LimitError):
    pass


class _Cut(Exception):
    """The clauses tell the totals of a stretch apart. Each of `firsts` starts a new stretch."""

    def __init__(self, firsts: Iterable[int]) -> None:
        self.firsts = set(firsts)


@dataclass(frozen=True, slots=True)
class Stretch:
    """One cell's neighbour count, which is some number from `least` to `most`, plus `added`."""

    cell: Cell
    least: int
    most: int
    added: int = 0

    def worked_out(self, operator: str, other: object) -> "Stretch":
        if type(other) is not int or operator not in ("+", "-"):
            raise TooManyTotals("A count this large can be compared or added to, and no more.")
        return replace(self, added=self.added + (other if operator == "+" else -other))

    def order(self, other: object) -> int:
        """Negative, 0 or positive as it is below, equal to or above the other."""
        if self == other:
            return 0
        if isinstance(other, Stretch):
            if self.most + self.added < other.least + other.added:
                return -1
            if self.least + self.added > other.most + other.added:
                return 1
        if type(other) is not int:
            raise TooManyTotals("Two counts this large cannot be compared with each other.")
        total = other - self.added
        if self.least <= total <= self.most:
            raise _Cut([total, total + 1])
        return 1 if total < self.least else -1

    def is_among(self, numbers: frozenset[int]) -> bool:
        edges = [edge - self.added for edge in _edges_of(numbers)]
        if any(self.least < edge <= self.most for edge in edges):
            raise _Cut(edges)
        return self.least + self.added in numbers


@lru_cache(maxsize=4)
def _edges_of(numbers: frozenset[int]) -> list[int]:
    return [end for span in spans_of(numbers) for end in (span.start, span.stop)]


class Stretches:
    """How the totals of a grid's neighbour count are cut up, so far."""

    def __init__(self, totals: range) -> None:
        self._totals = totals
        self._firsts = set(totals) if len(totals) <= _TRIED_ONE_BY_ONE else {totals.start}

    def of(self, cell: Cell) -> dict[int | Stretch, range]:
        """The values that stand for this cell's count, each with its totals."""
        spans = [range(*ends) for ends in pairwise([*sorted(self._firsts), self._totals.stop])]
        return {
            Stretch(cell, span[0], span[-1]) if len(span) > 1 else span[0]: span for span in spans
        }

    def settled(self, evaluate: Callable[[], T]) -> T:
        """Evaluate again and again, until no stretch has to be cut."""
        for _ in range(_MOST_RESTARTS):
            try:
                return evaluate()
            except _Cut as cut:
                self._firsts.update(first for first in cut.firsts if first in self._totals)
            if len(self._firsts) > limits.TOTALS:
                break
        raise TooManyTotals("The clauses tell too many of a count's totals apart.")


# Arithmetic and comparisons.


def worked_out(operator: str, left: Any, right: Any) -> Any:
    if type(left) is int and type(right) is int:
        return OPERATIONS[operator](left, right)
    if isinstance(left, Stretch):
        return left.worked_out(operator, right)
    if isinstance(right, Stretch):
        return right.worked_out(operator, left if operator == "+" else None)
    if not (isinstance(left, Coordinate) or isinstance(right, Coordinate)):
        return ANY_NUMBER
    if ANY_NUMBER not in (left, right):
        if operator in ("+", "-"):
            return _sum(left, right, 1 if operator == "+" else -1)
        if operator == "*" and (type(left) is int or type(right) is int):
            return _sum(0, right, left) if type(left) is int else _sum(0, left, right)
        if operator in ("min", "max"):
            return left if compared("<=" if operator == "min" else ">=", left, right) else right
        if operator == "distance":
            larger_first = (left, right) if compared(">=", left, right) else (right, left)
            return _sum(*larger_first, -1)
    raise PlaceMatters("does arithmetic on a column or a row that depends on where the cell is")


def compared(operator: str, left: Any, right: Any) -> bool:
    """Whether a comparison holds; for ANY_NUMBER, whether it may."""
    order = _order(left, right)
    return order is None or COMPARISONS[operator](order, 0)


def _order(left: Any, right: Any) -> int | None:
    """Negative, 0 or positive as `left` is below, equal to or above `right`; None if unknown."""
    if isinstance(left, tuple) and isinstance(right, tuple):
        return next(
            (order for pair in zip(left, right, strict=True) if (order := _order(*pair)) != 0), 0
        )
    if UNBOUND in (left, right):
        return 0 if left == right else 1
    if isinstance(left, Stretch):
        return left.order(right)
    if isinstance(right, Stretch):
        return -right.order(left)
    if isinstance(left, Coordinate) or isinstance(right, Coordinate):
        gap = worked_out("-", left, right)
        if not isinstance(gap, Coordinate):
            return int(gap)
        ends = [gap.columns * end + gap.offset for end in gap.span or ()]
        if ends and ends[0] * ends[1] > 0:
            return ends[0]
        if isinstance(left, Coordinate) and isinstance(right, Coordinate):
            raise PlaceMatters("compares a column with a row, or with a multiple of one")
        raise PlaceMatters("compares a column or a row with a fixed number")
    if ANY_NUMBER in (left, right):
        return None
    return 0 if left == right else -1 if left < right else 1


def _sum(left: Any, right: Any, times: int) -> Any:
    one, other = (n if isinstance(n, Coordinate) else Coordinate(0, 0, 0, n) for n in (left, right))
    columns, rows = one.columns + times * other.columns, one.rows + times * other.rows
    layers, offset = one.layers + times * other.layers, one.offset + times * other.offset
    if columns or rows or layers:
        return Coordinate(columns, rows, layers, offset, one.span or other.span)
    return offset


# Binding variables, to values that may be symbolic.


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


def matched(terms: tuple[Term, ...], values: Row, bindings: Bindings) -> Bindings | None:
    """The bindings, extended so that each term equals its value; None if they cannot be."""
    further = bindings.copy()
    return further if _bind(terms, values, further) else None


def _bind(terms: tuple[Term, ...], values: Row, bindings: Bindings) -> bool:
    for term, value in zip(terms, values, strict=True):
        if value is None:
            continue
        if type(term) is Variable:
            ours = bindings.setdefault(term.name, value)
        elif type(term) is tuple:
            if not _bind(term, value, bindings):
                return False
            continue
        else:
            ours = value_of(term, bindings)
        if not (ours is value or ours == value or compared("==", ours, value)):
            return False
    return True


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
    ways = (matched((left,), (value,), bindings) for value in values)
    return [further for further in ways if further is not None]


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
