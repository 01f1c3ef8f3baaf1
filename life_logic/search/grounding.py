"""The whole clingo program for a question: the files, the facts, and the rule's constraints."""

from collections.abc import Iterator

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.language.program import rule_file
from life_logic.search.constraints import constraints
from life_logic.search.options import SearchOptions
from life_logic.search.questions import Periodic, Question
from life_logic.transition.transition import Transition
from life_logic.world import Board, Box, Cell
from life_logic.world.grids import steps_of


def origin_of(question: Question) -> Cell:
    """The cell that clingo knows as (0,0)."""
    bounds = question.bounds
    return (0, 0) if question.blank.board.finite else (bounds.left - 1, bounds.top - 1)


def check_size(question: Question, constraints_per_cell: int = 1) -> None:
    """Refuse a question that is too large to ground."""
    box = question.in_play
    cells = box.width * box.height * question.steps
    most = min(limits.SEARCH_CELLS, limits.SEARCH_CONSTRAINTS // max(1, constraints_per_cell))
    if cells > most:
        raise LimitError(
            f"This search is too large: it has {cells:,} cells to decide ({box.width:,}x"
            f"{box.height:,} in each generation), "
            f"and the limit{' for this rule' if most < limits.SEARCH_CELLS else ''} is {most:,}. "
            "Ask for smaller bounds or fewer generations."
        )


def clingo_program(
    question: Question, options: SearchOptions, transition: Transition, board: Board
) -> str:
    """A program with one answer set for each answer. clingo can run it as it stands.

    `board` is the question's, as the program in force sees it.
    """
    generated = constraints(transition)
    check_size(question, len(generated))
    files = ("world.lp", question.file, "options.lp")
    sections = [
        *((f"rules/search/{name}", rule_file(f"search/{name}")) for name in files),
        (f"generated from the truth table {transition.rule}", "\n".join(generated)),
        ("facts", "\n".join(_facts(question, options, board))),
    ]
    return "\n\n".join(f"% ==== {title} ====\n\n{text.strip()}" for title, text in sections)


def _facts(question: Question, options: SearchOptions, board: Board) -> Iterator[str]:
    rule, origin = question.blank.rule, origin_of(question)
    bounds, in_play = (
        box._replace(left=box.left - origin[0], top=box.top - origin[1])
        for box in (question.bounds, question.in_play)
    )
    yield " ".join(f"step({way}, {x}, {y})." for way, (x, y) in steps_of(rule.grid).items())
    yield _area("cell", in_play, board)
    yield _area("inside", bounds, board)
    if board.traits.glued:
        from life_logic.transition.joins import joins_of

        yield " ".join(
            "joined(({},{}), ({},{})).".format(*join) for join in joins_of(board, rule.grid)
        )
    yield from question.facts(origin)
    yield from options.facts(rule.grid, bounds)
    # It saves listing every shift, but slows the way to a first answer, and fights a symmetry.
    if isinstance(question, Periodic) and options.count != 1 and not options.symmetry:
        yield "cornered."


def _area(relation: str, box: Box, board: Board) -> str:
    """Facts for the cells of a box that are on the board."""
    if not board.finite:
        return f"{relation}(({box.left}..{box.right}, {box.top}..{box.bottom}))."
    return " ".join(
        f"{relation}(({max(box.left, 1 + board.indent(row))}.."
        f"{min(box.right, board.columns + board.indent(row))}, {row}))."
        for row in range(box.top, box.bottom + 1)
    )
