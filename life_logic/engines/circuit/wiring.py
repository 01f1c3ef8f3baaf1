"""Emits a circuit as instructions that step rows of cells.

A word is a row of cells, so each gate serves many cells at once.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import chain, product
from typing import NamedTuple

from llvmlite import ir

from life_logic.engines.circuit.circuit import Circuit, Gate, bitwise, evaluate, gates_of, round_of
from life_logic.engines.circuit.decision_tree import ROW, DecisionTree
from life_logic.engines.circuit.machine import BYTE, HALF_WORD, WORD, Value, Writer, vector_of
from life_logic.world.bit_planes import state_planes

Row = Mapping[int, Value]
"""A row of one bit plane, keyed by column offset: -1, 0 and +1."""

_GATES_OF_A_SHORT_LOOP = 100  # loop overhead matters up to here, so two rows share a round

_Cut = tuple[Gate, ...]

_COLUMNS = (0b11110000, 0b11001100, 0b10101010)  # of a table of three inputs

_CELLS = 32  # that are converted between bits and bytes at once
_BYTES, _BITS = vector_of(BYTE, _CELLS), vector_of(ir.IntType(1), _CELLS)
_ACROSS = (-1, 0, 1)


def walk_down(
    w: Writer,
    circuit: Circuit,
    rows: tuple[Value, Value],
    read: Callable[[int, Value], Row],
    write: Callable[[int, Value, Value], None],
    rows_at_once: int = 1,
    from_the_left: Callable[[Value], Value] | None = None,
) -> None:
    """Emit a loop that applies the circuit to a range of rows.

    Each row is read once, and values derived from it stay in registers while they are needed.
    `from_the_left` shifts a row by one column; pass it only if that takes one instruction.
    """
    if tree := circuit[0].tree:
        _look_up_rows(w, tree, rows, read, write)
        return
    plan = round_of(circuit)
    inputs = [one for one in gates_of((*plan.kept, *plan.gates)) if one.operation == "cell"]

    def cells_around(row: Value, downs: Sequence[int]) -> dict[Gate, Value]:
        seen = {
            (plane, down): read(plane, w.sum(row, down))
            for plane in range(len(circuit))
            for down in downs
        }
        return {
            one: seen[one.plane, one.offset[1]][one.offset[0]]
            for one in inputs
            if one.offset[1] in downs
        }

    kept = _values(w, list(plan.kept), cells_around(rows[0], (-1, 0)))
    with w.loop(*rows, rows_at_once, kept) as first:
        for row in [w.sum(first, down) for down in range(rows_at_once)]:
            known = cells_around(row, (1,)) | dict(zip(plan.kept, kept, strict=True))
            if from_the_left and not w.has_ternary:
                for one, twin in plan.beside.items():
                    (known[twin],) = _values(w, [twin], known)
                    known[one] = from_the_left(known[twin])
            values = _values(w, [*plan.outputs, *plan.kept.values()], known)
            for plane, cells in enumerate(values[: len(circuit)]):
                write(plane, row, cells)
            kept[:] = values[len(circuit) :]


def _values(w: Writer, outputs: Sequence[Gate], known: Mapping[Gate, Value]) -> list[Value]:
    operations: dict[str, Callable[..., Value]] = {
        "and": w.code.and_,
        "or": w.code.or_,
        "xor": w.code.xor,
        "not": w.code.not_,
        "0": lambda: w.splat(0),
        "1": lambda: w.splat(-1),
    }
    if not w.has_ternary:
        return evaluate(outputs, known.get, operations)
    cuts = _best_cuts(outputs, known.__contains__)

    @cache
    def value(one: Gate) -> Value:
        if one not in cuts:
            return evaluate([one], known.get, operations)[0]
        return w.ternary(_table_of(one, cuts[one]), *map(value, cuts[one]))

    return list(map(value, outputs))


class Sheet(NamedTuple):
    """Rows that are stepped in place, stored plane by plane. Each vector lane is a separate row."""

    w: Writer
    start: Value
    height: int

    def address(self, plane: Value, row: Value) -> Value:
        size = 8 * self.w.lanes
        return self.w.sum(self.start, (plane, self.height * size), (row, size))

    def cells(self, plane: Value, row: Value) -> Value:
        return self.w.load(self.w.vector, self.address(plane, row))

    def write(self, plane: Value, row: Value, cells: Value) -> None:
        self.w.store(cells, self.address(plane, row))

    def step(self, circuit: Circuit, rows: tuple[Value, Value]) -> None:
        """One generation of an even number of rows, which must have a row above and one below."""
        rows_at_once = 2 if len(gates_of(circuit)) <= _GATES_OF_A_SHORT_LOOP else 1
        walk_down(self.w, circuit, rows, self._read, self.write, rows_at_once, self._from_the_left)

    def _read(self, plane: int, row: Value) -> Row:
        cells, code = self.cells(plane, row), self.w.code
        return {-1: self._from_the_left(cells), 0: cells, 1: code.lshr(cells, self.w.splat(1))}

    def _from_the_left(self, cells: Value) -> Value:
        return self.w.code.add(cells, cells)  # more of a processor's units can add than shift


# Mapping to three-input gates, by area flow as for FPGA look-up tables.


def _best_cuts(outputs: Sequence[Gate], is_given: Callable[[Gate], bool]) -> dict[Gate, _Cut]:
    """For each gate to compute, the cut that is likely to need the fewest instructions.

    A *cut* of a gate is a set of gates below it that together determine its value.
    """
    gates = gates_of(tuple(outputs))
    users = Counter(chain(outputs, *(one.inputs for one in gates)))
    cuts: dict[Gate, list[_Cut]] = {}
    share: dict[Gate, float] = {}  # area flow: a gate's cost, divided among its users
    best: dict[Gate, _Cut] = {}
    for one in gates:
        cuts[one], share[one] = [(one,)], 0
        if one.inputs and not is_given(one):
            choices = product(*(cuts[each] for each in one.inputs))
            merged = (tuple(dict.fromkeys(chain(*choice))) for choice in choices)
            small = [cut for cut in merged if len(cut) <= len(_COLUMNS)]
            best[one] = min(small, key=lambda cut: sum(share[each] for each in cut))
            cuts[one] += small
            share[one] = (1 + sum(share[each] for each in best[one])) / users[one]
    return best


def _table_of(one: Gate, cut: _Cut) -> int:
    """The gate's 8-bit truth table over the inputs in its cut."""
    columns = dict(zip(cut, _COLUMNS, strict=False))
    return evaluate([one], columns.get, bitwise(2**8 - 1))[0]


