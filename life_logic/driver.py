"""The one loop over generations."""

from collections.abc import Callable, Iterator
from typing import Protocol

from life_logic.world import World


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

    def advance(self, world: World, generations: int = 1) -> World: ...


def generations_of(
    world: World,
    engine: Engine,
    count: int | None,
    stride_from: Callable[[World], int] = lambda world: 1,
) -> Iterator[World]:
    """The world and later ones, a stride apart, for `count` generations. Endless if it is None."""
    yield world
    done = 0
    while count is None or done < count:
        stride = stride_from(world)
        if count is not None:
            stride = min(stride, count - done)
        world = engine.advance(world, stride)
        done += stride
        yield world
