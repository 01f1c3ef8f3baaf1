"""The one way for an engine or a search to get a transition that holds on its board."""

from life_logic.datalog.rulebook import program_for
from life_logic.errors import NotLocalError
from life_logic.language.program import Program
from life_logic.transition.boards import (
    as_the_program_sees,
    cut_down,
    edge_trouble,
    join_trouble,
    occurrences,
)
from life_logic.transition.cache import transition_of
from life_logic.transition.locality import locality
from life_logic.transition.plane import birth_from_nothing
from life_logic.transition.transition import Transition
from life_logic.wording import give_a_size
from life_logic.world import Board, Rule


def transition_on(
    board: Board, rule: Rule, program: Program | None, can_have_a_board: bool = True
) -> tuple[Transition, Board]:
    """The transition that gives the program's whole run, and the board as it sees it; or a refusal.

    It needs only a cell's immediate neighbours, and takes one beyond an edge for dead.
    """
    clauses = program_for(rule, program)
    if reason := why_not_local(clauses, rule, board):
        raise NotLocalError(f"{clauses.source} is not local here.\n{reason}")
    transition = transition_of(clauses, rule)
    if transition.births_from_nothing and not board.finite:
        mend = give_a_size() if can_have_a_board else "Use a rule without it."
        raise birth_from_nothing(clauses, rule, mend)
    return transition, as_the_program_sees(board, clauses)


def why_not_local(program: Program, rule: Rule, board: Board) -> str | None:
    """Why a cell's neighbourhood does not give its fate on this board; None if it does."""
    if reason := locality(program, rule).reason:
        return str(reason)
    board = as_the_program_sees(board, program)
    if board.traits.walled:
        effect = transition_of(program, rule).edge_effect
        if any(occurrences(effect, [cut_down(board, 1)])):
            return edge_trouble(program, board)
    return join_trouble(program, rule, board)
