"""Builds a world from an assignment of a diagram's inputs."""

from collections.abc import Iterable

from life_logic import limits
from life_logic.transition.diagram import Input
from life_logic.world import Board, Cell, Rule, World
from life_logic.world.bit_planes import memory_planes, state_in, with_past
from life_logic.world.cells import plus
from life_logic.world.states import States


def placed(inputs: Iterable[Input], centre: Cell) -> set[Input]:
    """Turn inputs at offsets into inputs at absolute cells around this centre."""
    return {Input(plus(centre, one.cell), one.asks) for one in inputs}


def world_where(inputs: Iterable[Input], board: Board, rule: Rule) -> World:
    """The world in which these inputs are true, and no others."""
    lit: dict[Cell, set[str]] = {}
    for cell, plane in inputs:
        lit.setdefault(cell, set()).add(plane)
    states = States.of({cell: state_in(planes, rule.states) for cell, planes in lit.items()})
    past = [{cell for cell in lit if ago in lit[cell]} for ago in memory_planes(limits.MEMORY)]
    return with_past(World(board, rule, states.cells, states=states), past)
