"""A world as a vector picture, and the geometry and colours that all pictures share."""

from collections.abc import Iterable, Set
from html import escape
from math import sqrt

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.world import PLANE, World
from life_logic.world.board import Board
from life_logic.world.cells import Box, Cell
from life_logic.world.grids import BITS, steps_of
from life_logic.world.neighbourhood import Neighbourhood
from life_logic.world.text import view_of

COLOURS = {"outside": "#e9ecef", "dead": "#ffffff", "line": "#ced4da", "alive": "#14508c"}

ROW_PITCH = sqrt(3) / 2
"""The distance between rows of hexagons whose centres are 1 apart."""

_TIP = 1 / sqrt(3)
_HEXAGON = (
    f"m0 {-_TIP:.4f}l.5 {_TIP / 2:.4f}v{_TIP:.4f}l-.5 {_TIP / 2:.4f}l-.5 "
    f"{-_TIP / 2:.4f}v{-_TIP:.4f}z"
)
_SQUARE = "m-.5-.5h1v1h-1z"
_MOST_OUTLINED = 20_000


def picture_view(cells: Set[Cell], board: Board) -> Box:
    """The cells that a picture shows: on the plane, a little more than the pattern."""
    return view_of(cells, board).widened(0 if board.finite else 2)


def centre_of(cell: Cell, view: Box, grid: str) -> tuple[float, float]:
    """Where a cell's centre is drawn, in cell widths from the view's first cell."""
    across, down = cell[0] - view.left, cell[1] - view.top
    return (across - down / 2, down * ROW_PITCH) if grid == "hex" else (across, down)


def frame_of(view: Box, board: Board, grid: str) -> tuple[float, float, float, float]:
    """The left, top, width and height of the drawing, in cell widths."""
    if grid != "hex":
        return -0.5, -0.5, view.width, view.height
    height = (view.height - 1) * ROW_PITCH + 2 * _TIP
    if board.traits.leans:
        return -0.5, -_TIP, board.columns + 0.5, height
    lean = (view.height - 1) / 2
    return -0.5 - lean, -_TIP, view.width + lean, height


def world_svg(world: World) -> str:
    if world.population > limits.SVG_CELLS:
        raise LimitError(
            f"{world.population:,} cells are too many for an SVG: the limit is "
            f"{limits.SVG_CELLS:,}. Save a .png."
        )
    board, view = world.board, picture_view(world.cells, world.board)
    ground = None
    if view.width * view.height <= _MOST_OUTLINED:
        ground = [cell for cell in view.cells() if cell in board]
    frame = frame_of(view, board, world.rule.grid)
    return _svg(world.cells, ground, view, frame, world.rule.grid, world.about.name or repr(world))


def neighbourhood_svg(case: Neighbourhood, grid: str) -> str:
    view, steps = Box(-1, -1, 3, 3), steps_of(grid)
    ground = [(0, 0), *(step for way, step in steps.items() if not case.missing & BITS[way])]
    alive = [step for way, step in steps.items() if case.shape & BITS[way]]
    if case.alive:
        alive.append((0, 0))
    return _svg(alive, ground, view, frame_of(view, PLANE, grid), grid, "A cell's neighbourhood")


def _svg(
    cells: Iterable[Cell],
    ground: list[Cell] | None,
    view: Box,
    frame: tuple[float, float, float, float],
    grid: str,
    title: str,
) -> str:
    """`ground` is the cells to outline, or None if there are too many."""
    left, top, width, height = frame
    pixels = min(24, 720 / max(width, height))

    def outlines(some: Iterable[Cell]) -> str:
        centres = (centre_of(cell, view, grid) for cell in some)
        return "".join(
            f"M{x:.1f} {y:.4f}{_HEXAGON if grid == 'hex' else _SQUARE}" for x, y in centres
        )

    stroke = f'stroke="{COLOURS["line"]}" stroke-width="{0.05 if ground else 0.0}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{max(1, width * pixels):.0f}" '
        f'height="{max(1, height * pixels):.0f}" viewBox="{left} {top:.4f} {width} {height:.4f}">\n'
        f"<title>{escape(''.join(filter(str.isprintable, title)))}</title>\n"
        f'<rect x="{left}" y="{top:.4f}" width="{width}" height="{height:.4f}" '
        f'fill="{COLOURS["outside" if ground else "dead"]}"/>\n'
        f'<path class="board" fill="{COLOURS["dead"]}" {stroke} d="{outlines(ground or [])}"/>\n'
        f'<path class="alive" fill="{COLOURS["alive"]}" {stroke} d="{outlines(cells)}"/>\n</svg>\n'
    )
