"""Symbolic coordinates, for evaluating clauses around a centre cell whose position is unknown.

A coordinate is the centre's column or row plus an offset. Two columns can be compared, because the
unknown part cancels. Whatever would depend on where the centre is raises PlaceMatters.
"""

from dataclasses import dataclass
from typing import Any

from life_logic.language.terms import COMPARISONS, OPERATIONS, UNBOUND
from life_logic.transition.stretches import Stretch
from life_logic.world import Cell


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


def kind_of(value: Any) -> Any:
    """A value's coefficients. Values with equal ones compare alike wherever the centre is."""
    if isinstance(value, tuple):
        return tuple(map(kind_of, value))
    if isinstance(value, Stretch):
        return value.cell, value.added
    return (value.columns, value.rows, value.layers) if isinstance(value, Coordinate) else None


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
