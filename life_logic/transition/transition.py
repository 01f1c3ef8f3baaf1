"""Transitions: a program's next-state function as decision diagrams."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product

from life_logic import limits
from life_logic.datalog.linking import LinkedProgram
from life_logic.errors import NotLocalError
from life_logic.language.check.relations import depth_read
from life_logic.language.vocabulary import NEXT_STATE
from life_logic.transition.diagram import NEVER, ON_BOARD, Count, Diagram, Input, by_digit
from life_logic.world import Board, Cell, Grid, Rule, World
from life_logic.world.bit_planes import ALIVE, memory_planes, planes_of, state_in, state_planes
from life_logic.world.cells import plus
from life_logic.world.grids import BITS
from life_logic.world.neighbourhood import Neighbourhood, all_neighbourhoods
from life_logic.world.states import States


@dataclass(frozen=True)
class Transition:
    """A decision diagram for each bit plane of the state. With two states there is one: alive.

    Each maps inputs at offsets from a cell to whether the cell is in that plane next generation.
    """

    grid: Grid
    states: int
    anywhere: tuple[Diagram, ...]
    interior: tuple[Diagram, ...]
    """The diagrams of `anywhere`, simplified for a cell whose inputs are all on the board."""
    edge_effect: Diagram = NEVER
    """True where a cell beyond the edge does not act like a dead one."""
    fault: Diagram = NEVER
    """True where next_state has two answers, or one that is out of range."""
    counts: tuple[Count, ...] = ()
    """The counts whose digits are among the inputs, if it was derived with counts."""

    @property
    def inputs(self) -> set[Input]:
        return set().union(*(diagram.inputs for diagram in (*self.anywhere, self.fault)))

    @property
    def interior_inputs(self) -> set[Input]:
        return set().union(*(diagram.inputs for diagram in self.interior))

    @property
    def memory(self) -> int:
        """How many earlier generations it asks about."""
        questions = (count.question.inputs for count in self.counts)
        asked = {one.asks for one in self.inputs.union(*questions)}
        planes = enumerate(memory_planes(limits.MEMORY), start=1)
        return max((ago for ago, plane in planes if plane in asked), default=0)

    @property
    def interior_nodes(self) -> int:
        return sum(len(diagram.nodes) for diagram in self.interior)

    def check_node_by_node(self) -> None:
        """Raise `NotLocalError` if the diagrams are too large to have code for each node."""
        if self.interior_nodes > limits.CIRCUIT_NODES:
            raise NotLocalError(
                f"Its decision diagrams have more than the {limits.CIRCUIT_NODES:,} nodes that are "
                "compiled."
            )

    @property
    def steps(self) -> int:
        """How many steps away its farthest input is, away from any edge; at least 1."""
        return max([1, *(self.grid.distance(one.cell) for one in self.interior_inputs)])

    @property
    def reads_neighbours_states(self) -> bool:
        """Whether it asks more about a neighbour than whether it is alive now."""
        return any(one.asks != ALIVE and any(one.cell) for one in self.interior_inputs)

    def next_state(self, is_true: Callable[[Input], bool]) -> int:
        planes = zip(state_planes(self.states), self.anywhere, strict=True)
        return state_in((plane for plane, diagram in planes if diagram.says(is_true)), self.states)

    def facts_round(self, world: World, centre: Cell) -> Callable[[Input], bool]:
        """A function that evaluates its inputs in a world, the counts' digits among them."""
        is_true = facts_round(world, centre)
        return self.with_counts(is_true, {count: count.total(is_true) for count in self.counts})

    def with_counts(
        self, is_true: Callable[[Input], bool], totals: Mapping[Count, int]
    ) -> Callable[[Input], bool]:
        """A function that knows these totals, as well as what `is_true` says of single cells."""
        ones = set[Input]().union(*(count.digits_of(totals[count]) for count in self.counts))
        return lambda asked: asked in ones or is_true(asked)

    def thresholds(self, count: Count) -> set[int]:
        """The least total of a count, and each that can give another fate than the one below."""
        found = {count.totals.start}
        for diagram in self.interior:
            others = (node for node in diagram.nodes if node.input not in count.digits)
            for at in {diagram.root}.union(*((node.low, node.high) for node in others)):
                found.update(first for first, _ in count.branches(diagram, at))
        return found

    @property
    def reach(self) -> int:
        """How many columns, rows or layers away it looks, away from any edge; at least 1."""
        parts = (abs(part) for one in self.interior_inputs for part in one.cell)
        return max([1, *parts, *(count.stencil.reach for count in self.counts)])

    @property
    def births_from_nothing(self) -> bool:
        in_empty_space = dict.fromkeys(self.counts, 0)
        is_true = self.with_counts(lambda asked: asked.asks == ON_BOARD, in_empty_space)
        return self.next_state(is_true) != 0

    @property
    def has_a_truth_table(self) -> bool:
        """Whether there are two states, a flat grid, and only current, adjacent cells as inputs."""
        is_near = all(
            one.asks == ALIVE and self.grid.distance(one.cell) <= 1 for one in self.interior_inputs
        )
        return is_near and self.states == 2 and self.grid.has_shapes

    def says(self, case: Neighbourhood) -> bool:
        """Whether the centre of this neighbourhood is alive in the next generation."""
        steps = self.grid.steps
        alive = {steps[way] for way in steps if case.shape & BITS[way]}
        if case.alive:
            alive.add((0, 0))
        beyond = {steps[way] for way in steps if case.missing & BITS[way]}
        return self.anywhere[0].says(
            lambda asked: (
                asked.cell not in beyond if asked.asks == ON_BOARD else asked.cell in alive
            )
        )

    def lists(self) -> Rule:
        """The transition's birth and survival conditions, as a rule."""
        grid = self.grid
        if not grid.has_shapes:
            that_live = self._totals_that_live if grid.is_wide else self._counts_that_live
            return Rule.from_counts(that_live([]), that_live([grid.origin]), grid, self.states)
        steps, sides = grid.steps, (set[int](), set[int]())
        for case in all_neighbourhoods(grid):
            near = [steps[way] for way in steps if case.shape & BITS[way]]
            if self._lives_among([(0, 0), *near] if case.alive else near):
                sides[case.alive].add(case.shape)
        return Rule(grid, frozenset(sides[0]), frozenset(sides[1]), self.states)

    def _counts_that_live(self, centre: list[Cell]) -> list[int]:
        steps = list(self.grid.offsets)
        return [n for n in range(len(steps) + 1) if self._lives_among([*centre, *steps[:n]])]

    def _totals_that_live(self, centre: list[Cell]) -> list[int]:
        """Those of the grid's own count, if the transition has it as an input."""
        count, totals = Count.of_live_cells(self.grid.stencil), list[int]()
        alive = {Input(cell, ALIVE) for cell in centre}
        for first, stop in pairwise([*sorted(self.thresholds(count)), count.totals.stop]):
            if self.interior[0].says((alive | count.digits_of(first)).__contains__):
                totals += range(max(0, first), stop)  # a rule string lists no negative count
        return totals

    def _lives_among(self, alive: list[Cell]) -> bool:
        return self.interior[0].says(lambda asked: asked.asks == ALIVE and asked.cell in alive)

    @property
    def rule(self) -> Rule:
        """The truth table as a rule."""
        assert self.has_a_truth_table
        return self.lists()


