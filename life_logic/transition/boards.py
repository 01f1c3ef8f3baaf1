"""Decides on which boards a transition is enough to run its program."""

from collections.abc import Iterator, Set
from itertools import product

from life_logic.errors import Diagnostic
from life_logic.language.program import Program, relations_of
from life_logic.progress import heartbeat
from life_logic.transition.diagram import ON_BOARD, Diagram, Input
from life_logic.transition.locality import Locality, ignores_joins
from life_logic.world import PLANE, Board, Cell, Grid
from life_logic.world.board import board_kind
from life_logic.world.cells import plus

KIND_NAMES = {
    "plane": "the plane",
    "bounded": "bounded boards",
    "honeycomb": "honeycombs",
    "torus": "tori",
    "klein": "Klein bottles",
    "klein-top": "Klein bottles",
    "cross": "cross-surfaces",
    "sphere": "spheres",
}
"""The boards of each kind in words, the plainest first."""

_ANY_SIDE = 10


def effective_board(board: Board, program: Program) -> Board:
    if board.traits.glued and ignores_joins(program):
        return without_joins(board)
    return board


def without_joins(board: Board) -> Board:
    return Board("strip" if board.traits.endless else "bounded", *board.size)


def any_board(kind: str, dimensions: int) -> Board:
    """A board that stands for its kind, where the size does not matter."""
    return PLANE if kind == "plane" else Board(kind, *(_ANY_SIDE,) * dimensions)


def trouble_at_joins(found: Locality, board: Board) -> str | None:
    """Why what holds on the plane may not hold across this board's joins; None if it does."""
    if not board.traits.glued:
        return None
    if found.own_geometry:
        return f"{found.own_geometry}\n    Columns and rows do not cross a {board.kind}'s joins."
    is_tiny = board.shortest_side <= 2 * (found.reach or 1)
    if found.tells_cells_apart and (is_tiny or board.traits.pinched):
        return (
            f"{found.tells_cells_apart}\n    On a {board} board, two directions can lead to "
            "one cell."
        )
    if found.looks_back and board.traits.twisted:
        return (
            f"{found.looks_back}\n    Across a twisted join, the way back is not the opposite way."
        )
    return None


def edge_trouble(program: Program, board: Board) -> str:
    """The error message for a program whose transition has an edge effect on this board."""
    own = relations_of(program)
    goals = (goal for clause in own.clauses_of(own.used_by([own.goal])) for goal in clause.body)
    places = sorted(
        (getattr(goal, "name", "") != "dead", goal.place.line, goal.place.column, goal.place)
        for goal in goals
        if getattr(goal, "name", "") in ("dead", "cell", "neighbour")
    )
    place = places[0][-1] if places else own.flat[own.goal][0].place
    return (
        f"{Diagnostic(place, 'this can tell a missing neighbour from a dead one')}\n"
        f"    At the edge of a {board.kind} board, that changes a cell's fate."
    )


def boards_of_every_shape(kind: str, reach: int, dimensions: int) -> list[Board]:
    """Walled boards that together show every position of a cell relative to the edges."""
    extra = reach + 2 if board_kind(kind).leans else 0  # leaning rows need room, and both parities
    sides = range(1, 2 * reach + 2 + extra)
    return [Board(kind, *size) for size in product(sides, repeat=dimensions)]


def cut_down(board: Board, reach: int) -> Board:
    """A small walled board whose cells have the same positions relative to the edges."""
    most = 4 * reach + 4
    rows = board.rows if board.rows <= most else most + board.rows % 2
    return Board(board.kind, min(board.columns, most), rows, min(board.layers, most))


def same_place(cell: Cell, small: Board, large: Board) -> Cell:
    """Maps a cell of a cut-down board to the cell as near to the same edges of the large board."""
    column, row = cell[0] - small.indent(cell[1]), cell[1]
    if 2 * column > small.columns:
        column += large.columns - small.columns
    if 2 * row > small.rows:
        row += large.rows - small.rows
    layer = [z + large.layers - small.layers if 2 * z > small.layers else z for z in cell[2:]]
    return column + large.indent(row), row, *layer


def cells_of_every_position(board: Board, reach: int, grid: Grid) -> set[Cell]:
    """On a board that is not finite, a cell for each way that walls can lie within reach."""
    if board.traits.walled:
        return set(_near_the_corners(board, reach, may_stray=False))
    return {middle_of(board, grid)}


def middle_of(board: Board, grid: Grid) -> Cell:
    if board.is_plane:
        return grid.origin
    column, row, *layer = ((side + 1) // 2 for side in board.size)
    return column + board.indent(row), row, *layer


def occurrences(
    diagram: Diagram, boards: list[Board], may_stray: bool = False
) -> Iterator[tuple[Board, Cell, set[Input]]]:
    """Each (board, cell, fewest true inputs) at which a diagram can be true, on walled boards."""
    offsets = {one.cell for one in diagram.inputs}
    for board, cell, missing in windows(offsets, boards, may_stray):
        fixed = {
            one: one.asks == ON_BOARD and one.cell not in missing
            for one in diagram.inputs
            if one.asks == ON_BOARD or one.cell in missing
        }
        if (chosen := diagram.smallest(fixed)) is not None:
            yield board, cell, chosen


def smallest_occurrence(
    diagram: Diagram, boards: list[Board]
) -> tuple[Board, Cell, set[Input]] | None:
    """The occurrence with the fewest true inputs, on the largest board that has such a one."""
    found = occurrences(diagram, boards)
    return min(found, key=lambda one: (len(one[2]), -one[0].area), default=None)


def windows(
    offsets: Set[Cell], boards: list[Board], may_stray: bool = False
) -> Iterator[tuple[Board, Cell, frozenset[Cell]]]:
    """Each subset of the offsets that can be off the board, with a board and cell where it is.

    If `may_stray`, that cell too may be off the board.
    """
    reach = max((abs(part) for offset in offsets for part in offset), default=0)
    seen = set()
    for board in boards:
        for cell in _near_the_corners(board, reach, may_stray):
            heartbeat()
            missing = frozenset(offset for offset in offsets if plus(cell, offset) not in board)
            if missing not in seen:
                seen.add(missing)
                yield board, cell, missing


def _near_the_corners(board: Board, reach: int, may_stray: bool) -> Iterator[Cell]:
    """Cells in every position relative to the edges that can be told apart, in reading order."""
    depth = 2 * reach + 2 if board.traits.leans else reach + 1
    beyond = depth if may_stray else 0
    axes = [
        [n for n in range(1 - beyond, side + beyond + 1) if n <= depth or n > side - depth]
        if side
        else [0]  # all places along an endless side are alike
        for side in board.size
    ]
    for *layer, row, column in product(*reversed(axes)):
        yield column + board.indent(row), row, *layer
