"""What kind of value each argument holds, and how large its numbers can get.

pyDatalog turns a type error or a division by zero into a value, and builds any range or power that
it is asked for. With no recursion, all of those can be ruled out before it starts.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NoReturn, TypeAlias

from life_logic import limits
from life_logic.errors import Fault, Place, TextError, did_you_mean
from life_logic.language.clauses import (
    Arithmetic,
    Atom,
    Clause,
    Comparison,
    Goal,
    Range,
    Term,
    Variable,
    term_text,
    variables,
)
from life_logic.world.grids import BITS


@dataclass(frozen=True, slots=True)
class Number:
    least: int
    most: int


@dataclass(frozen=True, slots=True)
class Text:
    is_direction: bool = False


Sort: TypeAlias = "Number | Text | tuple[Sort, ...]"
Signature: TypeAlias = "tuple[Sort, ...]"

COORDINATE = Number(-2 * limits.COORDINATE, 2 * limits.COORDINATE)
CELL = (COORDINATE, COORDINATE)
DIRECTION = Text(is_direction=True)


def signature_of(clause: Clause, known: Mapping[str, Signature]) -> Signature:
    """The sorts of a flat clause's head; an aggregate's value comes last."""
    scope = _Scope(known, clause.body)
    scope.place = clause.place
    keys = tuple(map(scope.sort_of, clause.head.arguments))
    if clause.aggregate is None:
        return keys
    if clause.aggregate.kind == "len_":
        return (*keys, Number(1, limits.STEPS_MOST))
    value = scope.number(clause.aggregate.value)
    times = limits.STEPS_MOST if clause.aggregate.kind == "sum_" else 1
    extremes = (value.least, value.most, value.least * times, value.most * times)
    return (*keys, Number(min(extremes), max(extremes)))


def sorts_of(goals: tuple[Goal, ...], known: Mapping[str, Signature]) -> dict[Variable, Sort]:
    """The sort of each variable of some flat goals."""
    return _Scope(known, goals).sorts


def merged(one: Sort, other: Sort) -> "Sort | None":
    """A sort that covers both, if they are of one kind."""
    if isinstance(one, Number) and isinstance(other, Number):
        return Number(min(one.least, other.least), max(one.most, other.most))
    if isinstance(one, Text) and isinstance(other, Text):
        return Text(one.is_direction and other.is_direction)
    if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
        items = [merged(*pair) for pair in zip(one, other, strict=True)]
        return None if None in items else tuple(item for item in items if item is not None)
    return None


def sort_name(sort: Sort) -> str:
    if isinstance(sort, tuple):
        return "a cell" if merged(sort, CELL) else f"a list ({', '.join(map(sort_name, sort))})"
    return "a number" if isinstance(sort, Number) else "text"


class _Scope:
    """The sorts of one body's variables, learnt from left to right."""

    def __init__(self, known: Mapping[str, Signature], goals: tuple[Goal, ...]) -> None:
        self.sorts: dict[Variable, Sort] = {}
        for goal in goals:
            self.place: Place = goal.place
            if isinstance(goal, Atom):
                for argument, sort in zip(goal.arguments, known[goal.name], strict=True):
                    self._match(argument, sort)
            else:
                self._compare(goal)

    def _refuse(self, cause: str, mend: str) -> NoReturn:
        raise TextError(Fault(self.place, cause, mend))

    def _compare(self, goal: Comparison) -> None:
        left, right = goal.left, goal.right
        if isinstance(right, Range):
            stop = self.number(right.stop).most
            if stop > limits.RANGE:
                cause = f"this range_ can hold {stop:,} numbers; the limit is {limits.RANGE:,}"
                self._refuse(cause, "Give it a smaller, fixed end.")
            self._match(left, Number(0, max(0, stop - 1)))
        elif goal.operator.endswith("in") and isinstance(right, tuple):
            self._match(left, self._common(right))
            for choice in right:
                self._match(choice, self.sort_of(left))
        else:
            if not self._bound(right) or (self._bound(left) and isinstance(right, str)):
                left, right = right, left
            self._match(left, self.sort_of(right))

    def _bound(self, term: Term) -> bool:
        return all(variable in self.sorts for variable in variables(term))

    def _common(self, choices: tuple[Term, ...]) -> Sort:
        sort: Sort | None = self.sort_of(choices[0]) if choices else None
        for choice in choices[1:]:
            sort = None if sort is None else merged(sort, self.sort_of(choice))
        if sort is None:
            self._refuse("this list is empty, or mixes kinds of value", "List values of one kind.")
        return sort

    def _match(self, term: Term, sort: Sort) -> None:
        if isinstance(term, Variable) and term not in self.sorts:
            self.sorts[term] = sort
        elif isinstance(term, tuple) and isinstance(sort, tuple) and len(term) == len(sort):
            for item, item_sort in zip(term, sort, strict=True):
                self._match(item, item_sort)
        elif isinstance(term, tuple) or merged(self.sort_of(term), sort) is None:
            found = "a list" if isinstance(term, tuple) else sort_name(self.sort_of(term))
            self._refuse(
                f"{term_text(term)} is {found}, but {sort_name(sort)} belongs here",
                "Check the order of the arguments. A variable starts with a capital letter, "
                "and a cell is [Column, Row].",
            )
        elif isinstance(term, str) and sort == DIRECTION and term not in BITS:
            mend = f"{did_you_mean(term, BITS)} The directions are {', '.join(BITS)}."
            self._refuse(f"{term_text(term)} is not a direction", mend.strip())

    def sort_of(self, term: Term) -> Sort:
        match term:
            case Variable():
                return self.sorts[term]
            case int():
                return Number(term, term)
            case tuple():
                return tuple(map(self.sort_of, term))
            case Arithmetic():
                return self._result(term)
        return Text()

    def number(self, term: Term) -> Number:
        sort = self.sort_of(term)
        if not isinstance(sort, Number):
            cause = f"{term_text(term)} is {sort_name(sort)}, not a number"
            self._refuse(cause, "Arithmetic is for numbers. Take a cell apart as [Column, Row].")
        return sort

    def _result(self, term: Arithmetic) -> Number:
        left, right = self.number(term.left), self.number(term.right)
        if term.operator in ("//", "%") and right.least <= 0 <= right.most:
            cause = f"{term_text(term)} can divide by zero, and pyDatalog would not say so"
            self._refuse(cause, "Divide by something that is never 0.")
        if term.operator == "**" and not 0 <= right.least <= right.most <= 200:
            cause = f"the exponent of {term_text(term)} can be negative or huge"
            self._refuse(cause, "Keep it between 0 and 200.")
        result = _span(term.operator, left, right)
        if max(-result.least, result.most) >= 10**limits.NUMBER_DIGITS:
            cause = f"{term_text(term)} can pass the limit of {limits.NUMBER_DIGITS} digits"
            self._refuse(cause, "Use smaller numbers.")
        return result


def _span(operator: str, left: Number, right: Number) -> Number:
    """An interval that holds every result of the operation."""
    pairs = [(a, b) for a in (left.least, left.most) for b in (right.least, right.most)]
    match operator:
        case "+":
            ends = [a + b for a, b in pairs]
        case "-":
            ends = [a - b for a, b in pairs]
        case "*":
            ends = [a * b for a, b in pairs]
        case "//":
            ends = [a // b for a, b in pairs]
        case "%":
            ends = [0, right.most - 1 if right.most > 0 else right.least + 1]
        case _:
            ends = [abs(a) ** b for a, b in pairs]
            ends += [-max(ends)] if left.least < 0 else []
    return Number(min(ends), max(ends))
