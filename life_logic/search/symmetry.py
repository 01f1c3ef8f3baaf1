"""Rotations and reflections of patterns."""

from collections.abc import Iterable, Set
from functools import lru_cache

from life_logic.errors import LifeLogicError, did_you_mean
from life_logic.world import Box, Cell, Rule, shapes

Turn = tuple[Cell, Cell]
"""Where one step right goes, and where one step down does."""
Formula = tuple[int, int, int]
"""(a, b, c) stands for a * column + b * row + c."""

_EVERYWHERE: dict[str, Turn] = {
    "diagonal": ((0, 1), (1, 0)),
    "anti-diagonal": ((0, -1), (-1, 0)),
    "half-turn": ((-1, 0), (0, -1)),
}
_ON_SQUARES = _EVERYWHERE | {
    "left-right": ((-1, 0), (0, 1)),
    "top-bottom": ((1, 0), (0, -1)),
    "quarter-turn": ((0, 1), (-1, 0)),
}
_ON_HEXAGONS = _EVERYWHERE | {
    "left-right": ((-1, 0), (1, 1)),
    "top-bottom": ((1, 0), (-1, -1)),
    "third-turn": ((0, 1), (-1, -1)),
    "sixth-turn": ((1, 1), (-1, 0)),
}
SYMMETRIES = tuple(sorted(_ON_SQUARES | _ON_HEXAGONS))


def about_the_centre(name: str, grid: str, box: Box) -> tuple[Formula, Formula]:
    """The column and the row of a cell's image under a named symmetry of this box."""
    known = _ON_HEXAGONS if grid == "hex" else _ON_SQUARES
    if name not in known:
        near = "" if name in SYMMETRIES else did_you_mean(name, known)
        mend = near or f"Use {', '.join(sorted(known))}."
        raise LifeLogicError(f"The {grid} grid has no symmetry called {name!r}. {mend}")
    right, down = known[name]
    twice_centre = box.left + box.right, box.top + box.bottom
    x, y = (a - b for a, b in zip(twice_centre, _image(twice_centre, known[name]), strict=True))
    if x % 2 or y % 2:
        raise LifeLogicError(
            f"About the centre of {box.width}x{box.height} cells, {name} symmetry does not take "
            "cells to cells. Bounds whose sides are both odd suit every symmetry."
        )
    return (right[0], down[0], x // 2), (right[1], down[1], y // 2)


def canonical(phases: Iterable[Set[Cell]], table: Rule) -> tuple[Cell, ...]:
    """The same value for a pattern in every phase, place, and orientation that the rule allows."""
    return min(
        _cornered([_image(cell, turn) for cell in cells])
        for cells in phases
        for turn in _turns_of(table)
    )


@lru_cache(maxsize=8)
def _turns_of(table: Rule) -> list[Turn]:
    """The grid's symmetries that leave the table as it is."""
    lists = table.birth_shapes, table.survival_shapes
    return [
        (shapes.OFFSETS[way["e"]], shapes.OFFSETS[way["s"]])
        for way in shapes.symmetries(table.grid)
        if all(shapes.turned(shape, way) in listed for listed in lists for shape in listed)
    ]


def _image(cell: Cell, turn: Turn) -> Cell:
    (column, row), (right, down) = cell, turn
    return column * right[0] + row * down[0], column * right[1] + row * down[1]


def _cornered(cells: list[Cell]) -> tuple[Cell, ...]:
    left, top = map(min, zip(*cells, strict=True))
    return tuple(sorted((column - left, row - top) for column, row in cells))
