"""The plane as tiles. A tile sleeps while nothing within its reach changes from pass to pass.

A pass is eight generations, so still lifes, blinkers and all other ash of period 2, 4 or 8 sleep.
"""

from collections.abc import Sequence, Set

import numpy as np

from life_logic import limits
from life_logic.engines.circuit.circuit import Circuit
from life_logic.engines.circuit.machine import Processor, compiled, compiled_or_cached
from life_logic.engines.circuit.threads import Threads, address, aligned_zeros
from life_logic.engines.tiles.unbounded_kernel import (
    AROUND,
    EMPTY,
    MARGIN,
    NOBODY,
    PARAMETERS,
    SHARE_WORDS,
    SIDE_MASKS,
    write_pass,
    write_rule,
)
from life_logic.world import Cell
from life_logic.world.cells import check_coordinates
from life_logic.world.packed import (
    HEIGHT,
    WIDTH,
    Integers,
    PackedCells,
    distinct,
    from_tiles,
    key_of,
    pack,
    position_of,
)

_FIRST = NOBODY + 1
_STEPS = np.array([key_of(*step) for step in AROUND])
_SIDES = np.arange(len(AROUND))
_LAST_KEY = 2**63 - 1  # no tile has this key; it keeps a binary search within the array
_TILES_A_THREAD = 256
_THREADS, _GENERATIONS = PARAMETERS.index("threads"), PARAMETERS.index("generations")