# Outputs that are looked up in a decision tree.


def next_state(w: Writer, branches: Value, asked: Sequence[Value]) -> Value:
    """One cell's next state, as a byte, given the addresses of a tree and of the states it asks."""

    def entry(*index: Value) -> Value:
        return w.code.zext(w.load(HALF_WORD, branches, (w.sum(*index), 4)), WORD)

    at = WORD(len(asked) * ROW)
    for number, address in enumerate(asked):
        state = w.code.zext(w.load(BYTE, address), WORD)
        at = entry(at, entry(state, number * ROW))
    return w.code.trunc(at, BYTE)


def _look_up_rows(
    w: Writer,
    tree: DecisionTree,
    rows: tuple[Value, Value],
    read: Callable[[int, Value], Row],
    write: Callable[[int, Value, Value], None],
) -> None:
    """Emit a loop that steps a range of rows. A row is read before the one above is written.

    A row is unpacked to a byte a cell, three times over: as seen from the right, from straight
    above, and from the left. Only the cells that are near a state other than 0 are looked up.
    """
    planes, width = len(state_planes(tree.states)), 64 * w.lanes
    unpacked = [w.stack_room(BYTE, 3 * width + width // 8) for _ in range(3)]
    bits, results = w.stack_room(w.vector, planes), w.stack_room(BYTE, width)
    with w.loop(w.sum(rows[0], -2), rows[1], carried=unpacked) as row:
        above, here, below = unpacked
        seen = [read(plane, w.sum(row, 1)) for plane in range(planes)]
        occupied = w.splat(-1 if tree.births_from_nothing else 0)
        for place, across in enumerate(_ACROSS):
            for plane in range(planes):
                w.store(seen[plane][across], bits, plane * width // 8)
                occupied = w.code.or_(occupied, seen[plane][across])
            _unpack(w, tree.states, bits, w.sum(below, place * width))
        w.store(occupied, below, 3 * width)
        with w.code.if_then(w.less(w.sum(rows[0], -1), row)):  # the first two rounds only read
            _look_up(w, tree, (above, here, below), results)
            _pack(w, planes, results, bits)
            for plane in range(planes):
                write(plane, row, w.load(w.vector, bits, plane * width // 8))
        unpacked[:] = here, below, above


def _look_up(w: Writer, tree: DecisionTree, rows: Sequence[Value], results: Value) -> None:
    code, width = w.code, 64 * w.lanes
    w.store(vector_of(BYTE, width)(None), results)
    with w.loop(0, w.lanes) as lane:
        above, here, below = (w.load(WORD, row, 3 * width, (lane, 8)) for row in rows)
        with w.repeat(code.or_(code.or_(above, here), below)) as (waiting, go_on_if):
            go_on_if(code.not_(w.equal(waiting[0], 0)))
            cell = w.sum((lane, 64), code.cttz(waiting[0], ir.IntType(1)(1)))
            asked = [w.sum(rows[y + 1], cell, (x + 1) * width) for x, y in tree.asked]
            w.store(next_state(w, w.address_of(tree.branches), asked), results, cell)
            waiting[0] = code.and_(waiting[0], w.sum(waiting[0], -1))


def _all(number: int) -> Value:
    return _BYTES([number] * _CELLS)


def _unpack(w: Writer, states: int, bits: Value, row: Value) -> None:
    code, width = w.code, 64 * w.lanes
    with w.loop(0, width // _CELLS) as part:
        alive, *further = (
            code.bitcast(w.load(HALF_WORD, bits, plane * width // 8, (part, 4)), _BITS)
            for plane in range(len(state_planes(states)))
        )
        less_one = _all(0)
        for place, lit in enumerate(further):
            less_one = code.or_(less_one, code.select(lit, _all(2**place), _all(0)))
        state = code.add(less_one, _all(1))
        is_further = code.icmp_unsigned("<", code.sub(less_one, _all(1)), _all(states - 2))
        state = code.select(alive, _all(1), code.select(is_further, state, _all(0)))
        w.store(state, row, (part, _CELLS))


def _pack(w: Writer, planes: int, row: Value, bits: Value) -> None:
    code, width = w.code, 64 * w.lanes
    with w.loop(0, width // _CELLS) as part:
        state = w.load(_BYTES, row, (part, _CELLS))
        is_empty = code.icmp_unsigned("==", state, _all(0))
        less_one = code.select(is_empty, _all(0), code.sub(state, _all(1)))
        lit = [code.icmp_unsigned("==", state, _all(1))]
        for place in range(planes - 1):
            lit.append(code.icmp_unsigned("!=", code.and_(less_one, _all(2**place)), _all(0)))
        for plane, cells in enumerate(lit):
            w.store(code.bitcast(cells, HALF_WORD), bits, plane * width // 8, (part, 4))
