"""Truth values: any type with and, or and not."""

from enum import Enum
from typing import Protocol, Self


class Truth(Protocol):
    def __and__(self, other: Self, /) -> Self: ...

    def __or__(self, other: Self, /) -> Self: ...

    def __invert__(self) -> Self: ...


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
