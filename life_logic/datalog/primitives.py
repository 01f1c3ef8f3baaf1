"""The relations on numbers that pyDatalog lacks, or is slow at."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from life_logic.datalog.database import Row
from life_logic.language.arithmetic import FUNCTIONS, numbers_between


def _between(pattern: Any) -> Iterable[Row]:
    low, high, number = pattern
    if number is None:
        return ((low, high, each) for each in numbers_between(low, high))
    return [pattern] if low <= number <= high else []


def _applied(function: Callable[[int, int], int], pattern: Any) -> Iterable[Row]:
    return [(*pattern[:2], function(*pattern[:2]))]


PRIMITIVES: dict[str, Callable[[Any], Iterable[Row]]] = {
    "between": _between,
    **{name: partial(_applied, function) for name, function in FUNCTIONS.items()},
}
"""Each has three arguments."""
