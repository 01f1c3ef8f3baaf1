"""Boolean circuits over a cell and its neighbours.

A circuit is applied to one row after another. A gate that looks only at the row above and at the
cell's own row has a *twin* one row lower, so its value is known from the round before.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeVar

from life_logic.engines.circuit.decision_tree import DecisionTree
from life_logic.world import Cell

T = TypeVar("T")


@dataclass(frozen=True, eq=False, slots=True)
class Gate:
    """A gate: and, or, xor, not, 0, 1, or `cell`, which reads one bit plane at an offset.

    A gate that several others take as an input is computed once.
    """

    operation: str
    inputs: tuple["Gate", ...] = ()
    offset: Cell = (0, 0)
    plane: int = 0
    tree: DecisionTree | None = None
    """For an output of the kind `look up`: it is one plane of the state that this tree gives."""


Circuit = tuple[Gate, ...]
"""An output for each plane, the first being the live cells."""

ZERO, ONE = Gate("0"), Gate("1")


def gate(operation: str, *inputs: Gate) -> Gate:
    return Gate(operation, inputs)


def gates_of(circuit: Circuit) -> list[Gate]:
    """Every gate that the outputs need, each once and after its inputs."""
    found: dict[Gate, None] = {}

    def visit(one: Gate) -> None:
        if one not in found:
            for each in one.inputs:
                visit(each)
            found[one] = None

    for output in circuit:
        visit(output)
    return list(found)


def evaluate(
    outputs: Iterable[Gate],
    leaf: Callable[[Gate], T | None],
    operations: Mapping[str, Callable[..., T]],
) -> list[T]:
    """The outputs' values. `leaf` returns a gate's value if it is known, else None."""
    values: dict[Gate, T] = {}

    def value(one: Gate) -> T:
        if one not in values:
            known = leaf(one)
            values[one] = (
                operations[one.operation](*map(value, one.inputs)) if known is None else known
            )
        return values[one]

    return list(map(value, outputs))


def bitwise(every_row: int) -> dict[str, Callable[..., int]]:
    """The operations on columns of a truth table, each an integer with a bit for each row."""
    return {
        "and": operator.and_,
        "or": operator.or_,
        "xor": operator.xor,
        "not": lambda column: column ^ every_row,
        "0": lambda: 0,
        "1": lambda: every_row,
    }


def planes_seen_by_neighbours(circuit: Circuit) -> list[int]:
    return sorted({one.plane for one in gates_of(circuit) if one.offset != (0, 0)})


class Round(NamedTuple):
    """The gates to compute for one row. Only the row below has to be read."""

    outputs: Circuit
    kept: dict[Gate, Gate]
    """Maps each gate known from the previous round to its twin, which gives its next value."""
    beside: dict[Gate, Gate]
    """Maps a gate of the row below to its twin one column to the right, if it has one."""
    gates: list[Gate]
    """The gates that are computed in this round rather than kept."""


def round_of(circuit: Circuit) -> Round:
    made: dict[object, Gate] = {}

    @cache
    def moved(one: Gate, across: int, down: int) -> Gate:
        """The gate shifted to another cell. Equal gates are returned as one object."""
        inputs = tuple(moved(each, across, down) for each in one.inputs)
        column, row = one.offset
        offset = (column + across, row + down) if one.operation == "cell" else one.offset
        key = one.operation, frozenset(inputs), offset, one.plane
        return made.setdefault(key, Gate(one.operation, inputs, offset, one.plane))

    @cache
    def rows_seen(one: Gate) -> set[int]:
        if one.operation == "cell":
            return {one.offset[1]}
        return {row for each in one.inputs for row in rows_seen(each)}

    outputs = tuple(moved(output, 0, 0) for output in circuit)
    in_the_circuit = set(gates_of(outputs))
    kept: dict[Gate, Gate] = {}
    needed: dict[Gate, None] = {}
    waiting = list(outputs)
    while waiting:
        one = waiting.pop()
        if one in kept or one in needed:
            continue
        rows = rows_seen(one)
        is_known = rows in ({-1}, {0}) or (rows == {-1, 0} and moved(one, 0, 1) in in_the_circuit)
        if is_known and one.operation != "not":  # a `not` folds into the instruction using it
            kept[one] = moved(one, 0, 1)
            waiting.append(kept[one])
        else:
            needed[one] = None
            waiting += one.inputs
    beside = {
        one: moved(one, 1, 0)
        for one in needed
        if len(one.inputs) == 2 and rows_seen(one) == {1} and moved(one, 1, 0) in needed
    }
    return Round(outputs, kept, beside, list(needed))
