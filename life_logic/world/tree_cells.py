"""A set of cells as a quadtree: any number of them, at any distance, if they are regular enough."""

import sys
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from hashlib import blake2b
from itertools import product
from typing import Any

import numpy as np

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.progress import heartbeat
from life_logic.world import quadtree
from life_logic.world.cells import (
    Bitwise,
    Box,
    BulkCells,
    Cell,
    bounding_box,
    keep_it_whole,
    shifted,
)
from life_logic.world.packed import HEIGHT, WIDTH, PackedCells, Packer, key_of, pack, position_of
from life_logic.world.packed import distinct as distinct_numbers
from life_logic.world.quadtree import LEAF_LEVEL, LEAF_SIDE, Quadtree

_LEAVES_ON_A_TILE = 6  # at most
_LEAVES_AT_ONCE = 4_096


class TreeCells(BulkCells):
    is_unlimited = True

    def __init__(self, tree: Quadtree) -> None:
        self.tree = tree

    @cached_property
    def population(self) -> int:
        return quadtree.total(self.tree, np.bitwise_count(self.tree.leaves).sum(axis=1))

    @cached_property
    def leaves_in_use(self) -> int:
        """The number of positions that hold a non-empty leaf."""
        return quadtree.total(self.tree, np.sign(self.tree.leaves.max(axis=1)))

    def __len__(self) -> int:
        if self.population > sys.maxsize:
            raise LimitError(
                "Python's len() cannot count so many cells. Use the world's population."
            )
        return self.population

    def __bool__(self) -> bool:
        return self.tree.root > 0

    def __contains__(self, cell: object) -> bool:
        match cell:
            case (int() | np.integer() as x, int() | np.integer() as y):
                left, top = quadtree.corner_at(self.tree.level)
                return self._holds(int(x) - left, int(y) - top)
        return False

    def _holds(self, x: int, y: int) -> bool:
        """Whether the cell at (x, y) from the root's corner is in the set."""
        tree, node = self.tree, self.tree.root
        if x >> tree.level or y >> tree.level:
            return False
        for below in reversed(range(LEAF_LEVEL, tree.level)):
            node = tree.branches[below - LEAF_LEVEL][node, (x >> below & 1) + 2 * (y >> below & 1)]
        return bool(tree.leaves[node, y % LEAF_SIDE] >> x % LEAF_SIDE & 1)

    def __iter__(self) -> Iterator[Cell]:
        nodes, across, down, (left, top) = self._every_leaf()
        order = np.argsort(across)
        order = order[np.argsort(down[order], kind="stable")]
        starts = np.flatnonzero(np.diff(down[order])) + 1
        for band in np.split(order, starts) if self else []:
            heartbeat()
            bits = quadtree.bits_of(self.tree.leaves[nodes[band]].T)
            lefts = [left + LEAF_SIDE * place for place in across[band].tolist()]
            first_row = top + LEAF_SIDE * int(down[band[0]])
            for row, leaf, column in np.argwhere(bits).tolist():
                yield lefts[leaf] + column, first_row + row

    def __eq__(self, other: object) -> bool:
        if isinstance(other, TreeCells):
            return self.digest() == other.digest()
        if isinstance(other, PackedCells):
            return self.population == other.population and self == as_tree(other)
        if isinstance(other, Set):
            return self.population == len(other) and all(cell in self for cell in other)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(self)) if self.population <= limits.CELLS else hash(self.digest())

    def _combines_with(self, other: Set[Any]) -> bool:
        return isinstance(other, BulkCells)

    def _combined(self, other: Set[Cell], how: Bitwise) -> "TreeCells":
        return TreeCells(quadtree.overlaid([self.tree, as_tree(other).tree], how))

    def __repr__(self) -> str:
        return f"<{self.population} cells in a quadtree>"

    def alike(self, cells: Set[Cell]) -> "TreeCells":
        return as_tree(cells)

    def digest(self) -> bytes:
        """A hash of the cells, for comparing quadtrees."""
        leaves, branches = self.tree
        sizes = ascii([len(leaves), *map(len, branches)]).encode()
        return blake2b(sizes + leaves.tobytes() + np.concatenate(branches).tobytes()).digest()

    def shifted(self, across: int, down: int) -> "TreeCells":
        box = self.box
        if box is None or (across, down) == (0, 0):
            return self
        ends = box.left + across, box.right + across, box.top + down, box.bottom + down
        level = max(LEAF_LEVEL, (max(map(abs, ends)) + 1).bit_length()) + 1
        left, top = quadtree.corner_at(level)
        return TreeCells(quadtree.cut_out(self.tree, (left - across, top - down), level))

    def slanted_span(self) -> tuple[int, int]:
        return self.packed().slanted_span()

    def packed(self) -> PackedCells:
        return self._packed

    def within(self, box: Box) -> "TreeCells":
        level = max(LEAF_LEVEL + 1, (max(box.width, box.height) - 1).bit_length())
        square = TreeCells(quadtree.cut_out(self.tree, (box.left, box.top), level))
        left, top = quadtree.corner_at(level)
        return square.shifted(box.left - left, box.top - top)

    def check_listable(self) -> None:
        if self.population > limits.CELLS:
            raise LimitError(
                f"{self.population:,} live cells are too many to list: the limit is "
                f"{limits.CELLS:,}. {keep_it_whole()}"
            )
        self._check_spread()

    def _check_coordinates(self) -> None:
        if self.box and self.box.farthest > limits.COORDINATE:
            raise LimitError(
                f"A cell lies {self.box.farthest:,} cells from [0,0]; outside a quadtree the "
                f"limit is {limits.COORDINATE:,}. {keep_it_whole()}"
            )

    def _check_spread(self) -> None:
        if self.leaves_in_use > _LEAVES_ON_A_TILE * limits.TILES:
            raise _too_spread()

    def _every_leaf(self) -> quadtree.Placed:
        self._check_spread()
        return quadtree.placed(self.tree, self.box or Box(0, 0, 1, 1))

    @cached_property
    def box(self) -> Box | None:
        return quadtree.bounding_box(self.tree)

    @cached_property
    def _packed(self) -> PackedCells:
        self._check_coordinates()
        nodes, across, down, (left, top) = self._every_leaf()
        packer = Packer()
        for start in range(0, len(nodes), _LEAVES_AT_ONCE):
            heartbeat()
            words = self.tree.leaves[nodes[start : start + _LEAVES_AT_ONCE]]
            leaf, row = np.nonzero(words)
            lefts = left + LEAF_SIDE * across[start + leaf].astype(np.int64)
            rows = top + LEAF_SIDE * down[start + leaf].astype(np.int64) + row
            try:
                packer.add_words(lefts, rows, words[leaf, row].astype(np.uint64))
            except LimitError:
                raise _too_spread() from None
        return packer.finish()


