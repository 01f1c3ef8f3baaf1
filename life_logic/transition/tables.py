"""Builds the diagrams of a rule table or tree straight from its lines.

The general evaluator gets the same diagrams from the clauses in rules/tables/, but needs minutes
for a long table. Like its results, these are confirmed against pyDatalog before they are used.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, reduce
from itertools import product
from math import prod
from operator import or_, xor

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.language.tables.table import PERMUTE, Entry, Line, RuleTable
from life_logic.language.tables.tree import RuleTree
from life_logic.memory_tuning import collector_paused
from life_logic.progress import heartbeat
from life_logic.transition.bdd import Function, Manager, managing
from life_logic.transition.diagram import Input
from life_logic.transition.transition import Transition
from life_logic.wording import worded
from life_logic.world import Cell, Grid
from life_logic.world.bit_planes import planes_of_state, state_planes

Planes = list[Function]
"""A state that depends on the neighbourhood: the condition for each of its bit planes."""

_CENTRE = (0, 0)
_CASES_AT_ONCE = 32


def transition_of(body: RuleTable | RuleTree, grid: Grid) -> Transition:
    with _conditions_for(body) as cells, collector_paused():  # it would scan every node, often
        planes = _of_a_tree(body, cells) if isinstance(body, RuleTree) else _of_a_table(body, cells)
        diagrams = tuple(map(cells.manager.diagram_of, planes))
    # Beyond an edge every input is false, which is state 0. So the edge needs no diagrams.
    return Transition(grid, body.states, diagrams, diagrams)


def hidden_lines(table: RuleTable) -> list[tuple[Line, list[Line]]]:
    """Each line that can never be the first to match, with earlier lines that together hide it."""
    hidden, earlier = [], list[tuple[Line, Function]]()
    with _conditions_for(table) as cells:
        taken = cells.false
        for line in table.lines:
            matching = cells.false
            for condition, _ in _cases(line, table, cells):
                matching |= condition
            if matching & ~taken == cells.false:
                hidden.append((line, _covering(matching, earlier, cells.false)))
            else:
                earlier.append((line, matching))
                taken |= matching
    return hidden


def _covering(left: Function, earlier: list[tuple[Line, Function]], false: Function) -> list[Line]:
    lines = []
    for line, matching in earlier:
        if left & matching != false:
            lines.append(line)
            left &= ~matching
            if left == false:
                break
    return lines


class _Conditions:
    """Conditions on the states of a cell and its neighbours."""

    def __init__(self, manager: Manager, states: int, offsets: Sequence[Cell]) -> None:
        self.manager, self.true, self.false = manager, manager.true, manager.false
        self._states, self._planes = states, state_planes(states)
        self._is_in = {cell: self._each_state(cell) for cell in offsets}
        self._among: dict[tuple[Cell, tuple[int, ...]], Function] = {}
        self._same: dict[tuple[Cell, Cell], Function] = {}
        self._copies: dict[Cell, Planes] = {}

    def _each_state(self, cell: Cell) -> list[Function]:
        alive, *bits = (self.manager.input(Input(cell, plane)) for plane in self._planes)
        found, some = [alive], alive
        for state in range(2, self._states):
            truth, lit = ~alive, planes_of_state(state)
            for plane, bit in zip(self._planes[1:], bits, strict=True):
                truth &= bit if plane in lit else ~bit
            found.append(truth)
            some |= truth
        return [~some, *found]

    def among(self, cell: Cell, states: tuple[int, ...]) -> Function:
        if (cell, states) not in self._among:
            truth = self.false
            for state in states:
                truth |= self._is_in[cell][state]
            self._among[cell, states] = truth
        return self._among[cell, states]

    def same(self, one: Cell, other: Cell) -> Function:
        if (one, other) not in self._same:
            truth = self.false
            for ours, theirs in zip(self._is_in[one], self._is_in[other], strict=True):
                truth |= ours & theirs
            self._same[one, other] = truth
        return self._same[one, other]

    def constant(self, state: int) -> Planes:
        lit = planes_of_state(state)
        return [self.true if plane in lit else self.false for plane in self._planes]

    def copy_of(self, cell: Cell) -> Planes:
        if cell not in self._copies:
            self._copies[cell] = self.picked_by(cell, [*map(self.constant, range(self._states))])
        return self._copies[cell]

    def picked_by(self, cell: Cell, choices: Sequence[Planes]) -> Planes:
        """The choice whose index is the cell's state."""
        planes = choices[0]
        for is_in, choice in zip(self._is_in[cell], choices, strict=True):
            if choice is not choices[0]:
                planes = _either(is_in, choice, planes)
        return planes


