"""Confirms a transition against pyDatalog, which gives the clauses their meaning."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from itertools import product
from random import Random

from life_logic.datalog.linking import link
from life_logic.datalog.meter import Meter
from life_logic.datalog.model import Model, facts_of
from life_logic.datalog.solver import Solver
from life_logic.errors import LifeLogicError
from life_logic.language.clauses import Atom
from life_logic.language.program import Program, rule_file_of
from life_logic.language.terms import Variable
from life_logic.language.vocabulary import NEXT_STATE
from life_logic.transition.diagram import NEVER, ON_BOARD, Count, Input, by_digit
from life_logic.transition.told_counts import solver_without_counting
from life_logic.transition.transition import (
    Transition,
    facts_round,
    placed,
    planes_read,
    world_where,
)
from life_logic.world import PLANE, Board, Box, Cell, Rule, World, cell_text
from life_logic.world.bit_planes import ALIVE, planes_of_state, state_planes
from life_logic.world.cells import around

WIDEST_COUNTED = 10
"""Beyond this range pyDatalog is told the count, and does not make it."""

_SEEDED = 16
"""How many live outcomes, and how many others, to sample if neighbourhoods are too many to try."""

_MOST_TRIALS = 2 * _SEEDED
_CELLS_IN_ALL_TRIALS = 4_000
_SEEDED_FOR_A_BIT = 4
_STEPS_FOR_A_TABLE = 500_000  # pyDatalog's; then no further neighbourhood is begun
_DE_BRUIJN = (0, 0, 0, 1, 0, 1, 1, 1)  # as a ring, it holds every 3-bit sequence once
_SMALL_SIZES = ((1, 1), (1, 3), (3, 1), (2, 2), (3, 2))


def is_confirmed_whole(transition: Transition) -> bool:
    """Whether every neighbourhood is checked against pyDatalog, not only a random sample."""
    block, is_small = Box(-1, -1, 3, 3), transition.states == 2 and transition.grid.has_shapes
    inputs = transition.interior_inputs
    return is_small and all(one.asks == ALIVE and block.holds(one.cell) for one in inputs)


def confirm(transition: Transition, program: Program, rule: Rule, reach: int) -> None:
    """Raise unless pyDatalog agrees with the transition on the trial worlds."""
    for world, centres in trials_of(transition, program, rule, reach):
        if centres and rule_file_of(program):
            _confirm_a_table_on(world, centres, transition, program)
            continue
        model = Model(link(world.board, rule, program))
        if is_confirmed_whole(transition):  # then these worlds are the same for other programs
            model.share_counts(world)
        _confirm_on(world, centres, transition, model)


def _confirm_a_table_on(
    world: World, centres: list[Cell], transition: Transition, program: Program
) -> None:
    """pyDatalog tries every line on every cell, so a long table gets only some of the cells."""
    meter = Meter()
    model = Model(link(world.board, world.rule, program), meter=meter)
    model.hand_over(world)
    for cell in Random(0).sample(centres, len(centres)):
        ours = transition.next_state(transition.facts_round(world, cell))
        if ours != model.next_state_of(cell, world):
            raise disagreement(program, world, cell)
        if meter.steps > _STEPS_FOR_A_TABLE:
            break


def trials_of(
    transition: Transition, program: Program, rule: Rule, reach: int
) -> list[tuple[World, list[Cell] | None]]:
    """The trial worlds, each with the cells to check on it, or None for all of them."""
    random, planes = Random(0), planes_read(link(PLANE, rule, program))
    trials: list[tuple[World, list[Cell] | None]]
    if is_confirmed_whole(transition):
        near = {(0, 0), *rule.grid.offsets, *(one.cell for one in transition.interior_inputs)}
        columns, cells = _sheet(frozenset(near))
        trials = [(World(Board("bounded", columns, len(_DE_BRUIJN) + 2), rule, cells), None)]
    else:
        trials = [_in_a_row(list(_draws(transition, reach, random)), rule, reach)]
    if transition.edge_effect != NEVER:  # the sheet has every side and corner, but no thin board
        for columns, rows in _SMALL_SIZES:
            board = Board("bounded", columns, rows, rows if rule.grid.has_layers else 0)
            inputs = (Input(cell, plane) for plane in planes for cell in board.cells())
            soup = [one for one in inputs if random.random() < 0.5]
            trials.append((world_where(soup, board, rule), None))
    return trials


def cells_with_one_fate(
    transition: Transition, world: World, centres: list[Cell] | None
) -> list[Cell]:
    cells = centres or world.board.cells()
    if transition.fault == NEVER:
        return cells
    return [
        cell for cell in cells if not transition.fault.says(transition.facts_round(world, cell))
    ]


def _confirm_on(
    world: World, centres: list[Cell] | None, transition: Transition, model: Model
) -> None:
    """Raise unless the two give these cells of a world, or all of them, the same fate."""
    cells = cells_with_one_fate(transition, world, centres)
    fates: Mapping[Cell, int]
    if centres is None and transition.fault == NEVER:
        fates = model.next_states(world)
    else:
        model.hand_over(world)
        fates = {cell: model.next_state_of(cell, world) for cell in cells}
    for cell in cells:
        if transition.next_state(transition.facts_round(world, cell)) != fates.get(cell, 0):
            raise disagreement(model.linked.program, world, cell)


def disagreement(program: Program, world: World, cell: Cell) -> LifeLogicError:
    return LifeLogicError(
        f"pyDatalog and the decision diagram of {program.source} disagree about "
        f"{cell_text(cell)} on a {world.board} board, so nothing is proved. This is a fault in "
        "life-logic; please report it with the program."
    )


@cache
def _sheet(offsets: frozenset[Cell]) -> tuple[int, frozenset[Cell]]:
    """The width and the cells of a small board on which every neighbourhood occurs.

    Each column is the de Bruijn ring, turned so as to add the most neighbourhoods not seen yet.
    """
    ring, random, steps = len(_DE_BRUIJN), Random(0), sorted(offsets)

    def neighbourhoods(turns: list[int]) -> Set[tuple[int, ...]]:
        return {
            tuple(_DE_BRUIJN[(turns[across - 2] + row + down) % ring] for across, down in steps)
            for row in range(ring)
        }

    turns, seen = [0, 0], set[tuple[int, ...]]()
    while len(seen) < 2 ** len(steps):
        choices = [(turns[-1] - step) % ring for step in (*range(1, ring), 0)]
        gains = {turn: len(neighbourhoods([*turns[-2:], turn]) - seen) for turn in choices}
        best = max(choices, key=gains.__getitem__)
        turns.append(best if gains[best] else random.choice(choices))
        seen |= neighbourhoods(turns[-3:])
    places = product(enumerate(turns, start=1), range(1, ring + 3))
    return len(turns), frozenset((c, r) for (c, turn), r in places if _DE_BRUIJN[(turn + r) % ring])


def _in_a_row(
    neighbourhoods: Sequence[set[Input]], rule: Rule, reach: int
) -> tuple[World, list[Cell]]:
    """A world with these neighbourhoods side by side, and their centres."""
    side, others, count = 2 * reach + 1, rule.grid.dimensions - 1, len(neighbourhoods)
    centres = [(place * side + reach + 1, *[reach + 1] * others) for place in range(count)]
    inputs = set[Input]().union(*map(placed, neighbourhoods, centres))
    return world_where(inputs, Board("bounded", count * side, *[side] * others), rule), centres


def _draws(transition: Transition, reach: int, random: Random) -> Iterator[set[Input]]:
    """Random neighbourhoods that cover each outcome."""
    window = around([transition.grid.origin], reach)
    planes = state_planes(transition.states)
    free = transition.interior_inputs | {Input(cell, plane) for cell in window for plane in planes}
    for plane, diagram in zip(planes, transition.interior, strict=True):
        for answer in (True, False) * (_SEEDED if plane == ALIVE else _SEEDED_FOR_A_BIT):
            if (chosen := diagram.drawn(answer, free, random)) is not None:
                yield chosen


# A transition with counts is tried on both sides of each total that matters.


def confirm_counts(
    transition: Transition, program: Program, rule: Rule, reach: int, has_own_counts: bool
) -> None:
    """Raise unless pyDatalog agrees with the transition on some chosen neighbourhoods.

    `has_own_counts` is whether any count is an aggregate of the program's, and not neighbour_count.
    """
    random = Random(0)
    asks_other_cells = any(any(one.cell) for one in transition.inputs) or reach > rule.grid.reach
    if rule.grid.reach > WIDEST_COUNTED and not (has_own_counts or asks_other_cells):
        _confirm_shape(program, rule, random)
        _confirm_fates(transition, program, rule, random)
        return
    world, centres = trial_of(transition, rule, reach)
    _confirm_on(world, centres, transition, Model(link(world.board, rule, program)))


def trial_of(transition: Transition, rule: Rule, reach: int) -> tuple[World, list[Cell]]:
    """A world with a row of chosen neighbourhoods, and their centres."""
    cells = (2 * reach + 1) ** rule.grid.dimensions
    most = min(max(4, _CELLS_IN_ALL_TRIALS // cells), _MOST_TRIALS)
    return _in_a_row(_neighbourhoods(transition, most, Random(0)), rule, reach)


def _cases(
    transition: Transition, counts: Iterable[Count], most: int, random: Random
) -> list[tuple[Count, int, int]]:
    """Some (count, total, state of the centre), with the totals on each side of every threshold."""
    states = sorted({0, 1, transition.states // 2, transition.states - 1})
    cases = [
        (count, total, state)
        for count in counts
        for first in sorted(transition.thresholds(count))
        for total, state in product((first - 1, first), states)
        if total in count.totals
    ]
    return random.sample(cases, min(len(cases), most))


def _neighbourhoods(transition: Transition, most: int, random: Random) -> list[set[Input]]:
    digits = set(by_digit(transition.counts))
    free = transition.interior_inputs - digits
    origin, found = transition.grid.origin, []
    for count, total, state in _cases(transition, transition.counts, most, random):
        beyond = {one for one in sorted(free) if any(one.cell) and random.random() < 0.3}
        beyond = {one for one in beyond if one.cell not in count.stencil.by_offset}
        centre = {Input(origin, plane) for plane in planes_of_state(state)}
        found.append(beyond | centre | _cells_towards(count, total, random))
    # The inputs that are single cells are tried too, for each answer.
    for diagram, answer, _ in product(transition.interior, (True, False), range(_SEEDED // 4)):
        if len(found) < most:
            found.append((diagram.drawn(answer, free, random) or set()) - digits)
    return found


def _cells_towards(count: Count, total: int, random: Random) -> set[Input]:
    """Cells chosen at random, whose count is this total, or as near as their weights allow."""
    is_there = {one: True for one in count.question.inputs if one.asks == ON_BOARD}
    planes = [one.asks for one in count.question.smallest(is_there) or ()]
    weights, chosen = count.stencil.by_offset, set[Input]()
    for offset in random.sample(list(weights), len(weights)):
        if any(offset) and (0 < weights[offset] <= total or total <= weights[offset] < 0):
            chosen.update(Input(offset, plane) for plane in planes)
            total -= weights[offset]
    return chosen


def _confirm_fates(transition: Transition, program: Program, rule: Rule, random: Random) -> None:
    """Check the fate that the clauses give a lone cell, when neighbour_count is a fact."""
    linked, cell = link(Board("bounded", 1, 1), rule, program), (1, 1)
    solver, state = solver_without_counting(linked), Variable("State")
    goal = Atom(linked.goal, (cell, state) if linked.goal == NEXT_STATE else (cell,))
    live_neighbours = Count.of_live_cells(rule.grid.stencil)
    for count, total, before in _cases(transition, [live_neighbours], _MOST_TRIALS, random):
        inputs = [Input(cell, plane) for plane in planes_of_state(before)]
        world = world_where(inputs, linked.board, rule)
        for name, rows in {**facts_of(world, linked), "neighbour_count": [(cell, total)]}.items():
            solver.set_facts(name, rows)
        is_true = transition.with_counts(facts_round(world, cell), {count: total})
        answers = {row.get(state.name, 1) for row in solver.solve((goal,))} or {0}
        if not transition.fault.says(is_true) and answers != {transition.next_state(is_true)}:
            raise disagreement(program, world, cell)


def _confirm_shape(program: Program, rule: Rule, random: Random) -> None:
    """Check the grid's stencil against its clauses, at offsets on each side of its outline."""
    linked = link(Board("bounded", 1, 1), Rule.from_counts((), (), rule.grid), program)
    solver, stencil = Solver(linked.relations, linked.facts), rule.grid.stencil
    across, down = Variable("Across"), Variable("Down")
    for offset in _along_the_outline(rule, random):
        given = {across.name: offset[0], down.name: offset[1]}
        is_a_step = solver.solve((Atom("step", ((across, down), across, down)),), given)
        if bool(is_a_step) != bool(stencil.weight_of(offset)):
            raise disagreement(program, world_where([], linked.board, rule), offset)


def _along_the_outline(rule: Rule, random: Random) -> list[Cell]:
    stencil, offsets = rule.grid.stencil, list[Cell]()
    for row in random.choices(range(len(stencil.weights)), k=_SEEDED):
        if columns := stencil.weights[row].nonzero()[0].tolist():
            for column in columns[0] - 1, columns[0], columns[-1], columns[-1] + 1:
                offsets.append((column - stencil.reach, row - stencil.reach))
    return offsets
