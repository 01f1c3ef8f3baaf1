"""Binary decision diagrams as immutable values. Diagrams of the same function are equal."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from math import inf
from random import Random
from typing import NamedTuple

from life_logic.world import Cell

ON_BOARD = "cell"
_DENSITIES = (0.15, 0.3, 0.4, 0.6)


class Input(NamedTuple):
    """A variable of a diagram: one yes-or-no question about one cell."""

    cell: Cell
    asks: str
    """The name of the bit plane to look the cell up in, or ON_BOARD."""

    def rank(self) -> tuple[bool, Cell, str]:
        """The sort key for the variable order, which is reading order.

        The centre's state bits go first, since they often decide which other inputs matter.
        """
        is_centres_state = not any(self.cell) and self.asks.startswith("bit")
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

    def smallest(self, fixed: Mapping[Input, bool]) -> set[Input] | None:
        """The fewest true inputs, besides the fixed, that satisfy the diagram; None if none do."""
        sizes = [inf, 0]
        for asked, low, high in self.nodes:
            if asked in fixed:
                sizes.append(sizes[high] if fixed[asked] else sizes[low])
            else:
                sizes.append(min(sizes[low], sizes[high] + 1))
        if sizes[self.root] == inf:
            return None
        chosen, at = set(), self.root
        while at > 1:
            asked, low, high = self.nodes[at - 2]
            goes_high = fixed.get(asked, sizes[low] > sizes[at])
            if goes_high and asked not in fixed:
                chosen.add(asked)
            at = high if goes_high else low
        return chosen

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


NEVER = Diagram((), 0)
