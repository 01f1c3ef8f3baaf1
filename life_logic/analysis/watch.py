"""A layer over the driver: it picks the strides, and looks out for the edge and for cycles."""

from collections.abc import Collection, Iterator
from math import inf
from typing import NamedTuple

from life_logic.driver import Engine, generations_of
from life_logic.errors import LifeLogicError
from life_logic.progress import wants_generations
from life_logic.wording import generations_option, give_a_size
from life_logic.world import World
from life_logic.world.planes import footprint

STOPS = ("edge", "stable")

_SECONDS_BETWEEN_REPORTS = 0.2


class Checkpoint(NamedTuple):
    world: World
    is_due: bool
    """Whether this generation was asked for; the others are only signs of progress."""
    notices: tuple[str, ...]


def touches_edge(world: World) -> bool:
    """Whether a live cell lies on the rim of a board with nothing beyond it."""
    return world.board.traits.walled and world.board.clearance(world.cells) == 0


def steps_clear_of_the_edge(world: World, engine: Engine, most: int) -> int:
    """How far a run can jump without passing over a generation in which life is at the edge."""
    if not engine.keeps_light_speed:
        return 1
    clearance = world.board.clearance(footprint(world))
    return most if clearance is None else min(most, max(1, clearance))


class Watch:
    """Yields the start, each `every`-th generation and the last, with checkpoints in between."""

    def __init__(
        self,
        start: World,
        engine: Engine,
        count: int | None,
        every: int,
        stop_on: Collection[str] = (),
        mention_edge: bool = False,
    ) -> None:
        if "edge" in stop_on and not start.board.traits.walled:
            raise LifeLogicError(
                f"A run cannot stop at the edge: a {start.board.kind} has no edge. {give_a_size()}"
            )
        self._start, self._engine, self._count, self._every = start, engine, count, every
        self._stop_on = stop_on
        self._edge_ahead = "edge" in stop_on or (
            mention_edge and start.board.traits.walled and count != 0
        )
        self._history = None
        if "stable" in stop_on:
            from life_logic.engines.repeats import History

            self._history = History(engine)

    def __iter__(self) -> Iterator[Checkpoint]:
        seconds = _SECONDS_BETWEEN_REPORTS if wants_generations() else inf
        run = generations_of(self._start, self._engine, self._count, self._stride_from, seconds)
        for world in run:
            notices, stops = self._look_at(world)
            done = world.generation - self._start.generation
            is_due = stops or done == self._count or done % self._every == 0
            yield Checkpoint(world, is_due, tuple(notices))
            if stops:
                return

    def _stride_from(self, world: World) -> int:
        """How far to jump: to the next generation that is due, or at which something may happen."""
        stride = self._every - (world.generation - self._start.generation) % self._every
        if self._history:
            return 1
        return steps_clear_of_the_edge(world, self._engine, stride) if self._edge_ahead else stride

    def _look_at(self, world: World) -> tuple[list[str], bool]:
        """What there is to say of this generation, and whether the run stops here."""
        notices, stops, generation = [], False, world.generation
        if self._edge_ahead and touches_edge(world):
            self._edge_ahead, stops = False, "edge" in self._stop_on
            notices.append(
                f"Stopped at generation {generation}: life has reached the edge of the board."
                if stops
                else f"Life is at the edge of the board in generation {generation}; "
                "from there on the run may differ from the plane."
            )
        if self._history and (repeat := self._history.add(world)):
            notices.append(f"Stopped at generation {generation}: stable, {repeat}.")
            stops = True
        elif self._stop_on and not stops and generation - self._start.generation == self._count:
            notices.append(
                f"No reason to stop came up in {self._count:,} generations. "
                f"Look further with {generations_option()}."
            )
        return notices, stops
