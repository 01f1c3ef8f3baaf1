"""Many patterns on one plane, so far apart that they never meet. One engine steps them all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from life_logic import limits
from life_logic.engines.driver import Engine, generations_of
from life_logic.errors import LimitError
from life_logic.world import World
from life_logic.world.bit_planes import (
    ALIVE,
    changed,
    footprint,
    memory_planes,
    planes_of,
    with_planes,
)
from life_logic.world.cells import shifted
from life_logic.world.packed import HEIGHT, Integers, PackedCells, distinct, pack, position_of
from life_logic.world.text import view_of


@dataclass(frozen=True)
class Arena:
    """A world of many patterns, each in a slot: a band of rows. Slot 0 is centred on row 0."""

    world: World
    pitch: int
    """The rows from one slot to the next. It is a multiple of twice a tile's height."""
    memory: int

    @cached_property
    def planes(self) -> list[PackedCells]:
        """The live cells, then those of each generation remembered."""
        planes = planes_of(self.world)
        return [pack(planes.get(name, ())) for name in self._names]

    @property
    def tiles(self) -> int:
        return sum(len(plane.keys) for plane in self.planes)

    def slot_of(self, rows: Integers) -> Integers:
        return (rows + self.pitch // 2) // self.pitch

    def populations(self, slots: Sequence[int]) -> list[int]:
        alive = self.planes[0]
        in_tiles = np.bitwise_count(alive.tiles).sum(axis=1, dtype=np.int64)
        counts = np.bincount(self._slots_of_tiles(alive), in_tiles, max(slots) + 1)
        populations: list[int] = counts[slots].astype(np.int64).tolist()
        return populations

    def only(self, slots: Iterable[int]) -> "Arena":
        """A copy with only these slots' patterns."""
        wanted, planes = np.fromiter(slots, np.int64), []
        for plane in self.planes:
            kept = np.isin(self._slots_of_tiles(plane), wanted, kind="table")
            planes.append(PackedCells(plane.keys[kept], plane.tiles[kept]))
        return self._with(planes)

    def beside(self, *others: "Arena") -> "Arena":
        """This arena merged with others, which must use different slots."""
        planes = []
        for parts in zip(self.planes, *(other.planes for other in others), strict=True):
            keys = np.concatenate([part.keys for part in parts])
            order = np.argsort(keys, kind="stable")
            tiles = np.concatenate([part.tiles for part in parts])
            planes.append(PackedCells(keys[order], tiles[order]))
        return self._with(planes)

    def advanced(self, engine: Engine, generations: int = 1) -> "Arena":
        return Arena(engine.advance(self.world, generations), self.pitch, self.memory)

    def frames(self, engine: Engine, generations: int) -> Iterator[list[PackedCells]]:
        """Yields the bit planes now, and in each of the next `generations`."""
        for world in generations_of(self.world, engine, generations):
            yield Arena(world, self.pitch, self.memory).planes

    @property
    def _names(self) -> list[str]:
        return [ALIVE, *memory_planes(self.memory)]

    def _slots_of_tiles(self, plane: PackedCells) -> Integers:
        return self.slot_of(position_of(plane.keys)[1] * HEIGHT)

    def _with(self, planes: Sequence[PackedCells]) -> "Arena":
        world = with_planes(self.world, dict(zip(self._names, planes, strict=True)))
        return Arena(world, self.pitch, self.memory)


def envelope_of(frames: Iterable[list[PackedCells]]) -> PackedCells:
    """Every cell that is in any plane of any frame."""
    keys, tiles = np.zeros(0, np.int64), np.zeros((0, HEIGHT), np.uint64)
    for plane in chain.from_iterable(frames):
        if len(more := distinct(np.concatenate([keys, plane.keys]))) > len(keys):
            keys, tiles = more, PackedCells(keys, tiles).tiles_at(more)
        tiles[np.searchsorted(keys, plane.keys)] |= plane.tiles
    return PackedCells(keys, tiles)


def pitch_for(rows: int, generations: int) -> int:
    """A pitch that keeps patterns `rows` tall in their slots for `generations`, at light speed."""
    return 2 * HEIGHT * ((rows + generations) // HEIGHT + 2)


def arena_of(world: World, generations: int, memory: int) -> Arena:
    """An arena that holds one pattern, with room to run for `generations`."""
    box = view_of(footprint(world), world.board)
    if max(box.width, box.height) > limits.CENSUS_SPAN:
        raise LimitError(
            f"The pattern is more than the limit of {limits.CENSUS_SPAN:,} cells across for a "
            "census. Take a census of each part."
        )
    cornered = changed(world, lambda cells: pack(shifted(cells, -box.left, -box.top)))
    return Arena(cornered, pitch_for(box.height, generations), memory)