@contextmanager
def _conditions_for(body: RuleTable | RuleTree) -> Iterator[_Conditions]:
    offsets = [_CENTRE, *(body.grid.steps[way] for way in body.directions)]
    inputs = [Input(cell, plane) for cell in offsets for plane in state_planes(body.states)]
    with managing(inputs) as manager:
        yield _Conditions(manager, body.states, offsets)


def _either(condition: Function, if_so: Planes, if_not: Planes) -> Planes:
    return [condition.ite(one, other) for one, other in zip(if_so, if_not, strict=True)]


def _of_a_tree(tree: RuleTree, cells: _Conditions) -> Planes:
    constants, made = [*map(cells.constant, range(tree.states))], list[Planes]()
    for _, depth, children in tree.nodes:
        heartbeat()
        if depth == 1:
            made.append(cells.picked_by(_CENTRE, [constants[state] for state in children]))
        else:
            asked = tree.grid.steps[tree.direction_at(depth)]
            made.append(cells.picked_by(asked, [made[child] for child in children]))
    return made[-1]


def _of_a_table(table: RuleTable, cells: _Conditions) -> Planes:
    """Starts from a cell that keeps its state. Each line decides the cases that are still open."""
    unchanged = cells.copy_of(_CENTRE)
    planes, still_open, next_check = unchanged, cells.true, 1
    flips = cells.constant(0)  # of the latest cases: gathering them saves passes over the planes
    cases = ((line, *case) for line in table.lines for case in _cases(line, table, cells))
    for count, (line, condition, result) in enumerate(cases, start=1):
        decided = condition & still_open
        still_open ^= decided
        for plane, (old, new) in enumerate(zip(unchanged, result, strict=True)):
            flips[plane] |= decided & (old ^ new)
        if count % _CASES_AT_ONCE == 0:
            planes, flips = list(map(xor, planes, flips)), cells.constant(0)
        cells.manager.make_room()
        if count == next_check:  # counting the nodes takes a walk over them all
            _check_size([*planes, *flips, still_open], line)
            next_check += 1 + count // 8
        if still_open == cells.false:
            break
    return list(map(xor, planes, flips))


def _check_size(diagrams: list[Function], line: Line) -> None:
    if sum(diagram.node_count() for diagram in diagrams) > limits.TABLE_NODES:
        slowly = worded(
            cli=", or run it slowly with --engine datalog",
            python=', or run it slowly with engine="datalog"',
            studio="",
        )
        raise LimitError(
            f"{line.row.place()}: by this line, the table's decision diagrams pass the limit of "
            f"{limits.TABLE_NODES:,} nodes. Use fewer transitions or states{slowly}."
        )


def _cases(line: Line, table: RuleTable, cells: _Conditions) -> Iterator[tuple[Function, Planes]]:
    """The conditions under which a line matches, each with its result, in Golly's order."""
    entries, steps = (line.centre, *line.neighbours), table.grid.steps
    ring = [steps[way] for way in table.directions]
    forms = [] if table.symmetry == PERMUTE else table.neighbourhood.forms(table.symmetry)
    layouts = [[_CENTRE, *(steps[way] for way in form.directions)] for form in forms]
    for values in _choices(line, table, len(forms)):
        heartbeat()
        centre, *neighbours, result = (_given(one, values) for one in (*entries, line.result))
        if table.symmetry == PERMUTE:
            condition = cells.among(_CENTRE, centre.states) & _in_any_order(neighbours, ring, cells)
        else:
            condition = cells.false
            for layout in layouts:
                condition |= _laid_over([centre, *neighbours], layout, cells)
        if result.variable is None:
            yield condition, cells.constant(result.states[0])
        elif result.variable == centre.variable:
            yield condition, cells.copy_of(_CENTRE)
        else:  # every form has this variable at the same cell
            yield condition, cells.copy_of(layouts[0][entries.index(result)])


