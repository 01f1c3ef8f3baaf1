"""Draws a quadtree into an array, at a cost that follows the array's size, not the pattern's."""

import numpy as np
from numpy.typing import NDArray

from life_logic.world.cells import Box
from life_logic.world.quadtree import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Quadtree,
    bits_of,
    corner_at,
    cut_out,
    placed,
    widened,
)


def paint(tree: Quadtree, box: Box, scale: int, array: NDArray[np.bool_]) -> None:
    """Set each item whose square of the box has life in it. The scale is a power of two."""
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
