"""A quadtree in which equal squares are stored once, so that a regular pattern takes little room.

A node of level k is a square of side 2^k. A leaf is a square of bits; any other node is made of
four parts one level down: nw, ne, sw and se. Each level is an array with a row for each node, and
its row 0 is empty space. So every operation here takes a whole level at a time.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.progress import heartbeat
from life_logic.world.cells import Box, Cell
from life_logic.world.packed import Integers

LEAF_LEVEL = 5
LEAF_SIDE = 2**LEAF_LEVEL

Leaves = NDArray[np.uint32]
"""A word for each row of a leaf, whose lowest bit is its first column."""
Numbers = NDArray[Any]
"""Integers of any size: an object array where 64 bits might overflow."""

_SIDES = {"west": [0, 2], "east": [1, 3], "north": [0, 1], "south": [2, 3]}
_ACROSS, _DOWN = np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1])


class Quadtree(NamedTuple):
    """A tree whose root is centred on the origin, as in Golly: see `corner_at`."""

    leaves: Leaves
    branches: tuple[Integers, ...]
    """The levels above the leaves, from the lowest up. The very last row is the root."""

    @property
    def level(self) -> int:
        return LEAF_LEVEL + len(self.branches)

    @property
    def root(self) -> int:
        return len(self.branches[-1]) - 1


class Placed(NamedTuple):
    """Nodes of one level, with their positions counted in nodes from `corner`."""

    nodes: Integers
    across: Numbers
    down: Numbers
    corner: Cell


def corner_at(level: int) -> Cell:
    """The top-left cell of a root of this level."""
    half = 2 ** (level - 1)
    return -half, 1 - half


def distinct_rows(rows: NDArray[Any]) -> tuple[NDArray[Any], Integers]:
    """The unique rows, sorted, with a zero row first; and each input row's index among them."""
    heartbeat()
    rows = np.ascontiguousarray(np.concatenate([np.zeros((1, rows.shape[1]), rows.dtype), rows]))
    as_bytes = rows.view(f"S{rows[0].nbytes}")[:, 0]
    order = as_bytes.argsort()
    in_order = as_bytes[order]
    is_new = np.concatenate([[True], in_order[1:] != in_order[:-1]])
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = is_new.cumsum() - 1
    return rows[order[is_new]], numbers[1:]


def built(leaves: Leaves, branches: Sequence[Integers]) -> Quadtree:
    """Build a tree from levels that may have duplicate rows, all reachable from the root.

    The result is canonical, so trees of the same cells have equal arrays.
    """
    leaves, numbers = distinct_rows(leaves)
    levels = []
    for parts in branches:
        level, numbers = distinct_rows(numbers[parts])
        levels.append(level)
    return _without_empty_border(Quadtree(leaves, tuple(levels)))


def _without_empty_border(tree: Quadtree) -> Quadtree:
    levels = list(tree.branches)
    while len(levels) > 1:
        quarters = levels[-2][levels[-1][-1]]
        inner = quarters[range(4), range(3, -1, -1)]
        if np.count_nonzero(inner) < np.count_nonzero(quarters):
            break
        levels[-2:] = [distinct_rows(inner[None])[0]]
    if len(levels) > limits.TREE_LEVELS - LEAF_LEVEL:
        raise LimitError(f"The pattern is wider than the limit of 2^{limits.TREE_LEVELS} cells.")
    return Quadtree(tree.leaves, tuple(levels))


def widened(tree: Quadtree, level: int) -> Quadtree:
    """The same cells under a root of at least this level."""
    levels = list(tree.branches)
    for _ in range(level - tree.level if tree.root else 0):
        inner = levels.pop()[-1]
        quarters, numbers = distinct_rows(np.diag(inner)[:, ::-1])
        levels += [quarters, distinct_rows(numbers[None])[0]]
    levels += [levels[-1]] * (level - LEAF_LEVEL - len(levels))  # an empty tree is all zeros
    return Quadtree(tree.leaves, tuple(levels))


