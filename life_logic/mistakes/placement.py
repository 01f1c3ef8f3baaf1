"""Results that are right but for where they lie: turned, mirrored, moved or inverted."""

from collections.abc import Callable, Iterator, Sequence, Set
from functools import partial
from itertools import product
from typing import NamedTuple

from life_logic.world import Board, Cell
from life_logic.world.grids import Symmetry

_AS_IT_IS = Symmetry((1, 0), (0, 1))
_TURNS = {
    Symmetry((0, 1), (1, 0)): "with rows and columns swapped (mirrored in the diagonal)",
    Symmetry((1, 0), (0, -1)): "with its rows in reverse order (mirrored top to bottom)",
    Symmetry((-1, 0), (0, 1)): (
        "with the cells of each row in reverse order (mirrored left to right)"
    ),
    Symmetry((-1, 0), (0, -1)): (
        "with its rows and their cells in reverse order (turned half round)"
    ),
    Symmetry((0, 1), (-1, 0)): "turned a quarter clockwise",
    Symmetry((0, -1), (1, 0)): "turned a quarter anticlockwise",
    Symmetry((0, -1), (-1, 0)): "mirrored in the diagonal from bottom left to top right",
}
_SHORT_MOVES = sorted(product(range(-2, 3), repeat=2), key=lambda by: abs(by[0]) + abs(by[1]))[1:]


class Result(NamedTuple):
    board: Board
    right: Set[Cell]
    given: Set[Cell]


Placing = Callable[[Result], Set[Cell]]


def misplacement(results: Sequence[Result], noun: str = "result") -> str:
    """Says how each given result comes from the right one, if they all do in the same way."""
    if all(one.right == one.given for one in results):
        return ""
    for words, placing in _placings(results):
        if all(placing(one) == one.given for one in results):
            return f"Each {noun} is the right one, {words}"
    return ""


def _placings(results: Sequence[Result]) -> Iterator[tuple[str, Placing]]:
    """The ways to misplace a result, the simplest first."""
    for symmetry, words in _TURNS.items():
        yield words, partial(_turned, symmetry)
    is_finite = all(one.board.finite for one in results)
    if is_finite:
        yield "with alive and dead exchanged", lambda one: set(one.board.cells()) - set(one.right)
    sample = max(results, key=lambda one: len(one.given))
    if not (sample.given and sample.right):
        return
    by = _move_between(sample.right, sample.given)
    yield _moved_by(by), partial(_moved, _AS_IT_IS, by)
    if is_finite:
        for by in _SHORT_MOVES:
            yield _moved_by(by), partial(_moved_and_cut, by)
            yield f"{_moved_by(by)}, round the edges", partial(_moved_round, by)
    for symmetry, words in _TURNS.items():
        by = _move_between(_turned(symmetry, sample), sample.given)
        if len(results) > 1:  # one small result is like many others, if it may be turned and moved
            yield f"{words} and then {_moved_by(by)}", partial(_moved, symmetry, by)


def _move_between(cells: Set[Cell], others: Set[Cell]) -> Cell:
    first, other = min(cells), min(others)
    return other[0] - first[0], other[1] - first[1]


def _moved_by(by: Cell) -> str:
    across, down = by
    ways = [(across, "right"), (-across, "left"), (down, "down"), (-down, "up")]
    words = " and ".join(f"{length} {way}" for length, way in ways if length > 0)
    return f"moved by ({across},{down}): {words}"


def _turned(symmetry: Symmetry, result: Result) -> set[Cell]:
    """A finite board turns with its cells and again starts at [1,1]. The plane turns on [0,0]."""
    board, images = result.board, set(map(symmetry.image, result.right))
    if not board.finite:
        return images
    corners = symmetry.image((1, 1)), symmetry.image((board.columns, board.rows))
    left, top = map(min, *corners)
    return {(column - left + 1, row - top + 1) for column, row in images}


def _moved(symmetry: Symmetry, by: Cell, result: Result) -> set[Cell]:
    return {(column + by[0], row + by[1]) for column, row in _turned(symmetry, result)}


def _moved_and_cut(by: Cell, result: Result) -> set[Cell]:
    return {cell for cell in _moved(_AS_IT_IS, by, result) if cell in result.board}


def _moved_round(by: Cell, result: Result) -> set[Cell]:
    board = result.board
    return {
        ((column - 1) % board.columns + 1, (row - 1) % board.rows + 1)
        for column, row in _moved(_AS_IT_IS, by, result)
    }
