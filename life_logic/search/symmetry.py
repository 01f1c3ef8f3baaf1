"""Symmetries in a search: those required of an answer, and those that make two answers equal."""

from collections.abc import Iterable, Set

from life_logic.errors import LifeLogicError, did_you_mean
from life_logic.transition.symmetry import symmetries_of
from life_logic.transition.transition import Transition
from life_logic.world import Box, Cell, Grid
from life_logic.world.grids import SYMMETRY_NAMES, named_symmetries

Formula = tuple[int, int, int]
"""(a, b, c) stands for a * column + b * row + c."""


def about_the_centre(name: str, grid: Grid, box: Box) -> tuple[Formula, Formula]:
    """The column and the row of a cell's image under a named symmetry of this box."""
    known = named_symmetries(grid)
    if name not in known:
        near = "" if name in SYMMETRY_NAMES else did_you_mean(name, known)
        mend = near or f"Use {', '.join(sorted(known))}."
        raise LifeLogicError(f"The {grid} grid has no symmetry called {name!r}. {mend}")
    right, down = known[name]
    twice_centre = box.left + box.right, box.top + box.bottom
    x, y = (a - b for a, b in zip(twice_centre, known[name].image(twice_centre), strict=True))
    if x % 2 or y % 2:
        raise LifeLogicError(
            f"About the centre of {box.width}x{box.height} cells, {name} symmetry does not take "
            "cells to cells. Bounds whose sides are both odd suit every symmetry."
        )
    return (right[0], down[0], x // 2), (right[1], down[1], y // 2)


def canonical(phases: Iterable[Set[Cell]], transition: Transition) -> tuple[Cell, ...]:
    """A pattern's canonical form: independent of phase, position and the rule's symmetries."""
    return min(
        _cornered([symmetry.image(cell) for cell in cells])
        for cells in phases
        for symmetry in symmetries_of(transition)
    )


def _cornered(cells: list[Cell]) -> tuple[Cell, ...]:
    left, top = map(min, zip(*cells, strict=True))
    return tuple(sorted((column - left, row - top) for column, row in cells))
