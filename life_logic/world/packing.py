"""Packed cells to and from tuples, runs and NumPy arrays."""

from collections.abc import Iterable, Iterator, Set
from itertools import chain, islice, pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError
from life_logic.world.cells import Box, Cell, check_coordinates
from life_logic.world.packed import (
    HEIGHT,
    WIDTH,
    Integers,
    PackedCells,
    Packer,
    Words,
    bits_of,
    check_population,
    check_tiles,
    distinct,
    position_of,
)

_AT_ONCE = 2**17


def pack(cells: Iterable[Cell]) -> PackedCells:
    """Any cells as a packed set."""
    if isinstance(cells, PackedCells):
        return cells
    packer, numbers = Packer(), chain.from_iterable(cells)
    while batch := list(islice(numbers, _AT_ONCE)):
        check_coordinates(min(batch), max(batch))
        columns, rows = np.array(batch, np.int64).reshape(-1, 2).T
        packer.add_aligned(
            columns // WIDTH, rows, np.uint64(1) << (columns % WIDTH).astype(np.uint64)
        )
    return packer.finish()


def united(first: Set[Cell], second: Set[Cell]) -> PackedCells:
    """The cells of either set."""
    keys, ours, theirs = _aligned(pack(first), pack(second))
    return PackedCells(keys, ours | theirs)


def without(first: Set[Cell], second: Set[Cell]) -> PackedCells:
    """The cells of the first set that are not in the second."""
    keys, ours, theirs = _aligned(pack(first), pack(second))
    lit = (tiles := ours & ~theirs).any(axis=1)
    return PackedCells(keys[lit], tiles[lit])


def _aligned(first: PackedCells, second: PackedCells) -> tuple[Integers, Words, Words]:
    keys = distinct(np.concatenate([first.keys, second.keys]))
    tiles = np.zeros((2, len(keys), HEIGHT), np.uint64)
    for layer, cells in zip(tiles, (first, second), strict=True):
        layer[np.searchsorted(keys, cells.keys)] = cells.tiles
    return keys, tiles[0], tiles[1]


def add_runs(packer: Packer, lefts: Integers, rows: Integers, lengths: Integers) -> None:
    """Add horizontal runs of live cells, given in reading order."""
    first = lefts // WIDTH
    pieces = (lefts + lengths - 1) // WIDTH - first + 1
    check_tiles(int(pieces.max(initial=0)))
    ends = np.cumsum(pieces)
    cuts = distinct(np.searchsorted(ends, np.arange(0, pieces.sum(), 2 * _AT_ONCE))).tolist()
    for start, stop in pairwise([*cuts, len(ends)]):
        # Cut each run at the tile borders that it crosses, then join the pieces of each word.
        run = np.repeat(np.arange(start, stop), pieces[start:stop])
        before = ends - pieces
        across = (first - before)[run] + np.arange(before[start], ends[stop - 1])
        low = lefts[run] - across * WIDTH
        high = np.minimum(low + lengths[run], WIDTH)
        words = ((1 << high) - (1 << np.maximum(low, 0))).view(np.uint64)
        row = rows[run]
        heads = np.flatnonzero(np.r_[True, (across[1:] != across[:-1]) | (row[1:] != row[:-1])])
        packer.add_aligned(across[heads], row[heads], np.bitwise_or.reduceat(words, heads))


def runs(cells: Set[Cell]) -> Iterator[tuple[Integers, Integers, Integers]]:
    """(lefts, rows, lengths) of the longest horizontal runs, in reading order, in batches."""
    held: tuple[Integers, ...] = ()
    for columns, rows in pack(cells).coordinates():
        heads = np.flatnonzero(np.r_[True, (np.diff(columns) != 1) | (np.diff(rows) != 0)])
        lefts, rows, lengths = columns[heads], rows[heads], np.diff(heads, append=len(columns))
        if held and (held[0][-1] + held[2][-1], held[1][-1]) == (lefts[0], rows[0]):
            lefts[0], lengths[0] = held[0][-1], held[2][-1] + lengths[0]
            held = tuple(part[:-1] for part in held)
        if held and len(held[0]):
            yield held[0], held[1], held[2]
        held = lefts, rows, lengths
    if held:
        yield held[0], held[1], held[2]


def words_of(bits: NDArray[np.bool_]) -> Words:
    """Rows of cells as rows of 48-cell words."""
    rows, columns = bits.shape
    count = -(-columns // WIDTH)
    octets = np.zeros((rows, count * 6), np.uint8)
    octets[:, : -(-columns // 8)] = np.packbits(bits, axis=1, bitorder="little")
    padded = np.zeros((rows, count, 8), np.uint8)
    padded[..., :6] = octets.reshape(rows, count, 6)
    return padded.view("<u8")[..., 0]


def from_bands(bands: Iterable[NDArray[np.bool_]], left: int, top: int) -> PackedCells:
    """The cells of some arrays, stacked one below another from [left,top]."""
    packer, population = Packer(), 0
    for band in bands:
        check_coordinates(left, top, left + band.shape[1], top + len(band))
        check_population(population := population + int(np.count_nonzero(band)))
        words = words_of(band)
        row, across = np.nonzero(words)
        packer.add_words(left + across * WIDTH, top + row, words[row, across])
        top += len(band)
    return packer.finish()


def as_bits(array: ArrayLike) -> NDArray[np.bool_]:
    """A caller's two-dimensional array of 0 and 1."""
    try:
        values = np.asarray(array)
    except ValueError:
        raise LifeLogicError("The rows of the array must all be of one length.") from None
    if values.ndim != 2 or not (values.dtype == np.bool_ or ((values == 0) | (values == 1)).all()):
        raise LifeLogicError("The array must have two dimensions and hold only 0 and 1.")
    return values.astype(np.bool_, copy=False)


def from_array(bits: NDArray[np.bool_], left: int, top: int) -> PackedCells:
    """The cells of an array, indexed [row, column], whose first item is at [left,top]."""
    return from_bands((bits[i : i + 256] for i in range(0, len(bits), 256)), left, top)


def to_array(cells: Set[Cell], box: Box, scale: int = 1) -> NDArray[np.bool_]:
    """The box's cells, indexed [row, column]. At a scale above 1, an item tells of a square."""
    shape = -(-box.height // scale), -(-box.width // scale)
    if shape[0] * shape[1] > 2 * limits.BOARD_SIDE**2:
        raise LimitError(f"An array of {box.width:,}x{box.height:,} cells is too large to make.")
    array, near = np.zeros(shape, np.bool_), pack(cells).within(box)
    if scale == 1:
        _paste_tiles(near, array, box)
        return array
    for columns, rows in near.coordinates():
        seen = (
            (columns >= box.left)
            & (columns <= box.right)
            & (rows >= box.top)
            & (rows <= box.bottom)
        )
        array[(rows[seen] - box.top) // scale, (columns[seen] - box.left) // scale] = True
    return array


def _paste_tiles(cells: PackedCells, array: NDArray[np.bool_], box: Box) -> None:
    across, down = position_of(cells.keys)
    corners = zip(
        (across * WIDTH - box.left).tolist(), (down * HEIGHT - box.top).tolist(), strict=True
    )
    for tile, (x, y) in zip(cells.tiles, corners, strict=True):
        target = array[max(y, 0) : y + HEIGHT, max(x, 0) : x + WIDTH]
        target[:] = bits_of(tile)[max(-y, 0) :, max(-x, 0) :][: target.shape[0], : target.shape[1]]
