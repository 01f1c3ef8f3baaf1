"""Says in plain words how one formulation departs from another."""

from contextlib import suppress
from dataclasses import replace
from random import Random

from life_logic.automaton import Automaton, rule_computed
from life_logic.equivalence.counterexample import Trial, judged_transition
from life_logic.equivalence.verdict import Verdict
from life_logic.errors import LifeLogicError, LimitError
from life_logic.mistakes.counting import (
    Observation,
    miscounting,
    other_counts,
    other_shapes,
    simple_miscounting,
    table_of,
)
from life_logic.mistakes.placement import Result, misplacement
from life_logic.wording import counted
from life_logic.world import Board, Box, Rule, World

_SOUPS, _SOUP_SIDE, _LARGEST_SIDE, _DENSITY = 4, 7, 16, 0.4


def diagnosed(
    found: Verdict, sides: tuple[Automaton, Automaton], where: Board | str | None
) -> Verdict:
    """Adds a diagnosis of the first side to a difference, where a known mistake fits."""
    if not found.counterexample:
        return found
    if any(side.proofs_use_counts for side in sides):
        with suppress(LifeLogicError):
            found = _from_counts(found, sides)
        return found
    if any(side.states > 2 or side.memory for side in sides):
        return found
    if not sides[0].rule.grid.is_flat or sides[0].rule.grid != sides[1].rule.grid:
        return found
    with suppress(LifeLogicError):  # the difference stands, even if time runs out here
        if all(side.locality.reach is not None for side in sides):
            theirs, ours = map(judged_transition, sides)
            if ours.has_a_truth_table and theirs.interior != ours.interior:
                found = _from_the_table(found, table_of(theirs), ours.rule)
        if not (found.diagnosis or found.tabulation) and found.counterexample:
            board = where if isinstance(where, Board) else _roomy(found.counterexample.start.board)
            found = replace(found, diagnosis=_from_soups(sides, board))
    return found


def _from_counts(found: Verdict, sides: tuple[Automaton, Automaton]) -> Verdict:
    from life_logic.mistakes.wide import other_offsets, other_totals  # it needs NumPy

    theirs, ours = map(rule_of, sides)
    one, other = (judged_transition(side).counts for side in sides)
    words = ""
    if theirs and ours and not any(rule.table or rule.positional for rule in (theirs, ours)):
        stencils = theirs.grid.stencil, ours.grid.stencil
        are_alike = stencils[0] == stencils[1]
        words = other_totals(theirs, ours) if are_alike else other_offsets(*stencils)
    elif len(one) == len(other) == 1:
        words = other_offsets(one[0].stencil, other[0].stencil)
    return replace(found, diagnosis=words and f"{words}.")


def rule_of(side: Automaton) -> Rule | None:
    """The rule that a side computes away from any edge, if a rule string can say it."""
    if side.locality.reach is None:
        return None
    if side.is_built_in and side.rule.grid.is_wide:
        return side.rule
    try:
        return rule_computed(judged_transition(side))
    except LimitError:
        return None


def _from_the_table(found: Verdict, table: list[Observation], ours: Rule) -> Verdict:
    if not table:
        return found
    if words := miscounting(table, ours) or simple_miscounting(table, ours):
        return replace(found, diagnosis=f"{words}.")
    if words := other_counts(table, ours):
        return replace(found, diagnosis=f"{words}.", rule_is_the_diagnosis=True)
    words = other_shapes(table, ours)
    return replace(found, diagnosis=words and f"{words}.")


def _roomy(board: Board) -> Board:
    return Board(board.kind, _SOUP_SIDE, _SOUP_SIDE) if board.finite else board


def _from_soups(sides: tuple[Automaton, Automaton], board: Board) -> str:
    """A program that turns or moves its result has no truth table, so it is watched at work."""
    if max(board.size) > _LARGEST_SIDE:
        return ""
    trial, random, results = Trial(sides, board), Random(0), []
    room = board.cells() if board.finite else list(Box(1, 1, _SOUP_SIDE, _SOUP_SIDE).cells())
    room = [cell for cell in room if cell in board]
    for _ in range(_SOUPS):
        soup = World(board, trial.rule, {cell for cell in room if random.random() < _DENSITY})
        given, right = trial.results(soup)
        results.append(Result(board, set(right.cells), set(given.cells)))
    words = misplacement(results)
    return words and f"{words}. That fits the {counted(_SOUPS, 'soup')} tried on '{board}'."
