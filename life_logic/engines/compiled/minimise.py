"""Finds a small circuit for a truth table. No rule is special: only the table is looked at.

A column of a truth table is one Python integer, with a bit for each row. A function is given by the
rows where it must be on and those where it must be off; the other rows are free.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from random import Random

from life_logic.engines.compiled.circuit import ONE, ZERO, Gate, adder, evaluate, gate, gates_of
from life_logic.transition.transition import Transition
from life_logic.world.grids import BITS, steps_of
from life_logic.world.neighbourhood import all_neighbourhoods

_ORDERS_TRIED = 40


@lru_cache(maxsize=64)
def circuit_for(table: Transition) -> Gate:
    """The smallest circuit found, checked against every row of the table."""
    cases = all_neighbourhoods(table.grid)
    columns = {(0, 0): _column([case.alive for case in cases])} | {
        offset: _column([bool(case.shape & BITS[direction]) for case in cases])
        for direction, offset in steps_of(table.grid).items()
    }
    wanted, every_row = _column([table.says(case) for case in cases]), 2 ** len(cases) - 1
    operations = _bitwise(every_row)

    def column_of(output: Gate) -> int:
        return evaluate(
            output, lambda g: columns[g.offset] if g.operation == "cell" else None, operations
        )

    cells = [Gate("cell", offset=offset) for offset in sorted(columns)]
    candidates: list[Gate] = []
    for signals in _sums(cells):
        candidates += _circuits(signals, list(map(column_of, signals)), wanted, len(cases))
    candidates = candidates or list(
        _circuits(cells, list(map(column_of, cells)), wanted, len(cases))
    )
    best = min(candidates, key=size_of)
    if column_of(best) != wanted:
        raise AssertionError(f"The circuit for {table.rule} does not match its table.")
    return best


def size_of(output: Gate) -> int:
    """How many instructions the circuit takes. Processors mostly fold a `not` into the next one."""
    return sum(3 if len(one.inputs) == 2 else len(one.inputs) for one in gates_of(output))


def _column(bits: Sequence[bool]) -> int:
    return sum(bit << row for row, bit in enumerate(bits))


def _bitwise(every_row: int) -> dict[str, Callable[..., int]]:
    return {
        "and": operator.and_,
        "or": operator.or_,
        "xor": operator.xor,
        "not": lambda column: column ^ every_row,
        "0": lambda: 0,
        "1": lambda: every_row,
    }


def _sums(cells: list[Gate]) -> Iterator[list[Gate]]:
    """The centre with the bits of the block's sum, added up less or more far.

    Rows are summed first, because a row's sum then serves the rows above and below it as well.
    """
    centre = next(cell for cell in cells if cell.offset == (0, 0))
    rows = [adder([cell for cell in cells if cell.offset[1] == down]) for down in (-1, 0, 1)]
    ones, carry = adder([row[0] for row in rows])
    twos, fours = adder([row[1] for row in rows])
    yield [centre, ones, carry, twos, fours]
    yield [centre, ones, *adder([carry, twos]), fours]


def _circuits(signals: list[Gate], columns: list[int], wanted: int, rows: int) -> Iterator[Gate]:
    """Circuits that give the wanted column from these signals; none if they do not decide it."""
    on = off = 0
    for row in range(rows):
        bit = 1 << sum((column >> row & 1) << i for i, column in enumerate(columns))
        on, off = (on | bit, off) if wanted >> row & 1 else (on, off | bit)
    if not on & off:
        random, size = Random(0), 2 ** len(signals)
        plain = [_column([bool(row >> i & 1) for row in range(size)]) for i in range(len(signals))]
        for trial in range(_ORDERS_TRIED):
            order = random.sample(range(len(signals)), len(signals))
            yield _Diagram(signals, plain, by_difference=trial % 2 == 1).build(on, off, order)[0]


class _Diagram:
    """A decision diagram that splits on one signal after another, and reuses whatever fits."""

    def __init__(self, signals: list[Gate], columns: list[int], by_difference: bool) -> None:
        self._signals = list(zip(signals, columns, strict=True))
        self._every_row = 2**2 ** len(signals) - 1
        self._operations, self._by_difference = _bitwise(self._every_row), by_difference
        self._made = {0: ZERO, self._every_row: ONE} | dict(zip(columns, signals, strict=True))

    def build(self, on: int, off: int, order: list[int]) -> tuple[Gate, int]:
        """A gate that is on and off where it must be, and its whole column."""
        for column, made in self._made.items():
            if column & (on | off) == on:
                return made, column
        for column, made in self._made.items():
            if column & (on | off) == off:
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
        """The rows in which a signal is off, and on, each made independent of that signal."""
        column, distance = self._signals[index][1], 2**index
        low, high = rows & ~column, rows & column
        return low | low << distance, high | high >> distance

    def _join(self, operation: str, *inputs: tuple[Gate, int]) -> tuple[Gate, int]:
        column = self._operations[operation](*(column for _, column in inputs))
        return self._made.setdefault(column, gate(operation, *(made for made, _ in inputs))), column
