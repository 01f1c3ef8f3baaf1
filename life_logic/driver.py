"""The thin loop over generations."""

from collections.abc import Iterator
from typing import Protocol

from life_logic.world import World


class Engine(Protocol):
    """Anything that derives later worlds from the clauses."""

    @property
    def name(self) -> str: ...

    @property
    def keeps_light_speed(self) -> bool:
        """Whether it is known that life spreads by at most one cell a generation."""

    def advance(self, world: World, generations: int = 1) -> World: ...


def generations_of(
    world: World, engine: Engine, count: int | None, every: int = 1
) -> Iterator[World]:
    """The world, each `every`-th generation after it, and the last. Endless if `count` is None."""
    yield world
    done = 0
    while count is None or done < count:
        stride = every if count is None else min(every, count - done)
        world = engine.advance(world, stride)
        done += stride
        yield world
