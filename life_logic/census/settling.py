"""Runs an arena's patterns until each settles, explodes or times out, and measures lifespans.

Only populations are checked on the way. When a pattern's population looks periodic, a certificate
is tried. Each decision depends only on that pattern's own history, so its outcome is the same in
any batch.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from life_logic import limits
from life_logic.census.arena import Arena
from life_logic.census.certificate import Ash, certified
from life_logic.census.stepper import Stepper
from life_logic.engines.driver import Engine
from life_logic.errors import LimitError
from life_logic.progress import report_generations
from life_logic.world.packed import Integers

_STRIDE = 240
"""Generations between population samples. Most periods divide it."""

_WINDOWS = {4: 1, 60: 4, limits.CENSUS_PERIOD: 16}
"""Maps a certificate's window to n: it is tried once the last n samples repeat the n before."""

_MOST_TILES = 30_000
_WATCHED = 2 * _STRIDE  # two strides, since the next sample can match by chance


class Patience(NamedTuple):
    """When to give up on a pattern."""

    generations: int
    population: int


@dataclass
class PatternRun:
    """The state of one pattern's run."""

    slot: int
    populations: list[int]
    """The population at the start, and after each stride."""
    age: int = 0
    outcome: Literal["running", "settled", "exploded", "unsettled"] = "running"
    ash: Ash = field(default_factory=list)
    failed_at: dict[int, int] = field(default_factory=dict)
    """For a window, the age at which its certificate last failed."""


class _Group(NamedTuple):
    """Some runs, and an arena that holds only their cells."""

    runs: list[PatternRun]
    arena: Arena

    def parts(self, *choices: list[PatternRun]) -> list["_Group"]:
        """A group for each of the given lists of runs that is not empty."""
        return [
            self if len(runs) == len(self.runs) else _Group(runs, self.arena.only(_slots_of(runs)))
            for runs in choices
            if runs
        ]

    def halves(self) -> list["_Group"]:
        middle = len(self.runs) // 2
        return self.parts(self.runs[:middle], self.runs[middle:])


def _slots_of(runs: Sequence[PatternRun]) -> list[int]:
    return [run.slot for run in runs]


def settled(
    arena: Arena, count: int, engine: Engine, stepper: Stepper, patience: Patience
) -> list[PatternRun]:
    """Runs the patterns in the first `count` slots to their outcomes."""
    runs = [
        PatternRun(slot, [size]) for slot, size in enumerate(arena.populations(list(range(count))))
    ]
    waiting = [_Group(runs, arena)]
    while waiting:
        # A certificate has a large fixed cost, so calm runs are collected and certified together.
        calm: list[_Group] = []
        while waiting and sum(group.arena.tiles for group in calm) <= _MOST_TILES:
            calmed, restless = _after_a_stride(waiting.pop(), engine, patience)
            calm += calmed
            waiting += restless
        if calm:
            waiting += _after_certificates(_together(calm), engine, stepper, patience)
    return runs


def _together(groups: list[_Group]) -> _Group:
    first, *others = (group.arena for group in groups)
    return _Group([run for group in groups for run in group.runs], first.beside(*others))


def _after_a_stride(
    group: _Group, engine: Engine, patience: Patience
) -> tuple[list[_Group], list[_Group]]:
    """Advance one stride, or split the group. Returns the calm and the restless groups."""
    runs = group.runs
    if len(runs) > 1 and group.arena.tiles > _MOST_TILES:
        return [], group.halves()
    by_stride = defaultdict(list)  # a last stride may be shorter
    for run in runs:
        by_stride[min(_STRIDE, patience.generations - run.age)].append(run)
    if len(by_stride) > 1:
        return [], group.parts(*by_stride.values())
    [stride] = by_stride
    try:
        group = _Group(runs, group.arena.advanced(engine, stride))
    except LimitError:
        return [], _outgrown(group)

    calm, restless = [], []
    for run, population in zip(runs, group.arena.populations(_slots_of(runs)), strict=True):
        run.age += stride
        run.populations.append(population)
        if population > patience.population:
            run.outcome = "exploded"
        elif _widest_window_due(run, patience):
            calm.append(run)
        elif run.age == patience.generations:
            run.outcome = "unsettled"
        else:
            restless.append(run)
    report_generations(runs[0].age)
    return group.parts(calm), group.parts(restless)


def _outgrown(group: _Group) -> list[_Group]:
    """After the engine runs out of room: returns halves to retry, or marks a lone run exploded."""
    if len(group.runs) > 1:
        return group.halves()
    group.runs[0].outcome = "exploded"
    return []


