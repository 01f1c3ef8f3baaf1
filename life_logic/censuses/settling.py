"""Runs the patterns of a tray until each has settled, exploded or run out of time.

Only populations are looked at on the way. When a pattern's looks periodic, a certificate is tried.
What is done to a pattern depends on its own past alone, so its fate is the same in any company.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from life_logic import limits
from life_logic.censuses.certificate import Ash, certified
from life_logic.censuses.law import Law
from life_logic.censuses.tray import Tray
from life_logic.driver import Engine
from life_logic.errors import LimitError
from life_logic.progress import report_generations

STRIDE = 120
"""Generations from one look at the populations to the next. Most periods divide it."""

_WINDOWS = {4: 1, 60: 4, limits.CENSUS_PERIOD: 16}
"""How long a certificate watches, with the number of steady looks that makes it worth the cost."""

_MOST_TILES = 30_000


class Patience(NamedTuple):
    """When to give up on a pattern."""

    generations: int
    population: int


@dataclass
class Run:
    """One pattern's course so far."""

    slot: int
    populations: list[int]
    """At the start, and after each stride."""
    age: int = 0
    outcome: Literal["running", "settled", "exploded", "unsettled"] = "running"
    ash: Ash = field(default_factory=list)
    failed_at: dict[int, int] = field(default_factory=dict)
    """For a window, the age at which its certificate last failed."""


class _Company(NamedTuple):
    """Some runs, and a tray with their cells alone."""

    runs: list[Run]
    tray: Tray

    def only(self, runs: list[Run]) -> "_Company":
        if len(runs) == len(self.runs):
            return self
        return _Company(runs, self.tray.only(slots_of(runs)))

    def halves(self) -> list["_Company"]:
        middle = len(self.runs) // 2
        return [self.only(self.runs[:middle]), self.only(self.runs[middle:])]


def slots_of(runs: Sequence[Run]) -> list[int]:
    return [run.slot for run in runs]


def settled(tray: Tray, count: int, engine: Engine, law: Law, patience: Patience) -> list[Run]:
    """How the pattern in each of the first so many slots ends."""
    runs = [Run(slot, [size]) for slot, size in enumerate(tray.populations(list(range(count))))]
    waiting = [_Company(runs, tray)]
    while waiting:
        # A certificate has large overheads, so the calm runs are set aside and get theirs together.
        company, calm = waiting.pop(), list[_Company]()
        while company.runs:
            calmed, company, *for_later = _after_a_stride(company, engine, patience)
            calm.append(calmed)
            waiting += for_later
            if sum(one.tray.tiles for one in calm) > _MOST_TILES:
                waiting.append(company)
                break
        if calm:
            waiting.append(_after_certificates(_together(calm), engine, law, patience))
    return runs


def _together(companies: list[_Company]) -> _Company:
    first, *others = (company.tray for company in companies)
    return _Company([run for company in companies for run in company.runs], first.beside(*others))


def _after_a_stride(company: _Company, engine: Engine, patience: Patience) -> list[_Company]:
    """The runs that look calm, then those that go on: in two parts, if they take much room."""
    runs, nobody = company.runs, company.only([])
    if len(runs) > 1 and company.tray.tiles > _MOST_TILES:
        return [nobody, *company.halves()]
    # Only a last stride can be shorter, and the runs that are due for one take it together.
    stride = min(STRIDE, patience.generations - runs[0].age)
    due = [run for run in runs if min(STRIDE, patience.generations - run.age) == stride]
    if len(due) < len(runs):
        slots = set(slots_of(due))
        return [nobody, company.only(due), company.only([r for r in runs if r.slot not in slots])]
    try:
        company = _Company(runs, company.tray.advanced(engine, stride))
    except LimitError:
        return [nobody, *_outgrown(company)]

    calm, restless = [], []
    for run, population in zip(runs, company.tray.populations(slots_of(runs)), strict=True):
        run.age += stride
        run.populations.append(population)
        if population > patience.population:
            run.outcome = "exploded"
        elif next(_windows_due(run, patience), None):
            calm.append(run)
        elif run.age == patience.generations:
            run.outcome = "unsettled"
        else:
            restless.append(run)
    report_generations(runs[0].age)
    return [company.only(calm), company.only(restless)]


def _outgrown(company: _Company) -> list[_Company]:
    """What is left to try when the engine has run out of room."""
    if len(company.runs) > 1:
        return company.halves()
    company.runs[0].outcome = "exploded"
    return [company.only([])]


def _windows_due(run: Run, patience: Patience) -> Iterator[int]:
    """The certificates that are worth trying now, the cheapest first."""
    counts, is_last = run.populations, run.age == patience.generations
    for window, looks in _WINDOWS.items():
        recent, before = counts[-looks:], counts[-2 * looks : -looks]
        if is_last:
            yield from [] if looks > 1 and _is_growing(counts) else [window]
            continue
        if len(before) < looks:
            return
        is_steady = (min(recent), max(recent)) == (min(before), max(before)) or not counts[-1]
        has_waited = looks == 1 or run.age >= 2 * run.failed_at.get(window, 0)
        if is_steady and has_waited:
            yield window


def _is_growing(counts: list[int]) -> bool:
    """Whether the latest of many populations are all above those of half the time ago."""
    looks, middle = max(_WINDOWS.values()), len(counts) // 2
    return middle > looks and min(counts[-looks:]) > max(counts[middle - looks : middle])


def _after_certificates(calm: _Company, engine: Engine, law: Law, patience: Patience) -> _Company:
    """The runs that have to go on after all."""
    due = defaultdict(list)
    for run in calm.runs:
        for window in _windows_due(run, patience):
            due[window].append(run)
    for window in sorted(due):
        _certify(calm.only([r for r in due[window] if r.outcome == "running"]), window, engine, law)
    for run in calm.runs:
        if run.outcome == "running" and run.age == patience.generations:
            run.outcome = "unsettled"
    return calm.only([run for run in calm.runs if run.outcome == "running"])


def _certify(company: _Company, window: int, engine: Engine, law: Law) -> None:
    if not company.runs:
        return
    try:
        ash = certified(company.tray, slots_of(company.runs), window, engine, law)
    except LimitError:
        for half in _outgrown(company):
            _certify(half, window, engine, law)
        return
    for run in company.runs:
        if run.slot in ash:
            run.outcome, run.ash = "settled", ash[run.slot]
        else:
            run.failed_at[window] = run.age
