"""Steady growth, as of a gun or a puffer: the same gain in each period. It is seen, not proved."""

from collections.abc import Sequence
from dataclasses import dataclass

_LEAST_PERIODS, _LEAST_GENERATIONS = 4, 100
"""Growth must be steady for this long, and for a quarter of the run, to be reported."""


@dataclass(frozen=True)
class Made:
    """One kind of object that a pattern makes."""

    apgcode: str
    name: str | None
    count: int


@dataclass(frozen=True)
class Growth:
    period: int
    cells: int
    """The cells gained in each period; the least gain, if it depends on the phase."""
    since: int
    """The generation from which it has been steady."""
    objects: tuple[Made, ...] | None = None
    """The objects added in each period. None if they are not separate, as in a growing wick."""
    evidence: str = "observed, not proved"


def growth_in(populations: Sequence[int], first_generation: int) -> Growth | None:
    """The steady growth with the shortest period at the end of the run, or None."""

    def is_steady(at: int, period: int) -> bool:
        first, second, third = (populations[at + turn * period] for turn in range(3))
        return third - second == second - first > 0

    for period in range(1, len(populations) // _LEAST_PERIODS + 1):
        start = len(populations) - 2 * period
        while start > 0 and is_steady(start - 1, period):
            start -= 1
        needed = max(_LEAST_PERIODS * period, _LEAST_GENERATIONS, len(populations) // 4)
        if len(populations) - start >= needed:
            return Growth(period, least_gain(populations, period), first_generation + start)
    return None


def least_gain(populations: Sequence[int], period: int) -> int:
    """The least gain in population over `period` generations, at the end of the run."""
    ends = range(max(period, len(populations) - period), len(populations))
    return min(populations[end] - populations[end - period] for end in ends)