def _choices(line: Line, table: RuleTable, forms: int) -> Iterator[dict[int, int]]:
    """The values of those bound variables that have to be tried one by one, in Golly's order.

    Two forms of a line may give different results. Then the variables from the result's upwards
    decide which wins. Counting neighbours, under permute, needs the value of each of theirs.
    """
    entries, result = (line.centre, *line.neighbours), line.result.variable
    bound = {entry.variable: entry.states for entry in entries if entry.variable is not None}
    if table.symmetry == PERMUTE:
        counted = {entry.variable for entry in line.neighbours}
        bound = {variable: states for variable, states in bound.items() if variable in counted}
    else:
        has_rivals = forms > 1 and result != line.centre.variable
        first = result if has_rivals and result is not None else len(bound)
        bound = {variable: states for variable, states in bound.items() if variable >= first}
    if prod(map(len, bound.values())) > limits.TABLE_CHOICES:
        raise LimitError(
            f"{line.row.place()}: this line's bound variables have more than the limit of "
            f"{limits.TABLE_CHOICES:,} combinations. Give a variable a new name wherever it need "
            "not have the same value."
        )
    slowest_first = sorted(bound, reverse=True)
    for values in product(*(bound[variable] for variable in slowest_first)):
        yield dict(zip(slowest_first, values, strict=True))


def _given(entry: Entry, values: Mapping[int, int]) -> Entry:
    if entry.variable is None or entry.variable not in values:
        return entry
    return Entry((values[entry.variable],))


def _laid_over(entries: Sequence[Entry], layout: Sequence[Cell], cells: _Conditions) -> Function:
    truth, first_at = cells.true, dict[int, Cell]()
    # From the bottom of the diagram upwards, each conjunction only adds to its top.
    for cell, entry in sorted(zip(layout, entries, strict=True), key=lambda p: p[0][::-1])[::-1]:
        truth &= cells.among(cell, entry.states)
        if entry.variable is not None:
            truth &= cells.same(first_at.setdefault(entry.variable, cell), cell)
    return truth


def _in_any_order(entries: Sequence[Entry], ring: Sequence[Cell], cells: _Conditions) -> Function:
    """Whether the entries can be shared out among the neighbours. It tracks only which are left."""
    sets = Counter(entry.states for entry in entries)
    ways = [cells.true]
    from_the_bottom = sorted(ring, key=lambda cell: cell[::-1], reverse=True)
    for cell, moves in zip(from_the_bottom, _sharings(tuple(sets.values())), strict=True):
        fits = [cells.among(cell, states) for states in sets]
        ways = [reduce(or_, [ways[way] & fits[taken] for way, taken in one]) for one in moves]
    return ways[0]


@cache
def _sharings(copies: tuple[int, ...]) -> list[list[list[tuple[int, int]]]]:
    """How sets with so many copies each are given out, one to a neighbour.

    A way is what is left. For each neighbour and each way after it, this lists the moves that lead
    there: the index of the way before, and that of the set which is taken.
    """
    ways, rounds = [copies], []
    for _ in range(sum(copies)):
        moves: dict[tuple[int, ...], list[tuple[int, int]]] = {}
        for way, left in enumerate(ways):
            for taken, count in enumerate(left):
                if count:
                    rest = (*left[:taken], count - 1, *left[taken + 1 :])
                    moves.setdefault(rest, []).append((way, taken))
        ways = list(moves)
        rounds.append(list(moves.values()))
    return rounds
