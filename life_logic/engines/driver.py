"""The one loop over generations. It advances an engine, and tells its observers."""

from collections.abc import Iterator, Sequence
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


class Observer(Protocol):
    """Anything that looks out for something during a run: the edge, a wall's effect, a cycle."""

    def stride_from(self, world: World, most: int) -> int:
        """How many generations, from 1 to `most`, may pass before it must look again."""

    def observe(self, before: World, after: World) -> None:
        """Take in one stride."""


def generations_of(
    world: World,
    engine: Engine,
    count: int | None,
    every: int = 1,
    observers: Sequence[Observer] = (),
    seconds: float = inf,
    tally: Tally = None,
) -> Iterator[World]:
    """The world, each `every`-th generation after it, and the last. Endless if `count` is None.

    It also yields wherever an observer had to look, or a stride took more than so many seconds.
    """
    yield world
    first = world.generation
    while (done := world.generation - first) != count:
        stride = every - done % every
        if count is not None:
            stride = min(stride, count - done)
        for observer in observers:
            stride = observer.stride_from(world, stride)
        before, world = world, engine.advance(world, stride, seconds, tally)
        if world.generation > before.generation:
            for observer in observers:
                observer.observe(before, world)
            yield world
