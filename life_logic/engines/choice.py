"""Picks the engine for a job. Every choice gives the same cells."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.engines.compiled import CompiledEngine, HashLifeEngine
from life_logic.engines.datalog import DatalogEngine
from life_logic.engines.driver import Delegate, Engine, Tally
from life_logic.engines.laps import LapSkipper
from life_logic.errors import LifeLogicError, MissingToolError, NotLocalError
from life_logic.language.program import rule_file_of
from life_logic.progress import notify
from life_logic.wording import worded
from life_logic.world import World
from life_logic.world.cells import is_far_out

_MAKERS: dict[str, Callable[[Automaton, float], Engine]] = {
    DatalogEngine.name: lambda automaton, _: _datalog_engine(automaton),
    CompiledEngine.name: lambda automaton, _: _compiled_engine(automaton),
    HashLifeEngine.name: lambda automaton, memory: HashLifeEngine(automaton, megabytes=memory),
}
"""How to make each engine, given an automaton and a limit on memory."""

ENGINES = ("auto", *_MAKERS)

# pyDatalog defines what the clauses mean, so it can run every valid program. A job stays on it
# while that costs little more than compiling would.
_SECONDS_OF_A_SMALL_JOB, _SECONDS_OF_AN_OPEN_ENDED_JOB = 1.2, 0.2
_SECONDS_OF_A_LONG_JOB = 2.5
_TIMES_SLOWER_FOR_A_RULE_FILE = 20
_SLOWNESS_OF_LOOKING_UP = 200  # on the tiles, beside Life's circuit


@dataclass(frozen=True)
class Choice:
    """The engine that the user asked for, and HashLife's memory limit."""

    name: str = "auto"
    megabytes: float = limits.HASHLIFE_MB

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or self.name not in ENGINES:
            raise LifeLogicError(
                f"There is no engine called {self.name!r}. Use {', '.join(ENGINES)}."
            )


AUTO = Choice()


def engine_for(
    world: World, automaton: Automaton, choice: Choice = AUTO, generations: int = 0
) -> Engine:
    """An engine for a run that starts from this world and lasts at least `generations`."""
    if choice.name == "auto":
        return _AutoEngine(world, automaton, generations, choice.megabytes)
    try:
        return _MAKERS[choice.name](automaton, choice.megabytes)
    except NotLocalError as obstacle:
        other = worded(cli="--engine auto", python='engine="auto"')
        raise LifeLogicError(
            f"The {choice.name} engine cannot run this; use {other}. {obstacle}"
        ) from None


def fastest_engine(automaton: Automaton) -> tuple[Engine, str | None]:
    """The fastest engine for a run that is observed often, and why it is not compiled, or None."""
    try:
        return _compiled_engine(automaton), None
    except (NotLocalError, MissingToolError) as obstacle:
        return _datalog_engine(automaton), str(obstacle)


# These two engines compute every generation, so a LapSkipper skips cycles for them. HashLife needs
# no such help.


def _datalog_engine(automaton: Automaton) -> Engine:
    return LapSkipper(DatalogEngine(automaton), automaton)


def _compiled_engine(automaton: Automaton) -> Engine:
    return LapSkipper(CompiledEngine(automaton), automaton)


def _seconds_on_datalog(world: World, automaton: Automaton) -> float:
    """Roughly what pyDatalog takes for one generation of this world."""
    rule, cells = automaton.rule, max(1, min(world.population, limits.CELLS))
    if not automaton.is_built_in or 0 in rule.birth | rule.survival:  # it may visit every cell
        cells = max(cells, automaton.board.area // 3)
    if rule_file_of(automaton.program):  # it tries many lines on every cell near life
        cells = _TIMES_SLOWER_FOR_A_RULE_FILE * max(cells, automaton.board.area // 3)
    return cells * DatalogEngine.seconds_a_cell * _times_the_work(automaton)


def _times_the_work(automaton: Automaton) -> float:
    """How many times as many cells as in Life each one looks at."""
    grid = automaton.rule.grid
    reach = grid.reach
    # A built-in program looks as far as its grid, and a recursive one's reach is slow to derive.
    if not (automaton.is_built_in or automaton.linked.own.strata):
        reach = automaton.locality.reach or reach
    return (float(2 * reach + 1) ** grid.dimensions - 1) / 8


class _AutoEngine(Delegate):
    """Starts on pyDatalog, and moves to machine code once the job is seen to be large."""

    def __init__(
        self, world: World, automaton: Automaton, generations: int, megabytes: float
    ) -> None:
        self._automaton, self._megabytes = automaton, megabytes
        self._last, self._seconds_spent = world.generation + generations, 0.0
        self._is_compiled = self._has_explained = False
        self._obstacle: str | None = None
        self._reconsider(world, generations, _SECONDS_OF_A_SMALL_JOB)
        if not self._is_compiled:
            self.active = _datalog_engine(automaton)

    def advance(
        self, world: World, generations: int = 1, seconds: float = inf, tally: Tally = None
    ) -> World:
        goal, deadline = world.generation + generations, time.monotonic() + seconds
        is_open_ended = generations == 1 and goal > self._last
        patience = _SECONDS_OF_AN_OPEN_ENDED_JOB if is_open_ended else _SECONDS_OF_A_SMALL_JOB
        while world.generation < goal and not (self._is_compiled or self._has_explained):
            self._reconsider(world, max(goal, self._last) - world.generation, patience)
            if not self._is_compiled:
                self._seconds_spent += _seconds_on_datalog(world, self._automaton)
                world = self.active.advance(world, tally=tally)
                if time.monotonic() > deadline:
                    return world
        left = goal - world.generation
        return self.active.advance(world, left, deadline - time.monotonic(), tally)

    def _reconsider(self, world: World, generations: int, patience: float) -> None:
        def takes_longer_than(seconds: float) -> bool:
            cost = _seconds_on_datalog(world, self._automaton)
            return generations > (seconds - self._seconds_spent) / cost

        if not self._obstacle and (takes_longer_than(patience) or is_far_out(world.cells)):
            try:
                self.active, self._is_compiled = self._compiled(world, generations), True
            except (NotLocalError, MissingToolError) as obstacle:
                self._obstacle = str(obstacle)
        if self._obstacle and not self._has_explained and takes_longer_than(_SECONDS_OF_A_LONG_JOB):
            self._has_explained = True
            notify(f"This long job stays {DatalogEngine.description}. {self._obstacle}")

    def _compiled(self, world: World, generations: int) -> Engine:
        if not HashLifeEngine.suits(self._automaton):
            return _compiled_engine(self._automaton)
        from life_logic.engines.adaptive import AdaptiveEngine

        hashlife = partial(HashLifeEngine, self._automaton, megabytes=self._megabytes)
        tiles = partial(CompiledEngine, self._automaton)
        is_slow = self._automaton.local_transition().reads_neighbours_states
        return AdaptiveEngine(
            world, generations, tiles, hashlife, _SLOWNESS_OF_LOOKING_UP if is_slow else 1
        )
