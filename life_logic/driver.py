"""The one loop over generations."""

from collections.abc import Callable, Iterator
from math import inf
from typing import Protocol

from life_logic.world import World

Tally = list[int] | None
"""A list that gets the population of each generation on the way."""


class Engine(Protocol):
    """Anything that derives later worlds from the clauses. It keeps its state between strides."""

    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str:
        """Words that can follow "It runs"."""

    @property
    def seconds_a_cell(self) -> float:
        """Roughly what a live cell costs in a generation that is looked at."""

    @property
    def keeps_light_speed(self) -> bool:
        """Whether it is known that life spreads by at most one cell a generation."""

    @property
    def memory(self) -> int:
        """How many earlier generations have any effect."""

    def period_at(self, world: World) -> int | None:
        """After how many generations this world is known to come back in place, if it is."""

    def advance(
        self, world: World, generations: int = 1, seconds: float = inf, tally: Tally = None
    ) -> World:
        """The world so many generations later; or, after so many seconds, as far as it has got."""


def generations_of(
    world: World,
    engine: Engine,
    count: int | None,
    stride_from: Callable[[World], int] = lambda world: 1,
    seconds: float = inf,
    tally: Tally = None,
) -> Iterator[World]:
    """The world and later ones, a stride apart, for `count` generations. Endless if it is None.

    A stride that takes more than so many seconds is cut short.
    """
    yield world
    last = None if count is None else world.generation + count
    while world.generation != last:
        stride = stride_from(world)
        if last is not None:
            stride = min(stride, last - world.generation)
        before, world = world, engine.advance(world, stride, seconds, tally)
        if world.generation > before.generation:
            yield world
