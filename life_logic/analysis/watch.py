"""A run that looks out for the edge and for cycles, and reports back often."""

import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from life_logic.driver import Engine
from life_logic.errors import LifeLogicError
from life_logic.world import World

STOPS = ("edge", "stable")

_SECONDS_BETWEEN_REPORTS = 0.2


@dataclass(frozen=True)
class Moment:
    world: World
    due: bool
    """Whether this generation was asked for; the others are only signs of progress."""
    is_last: bool
    notices: tuple[str, ...]


def touches_edge(world: World) -> bool:
    """Whether a live cell lies on the rim of a board with nothing beyond it."""
    return world.board.walled and world.board.clearance(world.cells) == 0


def watch(
    world: World, engine: Engine, count: int, every: int, stop_on: Collection[str] = ()
) -> Iterator[Moment]:
    """The start, each `every`-th generation and the last, with moments in between on a long run."""
    if "edge" in stop_on and not world.board.walled:
        raise LifeLogicError(
            f"--stop-on edge needs a bounded or honeycomb board: a {world.board.kind} has no edge. "
            "Give --size, or drop it."
        )
    history = None
    if "stable" in stop_on:
        from life_logic.analysis.repeats import History

        history = History(engine)
    edge_ahead, done, pace = world.board.walled and (count > 0 or "edge" in stop_on), 0, 1
    while True:
        notices, stops = [], False
        if edge_ahead and touches_edge(world):
            edge_ahead, stops = False, "edge" in stop_on
            notices.append(
                f"Stopped at generation {world.generation}: life has reached the edge of the board."
                if stops
                else f"Life is at the edge of the board in generation {world.generation}; "
                "from there on the run may differ from the plane."
            )
        if history and (repeat := history.add(world)):
            notices.append(f"Stopped at generation {world.generation}: stable, {repeat}.")
            stops = True
        elif done == count and stop_on and not stops:
            notices.append(
                f"No reason to stop came up in {count:,} generations. Look further with -n."
            )
        is_last = stops or done == count
        yield Moment(world, is_last or done % every == 0, is_last, tuple(notices))
        if is_last:
            return
        stride = min(pace, count - done, every - done % every)
        if history:
            stride = 1
        elif edge_ahead:
            stride = min(stride, _generations_from_edge(world, engine, count))
        started = time.perf_counter()
        world, done = engine.advance(world, stride), done + stride
        if time.perf_counter() - started > 4 * _SECONDS_BETWEEN_REPORTS:
            pace = max(1, pace // 4)
        elif stride == pace and time.perf_counter() - started < _SECONDS_BETWEEN_REPORTS:
            pace *= 4


def _generations_from_edge(world: World, engine: Engine, count: int) -> int:
    """How far a run can jump without missing the generation in which life reaches the edge."""
    return (world.board.clearance(world.cells) or count) if engine.keeps_light_speed else 1
