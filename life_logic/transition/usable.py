"""The one way for an engine or a search to get a transition that holds on its board."""

from life_logic.datalog.rulebook import program_for
from life_logic.errors import Fault, NotLocalError
from life_logic.language.program import Program, has_states, uses
from life_logic.transition.boards import (
    as_the_program_sees,
    cut_down,
    edge_trouble,
    join_trouble,
    occurrences,
)
from life_logic.transition.cache import transition_of
from life_logic.transition.diagram import NEVER
from life_logic.transition.locality import locality
from life_logic.transition.plane import birth_from_nothing, check_joins
from life_logic.transition.states import rule_for
from life_logic.transition.transition import Transition
from life_logic.wording import give_a_size, worded
from life_logic.world import CUBE, Board, Rule


def transition_on(
    board: Board, rule: Rule, program: Program | None, can_have_a_board: bool = True
) -> tuple[Transition, Board]:
    """The transition that gives the program's whole run, and the board as it sees it; or a refusal.

    It needs only a cell's immediate neighbours, and takes one beyond an edge for dead.
    """
    clauses = program_for(rule, program)
    check_joins(board, rule, program)
    if reason := why_not_local(clauses, rule, board):
        raise NotLocalError(f"{clauses.source} is not local here.\n{reason}")
    transition = transition_of(clauses, rule)
    if transition.fault != NEVER:
        check = f"life-logic rules check {clauses.source}"
        how = worded(cli=f"run: {check}", python=f"run: {check}", studio="run it until it stops.")
        raise NotLocalError(
            f"{clauses.source} does not give every cell just one next state. To see a case, {how}"
        )
    if transition.births_from_nothing and not board.finite:
        mend = give_a_size() if can_have_a_board else "Use a rule without it."
        raise birth_from_nothing(clauses, rule, mend)
    return transition, as_the_program_sees(board, clauses)


def truth_table_on(
    board: Board, rule: Rule, program: Program | None, can_have_a_board: bool = True
) -> tuple[Transition, Board]:
    """The same, for what can use only a truth table."""
    clauses = program_for(rule, program)
    if reason := why_no_truth_table(clauses, rule):
        raise NotLocalError(f"{clauses.source} has no truth table here.\n{reason}")
    return transition_on(board, rule, program, can_have_a_board)


def why_no_truth_table(program: Program, rule: Rule) -> str | None:
    """What a program needs that a table of live and dead neighbours cannot hold."""
    if rule.grid == CUBE:
        return "A cell of the cube grid has 26 neighbours, which are too many for one."
    if has_states(program) and (states := rule_for(program, rule).states) > 2:
        return f"It has {states} states, and a truth table has two."
    if place := locality(program, rule).memory:
        name = "was_alive" if "was_alive" in uses(program) else "alive_ago"
        return str(
            Fault(place, f"not local: this uses {name}, so it depends on an earlier generation")
        )
    return None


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
