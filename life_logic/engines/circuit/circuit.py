"""Boolean circuits over a cell and its neighbours."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from life_logic.world import Cell

T = TypeVar("T")


@dataclass(frozen=True, eq=False, slots=True)
class Gate:
    """and, or, xor, not, 0, 1, or the input `cell`: one plane, at an offset from the centre.

    A gate that several others take as an input is computed once.
    """

    operation: str
    inputs: tuple["Gate", ...] = ()
    offset: Cell = (0, 0)
    plane: int = 0


Circuit = tuple[Gate, ...]
"""An output for each plane, the first being the live cells."""

ZERO, ONE = Gate("0"), Gate("1")


def gate(operation: str, *inputs: Gate) -> Gate:
    return Gate(operation, inputs)


def adder(bits: list[Gate]) -> tuple[Gate, Gate]:
    """The ones and the twos of the sum of up to three bits."""
    a, b, c = [*(bit for bit in bits if bit is not ZERO), ZERO, ZERO, ZERO][:3]
    if b is ZERO:
        return a, ZERO
    either, both = gate("xor", a, b), gate("and", a, b)
    if c is ZERO:
        return either, both
    return gate("xor", either, c), gate("or", both, gate("and", either, c))


def ones_and_mixed(a: Gate, b: Gate, c: Gate) -> tuple[Gate, Gate]:
    """The ones of the sum of three bits in a line, and whether they differ. The twos are the xor of
    these. One cell's `after` is the next cell's `before`, which saves a gate."""
    before, after = gate("xor", a, b), gate("xor", b, c)
    return gate("xor", before, c), gate("or", before, after)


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
    """The outputs' values. `leaf` gives the value of each input, and of any gate that it knows."""
    values: dict[Gate, T] = {}

    def value(one: Gate) -> T:
        if one not in values:
            known = leaf(one)
            values[one] = (
                operations[one.operation](*map(value, one.inputs)) if known is None else known
            )
        return values[one]

    return list(map(value, outputs))


def size_of(gates: Iterable[Gate]) -> int:
    """How much work they are. Processors mostly fold a `not` into the next one."""
    return sum(3 if len(one.inputs) == 2 else len(one.inputs) for one in gates)


def planes_seen_by_neighbours(circuit: Circuit) -> list[int]:
    return sorted({one.plane for one in gates_of(circuit) if one.offset != (0, 0)})
