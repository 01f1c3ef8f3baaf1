"""A set of cells stored as bits, for worlds too large to hold as tuples.

The plane is cut into tiles of 48 columns by 64 rows, and only those with life in them are kept. A
tile's row is the low 48 bits of a 64-bit word, which leaves the compiled engine 8 bits on each side
for the neighbouring tiles' cells.
"""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property
from hashlib import blake2b
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.world.cells import Bitwise, Box, BulkCells, Cell, check_coordinates

WIDTH, HEIGHT = 48, 64
ROW_MASK = np.uint64(2**WIDTH - 1)

Integers = NDArray[np.int64]
Words = NDArray[np.uint64]

_TILES_AT_ONCE = 1_024
_NUMBERS_AT_ONCE = 2**17


def key_of(across: Any, down: Any) -> Any:
    """One number for a tile's position. Sorted keys are in reading order."""
    return (down << 32) + across


def position_of(keys: Any) -> tuple[Any, Any]:
    down = (keys + 2**31) >> 32
    return keys - (down << 32), down


def distinct(numbers: Integers) -> Integers:
    """The sorted unique numbers. np.unique hashes and imports more, which is slower here."""
    numbers = np.sort(numbers)
    return np.concatenate([numbers[:1], numbers[1:][numbers[1:] != numbers[:-1]]])


def bits_of(words: Words) -> NDArray[np.uint8]:
    """Each word's 48 cells, along a new last axis."""
    octets = np.ascontiguousarray(words, dtype="<u8")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=WIDTH, bitorder="little")


def lit_bits(words: Words) -> tuple[Integers, Integers]:
    """For each bit that is set: which word it is in, and which bit it is."""
    octets = np.ascontiguousarray(words, dtype="<u8").reshape(-1).view(np.uint8)
    lit = np.flatnonzero(octets != 0)  # most are empty, and need not be unpacked
    places = np.flatnonzero(np.unpackbits(octets[lit], bitorder="little").view(np.bool_))
    bits = lit[places >> 3] * 8 + (places & 7)
    return bits >> 6, bits & 63