class TiledPlane:
    def __init__(self, circuit: Circuit, processor: Processor) -> None:
        self._threads = Threads(compiled_or_cached(processor, write_pass, len(circuit)))
        self._rule = compiled(processor, write_rule, circuit)
        self._depth, self._most_tiles = len(circuit), limits.TILES // len(circuit)

    def load(self, planes: Sequence[Set[Cell]]) -> None:
        """Start afresh, with tiles for these cells and for the margins that they touch."""
        packed = list(map(pack, planes))
        keys = distinct(np.concatenate([some for cells in packed for some in _touched(cells)]))
        needed = _FIRST + len(keys)
        self._make_room(max(needed, min(4 * needed + 1024, _FIRST + self._most_tiles)))
        self._add(keys)
        for plane, cells in enumerate(packed):
            self._tiles[self._numbers_of(cells.keys), 0, plane] = cells.tiles
        self._last_pass, self.shortage = 0, None
        if len(keys) > self._most_tiles * 0.95:
            self.shortage = (
                f"the pattern has grown to the memory limit of {self._most_tiles:,} tiles. Stop "
                "earlier, or use a finite board."
            )

    def planes(self) -> list[PackedCells]:
        order = self._sorted_tiles[:-1]
        keys, faces = self._keys[order], self._faces[order]
        return [from_tiles(keys, self._tiles[order, faces, plane]) for plane in range(self._depth)]

    def population(self, planes: int) -> int:
        (stale,) = self._is_uncounted[: self._used].nonzero()
        cells = np.bitwise_or.reduce(self._tiles[stale, self._faces[stale], :planes], axis=1)
        self._counts[stale], self._is_uncounted[stale] = np.bitwise_count(cells).sum(axis=1), False
        return int(self._counts[: self._used].sum())

    def step(self, generations: int, deadline: float) -> int:
        if self._is_full:
            self.load(self.planes())  # drops the tiles that life has left
        if self.shortage:
            return 0
        length = min(MARGIN, generations)
        if self._pass(length):
            return length
        return generations // length * length  # all asleep: skip whole passes

    def _make_room(self, count: int) -> None:
        self._tiles = aligned_zeros(count, 2, self._depth, HEIGHT)
        self._used = _FIRST
        self._sorted_keys, self._sorted_tiles = np.array([_LAST_KEY]), np.array([EMPTY])
        self._keys, self._active, self._changes = (np.zeros(count, np.int64) for _ in range(3))
        self._missing = np.zeros(count, np.int64)
        """For each tile, a bit for each side on which it has no neighbour."""
        self._links, self._faces = (
            np.zeros((count, len(AROUND)), np.int64),
            np.zeros(count, np.uint8),
        )
        self._awake = np.zeros((self._threads.size, count), np.bool_)
        self._counts, self._is_uncounted = np.zeros(count, np.int64), np.ones(count, np.bool_)
        self._shares, self._is_full = aligned_zeros(self._threads.size, SHARE_WORDS), False
        shared = {
            name: getattr(self, f"_{name}")
            for name in PARAMETERS
            if name not in ("threads", "thread", "generations", "rule")
        }
        self._orders = np.array(
            [
                [address(own[name]) if name in own else 0 for name in PARAMETERS]
                for own in (shared | {"awake": awake} for awake in self._awake)
            ]
        )
        self._orders[:, PARAMETERS.index("rule")] = self._rule.addresses["rule"]
        self._orders[:, PARAMETERS.index("thread")] = range(self._threads.size)
        self._order_addresses = list(map(address, self._orders))

    def _pass(self, generations: int) -> bool:
        """Step the tiles that are awake. Returns whether there were any."""
        awake = self._awake[0, : self._used]
        if generations != self._last_pass:  # sleep holds only for passes of the same length
            awake[_FIRST:], self._last_pass = True, generations
        awake[:_FIRST] = False
        (active,) = awake.nonzero()
        if not (count := len(active)):
            return False
        stepped = awake.copy()
        awake[:] = False
        self._active[:count] = active
        threads = min(self._threads.size, 1 + count // _TILES_A_THREAD)
        self._orders[:, _THREADS], self._orders[:, _GENERATIONS] = threads, generations
        for thread in range(threads):
            self._shares[thread, :2] = count * thread // threads, count * (thread + 1) // threads
        self._threads.run(
            self._order_addresses[:threads], keep_alive=dict(vars(self)) if threads > 1 else None
        )
        for others in self._awake[1:threads, : self._used]:
            awake |= others
            others[:] = False
        self._faces[: self._used] ^= stepped
        self._is_uncounted[: self._used] |= stepped
        if awake[EMPTY]:
            self._grow(active)
        return True

    def _grow(self, active: Integers) -> None:
        """Add the missing tiles whose margins a change has reached.

        If there is room, add every missing neighbour of a changed tile, so that the next several
        passes need no new tiles.
        """
        changes, missing = self._changes[: len(active)], self._missing[active]
        needed = self._keys_beside(active, changes & missing)
        for keys in self._keys_beside(active, np.where(changes, missing, 0)), needed:
            if self._used + len(keys) <= len(self._keys):
                _check_distance(keys)
                self._add(keys)
                self._awake[0, self._numbers_of(needed)] = True
                return
        self._is_full = True  # the next pass reloads, which adds the missing tiles

    def _keys_beside(self, tiles: Integers, sides: Integers) -> Integers:
        """The keys of the tiles' neighbours, on the sides set in each tile's bit mask."""
        (some,) = sides.nonzero()
        near = self._keys[tiles[some], None] + _STEPS
        return distinct(near[sides[some, None] >> _SIDES & 1 == 1])

    def _add(self, keys: Integers) -> None:
        """Add empty tiles at these sorted keys, and link them with their neighbours."""
        tiles = np.arange(self._used, self._used + len(keys))
        self._used += len(keys)
        self._keys[tiles] = keys
        places = np.searchsorted(self._sorted_keys, keys)
        self._sorted_keys = np.insert(self._sorted_keys, places, keys)
        self._sorted_tiles = np.insert(self._sorted_tiles, places, tiles)
        around = self._links[tiles] = self._numbers_of(keys[:, None] + _STEPS)
        self._links[around, _SIDES[::-1]] = tiles[:, None]
        self._links[EMPTY] = EMPTY
        relinked = distinct(around.reshape(-1))
        self._missing[relinked] = (self._links[relinked] == EMPTY) @ (1 << _SIDES)

    def _numbers_of(self, keys: Integers) -> Integers:
        """The tile at each key, or EMPTY."""
        places = np.searchsorted(self._sorted_keys, keys)
        return np.where(self._sorted_keys[places] == keys, self._sorted_tiles[places], EMPTY)


def _check_distance(keys: Integers) -> None:
    """Raise LimitError if a new tile, and so the life beside it, is past the coordinate limit."""
    across, down = position_of(keys)
    for places, size in (across, WIDTH), (down, HEIGHT):
        if len(far := places[(np.abs(places) - 2) * size > limits.COORDINATE]):
            check_coordinates(int(far[0]) * size)


def _touched(cells: PackedCells) -> list[Integers]:
    """The keys of the tiles that have some of the cells, or have them in their margins."""
    rows = {-1: cells.tiles[:, :MARGIN], 0: cells.tiles, 1: cells.tiles[:, -MARGIN:]}
    zones = {down: np.bitwise_or.reduce(some, axis=1) for down, some in rows.items()}
    return [cells.keys[zones[y] & np.uint64(SIDE_MASKS[x]) != 0] + key_of(x, y) for x, y in AROUND]
