"""A circuit as instructions. A word is a row of cells, so each gate serves many cells at once."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from life_logic.engines.compiled.circuit import Circuit, Gate, evaluate, gates_of
from life_logic.engines.compiled.emit import Value, Writer
from life_logic.engines.compiled.ternary import best_cuts, table_of

Row = Mapping[int, Value]
"""A plane's cells as seen at -1, 0 and +1 across."""

_GATES_OF_A_SHORT_LOOP = 100  # whose own upkeep counts, so that two rows a round are faster


class _Wiring:
    """Gates that see only one row are computed once, for the rows above and below it as well."""

    def __init__(self, w: Writer, circuit: Circuit) -> None:
        self._w, self._circuit, self._row_gates = w, circuit, _row_gates(circuit)
        self._kinds = list(dict.fromkeys(kind for kind, _ in self._row_gates.values()))
        self._operations: dict[str, Callable[..., Value]] = {
            "and": w.code.and_,
            "or": w.code.or_,
            "xor": w.code.xor,
            "not": w.code.not_,
            "0": lambda: w.splat(0),
            "1": lambda: w.splat(-1),
        }

    def within_a_row(self, planes: Sequence[Row]) -> list[Value]:
        """What can be worked out from one row alone."""

        def cells(one: Gate) -> Value:
            return planes[one.plane][one.offset[0]] if one.operation == "cell" else None

        return self._values(self._kinds, cells)

    def next_row(self, above: list[Value], level: list[Value], below: list[Value]) -> list[Value]:
        """Each plane's cells a generation later, from `within_a_row` of three rows."""
        rows = {-1: above, 0: level, 1: below}
        known = {
            one: rows[down][self._kinds.index(kind)]
            for one, (kind, down) in self._row_gates.items()
        }
        return self._values(self._circuit, known.get)

    def _values(self, outputs: Sequence[Gate], given: Callable[[Gate], Value]) -> list[Value]:
        if not self._w.has_ternary:
            return evaluate(outputs, given, self._operations)
        cuts = best_cuts(outputs, lambda one: given(one) is not None)

        @cache
        def value(one: Gate) -> Value:
            if one not in cuts:
                return evaluate([one], given, self._operations)[0]
            return self._w.ternary(table_of(one, cuts[one]), *map(value, cuts[one]))

        return list(map(value, outputs))


def walk_down(
    w: Writer,
    circuit: Circuit,
    rows: tuple[Value, Value],
    read: Callable[[int, Value], Row],
    write: Callable[[int, Value, Value], None],
    rows_at_once: int = 1,
) -> None:
    """Apply the circuit to a range of rows. Each is read once, and what is known of it stays in
    registers while it passes from below the centre to above it."""
    wiring = _Wiring(w, circuit)

    def worked_out(row: Value) -> list[Value]:
        return wiring.within_a_row([read(plane, row) for plane in range(len(circuit))])

    kept = worked_out(w.sum(rows[0], -1)) + worked_out(rows[0])
    with w.loop(*rows, rows_at_once, kept) as first:
        for row in [w.sum(first, down) for down in range(rows_at_once)]:
            below = worked_out(w.sum(row, 1))
            above, level = kept[: len(below)], kept[len(below) :]
            for plane, cells in enumerate(wiring.next_row(above, level, below)):
                write(plane, row, cells)
            kept[:] = level + below


class Sheet(NamedTuple):
    """Rows to be stepped in place, plane after plane. Each lane of a vector is a row of its own."""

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
        walk_down(self.w, circuit, rows, self._read, self.write, rows_at_once)

    def _read(self, plane: int, row: Value) -> Row:
        cells, code = self.cells(plane, row), self.w.code
        return {-1: code.add(cells, cells), 0: cells, 1: code.lshr(cells, self.w.splat(1))}


def _row_gates(circuit: Circuit) -> dict[Gate, tuple[Gate, int]]:
    """The last gates that see a single row: for each, one gate that stands for its like in every
    row, and which row it sees."""
    single: dict[Gate, tuple[Gate, int]] = {}
    kinds: dict[object, Gate] = {}
    needed = list(circuit)
    for one in gates_of(circuit):
        inputs = [single[each] for each in one.inputs if each in single]
        rows = {one.offset[1]} if one.operation == "cell" else {row for _, row in inputs}
        if len(rows) == 1 and len(inputs) == len(one.inputs):
            kind = one.operation, one.plane, one.offset[0], *(each for each, _ in inputs)
            single[one] = kinds.setdefault(kind, one), rows.pop()
        else:
            needed += one.inputs
    return {one: single[one] for one in needed if one in single}
