"""Notices the first generation that repeats an earlier one, in place or moved."""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from life_logic.driver import Engine
from life_logic.world import Board, Cell, World, bounding_box
from life_logic.world.cells import shifted
from life_logic.world.packing import from_array, pack, to_array


@dataclass(frozen=True)
class Repeat:
    first: int
    """The first generation of the cycle."""
    period: int
    displacement: Cell
    extinct: bool

    @property
    def kind(self) -> str:
        if self.extinct:
            return "extinct"
        if self.displacement != (0, 0):
            return "spaceship"
        return "still life" if self.period == 1 else "oscillator"

    def __str__(self) -> str:
        if self.period == 1 and self.kind != "spaceship":
            return f"{'extinct' if self.extinct else 'a still life'} from generation {self.first}"
        article = "a" if self.kind == "spaceship" else "an"
        return f"{article} {self.kind} of period {self.period} from generation {self.first}"


class History:
    """Fingerprints of the generations seen. A program's memory counts as part of each."""

    def __init__(self, engine: Engine, moved_too: bool = False, most: int | None = None) -> None:
        """Beyond `most` generations the oldest are forgotten, and longer cycles go unnoticed."""
        self._engine, self._moved_too, self._most = engine, moved_too, most
        self._seen: dict[bytes, tuple[int, Cell]] = {}

    def add(self, world: World) -> Repeat | None:
        """Record the next generation, and tell if it closes a cycle."""
        # An empty board is not the end under a rule with birth on 0, so the clauses are asked.
        if not (world.cells or world.previous or self._engine.advance(world).cells):
            return Repeat(world.generation, 1, (0, 0), extinct=True)
        corner = _corner(world) if self._moved_too else (0, 0)
        layers = (world.cells, world.previous) if world.previous else (world.cells,)
        fingerprint = b"".join(pack(_from(corner, cells, world.board)).digest() for cells in layers)
        first, before = self._seen.setdefault(fingerprint, (world.generation, corner))
        if self._most and len(self._seen) > self._most:
            del self._seen[next(iter(self._seen))]
        if first == world.generation:
            return None
        across, down = corner[0] - before[0], corner[1] - before[1]
        if world.board.finite:
            across, down = _nearest(across, world.board.columns), _nearest(down, world.board.rows)
        return Repeat(first, world.generation - first, (across, down), extinct=False)


def _corner(world: World) -> Cell:
    """A point that moves with the pattern."""
    cells = world.cells or world.previous
    if not world.board.finite:
        box = bounding_box(cells)
        return (box.left, box.top) if box else (0, 0)
    array = to_array(cells, world.board.box)
    return _cut(array.sum(axis=0).tolist()), _cut(array.sum(axis=1).tolist())


def _cut(counts: list[int]) -> int:
    """Where to cut a torus open: the turn of this ring of counts that reads greatest."""
    most = max(counts)
    starts = [i for i, count in enumerate(counts) if count == most and counts[i - 1] < most]
    return max(starts, key=lambda i: counts[i:] + counts[:i], default=0)


def _from(corner: Cell, cells: Set[Cell], board: Board) -> Set[Cell]:
    """The cells as seen from a corner."""
    if corner == (0, 0):
        return cells
    if not board.finite:
        return shifted(cells, -corner[0], -corner[1])
    return from_array(np.roll(to_array(cells, board.box), (-corner[1], -corner[0]), (0, 1)), 1, 1)


def _nearest(shift: int, side: int) -> int:
    return (shift + (side - 1) // 2) % side - (side - 1) // 2
