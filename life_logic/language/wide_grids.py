"""Makes the grids of Larger than Life. Each shape is read from its clauses in rules/grids/wide/."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from life_logic.language.built_in import rule_file
from life_logic.language.clauses import Clause, Comparison
from life_logic.language.syntax.pydatalog_reader import parse_clauses
from life_logic.language.terms import COMPARISONS, OPERATIONS, Arithmetic, Term, Variable
from life_logic.world.grids import FLAT_GRIDS, Grid, WideGrid
from life_logic.world.stencil import Stencil, Weights

_SHAPES = "grids/wide/shapes.dl"
_OF_HEXAGONS = ("H", "A", "3")


@cache
def shape_clauses() -> dict[str, list[Clause]]:
    """The clauses of in_shape, by the shape's letter."""
    by_letter: dict[str, list[Clause]] = {}
    for clause in parse_clauses(rule_file(_SHAPES), f"rules/{_SHAPES}")[0]:
        if clause.head.name == "in_shape":
            by_letter.setdefault(str(clause.head.arguments[0]), []).append(clause)
    return by_letter


@lru_cache(maxsize=16)
def shaped_grid(reach: int, letter: str) -> Grid:
    """The grid of this range and shape. Each comparison is made for all the offsets at once."""
    rows, columns = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    values = {"X": columns, "Y": rows, "R": reach}
    in_shape = np.zeros((2 * reach + 1,) * 2, np.bool_)
    for clause in shape_clauses()[letter]:
        holds = np.ones_like(in_shape)
        for goal in clause.body:
            if isinstance(goal, Comparison):
                sides = _value_of(goal.left, values), _value_of(goal.right, values)
                holds &= COMPARISONS[goal.operator](*sides)
        in_shape |= holds
    in_shape[reach, reach] = False
    return grid_with(in_shape.astype(np.int64), letter, letter in _OF_HEXAGONS)


def grid_with(weights: Weights, shape: str, has_hexagons: bool) -> Grid:
    """The grid with these weights. `shape` is what follows the N of its rule strings.

    At range 1 it may be a grid that has a name, and then every command takes it.
    """
    reach, stencil = len(weights) // 2, Stencil(weights)
    for grid in FLAT_GRIDS:
        if (reach, stencil, has_hexagons) == (1, grid.stencil, grid.has_hexagons):
            return grid
    return WideGrid(reach, shape, stencil, has_hexagons)


def _value_of(term: Term, values: dict[str, Any]) -> Any:
    if isinstance(term, Arithmetic):
        left, right = _value_of(term.left, values), _value_of(term.right, values)
        return OPERATIONS[term.operator](left, right)
    return values[term.name] if isinstance(term, Variable) else term
