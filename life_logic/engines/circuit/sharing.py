"""Finds the work that a cell shares with the cells above it and beside it.

A circuit is applied to one row after another. A gate that looks only at the row above and at the
cell's own row has a *twin* one row lower, so its value is known from the round before.
"""

from functools import cache
from typing import NamedTuple

from life_logic.engines.circuit.circuit import Circuit, Gate, gates_of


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
