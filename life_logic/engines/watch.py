"""Runs a world under observers: picks the generations to yield, stops early, and gives notices."""

from collections.abc import Collection, Iterator
from math import inf

from life_logic.engines.driver import Engine, Observer, generations_of
from life_logic.engines.edge import EdgeObserver, WallObserver
from life_logic.errors import LifeLogicError
from life_logic.progress import notify, report_generations, wants_generations
from life_logic.wording import generations_option, give_a_size
from life_logic.world import Board, World

STOPS = ("edge", "stable")

_SECONDS_BETWEEN_REPORTS = 0.2
_LONG_WATCH = 100_000  # generations, from which it pays to notice that a spaceship never settles


class CycleObserver:
    """Looks at every generation, until one repeats in place."""

    def __init__(self, start: World, engine: Engine, count: int | None) -> None:
        from life_logic.engines.repeats import History, Repeat  # it needs NumPy

        is_long = count is not None and count >= _LONG_WATCH
        self._history = History(engine, moved_too=is_long and not start.board.finite)
        self._is_a_spaceship = False
        self.repeat: Repeat | None = None
        self.observe(start, start)

    def stride_from(self, world: World, most: int) -> int:
        return most if self._is_a_spaceship else 1

    def observe(self, before: World, after: World) -> None:
        if not self._is_a_spaceship and (repeat := self._history.add(after)):
            # A spaceship on the plane is never where it has been.
            self._is_a_spaceship = any(repeat.displacement)
            self.repeat = None if self._is_a_spaceship else repeat


def check_stops(stop_on: Collection[str], board: Board) -> None:
    if "edge" in stop_on and not board.traits.walled:
        raise LifeLogicError(
            f"A run cannot stop at the edge: a {board.kind} has no edge. {give_a_size()}"
        )


def watched(
    start: World,
    engine: Engine,
    count: int | None,
    every: int,
    stop_on: Collection[str] = (),
    wall: WallObserver | None = None,
) -> Iterator[World]:
    """Yields the start, each `every`-th generation and the last. Notifies when the wall acts."""
    edge = EdgeObserver(start, engine) if "edge" in stop_on else None
    cycle = CycleObserver(start, engine, count) if "stable" in stop_on else None
    observers: list[Observer] = [one for one in (cycle, edge, wall) if one]
    seconds = _SECONDS_BETWEEN_REPORTS if wants_generations() else inf
    for world in generations_of(start, engine, count, every, observers, seconds):
        done = world.generation - start.generation
        report_generations(done)
        if wall and wall.acts_in == world.generation:
            notify(
                f"The edge of the board first changes the run in generation {wall.acts_in}; "
                "from there on the run may differ from the plane."
            )
        if reasons := _reasons_to_stop(edge, cycle):
            notify(*(f"Stopped at generation {world.generation}: {why}." for why in reasons))
            yield world
            return
        if stop_on and done == count:
            notify(
                f"No reason to stop came up in {done:,} generations. "
                f"Look further with {generations_option()}."
            )
        if done == count or done % every == 0:
            yield world


def _reasons_to_stop(edge: EdgeObserver | None, cycle: CycleObserver | None) -> list[str]:
    reasons = []
    if edge and edge.is_at_the_edge:
        reasons.append("life has reached the edge of the board")
    if cycle and cycle.repeat:
        reasons.append(f"stable, {cycle.repeat}")
    return reasons
