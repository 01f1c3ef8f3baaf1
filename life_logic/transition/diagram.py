"""A decision diagram as a plain value. Two for the same function are identical."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from math import inf
from random import Random
from typing import NamedTuple

from life_logic.world import Cell

ON_BOARD = "cell"
_DENSITIES = (0.15, 0.3, 0.4, 0.6)


class Input(NamedTuple):
    """One thing that a fate can depend on."""

    cell: Cell
    asks: str
    """Whether the cell is in this one of the world's planes; or ON_BOARD."""

    def rank(self) -> tuple[bool, Cell, str]:
        """Diagrams test inputs in reading order.

        But the centre's state goes first, since it often says what to look for in the others.
        """
        is_centres_state = not any(self.cell) and self.asks.startswith("bit")
        return not is_centres_state, self.cell[::-1], self.asks


class Node(NamedTuple):
    input: Input
    low: int
    """Where to go if the input is false: 0 for no, 1 for yes, and from 2 on an earlier node."""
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
        """The fewest true inputs, besides the fixed ones, that give a yes; None if none do."""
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
        """Some of the free inputs, at random, that give this answer; None if none do."""
        if self.root <= 1 and (self.root == 1) != answer:
            return None
        density = random.choice(_DENSITIES)
        chosen, at = {one for one in sorted(free) if random.random() < density}, self.root
        while at > 1:
            asked, low, high = self.nodes[at - 2]
            wrong = 0 if answer else 1  # any node leads to both answers, so only this end is barred
            if (high if asked in chosen else low) == wrong:
                chosen ^= {asked}
            at = high if asked in chosen else low
        return chosen


NEVER = Diagram((), 0)
