"""Sorts: what kind of value an argument holds, and how large its numbers can get."""

from dataclasses import dataclass
from typing import TypeAlias

from life_logic import limits
from life_logic.language.terms import OPERATIONS, STRING, STRUCTURE, UNBOUND


@dataclass(frozen=True, slots=True)
class Number:
    least: int
    most: int
    is_coordinate: bool = False
    """Whether the number may be a cell's coordinate, or be computed from one."""

    def admits(self, number: int) -> bool:
        return (number >= self.least or self.least <= -ENDLESS) and (
            number <= self.most or self.most >= ENDLESS
        )


@dataclass(frozen=True, slots=True)
class Text:
    words: frozenset[str]
    is_direction: bool = False


Sort: TypeAlias = "Number | Text | tuple[Sort, ...]"
Signature: TypeAlias = "tuple[Sort, ...]"

ENDLESS = limits.RECURSIVE_NUMBER
"""A bound this large stands for no bound: a recursion is stopped when a number reaches it."""

COORDINATE = Number(-2 * limits.COORDINATE, 2 * limits.COORDINATE, is_coordinate=True)
CELL = (COORDINATE, COORDINATE)
CUBE_CELL = (COORDINATE, COORDINATE, COORDINATE)
_NO_SORT = Text(frozenset({UNBOUND}))


def merged(one: Sort, other: Sort) -> "Sort | None":
    """The smallest sort that covers both; None if they are of different kinds."""
    if one is other:
        return one
    if isinstance(one, Number) and isinstance(other, Number):
        return Number(
            min(one.least, other.least),
            max(one.most, other.most),
            one.is_coordinate or other.is_coordinate,
        )
    if _NO_SORT in (one, other):
        return other if one == _NO_SORT else one
    if isinstance(one, Text) and isinstance(other, Text):
        return Text(one.words | other.words, one.is_direction and other.is_direction)
    if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
        if bool(functor_in(one)) != bool(functor_in(other)):
            return None
        items = [merged(*pair) for pair in zip(one, other, strict=True)]
        return None if None in items else tuple(item for item in items if item is not None)
    return None


def shared(one: Sort, other: Sort) -> "Sort | None":
    """The intersection of two sorts of one kind; None if it is empty."""
    if isinstance(one, Number) and isinstance(other, Number):
        least = one.least if other.least <= -ENDLESS else max(one.least, other.least)
        most = one.most if other.most >= ENDLESS else min(one.most, other.most)
        is_coordinate = one.is_coordinate or other.is_coordinate
        return Number(least, most, is_coordinate) if least <= most else None
    if isinstance(one, tuple) and isinstance(other, tuple):
        items = [shared(*pair) for pair in zip(one, other, strict=True)]
        return None if None in items else tuple(item for item in items if item is not None)
    if isinstance(one, Text) and isinstance(other, Text):
        words = one.words & other.words
        return Text(words, one.is_direction) if words else None
    return one


def widened(before: Sort, now: Sort) -> Sort:
    """Widening: the later sort, with each bound that is still growing set to ENDLESS."""
    if isinstance(before, Number) and isinstance(now, Number):
        return Number(
            before.least if now.least >= before.least else min(before.least, -ENDLESS),
            before.most if now.most <= before.most else max(before.most, ENDLESS),
            now.is_coordinate,
        )
    if isinstance(before, tuple) and isinstance(now, tuple):
        return tuple(widened(*pair) for pair in zip(before, now, strict=True))
    return now


def coordinates_in(sort: Sort) -> int:
    """How many columns, rows and layers a value of this sort may hold: 2 for a flat cell."""
    if isinstance(sort, tuple):
        return sum(map(coordinates_in, sort))
    return 1 if isinstance(sort, Number) and sort.is_coordinate else 0


def functor_in(sort: Sort) -> str | None:
    """A functor that terms of this sort can have; None if they are not compound Prolog terms."""
    first = sort[0] if isinstance(sort, tuple) and sort else None
    if isinstance(first, Text) and min(first.words).startswith(STRUCTURE):
        return min(first.words).removeprefix(STRUCTURE)
    return None


def sort_name(sort: Sort) -> str:
    if not isinstance(sort, tuple):
        return "a number" if isinstance(sort, Number) else "text"
    if functor := functor_in(sort):
        return "a string" if functor == STRING else f"a term made with {functor}"
    return "a cell" if merged(sort, CELL) else f"a list ({', '.join(map(sort_name, sort))})"


def result_of(operator: str, left: Number, right: Number) -> Number:
    """An interval that holds every result of an operation that cannot fail."""
    pairs = [(a, b) for a in (left.least, left.most) for b in (right.least, right.most)]
    if operator == "%":
        ends = [0, right.most - 1 if right.most > 0 else right.least + 1]
    elif operator == "rem":
        size = max(abs(right.least), abs(right.most)) - 1
        ends = [0, max(-size, min(0, left.least)), min(size, max(0, left.most))]
    elif operator == "**":
        ends = [0, *(abs(a) ** b for a, b in pairs)] if left.least <= 0 else []
        ends = ends or [a**b for a, b in pairs]
        ends += [-max(ends)] if left.least < 0 else []
    else:
        ends = [OPERATIONS[operator](a, b) for a, b in pairs]
        if operator == "distance" and shared(left, right):
            ends.append(0)
    return Number(min(ends), max(ends), left.is_coordinate or right.is_coordinate)
