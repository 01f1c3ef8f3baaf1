"""The one way for an engine or a search to get a transition that holds on its board."""

from life_logic.datalog.rulebook import program_for
from life_logic.errors import NotLocalError
from life_logic.language.program import Program
from life_logic.transition.cache import transition_of
from life_logic.transition.plane import birth_from_nothing
from life_logic.transition.table import why_not_local
from life_logic.transition.transition import Transition
from life_logic.wording import give_a_size
from life_logic.world import Board, Rule


def transition_on(
    board: Board, rule: Rule, program: Program | None, can_have_a_board: bool = True
) -> Transition:
    """The transition that gives the program's whole run on this board, or a refusal."""
    clauses = program_for(rule, program)
    if reason := why_not_local(clauses, rule, board):
        raise NotLocalError(f"{clauses.source} is not local here.\n{reason}")
    transition = transition_of(clauses, rule)
    if transition.births_from_nothing and not board.finite:
        mend = give_a_size() if can_have_a_board else "Use a rule without it."
        raise birth_from_nothing(clauses, rule, mend)
    return transition
