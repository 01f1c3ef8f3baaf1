"""The text grid."""

from collections.abc import Mapping, Set

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.wording import worded
from life_logic.world.board import Board
from life_logic.world.cells import Box, Cell, bounding_box, cell_text

ALIVE, DEAD = "O", "."


def view_of(cells: Set[Cell], board: Board) -> Box:
    """What a picture shows: a finite board whole, or on the plane the box around the cells."""
    return board.box if board.finite else bounding_box(cells) or Box(0, 0, 1, 1)


def heading(generation: int, cells: Set[Cell], board: Board) -> str:
    """The line above a grid. The plane has no corner, so there it says where the grid is."""
    box = None if board.finite else bounding_box(cells)
    where = f", top left {cell_text((box.left, box.top))}" if box else ""
    return f"Generation {generation}, population {len(cells)}{where}"


def check_printable(view: Box) -> None:
    """Refuse a text grid that is too large."""
    if view.width * view.height > limits.TEXT_GRID_CELLS:
        mend = worded(
            cli="Use --format json or csv, or save it as RLE with -o.",
            python="Use the world's cells, or save it as RLE.",
            studio="Export it as RLE.",
        )
        raise LimitError(
            f"A text grid of {view.width:,}x{view.height:,} is too large to print: the limit is "
            f"{limits.TEXT_GRID_CELLS:,} cells. {mend}"
        )


def text_grid(
    cells: Set[Cell],
    board: Board,
    grid: str,
    view: Box | None = None,
    marks: Mapping[Cell, str] | None = None,
) -> str:
    """One line a row. Each row of hexagons starts half a cell left of the one above."""
    view = view or view_of(cells, board)
    check_printable(view)
    rows = [bytearray(DEAD.encode() * view.width) for _ in range(view.height)]
    for cell in cells:
        if view.holds(cell):
            rows[cell[1] - view.top][cell[0] - view.left] = ord(ALIVE)
    for cell, mark in (marks or {}).items():
        rows[cell[1] - view.top][cell[0] - view.left] = ord(mark)
    lines = [row.decode() for row in rows]
    if grid != "hex":
        return "\n".join(lines)
    if board.traits.leans:
        return "\n".join(
            " " * (1 - row % 2) + " ".join(line[board.indent(row) :][: board.columns])
            for row, line in enumerate(lines, start=1)
        )
    return "\n".join(
        (" " * (view.height - row) + " ".join(line)).rstrip()
        for row, line in enumerate(lines, start=1)
    )
