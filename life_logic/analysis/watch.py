"""A layer over the driver: it picks the strides, and looks out for the edge and for cycles."""

from collections.abc import Collection, Iterator
from math import inf
from typing import NamedTuple

from life_logic.analysis.edge import EdgeStrides, Wall, touches_edge
from life_logic.driver import Engine, generations_of
from life_logic.errors import LifeLogicError
from life_logic.progress import wants_generations
from life_logic.wording import generations_option, give_a_size
from life_logic.world import World

STOPS = ("edge", "stable")

_SECONDS_BETWEEN_REPORTS = 0.2
_LONG_WATCH = 100_000  # generations, from which it pays to notice that a spaceship never settles


class Checkpoint(NamedTuple):
    world: World
    is_due: bool
    """Whether this generation was asked for; the others are only signs of progress."""
    notices: tuple[str, ...]


class Watch:
    """Yields the start, each `every`-th generation and the last, with checkpoints in between."""

    def __init__(
        self,
        start: World,
        engine: Engine,
        count: int | None,
        every: int,
        stop_on: Collection[str] = (),
        wall: Wall | None = None,
    ) -> None:
        """A run that does not stop at the edge may have a `wall`, whose first effect it tells."""
        if "edge" in stop_on and not start.board.traits.walled:
            raise LifeLogicError(
                f"A run cannot stop at the edge: a {start.board.kind} has no edge. {give_a_size()}"
            )
        self._start, self._engine, self._count, self._every = start, engine, count, every
        self._stop_on, self._wall = stop_on, wall
        self._edge = EdgeStrides(engine) if wall or "edge" in stop_on else None
        self._history = None
        if "stable" in stop_on:
            from life_logic.engines.repeats import History

            is_long = count is not None and count >= _LONG_WATCH
            self._history = History(engine, moved_too=is_long and not start.board.finite)

    def __iter__(self) -> Iterator[Checkpoint]:
        seconds = _SECONDS_BETWEEN_REPORTS if wants_generations() else inf
        run = generations_of(self._start, self._engine, self._count, self._stride_from, seconds)
        before = self._start
        for world in run:
            notices = self._notices_of_the_wall(before, world)
            reasons = self._reasons_to_stop(world)
            notices += [f"Stopped at generation {world.generation}: {why}." for why in reasons]
            done = world.generation - self._start.generation
            if self._stop_on and not reasons and done == self._count:
                notices.append(
                    f"No reason to stop came up in {done:,} generations. "
                    f"Look further with {generations_option()}."
                )
            is_due = bool(reasons) or done == self._count or done % self._every == 0
            yield Checkpoint(world, is_due, tuple(notices))
            if reasons:
                return
            before = world

    def _stride_from(self, world: World) -> int:
        """How far to jump: to the next generation that is due, or at which something may happen."""
        stride = self._every - (world.generation - self._start.generation) % self._every
        if self._history:
            return 1
        if self._edge is None or self._edge.have_done_a_lap(world):
            self._edge = self._wall = None
            return stride
        if self._wall:
            return self._wall.stride_from(world, stride, self._edge)
        return self._edge.stride_from(world, stride)

    def _notices_of_the_wall(self, before: World, world: World) -> list[str]:
        if self._wall is None:
            return []
        self._wall.observe(before, world)
        if self._wall.acts_in is None:
            return []
        self._edge = self._wall = None
        return [
            f"The edge of the board first changes the run in generation {world.generation}; "
            "from there on the run may differ from the plane."
        ]

    def _reasons_to_stop(self, world: World) -> list[str]:
        reasons = []
        if "edge" in self._stop_on and touches_edge(world):
            reasons.append("life has reached the edge of the board")
        if self._history and (repeat := self._history.add(world)):
            if any(repeat.displacement):  # a spaceship on the plane is never where it has been
                self._history = None
            else:
                reasons.append(f"stable, {repeat}")
        return reasons
