"""Emits a transition's diagrams as code, for a vector of cells at once.

A truth value is a vector of bytes that are all ones or all zeros.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache

from life_logic.engines.circuit.machine import BYTE, Value, Writer, vector_of
from life_logic.engines.counts.blocks import PAST, STATE
from life_logic.transition.diagram import Count, Diagram, Input, by_digit
from life_logic.transition.transition import Transition
from life_logic.world import Cell
from life_logic.world.bit_planes import ALIVE, memory_planes, state_planes
from life_logic.world.cells import plus

CELLS = 32
"""How many cells a vector holds."""

BYTES = vector_of(BYTE, CELLS)

ByteAt = Callable[[int, Cell], Value]
"""Loads one of the bytes of the cells at an offset."""


@lru_cache(maxsize=1024)  # llvmlite is slow to build and print a vector, lane by lane
def every(number: int, kind: Value = BYTES) -> Value:
    return kind([number % 2**kind.element.width] * CELLS)


class Fates:
    """Writes the code for one vector of cells, and each question about them only once."""

    def __init__(self, w: Writer, transition: Transition, memory: int, byte_at: ByteAt) -> None:
        self._code, self._transition, self._memory = w.code, transition, memory
        self._byte_at = byte_at
        self._in_planes: dict[Input, Value] = {}
        self._at_least: dict[tuple[Count, int], Value] = {}
        self._choices: dict[tuple[int, ...], Value] = {}
        self._no, self._yes = every(0), every(-1)

    def one_if(self, question: Diagram, offset: Cell) -> Value:
        """1 for each cell where a count's question is true of the cell at this offset, else 0."""
        if self._transition.states == 2 and {one.asks for one in question.inputs} == {ALIVE}:
            return self._byte_at(STATE, offset)
        return self._code.and_(self._truth_of(question, {}, offset), every(1))

    def next_bytes(self, totals: Mapping[Count, Value]) -> list[Value]:
        """The cells' next bytes. Each of `totals` is how far a count is above its least."""
        code, origin = self._code, self._transition.grid.origin
        alive, *bits = (self._truth_of(one, totals, origin) for one in self._transition.interior)
        less_one, is_occupied = self._no, alive
        for place, lit in enumerate(bits):
            less_one = code.or_(less_one, code.and_(lit, every(2**place)))
            is_occupied = code.or_(is_occupied, lit)
        state = code.sub(less_one, is_occupied)  # true is -1
        if not self._memory:
            return [state]
        past, now = self._byte_at(PAST, origin), self._in_plane(Input(origin, ALIVE))
        return [state, code.and_(code.sub(code.add(past, past), now), every(2**self._memory - 1))]

    def _truth_of(self, diagram: Diagram, totals: Mapping[Count, Value], offset: Cell) -> Value:
        """The diagram's truth, with its cells taken from this offset."""
        count_of = by_digit(totals)
        truths = {0: self._no, 1: self._yes}
        for at in _nodes_needed(diagram, count_of):
            asked, low, high = diagram.nodes[at - 2]
            if count := count_of.get(asked):
                (_, first_branch), *others = count.branches(diagram, at)
                truths[at] = truths[first_branch]
                for total, branch in others:
                    is_reached = self._reaches(count, totals[count], total)
                    truths[at] = self._choice(is_reached, truths[at], truths[branch])
            else:
                is_set = self._in_plane(Input(plus(asked.cell, offset), asked.asks))
                truths[at] = self._choice(is_set, truths[low], truths[high])
        return truths[diagram.root]

    def _in_plane(self, asked: Input) -> Value:
        if asked not in self._in_planes:
            self._in_planes[asked] = self._code.sext(self._is_in_plane(asked), BYTES)
        return self._in_planes[asked]

    def _is_in_plane(self, asked: Input) -> Value:
        code, past_planes = self._code, memory_planes(self._memory)
        if asked.asks == ALIVE:
            return code.icmp_unsigned("==", self._byte_at(STATE, asked.cell), every(1))
        if asked.asks in past_planes:
            bits, place = self._byte_at(PAST, asked.cell), past_planes.index(asked.asks)
        else:
            state = self._byte_at(STATE, asked.cell)
            is_occupied = code.icmp_unsigned("!=", state, self._no)
            bits = code.select(is_occupied, code.sub(state, every(1)), self._no)
            place = state_planes(self._transition.states).index(asked.asks) - 1
        return code.icmp_unsigned("!=", code.and_(bits, every(2**place)), self._no)

    def _reaches(self, count: Count, above_least: Value, total: int) -> Value:
        if (count, total) not in self._at_least:
            # Processors compare vectors only with a sign, so large totals are moved down first.
            kind, half = above_least.type, 2 ** (above_least.type.element.width - 1)
            lowered = half if len(count.totals) > half else 0
            below = every(total - 1 - count.totals.start - lowered, kind)
            is_reached = self._code.icmp_signed(
                ">", self._code.sub(above_least, every(lowered, kind)), below
            )
            self._at_least[count, total] = self._code.sext(is_reached, BYTES)
        return self._at_least[count, total]

    def _choice(self, signal: Value, if_off: Value, if_on: Value) -> Value:
        key, code = (id(signal), id(if_off), id(if_on)), self._code
        if key not in self._choices:
            self._choices[key] = code.xor(if_off, code.and_(signal, code.xor(if_off, if_on)))
        return self._choices[key]


def _nodes_needed(diagram: Diagram, count_of: Mapping[Input, Count]) -> list[int]:
    """The nodes that get code, each after its branches. A count's digits are all asked at once."""
    needed, waiting = set[int](), [diagram.root]
    while waiting:
        if (at := waiting.pop()) > 1 and at not in needed:
            needed.add(at)
            asked, low, high = diagram.nodes[at - 2]
            if count := count_of.get(asked):
                waiting += (branch for _, branch in count.branches(diagram, at))
            else:
                waiting += low, high
    return sorted(needed)
