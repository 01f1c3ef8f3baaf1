"""PNG and GIF. Pixels are mapped to cells once, so each frame is only a look-up."""

import io
from collections.abc import Iterator, Sequence
from math import ceil, sqrt

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from life_logic import limits
from life_logic.render.picture import (
    COLOURS,
    ROW_PITCH,
    frame_of,
    palette_of,
    picture_view,
    stage_for,
)
from life_logic.world import Board, Box, Grid, World, bounding_box
from life_logic.world.packed import Integers
from life_logic.world.packing import states_to_array

_OUTSIDE, _DEAD, _LINE, _ALIVE = range(4)
_MOST_FURTHER_COLOURS = 252  # a palette has 256
_COMFORTABLE_SIDE = 900
_PIXELS_IN_ALL_FRAMES = 300_000_000
_FRAME_MILLISECONDS = 100
_BITS_OF_A_SIDE = 20  # more than any finite board has


def raster(worlds: Sequence[World], kind: str) -> bytes:
    """The worlds, all in one view, as the frames of a picture file."""
    side = min(limits.PICTURE_SIDE, sqrt(_PIXELS_IN_ALL_FRAMES / len(worlds)))
    draw = _cube_frames if worlds[0].rule.grid.has_layers else _flat_frames
    first, *rest = draw(worlds, side)
    file = io.BytesIO()
    if kind == "gif":
        first.save(
            file, "GIF", save_all=True, append_images=rest, duration=_FRAME_MILLISECONDS, loop=0
        )
    else:
        first.save(file, "PNG")
    return file.getvalue()


def _cube_frames(worlds: Sequence[World], side: float) -> Iterator[Image.Image]:
    stage = stage_for(worlds)
    pixels = min(32, min(side, _COMFORTABLE_SIDE) / max(stage.size))
    outline = COLOURS["outside"] if pixels >= 6 else None
    for world in worlds:
        width, height = (ceil(length * pixels) for length in stage.size)
        image = Image.new("RGB", (width, height), COLOURS["dead"])
        pen = ImageDraw.Draw(image)
        for ends in stage.edges():
            pen.line([(x * pixels, y * pixels) for x, y in ends], COLOURS["line"], 2)
        for face, colour in stage.faces(world):
            pen.polygon([(x * pixels, y * pixels) for x, y in face], colour, outline)
        yield image.quantize()


def _flat_frames(worlds: Sequence[World], side: float) -> Iterator[Image.Image]:
    board, grid = worlds[0].board, worlds[0].rule.grid
    boxes = [box for world in worlds if (box := bounding_box(world.cells))]
    corners = {corner for box in boxes for corner in ((box.left, box.top), (box.right, box.bottom))}
    view = picture_view(corners, board)
    # The plane's view may be too wide for a float, so the pixels are laid out for a smaller one.
    shrink = 2 ** max(0, max(view.width, view.height).bit_length() - _BITS_OF_A_SIDE)
    layout = Box(0, 0, -(-view.width // shrink), -(-view.height // shrink))
    least_scale = ceil(max(frame_of(layout, board, grid)[2:]) / side)
    scale = 2 ** (least_scale - 1).bit_length()  # so that a pixel is a node of a quadtree
    columns, rows, ground = _pixels(layout, board, grid, scale, side)
    is_cell = ground == _DEAD
    columns, rows = np.where(is_cell, columns, 0), np.where(is_cell, rows, 0)
    palette = palette_of(max((world.rule for world in worlds), key=lambda rule: rule.states))
    last = min(len(palette) - 1, 1 + _MOST_FURTHER_COLOURS)
    colours = [COLOURS["outside"], palette[0], COLOURS["line"], *palette[1 : last + 1]]
    for world in worlds:
        array = states_to_array(world.states, view, scale * shrink)
        states = np.minimum(array[rows, columns], last)
        image = Image.fromarray(np.where(is_cell & (states > 0), states + (_ALIVE - 1), ground))
        image.putpalette(bytes.fromhex("".join(colour[1:] for colour in colours)))
        yield image


def _pixels(
    view: Box, board: Board, grid: Grid, scale: int, side: float
) -> tuple[Integers, Integers, NDArray[np.uint8]]:
    """Each pixel's column and row in the scaled view, and its colour when that cell is dead."""
    left, top, width, height = frame_of(view, board, grid)
    longest = max(width, height) / scale
    size = max(1, min(24, int(min(side, _COMFORTABLE_SIDE) / longest)), min(8, int(side / longest)))
    lined = size >= 6
    line_width = 1 if lined else 0

    def pixel_centres(start: float, length: float) -> NDArray[np.float64]:
        pixels = np.arange(ceil(length / scale * size) + line_width) + 0.5 - line_width
        return (start + 0.5) / scale - 0.5 + pixels / size

    x, y = np.meshgrid(pixel_centres(left, width), pixel_centres(top, height))
    columns, rows = (
        _hexagon_at(x, y)
        if grid.has_hexagons
        else (np.rint(x).astype(np.int64), np.rint(y).astype(np.int64))
    )
    inside = (
        (rows >= 0) & (rows * scale < view.height) & (columns >= 0) & (columns * scale < view.width)
    )
    if board.traits.leans:
        place = columns * scale - (rows * scale + 1) // 2
        inside &= (place > -scale) & (place < board.columns)
    ground = np.where(inside, _DEAD, _OUTSIDE).astype(np.uint8)
    if lined:
        cell = np.where(inside, rows * view.width + columns, -1)
        ground[(cell != np.roll(cell, -1, 0)) | (cell != np.roll(cell, -1, 1))] = _LINE
    return columns, rows, ground


def _hexagon_at(x: NDArray[np.float64], y: NDArray[np.float64]) -> tuple[Integers, Integers]:
    """The hexagon whose centre is nearest: it lies in the row just above or just below."""
    above = np.floor(y / ROW_PITCH)
    choices = [(np.rint(x + row / 2), row) for row in (above, above + 1)]
    near, far = (np.hypot(x - column + row / 2, y - row * ROW_PITCH) for column, row in choices)
    columns, rows = (
        np.where(near <= far, *pair).astype(np.int64) for pair in zip(*choices, strict=True)
    )
    return columns, rows
