"""Finds a small circuit for any truth table. No rule is treated specially.

A column of a truth table is one Python integer, with a bit for each row. A function is given by the
rows where it must be on and those where it must be off; the other rows are don't-cares.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

from life_logic.engines.circuit.circuit import ONE, ZERO, Circuit, Gate, gate

_ORDERS_TRIED = 30
_SIGNALS_OF_A_SMALL_TABLE = 9  # each one more doubles the work, so half as many orders are tried
_MOST_FACTORS = 2

Signal = tuple[Gate, int]
"""A gate with its column."""


class _Factoring(NamedTuple):
    """A function written as the conjunction of `factors` and a simpler function (on, off)."""

    factors: tuple[Gate, ...]
    on: int
    off: int


def circuits_for(signals: list[Gate], functions: Sequence[tuple[int, int]]) -> Iterator[Circuit]:
    """Several circuits, with an output for each (on, off). The first signal alternates fastest."""
    random, columns = Random(0), plain_columns(len(signals))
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


def _factorings(signals: list[Signal], on: int, off: int) -> list[_Factoring]:
    """The function unfactored, then with more and more two-signal conditions factored out.

    A decision diagram tests one signal at a time, and so would repeat such a condition.
    """
    conditions: list[Signal] = []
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


def plain_columns(count: int) -> list[int]:
    """The input columns of a truth table in which row r holds the bits of r."""
    return [int(("1" * 2**i + "0" * 2**i) * 2 ** (count - 1 - i), 2) for i in range(count)]


def bitwise(every_row: int) -> dict[str, Callable[..., int]]:
    return {
        "and": operator.and_,
        "or": operator.or_,
        "xor": operator.xor,
        "not": lambda column: column ^ every_row,
        "0": lambda: 0,
        "1": lambda: every_row,
    }


class _Diagram:
    """A decision diagram that splits on one signal at a time, and reuses gates where it can."""

    def __init__(self, signals: list[Signal], by_difference: bool) -> None:
        self._signals = signals
        self._every_row = 2**2 ** len(signals) - 1
        self._operations, self._by_difference = bitwise(self._every_row), by_difference
        self._made = {0: ZERO, self._every_row: ONE} | {column: one for one, column in signals}

    def build(self, on: int, off: int, order: list[int]) -> Signal:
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
        """The two cofactors of a set of rows: with the signal off, and with it on."""
        column, distance = self._signals[index][1], 2**index
        low, high = rows & ~column, rows & column
        return low | low << distance, high | high >> distance

    def _join(self, operation: str, *inputs: Signal) -> Signal:
        column = self._operations[operation](*(column for _, column in inputs))
        return self._made.setdefault(column, gate(operation, *(made for made, _ in inputs))), column
