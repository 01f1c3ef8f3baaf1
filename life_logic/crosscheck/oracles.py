"""Oracles with a known interface: the reconstruction, our exports, and parsed transcripts."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

from life_logic import resources
from life_logic.automaton import Automaton, AutomatonFor
from life_logic.crosscheck import swipl
from life_logic.crosscheck.trace import Boards, Oracle, Trace
from life_logic.exports.prolog import export, quoted
from life_logic.files import read_text
from life_logic.language.program import Program
from life_logic.language.syntax.reading import PROLOG
from life_logic.progress import notify
from life_logic.wording import worded
from life_logic.world import SQUARE, Cell, World, cell_text, in_reading_order
from life_logic.world.states import States

RECONSTRUCTION = resources.RULES / "prolog" / "life.pl"


def our_prolog(
    automaton_for: AutomatonFor, world: World, recorded: str | None, seconds: float
) -> Oracle:
    """The most independent Prolog that can run the world, or else the `recorded` fixture."""
    automaton = automaton_for(world.board, world.rule)
    if not automaton.is_built_in:
        is_prolog = automaton.program.syntax is PROLOG
        return (
            AsWritten(automaton.program, seconds) if is_prolog else Export(automaton_for, seconds)
        )
    if recorded:
        notify(f"swipl is missing, so a recorded transcript stands in. {swipl.INSTALL}")
        return Recording(recorded)
    if _within_reach_of_life_6(world):
        return Reconstruction(seconds)
    return Export(automaton_for, seconds)


def _within_reach_of_life_6(world: World) -> bool:
    """Whether the reconstruction can run this world: a Life-like rule on a bounded board."""
    rule = world.rule
    is_life_like = rule.grid == SQUARE and rule.states == 2 and not rule.positional
    return world.board.kind == "bounded" and is_life_like


class _CalledOneWay:
    def variations(self) -> Iterable[tuple[str, Oracle]]:
        return ()


@dataclass(frozen=True)
class Reconstruction(_CalledOneWay):
    seconds: float
    name: str = "SWI-Prolog running the reconstruction (rules/prolog/life.pl)"
    boards: Boards = "any"

    def trace(self, world: World, count: int) -> Trace:
        cells = ",".join(map(cell_text, in_reading_order(world.cells)))
        board, rule = world.board, world.rule
        goal = (
            f"life({board.columns}, {board.rows}, [{cells}], {count}, {sorted(rule.birth)}, "
            f"{sorted(rule.survival)})"
        )
        script = f":- consult({quoted(str(RECONSTRUCTION))})."
        printed = swipl.output_of(script, goal, self.seconds, "the reconstruction")
        return Trace(world, 0, _grids(printed))


@dataclass(frozen=True)
class Recording(_CalledOneWay):
    """The reconstruction's recorded output for a fixture, used when SWI-Prolog is missing."""

    fixture: str
    boards: Boards = "the same world"

    @property
    def name(self) -> str:
        return f"the reconstruction's recorded output (fixtures/transcripts/{self.fixture}.txt)"

    def trace(self, world: World, count: int) -> Trace:
        printed = read_text(resources.FIXTURES / "transcripts" / f"{self.fixture}.txt")
        return Trace(world, 0, _grids(printed)[: count + 1])


@dataclass(frozen=True)
class Text(_CalledOneWay):
    """An oracle that only returns the trace of an already parsed transcript."""

    name: str
    said: Trace
    boards: Boards = "the same world"

    def trace(self, world: World, count: int) -> Trace:
        return self.said


class _Script(_CalledOneWay, ABC):
    """An oracle that has SWI-Prolog run a script with the export's driver in it."""

    seconds: float

    @property
    @abstractmethod
    def _clauses(self) -> str:
        """What messages call the clauses."""

    @abstractmethod
    def _script(self, world: World) -> str: ...

    @property
    def name(self) -> str:
        return f"SWI-Prolog running {self._clauses}"

    def trace(self, world: World, count: int) -> Trace:
        goal = f"run_lists({count})"
        printed = swipl.output_of(self._script(world), goal, self.seconds, self._clauses)
        states = tuple(map(_listed, printed.split()))
        return Trace(world, 0, tuple(frozenset(one) for one in states), states=states)


@dataclass(frozen=True)
class Export(_Script):
    """The clauses in force, translated to Prolog."""

    automaton_for: AutomatonFor
    seconds: float
    boards: Boards = "any"

    @property
    def _clauses(self) -> str:
        return worded(
            cli="the exported clauses (rules export --to prolog)", python="the exported clauses"
        )

    def _script(self, world: World) -> str:
        return export(world, self.automaton_for(world.board, world.rule))


@dataclass(frozen=True)
class AsWritten(_Script):
    """A program in Prolog's syntax, run as written, without translating it."""

    program: Program
    seconds: float
    boards: Boards = "any"

    @property
    def _clauses(self) -> str:
        return f"{self.program.source} as it is written"

    def _script(self, world: World) -> str:
        from life_logic.exports.own_text import with_own_text  # it loads the Prolog grammar

        return with_own_text(world, Automaton.of(world.board, world.rule, self.program))


def _listed(line: str) -> States:
    """Parses a generation as the export's driver prints it."""
    items = re.findall(r"\[([-0-9,]+)\](?:-([0-9]+))?", line)
    return States.of({tuple(map(int, cell.split(","))): int(state or 1) for cell, state in items})


def _grids(printed: str) -> tuple[frozenset[Cell], ...]:
    return tuple(
        frozenset(
            (column, row)
            for row, line in enumerate(grid.split(), start=1)
            for column, symbol in enumerate(line, start=1)
            if symbol == "O"
        )
        for grid in printed.split("\n\n")
        if grid.strip()
    )
