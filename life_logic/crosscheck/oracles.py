"""SWI-Prolog as an oracle, on programs whose interface is known."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from life_logic import limits, resources
from life_logic.automaton import Automaton, AutomatonFor
from life_logic.crosscheck import swipl
from life_logic.crosscheck.trace import Boards, Oracle, Reference, Trace
from life_logic.datalog.effort import check_effort
from life_logic.errors import LifeLogicError, LimitError
from life_logic.exports.prolog import export, quoted
from life_logic.files import read_text
from life_logic.language.program import Program
from life_logic.language.syntax.reading import PROLOG
from life_logic.progress import notify
from life_logic.transition.confirmation import cells_with_one_fate, trials_of
from life_logic.transition.derivation import derived
from life_logic.transition.locality import locality
from life_logic.wording import worded
from life_logic.world import SQUARE, Cell, World, cell_text, in_reading_order
from life_logic.world.states import States

RECONSTRUCTION = resources.RULES / "prolog" / "life.pl"

_RUNNING = "SWI-Prolog running "


def our_prolog(
    automaton_for: AutomatonFor, world: World, fixture: str | None, seconds: float
) -> Oracle:
    """The most independent Prolog that can run the world, or else the `fixture`'s recording."""
    automaton = automaton_for(world.board, world.rule)
    mend = "Check a smaller pattern, or a smaller board."
    check_effort(automaton.linked, automaton.linked.goal, world, mend, cell_by_cell=True)
    if world.board.layers and world.board.area > limits.CROSSCHECK_CUBE_CELLS:
        raise LimitError(
            f"Prolog would be asked about all {world.board.area:,} cells of this board, and the "
            f"limit is {limits.CROSSCHECK_CUBE_CELLS:,}. Use a smaller board, or the plane."
        )
    if not automaton.is_built_in:
        is_prolog = automaton.program.syntax is PROLOG
        return (
            AsWritten(automaton.program, seconds) if is_prolog else Export(automaton_for, seconds)
        )
    if fixture and not swipl.available():
        notify(f"swipl is missing, so a recorded transcript stands in. {swipl.INSTALL}")
        grids = _grids(read_text(resources.FIXTURES / "transcripts" / f"{fixture}.txt"))
        name = f"the reconstruction's recorded output (fixtures/transcripts/{fixture}.txt)"
        return Text(name, Trace(world, 0, grids))
    rule = world.rule
    is_life_like = rule.grid == SQUARE and rule.states == 2 and not rule.positional
    if is_life_like and world.board.kind == "bounded":
        return Reconstruction(seconds)
    return Export(automaton_for, seconds)


class _CalledOneWay:
    boards: Boards = "any"

    def variations(self) -> Iterable[tuple[str, Oracle]]:
        return ()


@dataclass(frozen=True)
class Reconstruction(_CalledOneWay):
    seconds: float
    name = f"{_RUNNING}the reconstruction (rules/prolog/life.pl)"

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
class Text(_CalledOneWay):
    """An oracle that only repeats an already parsed transcript."""

    name: str
    said: Trace
    boards: Boards = "the same world"

    def trace(self, world: World, count: int) -> Trace:
        return replace(self.said, generations=self.said.generations[: count + 1 - self.said.first])


@dataclass(frozen=True)
class Export(_CalledOneWay):
    """The clauses in force, translated to Prolog."""

    automaton_for: AutomatonFor
    seconds: float

    @property
    def name(self) -> str:
        command = worded(cli=" (rules export --to prolog)", python="")
        return f"{_RUNNING}the exported clauses{command}"

    def trace(self, world: World, count: int) -> Trace:
        script = export(world, self.automaton_for(world.board, world.rule))
        return _run_by_the_driver(self, script, world, count)


@dataclass(frozen=True)
class AsWritten(_CalledOneWay):
    """A program in Prolog's syntax, run as written, without translating it."""

    program: Program
    seconds: float

    @property
    def name(self) -> str:
        return f"{_RUNNING}{self.program.source} as it is written"

    def trace(self, world: World, count: int) -> Trace:
        from life_logic.exports.own_text import with_own_text  # it loads the Prolog grammar

        script = with_own_text(world, Automaton.of(world.board, world.rule, self.program))
        return _run_by_the_driver(self, script, world, count)


def _run_by_the_driver(oracle: Export | AsWritten, script: str, world: World, count: int) -> Trace:
    """Runs a script that has rules/prolog/driver.pl in it."""
    clauses = oracle.name.removeprefix(_RUNNING)
    printed = swipl.output_of(script, f"run_lists({count})", oracle.seconds, clauses)
    states = tuple(map(_listed, printed.split()))
    return Trace(world, 0, tuple(frozenset(one) for one in states), states=states)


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


# Confirming that SWI-Prolog reads a program in Prolog's syntax as we do


def can_be_confirmed(program: Program) -> bool:
    return program.syntax is PROLOG and swipl.available()


def confirm_as_written(program: Program, soup: World, seconds: float) -> None:
    """Raise unless SWI-Prolog gives the same fates, on the worlds that pyDatalog was tried on.

    A program with no decision diagram for every place is tried on the soup.
    """
    deadline = time.monotonic() + seconds
    for world, fates in _our_fates(program, soup):
        states = AsWritten(program, deadline - time.monotonic()).trace(world, 1).states
        for cell, fate in fates.items():
            if states[1].get(cell, 0) != fate:
                raise LifeLogicError(
                    f"SWI-Prolog and life-logic read {program.source} differently: they disagree "
                    f"about {cell_text(cell)} on a {world.board} board, so there is no verdict. "
                    "This is a fault in life-logic; please report it with the program."
                )


def _our_fates(program: Program, soup: World) -> Iterator[tuple[World, dict[Cell, int]]]:
    reach = locality(program, soup.rule).reach
    if reach is None:
        after = Reference(partial(Automaton.of, program=program)).after(soup, 1).states
        yield soup, {cell: after.get(cell, 0) for cell in soup.board.cells()}
        return
    with_counts = Automaton.of(soup.board, soup.rule, program).proofs_use_counts
    transition = derived(program, soup.rule, with_counts, is_exact_at_walls=True)
    trials: Sequence[tuple[World, list[Cell] | None]]
    if with_counts:
        from life_logic.transition.confirmation import trial_of  # few programs need it

        trials = [trial_of(transition, soup.rule, reach)]
    else:
        trials = trials_of(transition, program, soup.rule, reach)
    for world, centres in trials:
        cells = cells_with_one_fate(transition, world, centres)
        yield world, {c: transition.next_state(transition.facts_round(world, c)) for c in cells}