class PackedCells(BulkCells):
    def __init__(self, keys: Integers, tiles: Words) -> None:
        """The keys must be sorted and no tile empty, so that equal sets have equal arrays."""
        self.keys, self.tiles = keys, tiles
        keys.flags.writeable = tiles.flags.writeable = False

    def __bool__(self) -> bool:
        return len(self.keys) > 0

    def __contains__(self, cell: object) -> bool:
        match cell:
            case (int() | np.integer() as x, int() | np.integer() as y):
                return self._holds(int(x), int(y))
        return False

    def _holds(self, x: int, y: int) -> bool:
        if not (self.box and self.box.holds((x, y))):  # far out, a key would overflow
            return False
        key = key_of(x // WIDTH, y // HEIGHT)
        at = self.keys.searchsorted(key)
        has_the_tile = at < len(self.keys) and self.keys.item(at) == key
        return bool(has_the_tile and self.tiles.item(at, y % HEIGHT) >> x % WIDTH & 1)

    def __iter__(self) -> Iterator[Cell]:
        for columns, rows in self.coordinates():
            yield from zip(columns.tolist(), rows.tolist(), strict=True)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, PackedCells):
            return np.array_equal(self.keys, other.keys) and np.array_equal(self.tiles, other.tiles)
        return NotImplemented if isinstance(other, BulkCells) else super().__eq__(other)

    def _combined(self, other: "PackedCells", how: Bitwise) -> "PackedCells":
        keys = distinct(np.concatenate([self.keys, other.keys]))
        return from_tiles(keys, how(self.tiles_at(keys), other.tiles_at(keys)))

    def tiles_at(self, keys: Integers) -> Words:
        """This set's tile, or zeros, at each sorted key. `keys` must include all of the set's."""
        tiles = np.zeros((len(keys), HEIGHT), np.uint64)
        tiles[np.searchsorted(keys, self.keys)] = self.tiles
        return tiles

    def words_at(self, lefts: Integers, rows: Integers) -> Words:
        """This set's words at the given positions, as yielded by another set's `words`."""
        if not self:
            return np.zeros(len(rows), np.uint64)
        keys = key_of(lefts // WIDTH, rows // HEIGHT)
        at = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[at] == keys, self.tiles[at, rows % HEIGHT], 0)

    def alike(self, cells: Set[Cell]) -> "PackedCells":
        return pack(cells)

    def packed(self) -> "PackedCells":
        return self

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __repr__(self) -> str:
        return f"<{len(self)} packed cells>"

    def digest(self) -> bytes:
        """A hash of the cells, for comparing sets."""
        return blake2b(self.keys.tobytes() + self.tiles.tobytes(), digest_size=16).digest()

    def words(self) -> Iterator[tuple[Integers, Integers, Words]]:
        """(first column, row, bits) of the words with life, in reading order, in batches."""
        across, down = position_of(self.keys)
        # A batch holds whole bands of tiles, or its rows would be out of order.
        cuts = distinct(np.searchsorted(down, down[::_TILES_AT_ONCE])).tolist()
        for start, stop in pairwise([*cuts, len(down)]):
            places = start * HEIGHT + np.flatnonzero(self.tiles[start:stop] != 0)
            rows = (down[places // HEIGHT] - down[start]) * HEIGHT + (places & HEIGHT - 1)
            # NumPy sorts narrow integer types much faster.
            order = np.argsort(rows.astype(np.min_scalar_type(rows[-1] + HEIGHT)), kind="stable")
            for first in range(0, len(order), _TILES_AT_ONCE * 16):
                some = order[first : first + _TILES_AT_ONCE * 16]
                lefts = across[places[some] // HEIGHT] * WIDTH
                yield lefts, down[start] * HEIGHT + rows[some], self.tiles.take(places[some])

    def coordinates(self) -> Iterator[tuple[Integers, Integers]]:
        """(columns, rows) of the cells, in reading order, in batches."""
        for lefts, rows, words in self.words():
            word, bit = lit_bits(words)
            yield lefts[word] + bit, rows[word]

    def within(self, box: Box) -> "PackedCells":
        across, down = position_of(self.keys)
        near = (across >= box.left // WIDTH) & (across <= box.right // WIDTH)
        near &= (down >= box.top // HEIGHT) & (down <= box.bottom // HEIGHT)
        return self if near.all() else PackedCells(self.keys[near], self.tiles[near])

    def shifted(self, across: int, down: int) -> "PackedCells":
        if across == down == 0:
            return self
        if box := self.box:
            check_coordinates(
                box.left + across, box.right + across, box.top + down, box.bottom + down
            )
        packer = Packer()
        for lefts, rows, words in self.words():
            packer.add_words(lefts + across, rows + down, words)
        return packer.finish()

    def slanted_span(self) -> tuple[int, int]:
        places = [columns - rows // 2 for columns, rows in self.coordinates()]
        return min(int(some.min()) for some in places), max(int(some.max()) for some in places)

    @cached_property
    def population(self) -> int:
        return int(np.bitwise_count(self.tiles).sum(dtype=np.int64))

    @cached_property
    def box(self) -> Box | None:
        if not self:
            return None
        across, down = position_of(self.keys)
        first, last = int(across.min()), int(across.max())
        west, east = (
            int(np.bitwise_or.reduce(self.tiles[across == a], None)) for a in (first, last)
        )
        north, south = (self.tiles[down == d].any(axis=0) for d in (down[0], down[-1]))
        left, right = (
            first * WIDTH + (west & -west).bit_length() - 1,
            last * WIDTH + east.bit_length(),
        )
        top = int(down[0]) * HEIGHT + int(north.argmax())
        bottom = int(down[-1]) * HEIGHT + HEIGHT - int(south[::-1].argmax())
        return Box(left, top, right - left, bottom - top)


class Packer:
    """Gathers cells, in any order and with repeats, into a packed set."""

    def __init__(self) -> None:
        self._keys = np.zeros(0, np.int64)
        self._slots = np.zeros(0, np.int64)
        self._tiles = np.zeros((0, HEIGHT), np.uint64)

    @property
    def tile_count(self) -> int:
        return len(self._keys)

    def add_cells(self, columns: Integers, rows: Integers) -> None:
        bits = np.uint64(1) << (columns % WIDTH).astype(np.uint64)
        self.add_aligned(columns // WIDTH, rows, bits)

    def add_words(self, lefts: Integers, rows: Integers, words: Words) -> None:
        """Add rows of up to 48 cells, whose lowest bit is at column `lefts`."""
        across = lefts // WIDTH
        shift = (lefts - across * WIDTH).astype(np.uint64)
        self.add_aligned(across, rows, (words << shift) & ROW_MASK)
        self.add_aligned(across + 1, rows, words >> (np.uint64(WIDTH) - shift))

    def add_aligned(self, across: Integers, rows: Integers, words: Words) -> None:
        """Add words that are aligned to tiles. `across` counts tiles, not cells."""
        if not words.all():
            kept = np.flatnonzero(words)
            across, rows, words = across[kept], rows[kept], words[kept]
        if len(words):
            slots = self._slots_of(key_of(across, rows // HEIGHT))
            np.bitwise_or.at(self._tiles.reshape(-1), slots * HEIGHT + rows % HEIGHT, words)

    def add_block(self, across: int, top: int, words: Words) -> None:
        """Add a rectangle of tile-aligned words, indexed [row, tile]."""
        (down, above), (rows, columns) = divmod(top, HEIGHT), words.shape
        bands = np.zeros((-(-(above + rows) // HEIGHT) * HEIGHT, columns), np.uint64)
        bands[above : above + rows] = words
        tiles = bands.reshape(-1, HEIGHT, columns).swapaxes(1, 2)
        band, column = np.nonzero(tiles.any(axis=2))
        slots = self._slots_of(key_of(across + column, down + band))
        self._tiles[slots] |= tiles[band, column]

    def _slots_of(self, keys: Integers) -> Integers:
        wanted = distinct(keys)
        new = wanted[
            np.searchsorted(self._keys, wanted) == np.searchsorted(self._keys, wanted, "right")
        ]
        used = len(self._keys) + len(new)
        check_tiles(used)
        if used > len(self._tiles):
            self._tiles.resize((min(used + used // 4, limits.TILES), HEIGHT), refcheck=False)
        at = np.searchsorted(self._keys, new)
        self._slots = np.insert(self._slots, at, np.arange(len(self._keys), used))
        self._keys = np.insert(self._keys, at, new)
        return self._slots[np.searchsorted(self._keys, keys)]

    def finish(self) -> PackedCells:
        return PackedCells(self._keys, self._tiles[self._slots])


def pack(cells: Iterable[Cell]) -> PackedCells:
    """Any cells of a flat grid as a packed set."""
    if isinstance(cells, BulkCells):
        return cells.packed()
    packer, numbers = Packer(), chain.from_iterable(cells)
    while batch := list(islice(numbers, _NUMBERS_AT_ONCE)):
        check_coordinates(min(batch), max(batch))
        columns, rows = np.array(batch, np.int64).reshape(-1, 2).T
        packer.add_cells(columns, rows)
    return packer.finish()


def from_tiles(keys: Integers, tiles: Words) -> PackedCells:
    """A packed set from tiles with sorted keys. Empty tiles are dropped."""
    lit = tiles.any(axis=1)
    return PackedCells(keys[lit], tiles[lit])


def check_tiles(count: int) -> None:
    """Raise `LimitError` if a pattern needs too many tiles."""
    if count > limits.TILES:
        raise LimitError(
            f"The pattern is spread over more than the limit of {limits.TILES:,} tiles of "
            f"{WIDTH}x{HEIGHT} cells."
        )


def check_population(count: int) -> None:
    if count > limits.CELLS:
        raise LimitError(f"The pattern has more than the limit of {limits.CELLS:,} live cells.")
