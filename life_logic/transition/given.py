"""A world's input relations, such as alive, with a truth value for each fact."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from life_logic.datalog.linking import LinkedProgram
from life_logic.language.check.relations import depth_read
from life_logic.language.vocabulary import NEXT_STATE
from life_logic.transition.bindings import Row
from life_logic.transition.diagram import ON_BOARD
from life_logic.transition.truth import Truth
from life_logic.world.bit_planes import ALIVE, ago, memory_planes, planes_of_state, state_planes

T = TypeVar("T", bound=Truth)
Given = dict[str, Callable[[Row], Mapping[Row, T]]]


def states_of(linked: LinkedProgram) -> int:
    """How many states the program's worlds have."""
    return linked.rule.states if linked.goal == NEXT_STATE else 2


def planes_read(linked: LinkedProgram) -> list[str]:
    """The bit planes that the next generation can depend on."""
    return state_planes(states_of(linked)) + memory_planes(depth_read(linked.own, [linked.goal]))


def given_relations(
    linked: LinkedProgram,
    cells_like: Callable[[Any], Iterable[Any]],
    is_in: Callable[[Any, str], T],
) -> Given[T]:
    """Look-up functions for a world's input relations.

    `cells_like` lists the cells that match an argument. `is_in` gives the truth of a cell in a bit
    plane.
    """
    further_states, depth = range(2, states_of(linked)), depth_read(linked.own, linked.own.flat)

    def in_plane(plane: str, pattern: Row) -> dict[Row, T]:
        return {(cell,): is_in(cell, plane) for cell in cells_like(pattern[0])}

    def alive_ago(pattern: Row) -> dict[Row, T]:
        asked = _fitting(pattern[1], range(1, depth + 1))
        return {(cell, k): is_in(cell, ago(k)) for cell in cells_like(pattern[0]) for k in asked}

    def further_state(pattern: Row) -> dict[Row, T]:
        asked = _fitting(pattern[1], further_states)
        return {(cell, s): has_state(cell, s) for s in asked for cell in cells_like(pattern[0])}

    def has_state(cell: Any, state: int) -> T:
        alive, *bits = state_planes(states_of(linked))
        truth, lit = ~is_in(cell, alive), planes_of_state(state)
        for plane in bits:
            truth = truth & (is_in(cell, plane) if plane in lit else ~is_in(cell, plane))
        return truth

    return {
        "near_life": partial(in_plane, ON_BOARD),
        "alive": partial(in_plane, ALIVE),
        "was_alive": partial(in_plane, ago(1)),
        "alive_ago": alive_ago,
        "further_state": further_state,
    }


def _fitting(argument: object, numbers: range) -> Iterable[int]:
    if type(argument) is int:
        return [argument] if argument in numbers else []
    return numbers