def overlaid(trees: Sequence[Quadtree], combine: Callable[..., Leaves]) -> Quadtree:
    """Combine trees leaf by leaf, applying `combine` to the leaves at each position."""
    level = max(tree.level for tree in trees)
    trees = [widened(tree, level) for tree in trees]
    stacks = distinct_rows(np.array([[tree.root for tree in trees]]))[0]
    branches = []
    for height in reversed(range(level - LEAF_LEVEL)):
        parts = [tree.branches[height][stacks[:, i]] for i, tree in enumerate(trees)]
        stacks, numbers = distinct_rows(np.stack(parts, axis=2).reshape(-1, len(trees)))
        branches.append(numbers.reshape(-1, 4))
    leaves = combine(*(tree.leaves[stacks[:, i]] for i, tree in enumerate(trees)))
    return built(leaves, branches[::-1])


def cut_out(tree: Quadtree, corner: Cell, level: int) -> Quadtree:
    """Cut the square of this level at `corner` out of a tree, as the root of a new tree.

    Each new node comes from a *window* of 2x2 old nodes, always at the same offset.
    """
    reach = max(abs(part) for part in corner) + 2**level
    tree = widened(tree, reach.bit_length() + 2)
    left, top = (ours - theirs for ours, theirs in zip(corner, corner_at(tree.level), strict=True))
    windows, branches = distinct_rows(np.array([[tree.root, 0, 0, 0]]))[0], []
    for below in reversed(range(LEAF_LEVEL, tree.level)):
        parts = tree.branches[below - LEAF_LEVEL][windows]
        grids = parts.reshape(-1, 2, 2, 2, 2).swapaxes(2, 3).reshape(-1, 4, 4)
        x, y = left >> below & 1, top >> below & 1
        if below >= level:  # still on the way down to the square
            windows = grids[-1:, y : y + 2, x : x + 2].reshape(-1, 4)
            continue
        four = [grids[:, y + j : y + j + 2, x + i : x + i + 2] for j in (0, 1) for i in (0, 1)]
        windows, numbers = distinct_rows(np.stack(four, axis=1).reshape(-1, 4))
        branches.append(numbers.reshape(-1, 4))
    nw, ne, sw, se = (tree.leaves[windows[:, i]].astype(np.uint64) for i in range(4))
    rows = np.hstack([nw | ne << LEAF_SIDE, sw | se << LEAF_SIDE])
    leaves = rows[:, top % LEAF_SIDE :][:, :LEAF_SIDE] >> left % LEAF_SIDE
    return built(leaves.astype(np.uint32), branches[::-1])


def from_leaves(leaves: Leaves, across: Integers, down: Integers) -> Quadtree:
    """Build a tree from leaves at distinct positions, counted in leaves from the one at [0,1]."""
    leaves = np.concatenate([np.zeros((1, LEAF_SIDE), np.uint32), leaves])
    farthest = max(int(abs(places).max(initial=0)) for places in (across, down))
    height = farthest.bit_length() + 1
    across, down = across + 2 ** (height - 1), down + 2 ** (height - 1)
    nodes, branches = np.arange(1, len(leaves)), []
    for _ in range(height):
        heartbeat()
        order = np.lexsort((across >> 1, down >> 1))
        quarter = ((across & 1) + 2 * (down & 1))[order]
        across, down = across[order] >> 1, down[order] >> 1
        is_new = np.ones(len(order), np.bool_)
        is_new[1:] = (across[1:] != across[:-1]) | (down[1:] != down[:-1])
        parents = np.zeros((1 + np.count_nonzero(is_new), 4), np.int64)
        parents[np.cumsum(is_new), quarter] = nodes[order]
        branches.append(parents)
        nodes, across, down = np.arange(1, len(parents)), across[is_new], down[is_new]
    return built(leaves, branches)


def total(tree: Quadtree, of_each_leaf: Integers) -> int:
    """The sum of a value per leaf, at most its cell count, over every occurrence of a leaf."""
    sums: Numbers = of_each_leaf.astype(np.int64)
    for level, parts in enumerate(tree.branches, start=LEAF_LEVEL + 1):
        sums = (sums.astype(object) if level == 32 else sums)[parts].sum(axis=1)
    return int(sums[-1])


