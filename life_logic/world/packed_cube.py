"""A set of the cube's cells stored as bits: each layer with life in it is a packed flat set."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cached_property
from hashlib import blake2b
from itertools import chain, islice
from types import MappingProxyType
from typing import NoReturn

import numpy as np

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.progress import heartbeat
from life_logic.world.cells import Bitwise, Box, BulkCube, Cell, check_coordinates
from life_logic.world.packed import Integers, PackedCells, Packer, check_tiles, pack

_CELLS_AT_ONCE = 2**16
_NO_CELLS = pack(())


class PackedCube(BulkCube):
    def __init__(self, layers: Mapping[int, PackedCells]) -> None:
        """`layers` gives the flat cells of each layer. Empty ones are dropped."""
        self._layers = {int(layer): layers[layer] for layer in sorted(layers) if layers[layer]}
        check_layers(len(self._layers))
        check_tiles(sum(len(flat.keys) for flat in self._layers.values()))

    @property
    def layers(self) -> Mapping[int, PackedCells]:
        return MappingProxyType(self._layers)

    def layer(self, number: int) -> PackedCells:
        """The flat cells of any one layer."""
        return self._layers.get(number, _NO_CELLS)

    def __bool__(self) -> bool:
        return bool(self._layers)

    def __contains__(self, cell: object) -> bool:
        match cell:
            case (column, row, int() | np.integer() as layer):
                return (column, row) in self.layer(int(layer))
        return False

    def __iter__(self) -> Iterator[Cell]:
        for columns, rows, layers in self.coordinates():
            yield from zip(columns.tolist(), rows.tolist(), layers.tolist(), strict=True)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, PackedCube):
            return self._layers == other._layers
        return super().__eq__(other)

    def __hash__(self) -> int:
        return self._hash()  # that of an equal frozenset, without making one

    def _combined(self, other: "PackedCube", how: Bitwise) -> "PackedCube":
        numbers = self._layers.keys() | other._layers.keys()
        return cube_of((n, self.layer(n)._combined(other.layer(n), how)) for n in numbers)

    def __repr__(self) -> str:
        return f"<{len(self)} packed cells of the cube>"

    def alike(self, cells: Set[Cell]) -> "PackedCube":
        return pack_cube(cells)

    def packed(self) -> NoReturn:
        raise TypeError("The cube's cells are not one flat set. Take its layers.")

    def slanted_span(self) -> NoReturn:
        raise TypeError("The cube has no hexagons.")

    def digest(self) -> bytes:
        """A hash of the cells, for comparing sets."""
        digest = blake2b(digest_size=16)
        for layer, flat in self._layers.items():
            digest.update(b"%d:%b" % (layer, flat.digest()))
        return digest.digest()

    def coordinates(self) -> Iterator[tuple[Integers, Integers, Integers]]:
        """(columns, rows, layers) of the cells, in reading order, in batches."""
        for layer, flat in self._layers.items():
            for columns, rows in flat.coordinates():
                yield columns, rows, np.full_like(rows, layer)

    def within(self, box: Box) -> "PackedCube":
        return PackedCube({layer: flat.within(box) for layer, flat in self._layers.items()})

    def extent(self) -> list[range]:
        if not self:
            return []
        return [*super().extent(), range(min(self._layers), max(self._layers) + 1)]

    def shifted(self, across: int, down: int, on: int = 0) -> "PackedCube":
        if self:
            check_coordinates(min(self._layers) + on, max(self._layers) + on)
        return cube_of((n + on, flat.shifted(across, down)) for n, flat in self._layers.items())

    @cached_property
    def population(self) -> int:
        return sum(flat.population for flat in self._layers.values())

    @cached_property
    def box(self) -> Box | None:
        boxes = [flat.box for flat in self._layers.values() if flat.box]
        if not boxes:
            return None
        left, top = min(box.left for box in boxes), min(box.top for box in boxes)
        right, bottom = max(box.right for box in boxes), max(box.bottom for box in boxes)
        return Box(left, top, right - left + 1, bottom - top + 1)


def cube_of(layers: Iterable[tuple[int, PackedCells]]) -> PackedCube:
    """A cube from (layer, its cells). It stops at a limit before the other layers are made."""
    kept, tiles = {}, 0
    for layer, flat in layers:
        heartbeat()
        if flat:
            kept[layer] = flat
            check_layers(len(kept))
            check_tiles(tiles := tiles + len(flat.keys))
    return PackedCube(kept)


def pack_cube(cells: Iterable[Cell]) -> PackedCube:
    """Any cells of the cube as a packed set."""
    if isinstance(cells, PackedCube):
        return cells
    packers, tiles = defaultdict[int, Packer](Packer), 0
    numbers = chain.from_iterable(cells)
    while batch := list(islice(numbers, 3 * _CELLS_AT_ONCE)):
        check_coordinates(min(batch), max(batch))
        columns, rows, layers = np.array(batch, np.int64).reshape(-1, 3).T
        order = np.argsort(layers)
        found, starts = np.unique(layers[order], return_index=True)
        check_layers(len(packers.keys() | found.tolist()))
        for layer, share in zip(found.tolist(), np.split(order, starts[1:]), strict=True):
            tiles -= packers[layer].tile_count
            packers[layer].add_cells(columns[share], rows[share])
            tiles += packers[layer].tile_count
            check_tiles(tiles)
    return PackedCube({layer: packer.finish() for layer, packer in packers.items()})


def pack_in(dimensions: int, cells: Iterable[Cell]) -> PackedCells | PackedCube:
    """Cells with so many coordinates, of a flat grid or of the cube, as a packed set."""
    return pack_cube(cells) if dimensions == PackedCube.dimensions else pack(cells)


def check_layers(count: int) -> None:
    if count > limits.LAYERS:
        raise LimitError(
            f"The pattern has live cells in more than the limit of {limits.LAYERS:,} layers."
        )
