"""Binary decision diagrams as immutable values, whose inputs are single cells or whole counts.

Diagrams of the same function are equal.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from math import inf
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from life_logic.world import Cell
from life_logic.world.bit_planes import ALIVE

if TYPE_CHECKING:
    from life_logic.world.stencil import Stencil

ON_BOARD = "cell"
_DENSITIES = (0.15, 0.3, 0.4, 0.6)


class Input(NamedTuple):
    """A variable of a diagram: one yes-or-no question about one cell."""

    cell: Cell
    asks: str
    """The name of the bit plane to look the cell up in, or ON_BOARD."""

    @property
    def is_a_bit(self) -> bool:
        """Whether it asks for one bit of a state beyond 1."""
        return self.asks.startswith("bit")

    def rank(self) -> tuple[bool, Cell, str]:
        """The sort key for the variable order, which is reading order.

        The centre's state bits go first, since they often decide which other inputs matter.
        """
        is_centres_state = not any(self.cell) and self.is_a_bit
        return not is_centres_state, self.cell[::-1], self.asks


class Node(NamedTuple):
    input: Input
    low: int
    """The branch for a false input: 0 is false, 1 is true, and n >= 2 is `nodes[n - 2]`."""
    high: int


@dataclass(frozen=True)
class Diagram:
    nodes: tuple[Node, ...]
    root: int

    @property
    def inputs(self) -> set[Input]:
        return {node.input for node in self.nodes}

    def says(self, is_true: Callable[[Input], bool]) -> bool:
        at = self.root
        while at > 1:
            node = self.nodes[at - 2]
            at = node.high if is_true(node.input) else node.low
        return at == 1

    def smallest(
        self, fixed: Mapping[Input, bool], costs: Mapping[Input, int] | None = None
    ) -> set[Input] | None:
        """The fewest true inputs, besides the fixed, that satisfy the diagram; None if none do.

        The bits of one cell's state count as one, so that the world has the fewest cells.
        `costs` says how many cells each input stands for, if not one.
        """
        # For each node, the size from there on: as a rule, and once a bit of its cell is counted.
        sizes: list[tuple[float, float]] = [(inf, inf), (0, 0)]

        def branches(node: Node, is_counted: bool) -> tuple[float, float]:
            asked, low, high = node
            if_low = sizes[low][is_counted and self._goes_on_with(asked, low)]
            if_high = sizes[high][self._goes_on_with(asked, high)]
            if asked in fixed:
                return (inf, if_high) if fixed[asked] else (if_low, inf)
            return if_low, if_high + (0 if is_counted else costs[asked] if costs else 1)

        for node in self.nodes:
            sizes.append((min(branches(node, False)), min(branches(node, True))))
        if sizes[self.root][0] == inf:
            return None
        chosen, at, is_counted = set(), self.root, False
        while at > 1:
            node = self.nodes[at - 2]
            if_low, if_high = branches(node, is_counted)
            goes_high = if_high < if_low
            if goes_high and node.input not in fixed:
                chosen.add(node.input)
            at = node.high if goes_high else node.low
            is_counted = (is_counted or goes_high) and self._goes_on_with(node.input, at)
        return chosen

    def _goes_on_with(self, asked: Input, at: int) -> bool:
        """Whether the input is a bit of a cell's state, and this branch asks for another one."""
        if at <= 1 or not asked.is_a_bit:
            return False
        following = self.nodes[at - 2].input
        return following.is_a_bit and following.cell == asked.cell

    def drawn(self, answer: bool, free: Set[Input], random: Random) -> set[Input] | None:
        """A random set of true inputs from `free` that gives this answer; None if none does."""
        if self.root <= 1 and (self.root == 1) != answer:
            return None
        density = random.choice(_DENSITIES)
        chosen, at = {one for one in sorted(free) if random.random() < density}, self.root
        while at > 1:
            asked, low, high = self.nodes[at - 2]
            wrong = 0 if answer else 1  # every node can reach both leaves, so avoid only this
            if (high if asked in chosen else low) == wrong:
                chosen ^= {asked}
            at = high if asked in chosen else low
        return chosen


NEVER, ALWAYS = Diagram((), 0), Diagram((), 1)


@dataclass(frozen=True)
class Count:
    """The sum of the stencil's weights, over the cells for which the question is true.

    A diagram asks only yes-or-no questions, so it reads a count as a number in binary.
    """

    stencil: "Stencil"
    question: Diagram
    """What is asked of each cell, with inputs at the offset 0. It is false in empty space."""

    @staticmethod
    def of_live_cells(stencil: "Stencil") -> "Count":
        is_alive = Input((0,) * stencil.weights.ndim, ALIVE)
        return Count(stencil, Diagram((Node(is_alive, 0, 1),), 2))

    @property
    def totals(self) -> range:
        return self.stencil.totals

    @property
    def sees_walls(self) -> bool:
        """Whether it takes in the cells beyond a wall."""
        return self.question.says(lambda asked: False)

    @cached_property
    def digits(self) -> tuple[Input, ...]:
        """The binary digits of how far the total is above the least, the highest first.

        A number beyond the greatest total means that total, so every number means something.
        """
        text = f"{self.stencil.digest} {self.question}"
        name = blake2b(text.encode(), digest_size=12).hexdigest()
        origin, places = (0,) * self.stencil.weights.ndim, (len(self.totals) - 1).bit_length()
        return tuple(Input(origin, f"count {name} digit {place:02}") for place in range(places))

    def digits_of(self, total: int) -> set[Input]:
        """The digits that are 1 for this total."""
        number = total - self.totals.start
        return {digit for place, digit in enumerate(reversed(self.digits)) if number >> place & 1}

    def renamed_as(self, other: "Count") -> dict[Input, Input]:
        """Each of its digits, with that of another count which has the same totals."""
        return dict(zip(self.digits, other.digits, strict=True))

    def total(self, is_true: Callable[[Input], bool]) -> int:
        """The total in a neighbourhood, whose cells `is_true` tells about."""

        def is_counted(offset: Cell) -> bool:
            return self.question.says(lambda asked: is_true(Input(offset, asked.asks)))

        weights = self.stencil.by_offset
        return sum(weights[offset] for offset in weights if is_counted(offset))

    def branches(self, diagram: Diagram, at: int) -> list[tuple[int, int]]:
        """Where the totals lead from a node that asks for a digit: (first total, branch) pairs."""
        found: list[tuple[int, int]] = []
        for first, branch in self._exits(diagram, at, 0, self.totals.start):
            if not found or found[-1][1] != branch:
                found.append((first, branch))
        return found

    def _exits(
        self, diagram: Diagram, at: int, place: int, first: int
    ) -> Iterator[tuple[int, int]]:
        if first not in self.totals:
            return
        if at <= 1 or diagram.nodes[at - 2].input not in self.digits:
            yield first, at
            return
        asked, low, high = diagram.nodes[at - 2]
        if asked != self.digits[place]:  # this digit makes no difference
            low = high = at
        worth = 2 ** (len(self.digits) - 1 - place)
        yield from self._exits(diagram, low, place + 1, first)
        yield from self._exits(diagram, high, place + 1, first + worth)


def by_digit(counts: Iterable[Count]) -> dict[Input, Count]:
    """Each digit of these counts, with the count that it belongs to."""
    return {digit: count for count in counts for digit in count.digits}
