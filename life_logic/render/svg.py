"""A world as a vector picture."""

from collections.abc import Iterable
from html import escape

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.render.picture import (
    COLOURS,
    ROW_PITCH,
    TIP,
    Point,
    colour_of,
    frame_of,
    palette_of,
    picture_view,
    stage_for,
)
from life_logic.world import PLANE, Grid, Rule, World
from life_logic.world.board import Board
from life_logic.world.cells import Box, Cell, shifted
from life_logic.world.neighbourhood import Surroundings
from life_logic.world.states import States

_HEXAGON = (
    f"m0 {-TIP:.4f}l.5 {TIP / 2:.4f}v{TIP:.4f}l-.5 {TIP / 2:.4f}l-.5 {-TIP / 2:.4f}v{-TIP:.4f}z"
)
_SQUARE = "m-.5-.5h1v1h-1z"
_MOST_OUTLINED = 20_000


def _centre_of(cell: Cell, view: Box, grid: Grid) -> tuple[float, float]:
    """Where a cell's centre is drawn, in cell widths from the view's first cell."""
    across, down = cell[0] - view.left, cell[1] - view.top
    return (across - down / 2, down * ROW_PITCH) if grid.has_hexagons else (across, down)


def world_svg(world: World) -> str:
    if world.population > limits.SVG_CELLS:
        raise LimitError(
            f"{world.population:,} cells are too many for an SVG: the limit is "
            f"{limits.SVG_CELLS:,}. Save a .png."
        )
    if world.rule.grid.is_flat and max(world.box[2:]) > 2 * limits.COORDINATE + 1:
        raise LimitError("The pattern is too wide for an SVG. Save a .png.")
    title = world.about.name or repr(world)
    if world.rule.grid.has_layers:
        return _cube_svg(world, title)
    board, view = world.board, picture_view(world.cells, world.board)
    ground = None
    if view.width * view.height <= _MOST_OUTLINED:
        ground = [cell for cell in view.cells() if cell in board]
    return _svg(world.states, palette_of(world.rule), ground, view, board, world.rule.grid, title)


def neighbourhood_svg(case: Surroundings, count: int = 2) -> str:
    """A picture of one neighbourhood, under a rule with `count` states."""
    pictured, title = set(case.pictured()), "A cell's neighbourhood"
    ground = [offset for offset in case.states if offset in pictured]
    states = States.of({offset: case.states[offset] for offset in ground})
    if case.grid.has_layers:
        cube = states.changed(lambda cells: shifted(cells, 2, 2, 2))
        rule = Rule.from_counts((), (), case.grid, count)
        return _cube_svg(World(Board("bounded", 3, 3, 3), rule, cube.cells, states=cube), title)
    view = Box(0, 0, 1, 1).widened(max(abs(part) for offset in pictured for part in offset))
    palette = [colour_of(state, count) for state in range(count)]
    return _svg(states, palette, ground, view, PLANE, case.grid, title)


def _cube_svg(world: World, title: str) -> str:
    def path(points: list[Point]) -> str:
        return "M" + "L".join(f"{x:.3f} {y:.1f}" for x, y in points)

    stage = stage_for([world])
    width, height = stage.size
    faces = (f'<path fill="{colour}" d="{path(face)}z"/>\n' for face, colour in stage.faces(world))
    return (
        f"{_opening((0, 0, round(width, 3), height), title, COLOURS['dead'])}"
        f'<path class="board" stroke="{COLOURS["line"]}" vector-effect="non-scaling-stroke" '
        f'd="{"".join(map(path, stage.edges()))}"/>\n'
        f'<g class="alive" stroke="{COLOURS["outside"]}" stroke-width="0.04">\n'
        f"{''.join(faces)}</g>\n</svg>\n"
    )


def _opening(frame: tuple[float, float, float, float], title: str, background: str) -> str:
    left, top, width, height = frame
    pixels = min(24, 720 / max(width, height))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{max(1, width * pixels):.0f}" '
        f'height="{max(1, height * pixels):.0f}" viewBox="{left} {top:.4f} {width} {height:.4f}">\n'
        f"<title>{escape(''.join(filter(str.isprintable, title)))}</title>\n"
        f'<rect x="{left}" y="{top:.4f}" width="{width}" height="{height:.4f}" '
        f'fill="{background}"/>\n'
    )


def _svg(
    states: States,
    palette: list[str],
    ground: list[Cell] | None,
    view: Box,
    board: Board,
    grid: Grid,
    title: str,
) -> str:
    """`ground` is the cells to outline, or None if there are too many."""

    def outlines(some: Iterable[Cell]) -> str:
        centres = (_centre_of(cell, view, grid) for cell in some)
        return "".join(
            f"M{x:.1f} {y:.4f}{_HEXAGON if grid.has_hexagons else _SQUARE}" for x, y in centres
        )

    stroke = f'stroke="{COLOURS["line"]}" stroke-width="{0.05 if ground else 0.0}"'
    further: dict[int, list[Cell]] = {}
    for cell, state in states.further().items():
        further.setdefault(state, []).append(cell)
    paths: list[tuple[str, int, Iterable[Cell]]]
    paths = [("board", 0, ground or []), ("alive", 1, states.alive)]
    paths += [(f"state-{state}", state, further[state]) for state in sorted(further)]
    drawn = "".join(
        f'<path class="{name}" fill="{palette[state]}" {stroke} d="{outlines(cells)}"/>\n'
        for name, state, cells in paths
    )
    background = COLOURS["outside"] if ground else palette[0]
    return f"{_opening(frame_of(view, board, grid), title, background)}{drawn}</svg>\n"
