"""The arithmetic and comparison operators of the rule language."""

import operator
from collections.abc import Callable
from typing import Any

from life_logic import limits
from life_logic.errors import LimitError


def numbers_between(low: int, high: int) -> range:
    if high - low >= limits.RANGE:
        raise LimitError(
            f"between({low}, {high}, _) would list {high - low + 1:,} numbers; the limit is "
            f"{limits.RANGE:,}. Give it nearer ends."
        )
    return range(low, high + 1)


def _quotient(number: int, divisor: int) -> int:
    """Prolog's //, which rounds towards 0."""
    size = abs(number) // abs(divisor)
    return size if (number < 0) == (divisor < 0) else -size


SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
}
FUNCTIONS: dict[str, Callable[[Any, Any], Any]] = {
    "min": min,
    "max": max,
    "distance": lambda one, other: abs(one - other),  # abs(X) is X's distance from 0
    "quotient": _quotient,
    "rem": lambda number, divisor: number - divisor * _quotient(number, divisor),
}
"""The operations that only Prolog syntax has."""

OPERATIONS = SIGNS | FUNCTIONS
DIVISIONS = ("//", "%", "quotient", "rem")

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "in": "not in"}
OPPOSITES |= {opposite: sign for sign, opposite in OPPOSITES.items()}
MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