def states_of(linked: LinkedProgram) -> int:
    """How many states the program's worlds have."""
    return linked.rule.states if linked.goal == NEXT_STATE else 2


def planes_read(linked: LinkedProgram, asked: str = "") -> list[str]:
    """The bit planes that the goal, or the `asked` relation, can depend on."""
    depth = depth_read(linked.own, [asked or linked.goal])
    return state_planes(states_of(linked)) + memory_planes(depth)


def facts_round(world: World, centre: Cell) -> Callable[[Input], bool]:
    """A function that evaluates inputs in a world, with offsets taken from `centre`."""
    planes = planes_of(world)

    def is_true(asked: Input) -> bool:
        cell = plus(centre, asked.cell)
        return cell in (world.board if asked.asks == ON_BOARD else planes.get(asked.asks, ()))

    return is_true


def placed(inputs: Iterable[Input], centre: Cell) -> set[Input]:
    """Turn inputs at offsets into inputs at absolute cells around this centre."""
    return {Input(plus(centre, one.cell), one.asks) for one in inputs}


def world_where(inputs: Iterable[Input], board: Board, rule: Rule, states: int = 0) -> World:
    """The world in which just these inputs are true. Their bits may spell fewer `states`."""
    states = states or rule.states
    lit: dict[str, set[Cell]] = defaultdict(set)
    for cell, plane in inputs:
        lit[plane].add(cell)
    _, *bits = state_planes(states)
    further = {
        cell: state_in((bit for bit in bits if cell in lit[bit]), states)
        for cell in set[Cell]().union(*(lit[bit] for bit in bits))
    }
    now = States.of(further | dict.fromkeys(lit[ALIVE], 1))
    past = [lit[ago] for ago in memory_planes(limits.MEMORY)]
    return World(board, rule, now.cells, past=tuple(past), states=now)


@lru_cache(maxsize=32)
def spread_of(transition: Transition) -> int:
    """An upper bound on how many columns, rows or layers beyond all life a cell can be born.

    It is often far less than the reach. Under Bosco's Rule a birth takes 34 live cells, and a cell
    three columns beyond all life has at most 33 in range. So life spreads by 2 at most, not by 5.
    """
    ways = product(range(transition.grid.dimensions), (-1, 1))
    return max(_spread_along(transition, axis, sign) for axis, sign in ways)


def _spread_along(transition: Transition, axis: int, sign: int) -> int:
    most = {count: count.stencil.most_beyond(axis, sign) for count in transition.counts}

    def is_too_far(distance: int) -> bool:
        totals = {one: most[one][distance] if distance < len(most[one]) else 0 for one in most}
        return not any(_may_hold(one, totals, axis, sign, distance) for one in transition.interior)

    return bisect_left(range(1, transition.reach + 1), True, key=is_too_far)


def _may_hold(
    diagram: Diagram, most: Mapping[Count, int], axis: int, sign: int, distance: int
) -> bool:
    """Whether a diagram may be true when all nearer cells are empty, and no count passes `most`."""
    count_of = by_digit(most)
    reached = {diagram.root}
    for at in reversed(range(2, diagram.root + 1)):  # a node comes after its branches
        if at not in reached:
            continue
        asked, low, high = diagram.nodes[at - 2]
        if count := count_of.get(asked):
            reached.update(to for first, to in count.branches(diagram, at) if first <= most[count])
        else:
            reached.update([low, high] if sign * asked.cell[axis] >= distance else [low])
    return 1 in reached
