"""Restricts a comparison to the worlds that a run of both sides can reach.

A start has no past, and only states that both sides have. A transition does not know that, so its
inputs are rewritten here: what cannot occur is read as an empty cell, or as an empty past.
"""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import replace
from functools import partial, reduce
from operator import and_, or_

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.progress import heartbeat
from life_logic.transition.bdd import Function, Manager, managing
from life_logic.transition.diagram import ON_BOARD, Diagram, Input, by_digit
from life_logic.transition.transition import Transition
from life_logic.world import Cell
from life_logic.world.bit_planes import ALIVE, memory_planes, planes_of_state, state_planes

History = tuple[bool, ...]
"""Whether a cell is alive now, was so one generation ago, and so on."""

_PAST = memory_planes(limits.MEMORY)


def starts_covered(sides: Sequence[Automaton], needs_no_past: bool = False) -> str:
    """A phrase that says which starts a proof covers, or "" if it covers them all."""
    fewest, most = sorted(side.states for side in sides)
    traits = [f"only the states 0 to {fewest - 1}"] if fewest < most else []
    traits += ["no past"] if needs_no_past else []
    return f", from any start with {' and '.join(traits)}" if traits else ""


def asks_of_the_past(asked: Input) -> bool:
    return asked.asks in _PAST


def input_within(manager: Manager, states: int, cell: Cell, plane: str) -> Function:
    """The BDD for a cell being in a bit plane, when only `states` states can occur."""
    if plane == ALIVE or plane in _PAST:
        return manager.input(Input(cell, plane))
    _, *bits = state_planes(states)
    codes = (planes_of_state(state) for state in range(2, states))
    lit = ([bit in code for bit in bits] for code in codes if plane in code)
    return _is_one_of(manager, cell, bits, lit)


def with_common_states(transitions: Sequence[Transition]) -> Sequence[Transition]:
    """Restricts both transitions to the states they share. If they agree there, both stay there."""
    fewest, most = sorted(one.states for one in transitions)
    if fewest == most:
        return transitions
    with managing(_all_inputs(transitions)) as manager:
        return [_rewritten(t, manager, partial(input_within, manager, fewest)) for t in transitions]


def with_no_past(transitions: Sequence[Transition]) -> Sequence[Transition]:
    """The transitions with an empty past, as in the first step of a run."""
    with managing(_all_inputs(transitions)) as manager:
        return _with_histories(transitions, manager, set())


def with_possible_pasts(transitions: Sequence[Transition]) -> Sequence[Transition]:
    """Restricts the transitions to an over-approximation of the histories a cell can have.

    That is a least fixed point: it holds the histories of a start, and every history that the first
    transition can give a cell whose inputs all have histories in the set.
    """
    planes, centre = _history_planes(transitions), transitions[0].grid.origin
    histories = {(is_alive, *(False for _ in planes[1:])) for is_alive in (False, True)}
    inputs = _all_inputs(transitions)
    with managing(inputs) as manager:
        lives, false = manager.function_of(transitions[0].anywhere[0]), manager.false
        while True:
            heartbeat()
            cells = sorted({asked.cell for asked in inputs})
            possible = reduce(and_, (_is_one_of(manager, c, planes, histories) for c in cells))
            fates = {True: possible & lives, False: possible & ~lives}
            following = {
                (is_alive, *history[:-1])
                for history in histories
                for is_alive, fate in fates.items()
                if fate & _is_one_of(manager, centre, planes, [history]) != false
            }
            if following <= histories:
                return _with_histories(transitions, manager, histories)
            histories |= following


def _with_histories(
    transitions: Sequence[Transition], manager: Manager, histories: Set[History]
) -> list[Transition]:
    """Rewrites the transitions so that a cell with any other history is read as having no past."""
    planes = _history_planes(transitions)

    def is_in(cell: Cell, plane: str) -> Function:
        truth = manager.input(Input(cell, plane))
        return truth & _is_one_of(manager, cell, planes, histories) if plane in _PAST else truth

    return [_rewritten(transition, manager, is_in) for transition in transitions]


def _rewritten(
    transition: Transition, manager: Manager, is_in: Callable[[Cell, str], Function]
) -> Transition:
    """The transition with `is_in(cell, plane)` substituted for each bit-plane input."""
    questions = (count.question.inputs for count in transition.counts)
    asked = transition.inputs.union(*questions).difference(by_digit(transition.counts))
    others = {one: is_in(*one) for one in asked if one.asks != ON_BOARD}

    def rewritten(diagram: Diagram) -> Diagram:
        return manager.diagram_of(manager.substituted(manager.function_of(diagram), others))

    # A count asks its question of each cell, so that is rewritten too, which makes another count.
    counts = [replace(count, question=rewritten(count.question)) for count in transition.counts]
    for old, new in zip(transition.counts, counts, strict=True):
        others |= {was: manager.input(now) for was, now in old.renamed_as(new).items()}
    return replace(
        transition,
        counts=tuple(counts),
        anywhere=tuple(map(rewritten, transition.anywhere)),
        interior=tuple(map(rewritten, transition.interior)),
    )


def _is_one_of(
    manager: Manager, cell: Cell, planes: Sequence[str], choices: Iterable[Sequence[bool]]
) -> Function:
    """The BDD for the cell's bits in `planes` equalling one of the choices."""
    truths = [manager.input(Input(cell, plane)) for plane in planes]
    cases = (
        reduce(and_, (t if is_lit else ~t for t, is_lit in zip(truths, choice, strict=True)))
        for choice in choices
    )
    return reduce(or_, cases, manager.false)


def _history_planes(transitions: Sequence[Transition]) -> list[str]:
    return [ALIVE, *memory_planes(max(one.memory for one in transitions))]


def _all_inputs(transitions: Sequence[Transition]) -> set[Input]:
    """Every plane of every cell in sight, so that the diagrams test them in the usual order."""
    cells = {transitions[0].grid.origin, *(i.cell for t in transitions for i in t.inputs)}
    states = max(transition.states for transition in transitions)
    planes = {ON_BOARD, *state_planes(states), *_history_planes(transitions)}
    digits = set(by_digit(count for one in transitions for count in one.counts))
    return {Input(cell, plane) for cell in cells for plane in planes} | digits