def bounding_box(tree: Quadtree) -> Box | None:
    if not tree.root:
        return None
    left, top = corner_at(tree.level)
    west, east, north, south = (
        _gap(tree, side, opposite)
        for side, opposite in zip(_SIDES, ("east", "west", "south", "north"), strict=True)
    )
    return Box(left + west, top + north, 2**tree.level - west - east, 2**tree.level - north - south)


def _gap(tree: Quadtree, side: str, opposite: str) -> int:
    """How many empty columns or rows lie along one side of the root."""
    gap, outermost = 0, np.array([tree.root])
    for below in reversed(range(LEAF_LEVEL, tree.level)):
        parts = tree.branches[below - LEAF_LEVEL][outermost]
        half = parts[:, _SIDES[side]]
        if not half.any():
            gap, half = gap + 2**below, parts[:, _SIDES[opposite]]
        outermost = np.flatnonzero(np.bincount(half.reshape(-1)))
    bits = bits_of(np.bitwise_or.reduce(tree.leaves[outermost]))
    lines = np.flatnonzero(bits.any(axis=0 if side in ("west", "east") else 1))
    return gap + int(lines[0] if side in ("west", "north") else LEAF_SIDE - 1 - lines[-1])


def bits_of(leaves: Leaves) -> NDArray[np.bool_]:
    """Each row's cells, along a new last axis."""
    octets = np.ascontiguousarray(leaves, dtype="<u4")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, bitorder="little").view(np.bool_)


def placed(tree: Quadtree, box: Box, level: int = LEAF_LEVEL) -> Placed:
    """The non-empty nodes of a level, below the root's, that touch the box."""
    corner = corner_at(tree.level)
    left, top = box.left - corner[0], box.top - corner[1]
    right, bottom = left + box.width - 1, top + box.height - 1
    nodes = np.array([tree.root])
    kind = np.int64 if max(abs(left), abs(top)) >> tree.level < 2**60 else object
    across, down = (np.array([-(start >> tree.level)], kind) for start in (left, top))
    for below in reversed(range(level, tree.level)):
        heartbeat()
        last_across, last_down = (
            (right >> below) - (left >> below),
            (bottom >> below) - (top >> below),
        )
        if max(last_across, last_down) >= 2**60:
            across, down = across.astype(object), down.astype(object)
        nodes = tree.branches[below - LEAF_LEVEL][nodes]
        across = 2 * across[:, None] + _ACROSS - (left >> below & 1)
        down = 2 * down[:, None] + _DOWN - (top >> below & 1)
        seen = (nodes > 0) & (across >= 0) & (across <= last_across)
        seen &= (down >= 0) & (down <= last_down)
        nodes, across, down = nodes[seen], across[seen], down[seen]
    first = corner[0] + (left >> level << level), corner[1] + (top >> level << level)
    return Placed(nodes, across, down, first)


def paint(tree: Quadtree, box: Box, scale: int, array: NDArray[np.bool_]) -> None:
    """Set each item whose square of the box has life in it. The scale is a power of two.

    The cost follows the array's size, not the pattern's.
    """
    rows, columns = array.shape
    item_level = scale.bit_length() - 1
    level = max(item_level, LEAF_LEVEL)
    # Cutting the tree out at the box's corner aligns its nodes with the array's items.
    top_level = max(level + 1, (max(box.width, box.height) - 1).bit_length())
    tree = widened(cut_out(tree, (box.left, box.top), top_level), top_level)
    left, top = corner_at(tree.level)
    nodes, across, down, _ = placed(tree, Box(left, top, box.width, box.height), level)
    across, down = across.astype(np.int64), down.astype(np.int64)
    if item_level >= LEAF_LEVEL:
        array[down, across] = True
        return
    items = LEAF_SIDE // scale  # on a leaf's side
    pictures = bits_of(tree.leaves).reshape(-1, items, scale, items, scale).max(axis=(2, 4))
    blocks = np.zeros((-(-rows // items), items, -(-columns // items), items), np.bool_)
    blocks[down, :, across] = pictures[nodes]
    array[:] = blocks.reshape(len(blocks) * items, -1)[:rows, :columns]
