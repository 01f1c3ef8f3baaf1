"""Notices the first generation that repeats an earlier one, in place or moved."""

from dataclasses import dataclass, replace

import numpy as np

from life_logic.analysis.torus import Layers, cut_open, shortest_alike
from life_logic.driver import Engine
from life_logic.world import Cell, World, bounding_box
from life_logic.world.cells import shifted
from life_logic.world.packing import pack, to_array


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
        if not self._engine.remembers:
            world = replace(world, previous=frozenset())
        # An empty board is not the end under a rule with birth on 0, so the clauses are asked.
        if not (world.cells or world.previous or self._engine.advance(world).cells):
            return Repeat(world.generation, 1, (0, 0), extinct=True)
        if not self._moved_too:
            corner, fingerprint = (0, 0), _fingerprint(world, (0, 0))
        elif world.board.finite:
            corner, fingerprint = cut_open(_layers(world))
        else:
            corner = _centre(world)
            fingerprint = _fingerprint(world, corner)
        first, before = self._seen.setdefault(fingerprint, (world.generation, corner))
        if self._most and len(self._seen) > self._most:
            del self._seen[next(iter(self._seen))]
        if first == world.generation:
            return None
        shift = corner[0] - before[0], corner[1] - before[1]
        if world.board.finite and shift != (0, 0):
            shift = shortest_alike(shift, _layers(world))
        return Repeat(first, world.generation - first, shift, extinct=False)


def _centre(world: World) -> Cell:
    """A point that moves with the pattern. Seen from it, no cell is beyond the limit."""
    boxes = [box for box in map(bounding_box, (world.cells, world.previous)) if box]
    if not boxes:
        return 0, 0
    left, right = min(box.left for box in boxes), max(box.right for box in boxes)
    top, bottom = min(box.top for box in boxes), max(box.bottom for box in boxes)
    return (left + right) // 2, (top + bottom) // 2


def _fingerprint(world: World, origin: Cell) -> bytes:
    layers = [world.cells, world.previous] if world.previous else [world.cells]
    if origin != (0, 0):
        layers = [shifted(cells, -origin[0], -origin[1]) for cells in layers]
    return b"".join(pack(cells).digest() for cells in layers)


def _layers(world: World) -> Layers:
    layers = to_array(world.cells, world.board.box).astype(np.uint8)
    if world.previous:
        layers += 2 * to_array(world.previous, world.board.box).astype(np.uint8)
    return layers
