"""Makes a world that shows a fault smaller, for as long as it still shows it."""

from collections.abc import Callable, Iterator, Set
from dataclasses import replace

from life_logic.prolog.account import Boards
from life_logic.world import Board, Box, Cell, World, bounding_box, in_reading_order
from life_logic.world.cells import shifted
from life_logic.world.planes import changed
from life_logic.world.shrinking import shrunk

_LEAST_SIDE = 3  # on less, a printed grid is hard to tell from the rest of the text


def smallest(
    world: World, near: Cell | None, boards: Boards, shows_it: Callable[[World], bool]
) -> World:
    """`near` is a cell that goes wrong, if one is known."""
    board = world.board
    can_resize = board.finite and boards in ("any", "square") and not board.traits.leans
    is_square = boards == "square" or board.traits.is_square

    def first_that_shows_it(candidates: Iterator[World]) -> World | None:
        return next(filter(shows_it, candidates), None)

    def cropped(boxes: list[Box]) -> Iterator[World]:
        for box in boxes:
            fits = min(box.width, box.height) >= _LEAST_SIDE and box != world.board.box
            if can_resize and fits and (box.width == box.height or not is_square):
                yield _cropped(world, box)

    windows = [Box(near[0], near[1], 1, 1).widened(reach) for reach in (1, 2)] if near else []
    thinned = (replace(world, cells=set(filter(box.holds, world.cells))) for box in windows)
    world = (
        first_that_shows_it(cropped([_slid_onto(board, box) for box in windows]))
        or first_that_shows_it(thinned)
        or world
    )

    def with_only(cells: list[Cell]) -> World:
        return replace(world, cells=set(cells))

    world = with_only(shrunk(in_reading_order(world.cells), lambda few: shows_it(with_only(few))))
    while can_resize and (smaller := first_that_shows_it(cropped(_trimmed(world)))):
        world = smaller
    return world


def _slid_onto(board: Board, box: Box) -> Box:
    """The box, moved and cut so as to lie on the board."""
    width, height = min(box.width, board.columns), min(box.height, board.rows)
    left = max(1, min(box.left, board.columns - width + 1))
    return Box(left, max(1, min(box.top, board.rows - height + 1)), width, height)


def _cropped(world: World, box: Box) -> World:
    def part(cells: Set[Cell]) -> Set[Cell]:
        return shifted(set(filter(box.holds, cells)), 1 - box.left, 1 - box.top)

    return changed(world, part, board=Board(world.board.kind, box.width, box.height))


def _trimmed(world: World) -> list[Box]:
    """Smaller boxes that keep every live cell, the smallest first."""
    board, life = world.board, bounding_box(world.cells) or Box(1, 1, 1, 1)

    def lengths(whole: int) -> set[int]:
        return {_LEAST_SIDE, _LEAST_SIDE + 1, (whole + 1) // 2, whole - 1, whole}

    boxes = {
        _slid_onto(board, Box(life.left - across, life.top - down, width, height))
        for width in lengths(board.columns)
        for height in lengths(board.rows)
        for across, down in ((0, 0), (1, 1), (width - life.width, height - life.height))
    }
    whole = [box for box in boxes if all(map(box.holds, world.cells))]
    return sorted(whole, key=lambda box: (box.width * box.height, box.left, box.top, box.width))