def as_tree(cells: Iterable[Cell]) -> TreeCells:
    """Any cells of a flat grid as a quadtree."""
    if isinstance(cells, TreeCells):
        return cells
    if isinstance(cells, PackedCells):
        return _from_tiles(cells)
    listed = frozenset(cells)
    box = bounding_box(listed) or Box(0, 0, 1, 1)
    if box.farthest <= limits.COORDINATE:
        return _from_tiles(pack(listed))
    # Beyond the coordinate limit, each cluster is packed near the origin and shifted back.
    clusters: dict[Cell, set[Cell]] = {}
    for x, y in listed:
        clusters.setdefault((x >> 32 << 32, y >> 32 << 32), set()).add((x, y))
    trees = [as_tree(shifted(clusters[x, y], -x, -y)).shifted(x, y).tree for x, y in clusters]
    return TreeCells(quadtree.overlaid(trees, lambda *leaves: np.bitwise_or.reduce(leaves)))


def stacked(planes: Sequence[Set[Cell]]) -> Quadtree:
    """One tree for several bit planes. Each leaf has the rows of one plane after another."""
    trees = [as_tree(cells).tree for cells in planes]
    if len(trees) == 1:
        return trees[0]
    return quadtree.overlaid(trees, lambda *leaves: np.hstack(leaves))


def _from_tiles(cells: PackedCells) -> TreeCells:
    """Convert tiles to a quadtree. A tile is three strips of 16 columns, and a leaf is two."""
    across, down = position_of(cells.keys)
    strips = np.zeros((len(across), 3, 3 * LEAF_SIDE), np.uint16)
    first = LEAF_SIDE - 1  # leaves start at row 1, so a tile's row 0 ends the leaf above
    for i in range(3):
        strips[:, i, first : first + HEIGHT] = cells.tiles >> np.uint64(16 * i)
    halves = strips.reshape(-1, 3, 3, LEAF_SIDE)
    tile, strip, band = np.nonzero(halves.any(axis=3))
    columns = across[tile] * (WIDTH // 16) + strip
    keys = key_of(columns // 2, down[tile] * 2 + band - 1)
    places = distinct_numbers(keys)
    leaves = np.zeros((len(places), LEAF_SIDE), np.uint32)
    for side, which in product(range(2), range(3)):  # in each such group, no two share a leaf
        some = np.flatnonzero((columns % 2 == side) & (band == which))
        rows = halves[tile[some], strip[some], which].astype(np.uint32) << 16 * side
        leaves[np.searchsorted(places, keys[some])] |= rows
    return TreeCells(quadtree.from_leaves(leaves, *position_of(places)))


def _too_spread() -> LimitError:
    return LimitError(
        f"The pattern is spread over more than the limit of {limits.TILES:,} tiles of "
        f"{WIDTH}x{HEIGHT} cells. {keep_it_whole()}"
    )
