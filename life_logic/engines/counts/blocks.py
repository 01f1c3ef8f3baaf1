"""Blocks: regions with a byte for each cell's state, and if needed another for its past."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_logic.engines.counts.windows import Region
from life_logic.world import Cell
from life_logic.world.packed import (
    HEIGHT,
    WIDTH,
    Integers,
    PackedCells,
    Words,
    check_tiles,
    key_of,
    pack,
    position_of,
)
from life_logic.world.packed_cube import PackedCube, pack_cube
from life_logic.world.packing import words_of

Bytes = NDArray[np.uint8]

STATE, PAST = 0, 1
"""A cell's two bytes. Bit k of its past is set if it was alive k + 1 generations ago."""

FLAT_LAYER = 1
_TILES_IN_A_GROUP = (16, 4, 8)  # layers, bands and tiles across
_NO_TILES = np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((0, HEIGHT), np.uint64)


class Block(NamedTuple):
    region: Region
    cells: Bytes
    """Indexed [byte, layer, row, column]."""

    def occupied(self) -> Region | None:
        """The smallest region that holds every cell with a state or a past."""
        by_row, by_column = self.cells.max(axis=(0, 3)), self.cells.max(axis=(0, 1, 2))
        spans = []
        for span, lit in zip(
            self.region, (by_row.max(axis=1), by_row.max(axis=0), by_column), strict=True
        ):
            if not len(places := lit.nonzero()[0]):
                return None
            spans.append(span[places[0] : places[-1] + 1])
        return tuple(spans)


class Coding(NamedTuple):
    """How a world's bit planes correspond to the bytes."""

    state_planes: int
    memory: int
    dimensions: int

    @property
    def bytes_a_cell(self) -> int:
        return 2 if self.memory else 1

    def blocks_of(self, planes: Sequence[Set[Cell]]) -> Iterator[Block]:
        """The planes' cells, as a block for each group of packed tiles that lie close together."""
        places, plane_numbers, tiles = _tiles_in(list(map(self._by_layer, planes)))
        for members in _groups(places // _TILES_IN_A_GROUP):
            corner = places[members].min(axis=0)
            layers, bands, across = (places[members] - corner).T
            shape = len(planes), layers.max() + 1, bands.max() + 1, HEIGHT, across.max() + 1
            words = np.zeros(shape, "<u8")
            words[plane_numbers[members], layers, bands, :, across] = tiles[members]
            octets = words[..., None].view(np.uint8)[..., : WIDTH // 8]
            rows = octets.reshape(*shape[:2], -1, shape[-1] * WIDTH // 8)
            cells = self._as_bytes(np.unpackbits(rows, axis=-1, bitorder="little"))
            starts = (corner * (1, HEIGHT, WIDTH)).tolist()
            spans = zip(starts, cells.shape[1:], strict=True)
            yield Block(tuple(range(start, start + size) for start, size in spans), cells)

    def planes_of(self, blocks: Sequence[Block]) -> list[Set[Cell]]:
        return [self._plane_of(blocks, plane) for plane in range(self.state_planes + self.memory)]

    def _by_layer(self, cells: Set[Cell]) -> Mapping[int, PackedCells]:
        return pack_cube(cells).layers if self.dimensions == 3 else {FLAT_LAYER: pack(cells)}

    def _as_bytes(self, planes: Bytes) -> Bytes:
        if len(planes) == 1:
            return planes
        alive, *bits = planes[: self.state_planes]
        less_one, past = np.zeros_like(alive), np.zeros_like(alive)
        for place, lit in enumerate(bits):
            less_one |= lit << place
        for place, lit in enumerate(planes[self.state_planes :]):
            past |= lit << place
        return np.stack([alive + less_one + (less_one > 0), past][: self.bytes_a_cell])

    def _in_plane(self, cells: Bytes, plane: int) -> NDArray[np.bool_]:
        if plane == 0:
            return np.asarray(cells[STATE] == 1)
        if plane < self.state_planes:
            bits, place = np.maximum(cells[STATE], 1) - 1, plane - 1
        else:
            bits, place = cells[PAST], plane - self.state_planes
        return np.asarray((bits & 2**place) != 0)

    def _plane_of(self, blocks: Sequence[Block], plane: int) -> Set[Cell]:
        found = [_packed(block.region, self._in_plane(block.cells, plane)) for block in blocks]
        flats = _layers_of(*map(np.concatenate, zip(_NO_TILES, *found, strict=True)))
        if self.dimensions == 2:
            return flats.get(FLAT_LAYER, pack(()))
        return PackedCube(flats)


def _tiles_in(planes: Sequence[Mapping[int, PackedCells]]) -> tuple[Integers, Integers, Words]:
    """Every packed tile: its place as (layer, band, across), its plane's number, and its words."""
    places, numbers, tiles = [np.zeros((0, 3), np.int64)], [_NO_TILES[0]], [_NO_TILES[2]]
    for number, layers in enumerate(planes):
        for layer, flat in layers.items():
            across, band = position_of(flat.keys)
            places.append(np.stack([np.full_like(band, layer), band, across], axis=1))
            numbers.append(np.full_like(band, number))
            tiles.append(flat.tiles)
    return np.concatenate(places), np.concatenate(numbers), np.concatenate(tiles)


def _groups(rows: Integers) -> list[Integers]:
    """The numbers of the rows, in groups of equal rows."""
    order = np.lexsort(rows.T)
    starts = np.flatnonzero(np.diff(rows[order], axis=0).any(axis=1)) + 1
    return np.split(order, starts) if len(rows) else []


def _packed(region: Region, lit: NDArray[np.bool_]) -> tuple[Integers, Integers, Words]:
    """The packed tiles of a block's plane that are not empty: their layers, keys and words."""
    layers, rows, columns = region
    (top, above), (left, before) = divmod(rows.start, HEIGHT), divmod(columns.start, WIDTH)
    indented = np.zeros((len(layers) * len(rows), before + len(columns)), np.bool_)
    indented[:, before:] = lit.reshape(len(indented), -1)
    words = words_of(indented).reshape(len(layers), len(rows), -1)
    bands = np.zeros(
        (len(layers), -(-(above + len(rows)) // HEIGHT) * HEIGHT, words.shape[2]), "<u8"
    )
    bands[:, above : above + len(rows)] = words
    tiles = bands.reshape(len(layers), -1, HEIGHT, words.shape[2]).swapaxes(2, 3)
    layer, band, across = np.nonzero(tiles.any(axis=3))
    return layers.start + layer, key_of(left + across, top + band), tiles[layer, band, across]


def _layers_of(layers: Integers, keys: Integers, tiles: Words) -> dict[int, PackedCells]:
    """Each layer's cells. A packed tile that lies across several blocks comes in several parts."""
    if not len(keys):
        return {}
    order = np.lexsort([keys, layers])
    layers, keys = layers[order], keys[order]
    firsts = np.flatnonzero(np.r_[True, (layers[1:] != layers[:-1]) | (keys[1:] != keys[:-1])])
    check_tiles(len(firsts))
    layers, keys, tiles = layers[firsts], keys[firsts], np.bitwise_or.reduceat(tiles[order], firsts)
    cuts = [0, *(np.flatnonzero(np.diff(layers)) + 1).tolist(), len(layers)]
    return {int(layers[a]): PackedCells(keys[a:b], tiles[a:b]) for a, b in pairwise(cuts)}
