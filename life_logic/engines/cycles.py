"""Runs a world until a generation repeats, without looking at most of the generations.

A fingerprint costs far more than a compiled step. So only every 64th generation gets one, and now
and then 64 in a row. If there is a cycle by then, whatever its period, one of those 64 repeats an
earlier fingerprint. Binary search then finds where the cycle began.
"""

from collections.abc import Callable
from itertools import islice

from life_logic.engines.driver import Engine, generations_of
from life_logic.engines.repeats import History, Repeat
from life_logic.progress import report_generations
from life_logic.world import World

_LEAP = 64
_SECONDS_OF_A_FINGERPRINT = 1e-5  # per cell; on a slower engine every generation gets one


class _Sampler:
    """An observer that now and then asks to see `_LEAP` consecutive generations."""

    def __init__(self, start: World, engine: Engine) -> None:
        self._first, self._engine = start.generation, engine

    def stride_from(self, world: World, most: int) -> int:
        leaps = (world.generation - self._first) // _LEAP
        is_in_a_row = leaps == 0 or leaps == 4 ** (leaps.bit_length() // 2)
        is_slow = self._engine.seconds_a_cell > _SECONDS_OF_A_FINGERPRINT
        return 1 if is_in_a_row or is_slow else most

    def observe(self, before: World, after: World) -> None:
        """The fingerprints are taken by `run_to_a_repeat`."""


def run_to_a_repeat(
    start: World, engine: Engine, moved_too: bool, count: int, seconds: float
) -> tuple[Repeat | None, list[int]]:
    """Returns the first repeat within `count` generations, or None, and the populations so far.

    The run also ends once its estimated cost exceeds `seconds`.
    """

    def new_history() -> History:
        return History(engine, moved_too)

    history, populations = new_history(), [start.population]
    seen = counted = cells = 0
    for world in generations_of(
        start, engine, count, _LEAP, [_Sampler(start, engine)], tally=populations
    ):
        report_generations(world.generation - start.generation)
        seen, counted, cells = seen + 1, len(populations), cells + sum(populations[counted:])
        repeat = history.add(world)
        if repeat or cells > seconds / engine.seconds_a_cell:
            break
    if seen == len(populations):
        return repeat, populations

    if not repeat and populations[-1] in populations[:-1]:
        in_a_row = islice(generations_of(world, engine, _LEAP), 1, None)
        repeat = next(filter(None, map(history.add, in_a_row)), None)
    if repeat:
        repeat = _earliest(repeat, start, engine, new_history)
        if repeat.shows_at <= world.generation:
            return repeat, populations[: repeat.shows_at - start.generation + 1]
    return None, populations


def _earliest(
    seen: Repeat, start: World, engine: Engine, new_history: Callable[[], History]
) -> Repeat:
    """The cycle's true start and period. The sampled repeat may be a late multiple of it."""
    world, latest = start, seen.first
    while world.generation < latest:
        middle, history = engine.advance(world, (latest - world.generation) // 2), new_history()
        repeat = history.add(middle) or history.add(engine.advance(middle, seen.period))
        if repeat and repeat.first == middle.generation:
            latest = middle.generation
        else:
            world = engine.advance(middle)
    return next(filter(None, map(new_history().add, generations_of(world, engine, seen.period))))
