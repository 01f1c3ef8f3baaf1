"""What an oracle says of a run, beside what the clauses say."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

from life_logic.automaton import AutomatonFor
from life_logic.engines.datalog import DatalogEngine
from life_logic.engines.driver import generations_of
from life_logic.world import CUBE, Board, Cell, Rule, World
from life_logic.world.bit_planes import planes_of
from life_logic.world.states import States, differing

_GENERATIONS_THAT_TELL = 3


@dataclass(frozen=True)
class Trace:
    world: World
    """The start."""
    first: int
    """How many generations after the start the first of `generations` is."""
    generations: tuple[frozenset[Cell], ...]
    reading: str = ""
    """How the oracle's text was read, where its format was not known."""
    origin: int | None = None
    """The number of its first column and row, where that could be told."""
    is_turned: bool = False
    """Whether its grids have as many columns as the board has rows, and the reverse."""
    trouble: str = ""
    """What became of a goal that did not succeed."""
    repeats_cells: bool = False
    alive: str = ""
    """The symbol of a live cell, where both symbols were seen."""
    lines: tuple[int, ...] = ()
    """Where each generation starts in the oracle's text."""
    states: tuple[States, ...] = ()
    """Each generation with its states, from an oracle that can tell them."""


Boards = Literal["any", "square", "the same", "the same world"]
"""What else an oracle can be asked about."""


class Oracle(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def boards(self) -> Boards: ...

    def trace(self, world: World, count: int) -> Trace: ...

    def variations(self) -> Iterable[tuple[str, "Oracle"]]:
        """Other ways to call it, each with what it would mean if that one agreed."""


@dataclass(frozen=True)
class Difference:
    ours: World
    theirs: frozenset[Cell]
    before: World | None
    """The generation before, on which both sides agreed. None if it is the start that differs."""
    is_turned: bool = False
    their_states: States | None = None

    @property
    def wrong(self) -> frozenset[Cell]:
        if self.their_states is not None:
            return differing(self.ours.states, self.their_states)
        return frozenset(self.ours.cells ^ self.theirs)


def is_flat_with_two_states(world: World) -> bool:
    """Other people's Prolog, and diagnosis, are for such worlds alone."""
    return world.rule.states == 2 and world.rule.grid != CUBE


class Reference:
    """Runs the clauses on pyDatalog, and remembers its runs."""

    def __init__(self, automaton_for: AutomatonFor) -> None:
        self.automaton_for = automaton_for
        self._engines: dict[tuple[Board, Rule], DatalogEngine] = {}
        self._runs: dict[object, list[World]] = {}

    def after(self, world: World, count: int) -> World:
        place = world.board, world.rule
        if place not in self._engines:
            automaton = self.automaton_for(*place)
            self._engines[place] = DatalogEngine(automaton.model(), automaton.memory)
        key = place, world.generation, *((p, frozenset(c)) for p, c in planes_of(world).items())
        run = self._runs.setdefault(key, [world])
        if count >= len(run):
            run[-1:] = list(generations_of(run[-1], self._engines[place], count + 1 - len(run)))
        return run[count]

    def difference(self, trace: Trace) -> Difference | None:
        """The first generation in which the trace is not ours."""
        for count, theirs in enumerate(trace.generations, start=trace.first):
            ours = self.after(trace.world, count)
            states = trace.states[count - trace.first] if trace.states else None
            if ours.cells != theirs or trace.is_turned or states not in (None, ours.states):
                before = self.after(trace.world, count - 1) if count else None
                return Difference(ours, theirs, before, trace.is_turned, states)
        return None

    def misfits(self, trace: Trace) -> Iterator[int]:
        """How many cells are wrong in each of the first generations. Off the board, one counts for
        more: it tells of a wrong origin."""
        board = trace.world.board
        early = trace.generations[:_GENERATIONS_THAT_TELL]
        for count, theirs in enumerate(early, start=trace.first):
            wrong = self.after(trace.world, count).cells ^ theirs
            yield sum(1 if cell in board else 10 for cell in wrong)

    def closest(self, traces: list[Trace]) -> Trace:
        """The first trace that agrees, or else the one that starts most like ours."""
        agreeing = (trace for trace in traces if self.difference(trace) is None)

        def distance(trace: Trace) -> list[int]:
            """Most programs print the start, so that is believed unless the other is far closer."""
            return [misfit * (1 + trace.first) for misfit in self.misfits(trace)]

        return next(agreeing, None) or min(traces, key=distance)