def _widest_window_due(run: PatternRun, patience: Patience) -> int:
    """The window of the costliest certificate that is worth trying now, or 0."""
    counts, widest = run.populations, 0
    if run.age == patience.generations:
        return _last_window(counts)
    for window, samples in _WINDOWS.items():
        if len(counts) < 2 * samples:
            break
        is_steady = set(counts[-samples:]) == set(counts[-2 * samples : -samples])
        has_waited = samples == 1 or run.age >= 2 * run.failed_at.get(window, 0)
        if is_steady and has_waited:
            widest = window
    return widest if counts[-1] else max(widest, min(_WINDOWS))


def _last_window(counts: list[int]) -> int:
    """The window for a final certificate, which needs no steady population.

    It is chosen to cost less than the run did.
    """
    narrow, middling, wide = _WINDOWS
    samples, middle = _WINDOWS[wide], len(counts) // 2
    if middle < samples:
        return middling
    is_growing = min(counts[-samples:]) > max(counts[middle - samples : middle])
    return narrow if is_growing else wide


def _after_certificates(
    calm: _Group, engine: Engine, stepper: Stepper, patience: Patience
) -> list[_Group]:
    """Try the certificates that are due, cheapest first. Returns the runs that must continue."""
    widest = {run.slot: _widest_window_due(run, patience) for run in calm.runs}
    for window in _WINDOWS:
        due = [run for run in calm.runs if run.outcome == "running" and window <= widest[run.slot]]
        for group in calm.parts(due):
            _certify(group, window, engine, stepper)
    for run in calm.runs:
        if run.outcome == "running" and run.age == patience.generations:
            run.outcome = "unsettled"
    return calm.parts([run for run in calm.runs if run.outcome == "running"])


def _certify(group: _Group, window: int, engine: Engine, stepper: Stepper) -> None:
    try:
        ash = certified(group.arena, _slots_of(group.runs), window, engine, stepper)
    except LimitError:
        for half in _outgrown(group):
            _certify(half, window, engine, stepper)
        return
    for run in group.runs:
        if run.slot in ash:
            run.outcome, run.ash = "settled", ash[run.slot]
        else:
            run.failed_at[window] = run.age


# Lifespans.


def lifespans(start: Arena, runs: Sequence[PatternRun], engine: Engine) -> list[int]:
    """The lifespan of each settled run, except those with an oversized object.

    A lifespan is the generation from which the population equals that of the ash: 1,103 for the
    R-pentomino. The ash's population is periodic, so it can be extended backwards. The last sample
    that differs from it is known, and only the generations just after it are replayed one by one.
    `start` is the arena in which the runs began.
    """
    runs = [r for r in runs if r.outcome == "settled" and all(one.populations for one in r.ash)]
    if not runs:
        return []
    ages = [_last_unsettled_sample(run) for run in runs]
    arena = _each_at_its_age(start, runs, ages, engine)
    span = min(_WATCHED, max(run.age - age for run, age in zip(runs, ages, strict=True)))
    found, seen = [], _populations_over(span, arena, _slots_of(runs), engine)
    for run, age, populations in zip(runs, ages, seen, strict=True):
        generations = age + np.arange(span + 1)
        differing = generations[populations != _populations_of_ash(run, generations)]
        found.append(int(differing.max(initial=-1)) + 1)
    return found


def _populations_over(generations: int, arena: Arena, slots: list[int], engine: Engine) -> Integers:
    """Each slot's population now, and in each of the next generations."""
    if len(slots) == 1:  # the engine can count a lone pattern without making each world
        counts = arena.populations(slots)
        engine.advance(arena.world, generations, tally=counts)
        return np.array([counts])
    seen = [arena.populations(slots)]
    for _ in range(generations):
        arena = arena.advanced(engine)
        seen.append(arena.populations(slots))
    return np.array(seen).T


def _populations_of_ash(run: PatternRun, generations: Integers) -> Integers:
    total = np.zeros_like(generations)
    for cluster in run.ash:
        total += np.take(cluster.populations, (generations - run.age) % len(cluster.populations))
    return total


def _last_unsettled_sample(run: PatternRun) -> int:
    samples = np.minimum(_STRIDE * np.arange(len(run.populations)), run.age)
    return int(samples[run.populations != _populations_of_ash(run, samples)].max(initial=0))


def _each_at_its_age(
    start: Arena, runs: Sequence[PatternRun], ages: list[int], engine: Engine
) -> Arena:
    due = defaultdict(list)
    for run, age in zip(runs, ages, strict=True):
        due[age].append(run.slot)
    arena, left, now, parts = start, set(_slots_of(runs)), 0, []
    for age in sorted(due):
        arena, now = arena.only(left).advanced(engine, age - now), age
        parts.append(arena.only(due[age]))
        left.difference_update(due[age])
    return parts[0].beside(*parts[1:])
