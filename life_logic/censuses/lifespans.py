"""How long patterns lived: the generation from which the population is that of their ash.

By that measure the R-pentomino lives for 1,103 generations. The ash tells what the population would
have been at any earlier time, had it been there already. The last look at which the real one
differed is known, so only a few generations after it need be watched one by one.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from life_logic.censuses.settling import STRIDE, Run, slots_of
from life_logic.censuses.tray import Tray
from life_logic.driver import Engine
from life_logic.world.packed import Integers

_WATCHED = 2 * STRIDE  # the next look can agree by chance


def lifespans(start: Tray, runs: Sequence[Run], engine: Engine) -> list[int]:
    """Of those runs that have settled, from the tray that they started in.

    One with an oversized object is left out: its ash was not followed.
    """
    runs = [r for r in runs if r.outcome == "settled" and all(one.populations for one in r.ash)]
    if not runs:
        return []
    ages = [_last_restless_look(run) for run in runs]
    tray, slots = _each_at_its_age(start, runs, ages, engine), slots_of(runs)
    span = min(_WATCHED, max(run.age - age for run, age in zip(runs, ages, strict=True)))
    seen = [tray.populations(slots)]
    for _ in range(span):
        tray = tray.advanced(engine)
        seen.append(tray.populations(slots))
    found = []
    for run, age, populations in zip(runs, ages, np.array(seen).T, strict=True):
        generations = age + np.arange(span + 1)
        differing = generations[populations != _populations_of_ash(run, generations)]
        found.append(int(differing.max(initial=-1)) + 1)
    return found


def _populations_of_ash(run: Run, generations: Integers) -> Integers:
    total = np.zeros_like(generations)
    for cluster in run.ash:
        total += np.take(cluster.populations, (generations - run.age) % len(cluster.populations))
    return total


def _last_restless_look(run: Run) -> int:
    looks = np.minimum(STRIDE * np.arange(len(run.populations)), run.age)
    return int(looks[run.populations != _populations_of_ash(run, looks)].max(initial=0))


def _each_at_its_age(start: Tray, runs: Sequence[Run], ages: list[int], engine: Engine) -> Tray:
    due = defaultdict(list)
    for run, age in zip(runs, ages, strict=True):
        due[age].append(run.slot)
    tray, left, now, parts = start, set(slots_of(runs)), 0, []
    for age in sorted(due):
        tray, now = tray.only(left).advanced(engine, age - now), age
        parts.append(tray.only(due[age]))
        left.difference_update(due[age])
    return parts[0].beside(*parts[1:])
