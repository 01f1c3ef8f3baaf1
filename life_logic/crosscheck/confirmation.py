"""Checks that SWI-Prolog reads a program in Prolog's syntax the same way as we do."""

import time
from collections.abc import Iterator, Sequence
from functools import partial

from life_logic.automaton import Automaton
from life_logic.crosscheck import swipl
from life_logic.crosscheck.oracles import AsWritten
from life_logic.crosscheck.trace import Reference
from life_logic.errors import LifeLogicError
from life_logic.language.program import Program
from life_logic.language.syntax.reading import PROLOG
from life_logic.transition.confirmation import cells_with_one_fate, trial_of, trials_of
from life_logic.transition.derivation import derived
from life_logic.transition.locality import locality
from life_logic.world import Cell, World, cell_text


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
    with_counts = Automaton.of(soup.board, soup.rule, program).is_judged_by_counts
    transition = derived(program, soup.rule, with_counts, is_exact_at_walls=True)
    trials: Sequence[tuple[World, list[Cell] | None]]
    if with_counts:
        trials = [trial_of(transition, soup.rule, reach)]
    else:
        trials = trials_of(transition, program, soup.rule, reach)
    for world, centres in trials:
        cells = cells_with_one_fate(transition, world, centres)
        yield world, {c: transition.next_state(transition.facts_round(world, c)) for c in cells}
