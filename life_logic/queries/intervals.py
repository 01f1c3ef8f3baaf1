"""Interval arithmetic on the bounds of values."""

from dataclasses import dataclass
from math import inf, isqrt, prod
from typing import Any, TypeAlias

from life_logic import limits
from life_logic.language.terms import Value

_HUGE = 10**limits.NUMBER_DIGITS


class Impossible(Exception):
    """No value fits."""


@dataclass(frozen=True, slots=True)
class Interval:
    """The integers from `least` to `most`, inclusive. Either end may be infinite."""

    least: Any = -inf
    most: Any = inf

    def __post_init__(self) -> None:
        """Widen ends beyond the limit on numbers, so that they cannot grow for ever."""
        object.__setattr__(self, "least", -inf if self.least < -_HUGE else min(self.least, _HUGE))
        object.__setattr__(self, "most", inf if self.most > _HUGE else max(self.most, -_HUGE))

    def __add__(self, other: "Interval") -> "Interval":
        return Interval(self.least + other.least, self.most + other.most)

    def __neg__(self) -> "Interval":
        return Interval(-self.most, -self.least)

    def __sub__(self, other: "Interval") -> "Interval":
        return self + -other

    def __mul__(self, other: "Interval") -> "Interval":
        ends = [a * b if a and b else 0 for a in self.ends for b in other.ends]
        return Interval(min(ends), max(ends))

    def __abs__(self) -> "Interval":
        return Interval(max(0, self.least, -self.most), max(self.most, -self.least))

    def __contains__(self, number: int) -> bool:
        return bool(self.least <= number <= self.most)

    @property
    def ends(self) -> tuple[Any, Any]:
        return self.least, self.most


Bound: TypeAlias = "Interval | str | tuple[Bound, ...] | None"
"""What is known of a value: an interval, an exact string, a bound for each item, or nothing."""


def bound_of(value: Value) -> Bound:
    if isinstance(value, tuple):
        return tuple(map(bound_of, value))
    return Interval(value, value) if isinstance(value, int) else value


def meet(one: Bound, other: Bound) -> Bound:
    """The intersection of two bounds. Raises `Impossible` if it is empty."""
    if one is None or other is None or one == other:
        return other if one is None else one
    if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
        return tuple(map(meet, one, other))
    if isinstance(one, Interval) and isinstance(other, Interval):
        least, most = max(one.least, other.least), min(one.most, other.most)
        if least <= most:
            return Interval(least, most)
    raise Impossible


def hull(one: Bound, other: Bound) -> Bound:
    """The smallest bound that contains both."""
    if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
        return tuple(map(hull, one, other))
    if isinstance(one, Interval) and isinstance(other, Interval):
        return Interval(min(one.least, other.least), max(one.most, other.most))
    return one if one == other else None


def size_of(bound: Bound) -> Any:
    """How many values fit; infinity if that is not known."""
    if isinstance(bound, tuple):
        sizes = list(map(size_of, bound))
        return inf if inf in sizes else prod(sizes)
    if isinstance(bound, Interval):
        return bound.most - bound.least + 1
    return inf if bound is None else 1


def result_of(operator: str, left: Interval, right: Interval) -> Interval:
    """An interval that holds every result of an operation."""
    match operator:
        case "+":
            return left + right
        case "-":
            return left - right
        case "*":
            return left * right
        case "distance":
            return abs(left - right)
        case "min" | "max":
            pick = min if operator == "min" else max
            return Interval(pick(left.least, right.least), pick(left.most, right.most))
        case "%" | "rem":
            largest = abs(right).most - 1
            return Interval(0 if operator == "%" and right.least > 0 else -largest, largest)
        case "//" | "quotient":
            return _divided(left, right)
        case "**" if size_of(right) == 1 and right.least > 0:
            base = left if right.least % 2 else abs(left)
            return Interval(base.least**right.least, base.most**right.least)
    return Interval()


def operands_of(
    operator: str, result: Interval, left: Interval, right: Interval
) -> tuple[Interval, Interval]:
    """Intervals in which the operands must lie, for the result to lie in `result`."""
    match operator:
        case "+":
            return result - right, result - left
        case "-":
            return result + right, left - result
        case "*":
            return _factor(result, right), _factor(result, left)
        case "distance":
            return right + _within(result.most), left + _within(result.most)
        case "min":
            return _operand_of_min(result, right), _operand_of_min(result, left)
        case "max":
            return -_operand_of_min(-result, -right), -_operand_of_min(-result, -left)
        case "//" | "quotient":
            divisor = _within(abs(left).most) if result.least > 0 else right
            return result * right + _within(abs(right).most - 1), divisor
        case "**" if right.least >= 2 and (largest := abs(result).most) < inf:
            return _within(isqrt(largest)), right
    return left, right


def _within(distance: Any) -> Interval:
    return Interval(-distance, distance)


def _divided(number: Interval, divisor: Interval) -> Interval:
    """An interval that contains the quotient, whichever way it is rounded."""
    if divisor.most < 0:
        return _divided(-number, -divisor)
    if size_of(divisor) > 1 or 0 in divisor:
        return _within(abs(number).most)
    least = number.least if number.least == -inf else number.least // divisor.least
    most = number.most if number.most == inf else -(-number.most // divisor.least)
    return Interval(least, most)


def _factor(product: Interval, other: Interval) -> Interval:
    return Interval() if 0 in product and 0 in other else _divided(product, other)


def _operand_of_min(result: Interval, other: Interval) -> Interval:
    return result if other.least > result.most else Interval(result.least, inf)
