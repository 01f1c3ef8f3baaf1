"""A circuit as instructions. A word is a row of cells, so each gate serves many cells at once."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from life_logic.engines.compiled.circuit import Circuit, Gate, evaluate, gates_of
from life_logic.engines.compiled.emit import Value, Writer
from life_logic.engines.compiled.sharing import round_of
from life_logic.engines.compiled.ternary import best_cuts, table_of

Row = Mapping[int, Value]
"""A plane's cells as seen at -1, 0 and +1 across."""

_GATES_OF_A_SHORT_LOOP = 100  # whose own upkeep counts, so that two rows a round are faster


def walk_down(
    w: Writer,
    circuit: Circuit,
    rows: tuple[Value, Value],
    read: Callable[[int, Value], Row],
    write: Callable[[int, Value, Value], None],
    rows_at_once: int = 1,
    from_the_left: Callable[[Value], Value] | None = None,
) -> None:
    """Apply the circuit to a range of rows. Each is read once, and what is known of it stays in
    registers while it passes from below the centre to above it.

    `from_the_left` moves a row's bits by one column, where that takes just one instruction.
    """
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
    cuts = best_cuts(outputs, known.__contains__)

    @cache
    def value(one: Gate) -> Value:
        if one not in cuts:
            return evaluate([one], known.get, operations)[0]
        return w.ternary(table_of(one, cuts[one]), *map(value, cuts[one]))

    return list(map(value, outputs))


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
        walk_down(self.w, circuit, rows, self._read, self.write, rows_at_once, self._from_the_left)

    def _read(self, plane: int, row: Value) -> Row:
        cells, code = self.cells(plane, row), self.w.code
        return {-1: self._from_the_left(cells), 0: cells, 1: code.lshr(cells, self.w.splat(1))}

    def _from_the_left(self, cells: Value) -> Value:
        return self.w.code.add(cells, cells)  # more of a processor's units can add than shift
