"""Derives decision diagrams from the clauses."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import product
from typing import Any

from life_logic import limits
from life_logic.datalog.linking import LinkedProgram, link
from life_logic.errors import LimitError, NotLocalError
from life_logic.language.program import Program, reads_lists, rule_file_of
from life_logic.language.vocabulary import NEXT_ALIVE
from life_logic.transition.bdd import Function, Manager, managing
from life_logic.transition.confirmation import confirm, confirm_counts
from life_logic.transition.dependencies import the_one_cell
from life_logic.transition.diagram import ALWAYS, ON_BOARD, Input
from life_logic.transition.evaluator import Evaluator, given_relations
from life_logic.transition.locality import locality
from life_logic.transition.symbolic import PlaceMatters, Stretches, centre_in, offset_of
from life_logic.transition.transition import Transition, planes_read, states_of
from life_logic.world import PLANE, Rule
from life_logic.world.bit_planes import planes_of_state, state_planes
from life_logic.world.cells import Cell, around

IsIn = Callable[[Any, str], Function]
"""Gives the condition under which a cell is in a bit plane."""


@dataclass(frozen=True)
class _Text:
    """A cache key that compares programs by their text, ignoring their file names."""

    text: str
    program: Program = field(compare=False)


def derived(
    program: Program, rule: Rule, with_counts: bool = False, is_exact_at_walls: bool = False
) -> Transition:
    """Derive a program's transition and confirm it with pyDatalog. Raises `NotLocalError`.

    `with_counts` makes each count over fixed offsets one input. Otherwise each cell is an input.
    A count of dead cells is then right only away from walls, unless `is_exact_at_walls`.
    """
    found = locality(program, rule)
    if found.reach is None:
        raise NotLocalError(f"{program.source} has no transition.\n{found.reason}")
    if not (reads_lists(program) or rule_file_of(program)):  # then one derivation serves any lists
        rule = Rule.from_counts((), (), rule.grid, rule.states)
    written = _Text(program.text, program)
    return _derived(written, rule, found.reach, with_counts, with_counts and is_exact_at_walls)


def forget_derivations() -> None:
    _derived.cache_clear()


@lru_cache(maxsize=128)
def _derived(
    written: _Text, rule: Rule, reach: int, with_counts: bool, is_exact_at_walls: bool
) -> Transition:
    program = written.program
    if with_counts:
        linked, stretches = link(PLANE, rule, program), Stretches(rule.grid.counts)
        return stretches.settled(partial(_with_counts, linked, reach, stretches, is_exact_at_walls))
    if file := rule_file_of(program):
        from life_logic.transition.tables import transition_of

        transition = transition_of(file.body, rule.grid)
    else:
        transition = evaluated(program, rule, reach)
    confirm(transition, program, rule, reach)
    return transition


def evaluated(program: Program, rule: Rule, reach: int) -> Transition:
    """The transition that the clauses give when they are evaluated over decision diagrams."""
    if rule.grid.neighbours > limits.DIAGRAM_NEIGHBOURS:
        raise LimitError(
            f"A cell of the {rule.grid} grid has {rule.grid.neighbours:,} neighbours. The limit "
            f"for a diagram that asks about each is {limits.DIAGRAM_NEIGHBOURS}."
        )
    linked = link(PLANE, rule, program)
    with managing(window(linked, reach)) as manager:
        given = given_relations(linked, the_one_cell, round_the_centre(manager, manager.true))
        return _transition(Evaluator(linked, manager.true, given), manager)


def _with_counts(
    linked: LinkedProgram, reach: int, stretches: Stretches, is_exact_at_walls: bool
) -> Transition:
    from life_logic.transition.counting import CountingEvaluator  # it needs NumPy

    with managing(window(linked, min(reach, limits.REACH))) as manager:
        is_in = round_the_centre(manager, manager.true)
        evaluator = CountingEvaluator(linked, manager, is_in, stretches, is_exact_at_walls)
        transition = _transition(evaluator, manager)
    inputs = transition.inputs | transition.edge_effect.inputs
    used = [count for count in evaluator.counts if not inputs.isdisjoint(count.digits)]
    transition = replace(transition, counts=tuple(sorted(used, key=lambda count: count.digits)))
    if evaluator.sees_walls:
        anywhere = transition.anywhere if is_exact_at_walls else transition.interior
        transition = replace(transition, anywhere=anywhere, edge_effect=ALWAYS)
    confirm_counts(transition, linked.program, linked.rule, reach, evaluator.has_own_counts)
    return transition


def window(linked: LinkedProgram, reach: int, asked: str = "") -> list[Input]:
    """The inputs within reach that the goal, or the `asked` relation, can depend on."""
    planes = ON_BOARD, *planes_read(linked, asked)
    return [Input(*one) for one in product(around([linked.rule.grid.origin], reach), planes)]


def _transition(evaluator: Evaluator[Function], manager: Manager) -> Transition:
    linked = evaluator.linked
    try:
        anywhere, fault = fate_of(centre_in(linked.own.dimensions), evaluator)
    except PlaceMatters:  # the locality check took another path through a deep recursion
        raise LimitError("Its recursion is too deep to follow with decision diagrams.") from None
    interior = list(map(manager.away_from_walls, anywhere))
    of_cells = (one for one in manager.inputs if one.asks != ON_BOARD)
    dead_beyond = {one: _on_the_board(manager, manager.true, one) for one in of_cells}
    with_dead_walls = (manager.substituted(plane, dead_beyond) for plane in interior)
    return Transition(
        linked.rule.grid,
        states_of(linked),
        tuple(map(manager.diagram_of, anywhere)),
        tuple(map(manager.diagram_of, interior)),
        manager.diagram_of(manager.differing(anywhere, with_dead_walls)),
        manager.diagram_of(fault),
    )


def fate_of(cell: Any, evaluator: Evaluator[Function]) -> tuple[list[Function], Function]:
    """The condition for each bit plane of a cell's next state, and that for an invalid state."""
    linked, false, states = evaluator.linked, evaluator.false, states_of(evaluator.linked)
    if linked.goal == NEXT_ALIVE:
        return [evaluator.truth_of(NEXT_ALIVE, cell)], false
    planes, answered, fault = dict.fromkeys(state_planes(states), false), false, false
    for (found, state), truth in evaluator.table(linked.goal, (cell, None)).items():
        if found == cell:
            is_a_state = 0 <= state < states
            fault |= answered & truth if is_a_state else truth
            answered |= truth
            for plane in planes_of_state(state) if is_a_state else ():
                planes[plane] |= truth
    return list(planes.values()), fault


def round_the_centre(manager: Manager, has_the_centre: Function) -> IsIn:
    """The inputs at symbolic cells. Each is false beyond a wall, as even the centre may be."""
    return lambda cell, asks: _on_the_board(manager, has_the_centre, Input(offset_of(cell), asks))


def _on_the_board(manager: Manager, has_the_centre: Function, asked: Input) -> Function:
    is_there = manager.input(Input(asked.cell, ON_BOARD)) if any(asked.cell) else has_the_centre
    return is_there if asked.asks == ON_BOARD else is_there & manager.input(asked)


def on_one_board(
    linked: LinkedProgram, manager: Manager, is_in: IsIn, most_steps: float = float("inf")
) -> Evaluator[Function]:
    """An evaluator for one finite board."""

    def cells_like(argument: Cell | None) -> list[Cell]:
        if argument is None:
            return linked.board.cells()
        return [argument] if argument in linked.board else []

    def truth_of(cell: Cell, asks: str) -> Function:
        return manager.true if asks == ON_BOARD else is_in(cell, asks)

    return Evaluator(
        linked, manager.true, given_relations(linked, cells_like, truth_of), most_steps
    )
