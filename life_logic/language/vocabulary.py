"""The relations that every program may use. docs/rule-language.md describes them."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from life_logic import limits, resources
from life_logic.language.sorts import CELL, CUBE_CELL, Number, Signature, Text
from life_logic.world.grids import Grid, usual_grid

NEXT_ALIVE, NEXT_STATE = "next_alive", "next_state"
STATE = Number(0, limits.STATES - 1)
RULE_LISTS = {"birth_config", "survival_config", "birth_shape", "survival_shape"}


def goal_among(defined: Iterable[str]) -> str:
    """The goal relation of a program that defines these names: next_alive or next_state."""
    names = set(defined)
    return NEXT_STATE if NEXT_STATE in names and NEXT_ALIVE not in names else NEXT_ALIVE


def goal_signature(goal: str, cell: Signature) -> Signature:
    return (cell, STATE) if goal == NEXT_STATE else (cell,)


def cell_sort(dimensions: int) -> Signature:
    return CUBE_CELL if dimensions == 3 else CELL


def dimensions_in(signatures: Mapping[str, Signature]) -> int:
    """How many coordinates a cell has, in signatures that include the vocabulary."""
    return 3 if signatures["alive"] == (CUBE_CELL,) else 2


def vocabulary(dimensions: int) -> dict[str, Signature]:
    """The built-in relations, each with the sorts of its arguments."""
    cell = cell_sort(dimensions)
    direction = Text(frozenset(usual_grid(dimensions).steps), is_direction=True)
    count = Number(0, len(direction.words))
    return {
        "cell": (cell,),
        "alive": (cell,),
        "dead": (cell,),
        "was_alive": (cell,),
        "neighbour": (cell, direction, cell),
        "neighbour_count": (cell, count),
        "birth_config": (count,),
        "survival_config": (count,),
        "birth_shape": (Number(0, 255),),
        "survival_shape": (Number(0, 255),),
        "bit": (direction, Number(1, 128)),
        "board_size": (Number(1, limits.BOARD_SIDE),) * dimensions,
        "possible_count": (count,),
        "state": (cell, STATE),
        "state_count": (Number(2, limits.STATES),),
        "alive_ago": (cell, Number(1, limits.MEMORY)),
    }


def vocabulary_on(grid: Grid) -> dict[str, Signature]:
    """The vocabulary for one grid. On a wide one, counts go higher and directions are offsets."""
    built_in = vocabulary(grid.dimensions)
    if not grid.is_wide:
        return built_in
    count, step = Number(grid.counts[0], grid.counts[-1]), Number(-grid.reach, grid.reach)
    return built_in | {
        "neighbour": (CELL, (step, step), CELL),
        "neighbour_count": (CELL, count),
        "birth_config": (count,),
        "survival_config": (count,),
        "bit": ((step, step), Number(1, 128)),
        "possible_count": (count,),
    }


@cache
def library_names() -> frozenset[str]:
    """Every relation that the library's rule files name, their helpers included."""
    files = [resources.RULES / name for name in ("counting.dl", "states.dl", "neighbours.dl")]
    files += [*resources.RULES.glob("grids/**/*.dl"), *resources.RULES.glob("boards/**/*.dl")]
    text = re.sub("#.*", "", "\n".join(file.read_text("utf-8") for file in files))
    return frozenset(re.findall(r"\b[a-z]\w*(?=[(\[])", text))
