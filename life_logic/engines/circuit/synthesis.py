"""Synthesises a Boolean circuit from a transition.

Usually a cell depends only on which neighbours are alive and on its own other bit planes. That
truth table is small enough to minimise. Otherwise the circuit copies the decision diagrams, node
for node. Where those are large, cells are looked up in a decision tree instead.

A column of a truth table is one Python integer, with a bit for each row. A function is given by the
rows where it must be on and those where it must be off; the other rows are don't-cares.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from random import Random
from typing import NamedTuple

from life_logic import limits
from life_logic.engines.circuit.circuit import (
    ONE,
    ZERO,
    Circuit,
    Gate,
    bitwise,
    evaluate,
    gate,
    gates_of,
    round_of,
)
from life_logic.engines.circuit.decision_tree import decision_tree
from life_logic.transition.diagram import Input
from life_logic.transition.transition import Transition
from life_logic.world.bit_planes import ALIVE, memory_planes, planes_of_state, state_planes

_CENTRE = (0, 0)
_WHOLE_BLOCK = 9
_MOST_FURTHER_INPUTS = 8
_MOST_SIGNALS = 13
_NODES_WORTH_A_TREE = 600

_ORDERS_TRIED = 30
_SIGNALS_OF_A_SMALL_TABLE = 9  # each one more doubles the work, so half as many orders are tried
_MOST_FACTORS = 2

_Signal = tuple[Gate, int]
"""A gate with its column."""


@lru_cache(maxsize=64)
def circuit_for(transition: Transition, memory: int = 0, is_ternary: bool = False) -> Circuit:
    """The smallest circuit found. Its memory outputs shift the past back by one generation."""
    planes = state_planes(transition.states) + memory_planes(memory)
    inputs = {
        Input(offset, plane): Gate("cell", offset=offset, plane=number)
        for number, plane in enumerate(planes)
        for offset in sorted([_CENTRE, *transition.grid.offsets])
    }
    further = sorted(one for one in transition.interior_inputs if one.asks != ALIVE)
    is_small = len(further) <= _MOST_FURTHER_INPUTS and not transition.reads_neighbours_states
    if not memory and transition.interior_nodes > (
        limits.CIRCUIT_NODES if is_small else _NODES_WORTH_A_TREE
    ):
        tree, cells = decision_tree(transition), tuple(inputs.values())
        return tuple(Gate("look up", cells, plane=plane, tree=tree) for plane in range(len(planes)))
    states = _node_for_node(transition, inputs)
    if is_small:
        states = _Table(transition, inputs, further, states).smallest_circuit(is_ternary)
    remembered = [ALIVE, *memory_planes(memory)][:memory]
    return (*states, *(inputs[Input(_CENTRE, plane)] for plane in remembered))


def _node_for_node(transition: Transition, inputs: dict[Input, Gate]) -> Circuit:
    transition.check_node_by_node()
    made: dict[tuple[Input, Gate, Gate], Gate] = {}
    outputs = []
    for diagram in transition.interior:
        gates = [ZERO, ONE]
        for asked, low, high in diagram.nodes:
            choice = _choice(inputs[asked], gates[low], gates[high])
            gates.append(made.setdefault((asked, gates[low], gates[high]), choice))
        outputs.append(gates[diagram.root])
    return tuple(outputs)


def _choice(signal: Gate, if_off: Gate, if_on: Gate) -> Gate:
    if if_off is ZERO:
        return signal if if_on is ONE else gate("and", signal, if_on)
    if if_on is ZERO:
        return gate("and", gate("not", signal), if_off)
    if if_on is ONE:
        return gate("or", signal, if_off)
    return gate("xor", if_off, gate("and", signal, gate("xor", if_off, if_on)))


class _Table:
    """The truth table of a circuit, with a block of rows for each combination of live cells."""

    def __init__(
        self,
        transition: Transition,
        inputs: dict[Input, Gate],
        further: list[Input],
        plain: Circuit,
    ) -> None:
        self._plain, self._further = plain, [inputs[one] for one in further]
        self._cells = [made for one, made in inputs.items() if one.asks == ALIVE]
        leaves = [*self._further, *self._cells]
        self._columns = dict(zip(leaves, _plain_columns(len(leaves)), strict=True))
        self._every_row = 2**2 ** len(leaves) - 1
        own = {
            plane: self._columns[inputs[Input(_CENTRE, plane)]]
            for plane in state_planes(transition.states)
            if inputs[Input(_CENTRE, plane)] in self._columns
        }
        self._possible = 0  # the rows in which the centre's planes spell a state
        for state in range(transition.states):
            rows = self._every_row
            for plane, column in own.items():
                rows &= column if plane in planes_of_state(state) else ~column
            self._possible |= rows
        self._wanted = self._outputs_of(plain)

    def smallest_circuit(self, is_ternary: bool) -> Circuit:
        """The circuit with the least work per row of cells, checked against the truth table."""
        choices = _sums(self._cells, is_ternary)
        found = [circuit for sums in choices for circuit in self._smallest_from(sums)]
        candidates = found or [*self._smallest_from(self._cells), self._plain]
        best = min(candidates, key=lambda circuit: _size_of(round_of(circuit).gates))
        if self._outputs_of(best) != self._wanted:
            raise AssertionError("A circuit does not match its table.")
        return best

    def _outputs_of(self, circuit: Circuit) -> list[int]:
        return [column & self._possible for column in self._columns_of(circuit)]

    def _columns_of(self, gates: Sequence[Gate]) -> list[int]:
        return evaluate(gates, self._columns.get, bitwise(self._every_row))

    def _smallest_from(self, about_cells: list[Gate]) -> Iterator[Circuit]:
        """Yields a circuit over these signals and the further inputs, if they suffice."""
        signals, block = [*self._further, *about_cells], 2 ** len(self._further)
        columns, starts = self._columns_of(about_cells), range(0, block << len(self._cells), block)
        places = [sum((c >> row & 1) << i for i, c in enumerate(columns)) for row in starts]

        def by_signals(rows: int) -> int:
            moved = 0
            for start, place in zip(starts, places, strict=True):
                moved |= (rows >> start & 2**block - 1) << place * block
            return moved

        if len(signals) <= _MOST_SIGNALS:
            functions = [(by_signals(on), by_signals(self._possible & ~on)) for on in self._wanted]
            if not any(on & off for on, off in functions):
                yield min(_circuits_for(signals, functions), key=lambda c: _size_of(gates_of(c)))


def _sums(cells: list[Gate], is_ternary: bool) -> Iterator[list[Gate]]:
    """Yields several signal lists: the centre cell, and bits that encode the neighbourhood's sum.

    Rows are summed first, because a row's sum then serves the rows above and below it as well.
    """
    centre = next(cell for cell in cells if cell.offset == _CENTRE)
    # With gates of two inputs, the sum of a row without its centre is a free step on the way.
    sides_first = sorted(cells, key=lambda cell: cell.offset[0] == 0)
    counted = [cell for cell in sides_first if is_ternary or cell is not centre]
    rows = [_adder(_in_row(counted, down)) for down in (-1, 0, 1)]
    ones, carry = _adder([row[0] for row in rows])
    twos, fours = _adder([row[1] for row in rows])
    yield [centre, ones, *_adder([carry, twos]), fours]
    if is_ternary or len(cells) < _WHOLE_BLOCK:
        yield [centre, ones, carry, twos, fours]
        return
    # In a whole block all the rows are alike, and so neighbouring cells share the most.
    rows = [_ones_and_mixed(*_in_row(cells, down)) for down in (-1, 0, 1)]
    ones, mixed_ones = _ones_and_mixed(*(row[0] for row in rows))
    twos, mixed_twos = _ones_and_mixed(*(gate("xor", *row) for row in rows))
    yield [centre, ones, mixed_ones, twos, mixed_twos]
    carry, fours = gate("xor", ones, mixed_ones), gate("xor", twos, mixed_twos)
    yield [centre, ones, *_adder([carry, twos]), fours]


def _in_row(cells: list[Gate], down: int) -> list[Gate]:
    return [cell for cell in cells if cell.offset[1] == down]


def _adder(bits: list[Gate]) -> tuple[Gate, Gate]:
    """A full _adder: returns the sum bit and the carry bit of up to three bits."""
    a, b, c = [*(bit for bit in bits if bit is not ZERO), ZERO, ZERO, ZERO][:3]
    if b is ZERO:
        return a, ZERO
    either, both = gate("xor", a, b), gate("and", a, b)
    if c is ZERO:
        return either, both
    return gate("xor", either, c), gate("or", both, gate("and", either, c))


def _ones_and_mixed(a: Gate, b: Gate, c: Gate) -> tuple[Gate, Gate]:
    """Returns the sum bit of three adjacent bits, and whether they are not all equal.

    The carry is the xor of the two results. One cell's `after` is the next cell's `before`, which
    saves a gate.
    """
    before, after = gate("xor", a, b), gate("xor", b, c)
    return gate("xor", before, c), gate("or", before, after)


def _size_of(gates: Iterable[Gate]) -> int:
    """The estimated cost of the gates. A `not` is cheap, since processors mostly fold it away."""
    return sum(3 if len(one.inputs) == 2 else len(one.inputs) for one in gates)


# Minimising a truth table. No rule is treated specially.


class _Factoring(NamedTuple):
    """A function written as the conjunction of `factors` and a simpler function (on, off)."""

    factors: tuple[Gate, ...]
    on: int
    off: int


def _circuits_for(signals: list[Gate], functions: Sequence[tuple[int, int]]) -> Iterator[Circuit]:
    """Several circuits, with an output for each (on, off). The first signal alternates fastest."""
    random, columns = Random(0), _plain_columns(len(signals))
    halvings = max(0, len(signals) - _SIGNALS_OF_A_SMALL_TABLE)
    with_columns = list(zip(signals, columns, strict=True))
    ways = [_factorings(with_columns, on, off) for on, off in functions]
    for trial in range(_ORDERS_TRIED // 2**halvings):
        order = random.sample(range(len(signals)), len(signals))
        diagram = _Diagram(with_columns, by_difference=trial % 2 == 1)
        outputs = []
        for factorings in ways:
            factors, on, off = factorings[trial // 2 % len(factorings)]
            output, _ = diagram.build(on, off, order)
            for factor in factors:
                output = gate("and", output, factor)
            outputs.append(output)
        yield tuple(outputs)


def _factorings(signals: list[_Signal], on: int, off: int) -> list[_Factoring]:
    """The function unfactored, then with more and more two-signal conditions factored out.

    A decision diagram tests one signal at a time, and so would repeat such a condition.
    """
    conditions: list[_Signal] = []
    for (a, of_a), (b, of_b) in combinations(signals, 2):
        for operation, column in ("xor", of_a ^ of_b), ("or", of_a | of_b), ("and", of_a & of_b):
            if not on & ~column:
                conditions.append((gate(operation, a, b), column))
            elif not on & column:
                conditions.append((gate("not", gate(operation, a, b)), ~column))
    found = [_Factoring((), on, off)]
    for condition, column in sorted(conditions, key=lambda one: (off & one[1]).bit_count()):
        last = found[-1]
        if last.off & ~column:
            found.append(_Factoring((*last.factors, condition), on, last.off & column))
    return found[: 1 + _MOST_FACTORS]


def _plain_columns(count: int) -> list[int]:
    """The input columns of a truth table in which row r holds the bits of r."""
    return [int(("1" * 2**i + "0" * 2**i) * 2 ** (count - 1 - i), 2) for i in range(count)]


class _Diagram:
    """A decision diagram that splits on one signal at a time, and reuses gates where it can."""

    def __init__(self, signals: list[_Signal], by_difference: bool) -> None:
        self._signals = signals
        self._every_row = 2**2 ** len(signals) - 1
        self._operations, self._by_difference = bitwise(self._every_row), by_difference
        self._made = {0: ZERO, self._every_row: ONE} | {column: one for one, column in signals}

    def build(self, on: int, off: int, order: list[int]) -> _Signal:
        """A gate that is on and off where it must be, and its whole column."""
        cared_for = on | off
        for column, made in self._made.items():
            if column & cared_for == on:
                return made, column
        for column, made in self._made.items():
            if column & cared_for == off:
                return self._join("not", (made, column))
        first, *rest = order
        signal = self._signals[first]
        (on0, on1), (off0, off1) = self._halves(on, first), self._halves(off, first)
        if not (on0 | on1) & (off0 | off1):
            return self.build(on0 | on1, off0 | off1, rest)
        if not (on0 | off1) & (off0 | on1):
            return self._join("xor", signal, self.build(on0 | off1, off0 | on1, rest))
        if not on0 or not off1:
            operation, half = ("or", (on0, off0)) if on0 else ("and", (on1, off1))
            return self._join(operation, signal, self.build(*half, rest))
        if not on1 or not off0:
            operation, half = ("or", (on1, off1)) if on1 else ("and", (on0, off0))
            return self._join(operation, self._join("not", signal), self.build(*half, rest))
        low = self.build(on0, off0, rest)
        if not low[1] & off1:
            return self._join(
                "or", low, self._join("and", signal, self.build(on1 & ~low[1], off1, rest))
            )
        if self._by_difference:
            differs = on1 & ~low[1] | off1 & low[1]
            change = self.build(differs, (on1 | off1) & ~differs, rest)
        else:
            change = self._join("xor", low, self.build(on1, off1, rest))
        return self._join("xor", low, self._join("and", signal, change))

    def _halves(self, rows: int, index: int) -> tuple[int, int]:
        """The two cofactors of a set of rows: with the signal off, and with it on."""
        column, distance = self._signals[index][1], 2**index
        low, high = rows & ~column, rows & column
        return low | low << distance, high | high >> distance

    def _join(self, operation: str, *inputs: _Signal) -> _Signal:
        gates, columns = zip(*inputs, strict=True)
        column = self._operations[operation](*columns)
        if column not in self._made:
            self._made[column] = Gate(operation, gates)
        return self._made[column], column
