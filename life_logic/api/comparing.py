"""Comparing formulations: programs that are read as clauses, and rule strings."""

import os
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

from life_logic.api.arguments import with_sample_mentioned
from life_logic.api.rules import given_lists, stand_in_world
from life_logic.api.setup import Setup, empty_world
from life_logic.api.worlds import soup_for
from life_logic.automaton import Automaton
from life_logic.errors import LifeLogicError, TimeLimitError
from life_logic.files import as_path
from life_logic.formats import notation
from life_logic.formats.rule_files import SUFFIXES
from life_logic.language.built_in import built_in_programs, open_program
from life_logic.language.program import (
    Program,
    has_states,
    needs_the_cube,
    reads_state_count,
    rule_file_of,
)
from life_logic.transition.states import with_states_needed
from life_logic.wording import option
from life_logic.world import CUBE, PLANE, SQUARE, Board, Grid, Rule
from life_logic.world.board import board_kind
from life_logic.world.checks import check_timeout

if TYPE_CHECKING:
    from life_logic.equivalence.verdict import Verdict

Side = Program | Rule | str | PathLike[str]

TIMEOUT = 60
_SOUP_SIDE, _LARGEST_SOUP_SIDE = 6, 12


def compare_under(first: Side, second: Side, setup: Setup, timeout: float) -> "Verdict":
    """`setup` gives the board or the kind to compare on, and the lists that a program reads."""
    from life_logic.equivalence import compare as comparing

    check_timeout(timeout)
    (one_name, one), (other_name, other) = formulations([first, second], setup)
    is_one_board = setup.size or board_kind(setup.board or "plane").endless
    where = stand_in_world(setup).board if is_one_board else setup.board
    found = replace(comparing.compare(one, other, where, timeout), sides=(one_name, other_name))
    for side in one, other:
        found = _confirmed_by_prolog(found, side, where, timeout)
    return found


def _confirmed_by_prolog(
    found: "Verdict", side: Automaton, where: Board | str | None, timeout: float
) -> "Verdict":
    """Has SWI-Prolog confirm a verdict on a program in Prolog's syntax.

    Raises if SWI-Prolog reads the program differently. Returns "undecided" if it times out.
    """
    from life_logic.crosscheck.oracles import can_be_confirmed, confirm_as_written
    from life_logic.equivalence.verdict import Verdict
    from life_logic.transition.confirmation import WIDEST_COUNTED

    if found.verdict == "undecided" or not can_be_confirmed(side.program):
        return found
    if side.proofs_use_counts and (side.locality.reach or side.rule.grid.reach) > WIDEST_COUNTED:
        unasked = (
            f"SWI-Prolog was not asked about {side.program.source}: that is done up to the "
            f"range {WIDEST_COUNTED}."
        )
        return replace(found, basis=f"{found.basis}\n{unasked}")
    board = found.counterexample.start.board if found.counterexample else where
    size = (_SOUP_SIDE,) * side.rule.grid.dimensions
    if isinstance(board, Board) and board.finite:
        size = tuple(min(side, _LARGEST_SOUP_SIDE) for side in board.size)
    soup = soup_for(0.4, 0, Setup(size, rule=str(side.rule)))
    try:
        confirm_as_written(side.program, soup, timeout)
    except TimeLimitError:
        obstacle = f"SWI-Prolog did not finish {side.program.source} in {timeout:g} s."
        return Verdict("undecided", obstacle=obstacle, sides=found.sides, grid=found.grid)
    basis = f"{found.basis}\nSWI-Prolog confirmed it on {side.program.source} as it is written."
    return replace(found, basis=basis)


def formulations(given: Sequence[Side], setup: Setup) -> list[tuple[str, Automaton]]:
    """Each side's name and automaton. A program's grid comes from the options or a rule string."""
    sides = [_program_or_rule(side) for side in given]
    programs = [side for side in sides if isinstance(side, Program)]
    parsed = {
        side: notation.parse_rule(side, setup.grid) for side in sides if isinstance(side, str)
    }
    named = parsed.values()
    if any(board for _, board in named):
        raise LifeLogicError(
            f"Compare rules without their board suffix, and use {option('board')} and "
            f"{option('size')}."
        )
    grid = setup.grid or board_kind(setup.board or "plane").grid
    own_rules = [file.rule for file in map(rule_file_of, programs) if file]
    own_rules += [rule for rule, _ in named]
    grid = grid or next((rule.grid for rule in own_rules if rule.grid != SQUARE), None)
    if setup.asks_for_the_cube or (not grid and any(map(needs_the_cube, programs))):
        grid = grid if grid and grid.has_layers else CUBE
    is_unread = grid and grid.is_wide and not programs  # and Life's lists may not fit that grid
    lists = empty_world(
        replace(setup, grid=None if is_unread else grid, size=None, board=None)
    ).rule
    states = max([lists.states, *(rule.states for rule in own_rules)])
    states = max([states, *(with_states_needed(program, lists).states for program in programs)])

    def formulation(as_given: Side, side: Program | str) -> tuple[str, Automaton]:
        name = as_given.source if isinstance(as_given, Program) else str(as_given)
        if isinstance(side, Program):
            # A program gets the most states of any side, unless it reads the count of a given rule.
            is_told = setup.rule and reads_state_count(side)
            own = lists.with_states(states) if has_states(side) and not is_told else lists
            return name + given_lists(side, own), Automaton.of(PLANE, own, side)
        is_cubic = grid and grid.has_layers
        rule = (notation.parse_rule(side, CUBE) if is_cubic else parsed[side])[0]
        return name, Automaton.built_in(PLANE, rule)

    found = list(map(formulation, given, sides))
    widest = max((side.rule.grid for _, side in found), key=lambda grid: grid.neighbours)
    return [(name, _on_grid(side, widest)) for name, side in found]


def _on_grid(side: Automaton, grid: Grid) -> Automaton:
    """A rule file means the same on any grid that has the neighbours that it looks at."""
    if (
        rule_file_of(side.program)
        and grid.has_shapes
        and set(side.rule.grid.offsets) < set(grid.offsets)
    ):
        return replace(side, rule=replace(side.rule, grid=grid))
    return side


def _program_or_rule(side: Side) -> Program | str:
    """The program that is given or named; otherwise a rule's text."""
    if isinstance(side, Program):
        return with_sample_mentioned(side)
    if isinstance(side, Rule):
        return str(side)
    word = as_path(side, "A formulation, if not a Program or a Rule,")
    if (
        word.endswith((".dl", ".pl", *SUFFIXES))
        or word in built_in_programs()
        or os.path.exists(word)
    ):
        return with_sample_mentioned(open_program(word))
    return word
