"""The patterns, rules, programs, formats and example questions that the page offers."""

from functools import cache
from typing import Any, NamedTuple

from life_logic.formats import FORMATS, WRITABLE
from life_logic.formats.notation import parse_rule, rule_name
from life_logic.formats.pattern import Pattern
from life_logic.formats.reading import FIXTURES, built_in_pattern, built_in_patterns
from life_logic.formats.writing import PICTURES
from life_logic.language.built_in import built_in_programs, rule_file
from life_logic.language.program import Program, has_states, relations_of
from life_logic.world import FLAT_GRIDS, HEX, SQUARE, Grid, Rule, shapes
from life_logic.world.board import all_kinds_for
from life_logic.world.grids import named_symmetries
from life_logic.world.neighbourhood import all_neighbourhoods, one_of_each_kind
from life_logic.world.rule import named_notations, table_rules

_MORE_FOR_HEXAGONS = ("B2o/S2m34H", "B245/S3H", "B2/S35H", "B3/S23H", "B45/S123H")
_FOR_VON_NEUMANN = ("B13/S13V", "B1/S1V", "B2/S013V")


def base_of(grid: Grid) -> Grid:
    """The named grid whose cells, turns and presets the page uses for this one."""
    if not grid.is_wide:
        return grid
    return HEX if grid.has_hexagons else SQUARE


def presets(grid: Grid) -> list[Rule]:
    """The rules offered for a grid. The first is its default."""
    texts = [*named_notations().values(), *_MORE_FOR_HEXAGONS, *_FOR_VON_NEUMANN, *table_rules()]
    return [rule for rule, _ in map(parse_rule, texts) if base_of(rule.grid) == base_of(grid)]


@cache
def gallery() -> dict[str, Pattern]:
    patterns = {name: built_in_pattern(name) for name in built_in_patterns()}
    return {name: one for name, one in patterns.items() if one.rule and one.rule.grid.is_flat}


@cache
def kinds_of_shape(grid: Grid) -> tuple[int, ...]:
    """One shape for each set of rotations and reflections, the smallest first."""
    dead = [case for case in all_neighbourhoods(grid) if not case.alive]
    return tuple(case.shape for case in one_of_each_kind(dead, grid))


def catalogue() -> dict[str, Any]:
    flat_formats = {name: known for name, known in WRITABLE.items() if 2 in known.dimensions}
    return {
        "patterns": [
            {
                "name": name,
                "description": " ".join(pattern.about.comments),
                "grid": pattern.rule and base_of(pattern.rule.grid),
                "cells": list(pattern.cells),
            }
            # The fixtures come last: their small boards are a poor place to begin.
            for name, pattern in sorted(gallery().items(), key=lambda item: item[0] in FIXTURES)
        ],
        "grids": {grid: _grid(grid) for grid in FLAT_GRIDS},
        "programs": {name: rule_file(file) for name, file in built_in_programs().items()},
        "readers": [name for name in FORMATS if name != "rle3"],
        "formats": {name: (*known.suffixes, ".txt")[0] for name, known in flat_formats.items()}
        | {name: f".{name}" for name in PICTURES},
    }


def _grid(grid: Grid) -> dict[str, Any]:
    turns = named_symmetries(grid)
    return {
        "rules": [{"rule": str(rule), "name": rule_name(rule)} for rule in presets(grid)],
        "ring": list(grid.offsets),
        "boards": all_kinds_for(grid),
        "turn": turns.get("quarter-turn") or turns["sixth-turn"],
        "flip": turns["left-right"],
        "flipDown": turns["top-bottom"],
        "shapes": [
            {
                "shape": shape,
                "count": shape.bit_count(),
                "letter": shapes.letter_of(grid, shape),
                "directions": shapes.directions_of(shape),
                "cells": [grid.steps[way] for way in shapes.directions_of(shape)],
            }
            for shape in kinds_of_shape(grid)
        ],
    }


# Example questions


class Example(NamedTuple):
    title: str
    question: str
    helpers: str = ""


_FLOOD = """\
# The first row in which a cell is alive.
(top_row[0] == min_(Row, order_by=Row)) <= alive([Column, Row])

# Cell is alive in that row, or touches a live cell that is reached.
reached([Column, Row]) <= (top_row[0] == Row) & alive([Column, Row])
reached(Cell) <= reached(Other) & neighbour(Other, Direction, Cell) & alive(Cell)
"""

_ISLANDS = """\
% Two live cells are linked if a chain of touching live cells joins them.
touching(A, B) :- alive(A), neighbour(A, _, B), alive(B).
linked(A, B) :- touching(A, B).
linked(A, C) :- linked(A, B), touching(B, C).
"""

_OF_FATES = [
    Example("Which cells are born?", "is_born(Cell)"),
    Example("Which survive, and on what count?", "survives(Cell) & neighbour_count(Cell, N)"),
]
_OF_TWO_STATES = [
    Example("Which cells are alive next?", "next_alive(Cell)"),
    Example("Which die? (Prolog)", r"alive(X, Y), \+ next_alive(X, Y)"),
]
_OF_STATES = [
    Example("What is each cell's next state?", "next_state(Cell, State)"),
    Example("Which leave state 1? (Prolog)", r"alive(X, Y), \+ next_state(X, Y, 1)"),
]
_OF_ANY = [
    Example("How crowded is each live cell?", "alive(Cell) & neighbour_count(Cell, N)"),
    Example("Which have just died?", "was_alive(Cell) & ~alive(Cell)"),
    Example("How many are alive? (Prolog)", "aggregate_all(count, alive(_, _), N)"),
    Example("A flood from the top row (recursive)", "reached(Cell)", _FLOOD),
    Example("Which cells are linked? (recursive, Prolog)", "linked(A, B)", _ISLANDS),
]


def _claims_about(grid: Grid) -> list[Example]:
    most, east = (grid.counts[-1], "[1, 0]") if grid.is_wide else (8, "e")
    return [
        Example(f"A claim: no count is above {most}", f"N =< {most} :- neighbour_count(Cell, N)."),
        Example(
            "A claim: every cell has one to its east", f"neighbour(Cell, {east}, _) :- cell(Cell)."
        ),
    ]


def examples_for(program: Program, grid: Grid = SQUARE) -> list[Example]:
    own = relations_of(program, grid).signatures
    fates = [one for one in _OF_FATES if len(own.get(one.question.partition("(")[0], ())) == 1]
    of_the_goal = _OF_STATES if has_states(program) else _OF_TWO_STATES
    return [*fates, *of_the_goal, *_OF_ANY, *_claims_about(grid)]
