"""What a board asks of a program.

The unbounded plane asks for a limited reach, and for empty space to be left empty. A glued board
asks that its joins be crossed.
"""

from typing import TYPE_CHECKING

from life_logic.datalog.rulebook import rulebook
from life_logic.errors import LifeLogicError
from life_logic.language.program import Program, reads_lists
from life_logic.wording import give_a_size
from life_logic.world import Board, Rule, World
from life_logic.world.grids import origin_of

if TYPE_CHECKING:
    from life_logic.datalog.model import Model


def model_for(board: Board, rule: Rule, program: Program | None = None) -> "Model":
    """A model for worlds with this board and rule, or a refusal if they cannot be run."""
    from life_logic.datalog.model import Model  # a compiled run needs no pyDatalog

    book = rulebook(board, rule, program)
    check_joins(board, rule, program)
    if board.finite:
        return Model(book)
    from life_logic.transition.locality import locality

    found = locality(book.program, rule)
    if found.reach is None:
        raise LifeLogicError(
            f"{book.program.source} cannot run on the unbounded plane, where only the cells near "
            f"life are in play. {give_a_size()}\n{found.reason}"
        )
    model = Model(book, found.reach)
    empty, origin = World(board, rule, frozenset()), origin_of(rule.grid)
    model.hand_over(empty, of_interest={origin})
    if model.next_state_of(origin, empty):
        raise birth_from_nothing(book.program, rule, give_a_size())
    return model


def check_joins(board: Board, rule: Rule, program: Program | None) -> None:
    """Refuse a program that would take this board's joins for walls."""
    if program and board.traits.glued:
        from life_logic.transition.walls import check_crosses_joins  # few runs need it

        check_crosses_joins(program, rule, board)


def birth_from_nothing(program: Program, rule: Rule, mend: str) -> LifeLogicError:
    """The refusal of a rule that would fill the plane."""
    culprit = rule if reads_lists(program) else program.source
    return LifeLogicError(
        f"Under {culprit} a cell is born with no live neighbours (birth on 0), which would "
        f"fill the whole unbounded plane at once. {mend}"
    )
