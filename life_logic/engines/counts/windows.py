"""Chooses the cells to step: in each tile, a window round all that life can get to for a while.

Any live cell can have an effect as far as the program's reach, each generation. Where a cluster of
life has no other near it, its bounding box grows only by the spread, which is often much less.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from math import prod
from typing import NamedTuple

Region = tuple[range, ...]
"""Some layers, rows and columns, in the order of an array's axes. A flat board is one layer."""

Tile = tuple[int, ...]
"""A tile's place along each axis."""

# What it costs to lay out a block, and a cell in it, as a number of cells stepped.
_BLOCK_AS_CELLS, _CELL_AS_CELLS = 500_000, 2
_LONGEST_STRETCH = 1_024  # generations; after those, the life may have shrunk
_SAMPLE = 16  # regions

_Reached = dict[Tile, Region]
"""The part of each tile that is within reach of one region."""


class Axis(NamedTuple):
    side: int
    """The board's cells along it count from 1 to this. It is 0 if they have no end."""
    wraps: bool
    tile: int
    """The length of a tile."""
    reach: int
    """How far along it a cell looks."""
    spread: int
    """How far along it the bounding box of all life can grow in a generation."""

    def pieces(self, span: range) -> Iterator[tuple[int, range, int]]:
        """The span, cut at the tiles' borders, as (tile, its cells there, shift).

        Adding the shift to those cells gives their place in the span. It is 0 but across a join.
        """
        start, stop = span.start, span.stop
        if self.side and not self.wraps:
            start, stop = max(start, 1), min(stop, self.side + 1)
        while start < stop:
            shift = (start - 1) // self.side * self.side if self.wraps else 0
            tile = (start - shift - 1) // self.tile
            end = min(stop - shift, (tile + 1) * self.tile + 1)
            if self.side:
                end = min(end, self.side + 1)
            yield tile, range(start - shift, end), shift
            start = end + shift


def pieces_of(region: Region, axes: Sequence[Axis]) -> Iterator[tuple[Tile, Region, Tile]]:
    """`Axis.pieces`, along all the axes at once."""
    for piece in product(*map(Axis.pieces, axes, region)):
        tile, cells, shift = zip(*piece, strict=True)
        yield tile, cells, shift


def with_halo(region: Region, axes: Sequence[Axis]) -> Region:
    """The region, and all the cells that its own look at."""
    pairs = zip(region, axes, strict=True)
    return tuple(range(span.start - axis.reach, span.stop + axis.reach) for span, axis in pairs)


def _hull(one: Region, other: Region) -> Region:
    pairs = zip(one, other, strict=True)
    return tuple(range(min(a.start, b.start), max(a.stop, b.stop)) for a, b in pairs)


def overlap(one: Region, other: Region) -> Region | None:
    pairs = zip(one, other, strict=True)
    shared = tuple(range(max(a.start, b.start), min(a.stop, b.stop)) for a, b in pairs)
    return shared if all(shared) else None


def slices(part: Region, whole: Region) -> tuple[slice, ...]:
    """Where a part lies in an array that holds the whole."""
    pairs = zip(part, whole, strict=True)
    return tuple(slice(a.start - b.start, a.stop - b.start) for a, b in pairs)


def volume(region: Region) -> int:
    return prod(map(len, region))


def windows_for(
    regions: Sequence[Region], axes: Sequence[Axis], generations: int
) -> dict[Tile, Region]:
    """The part of each tile that life in these regions can get to in so many generations."""
    if not regions:
        return {}
    # Regions can meet only where there can be life, which may be a small part of their reach.
    all_life = _bound(reduce(_hull, regions), axes, generations)
    reached = [_by_tile(_within_reach(one, axes, generations), all_life, axes) for one in regions]
    windows: dict[Tile, Region] = {}
    for cluster in _clusters(reached):
        bound = _bound(reduce(_hull, (regions[number] for number in cluster)), axes, generations)
        for number in cluster:
            for tile, cells in reached[number].items():
                if part := overlap(cells, bound):
                    windows[tile] = _hull(windows.get(tile, part), part)
    return dict(sorted(windows.items()))


def best_stretch(regions: Sequence[Region], axes: Sequence[Axis], effort: float) -> int:
    """The generations to make margins for, if stepping a cell takes this effort.

    Wide margins cost time in stepping, and narrow ones in being laid out often.
    """
    if not regions:
        return 1
    around_all, sample = reduce(_hull, regions), regions[:: 1 + len(regions) // _SAMPLE]
    laying_out = _BLOCK_AS_CELLS * (2 + len(regions) * (3 if axes[0].reach else 1))

    def cost(generations: int) -> float:
        apart = sum(volume(_within_reach(region, axes, generations)) for region in sample)
        cells = min(
            apart * len(regions) / len(sample), volume(_bound(around_all, axes, generations))
        )
        return effort * cells + (laying_out + _CELL_AS_CELLS * cells) / generations

    stretch, least = 1, cost(1)
    while stretch < _LONGEST_STRETCH and (longer := cost(2 * stretch)) < least:
        stretch, least = 2 * stretch, longer
    return stretch


def _within_reach(region: Region, axes: Sequence[Axis], generations: int) -> Region:
    pairs = zip(region, axes, strict=True)
    return tuple(_widened(span, axis, generations * axis.reach) for span, axis in pairs)


def _bound(box: Region, axes: Sequence[Axis], generations: int) -> Region:
    """Where the life in a box stays, if it meets no other. Across a join, it may meet itself."""
    spans = []
    for span, axis, far in zip(box, axes, _within_reach(box, axes, generations), strict=True):
        if axis.wraps and (far.start <= 1 or far.stop > axis.side):
            spans.append(range(1, axis.side + 1))
        else:
            spans.append(_widened(span, axis, generations * axis.spread))
    return tuple(spans)


def _widened(span: range, axis: Axis, margin: int) -> range:
    if axis.wraps and len(span) + 2 * margin >= axis.side:
        return range(1, axis.side + 1)
    if axis.side and not axis.wraps:
        return range(max(span.start - margin, 1), min(span.stop + margin, axis.side + 1))
    return range(span.start - margin, span.stop + margin)


def _by_tile(region: Region, bound: Region, axes: Sequence[Axis]) -> _Reached:
    """The region's part of each tile. It is cut to the bound, except along an axis that wraps."""
    spans = tuple(
        span if axis.wraps else range(max(span.start, end.start), min(span.stop, end.stop))
        for span, end, axis in zip(region, bound, axes, strict=True)
    )
    parts: _Reached = {}
    for tile, cells, _ in pieces_of(spans, axes):
        parts[tile] = _hull(parts[tile], cells) if tile in parts else cells
    return parts


def _clusters(reached: Sequence[_Reached]) -> Iterator[list[int]]:
    """The regions' numbers, in groups that reach no tile in common, and so cannot meet."""
    reaching: dict[Tile, list[int]] = defaultdict(list)
    for number, tiles in enumerate(reached):
        for tile in tiles:
            reaching[tile].append(number)
    unmet = set(range(len(reached)))
    while unmet:
        cluster = [unmet.pop()]
        for number in cluster:  # which grows meanwhile
            for tile in reached[number]:
                others = unmet.intersection(reaching.pop(tile, ()))
                cluster += others
                unmet -= others
        yield cluster
