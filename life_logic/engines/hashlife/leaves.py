"""HashLife's leaves, and its base case: the rule, applied to a block of 2x2 of them.

For a circuit they are the world's own leaves. A look-up in a decision tree serves one cell, where a
gate serves hundreds, so there it pays to memoise much smaller squares.
"""

import numpy as np
from numpy.typing import NDArray

from life_logic.engines.circuit.circuit import Circuit, gates_of
from life_logic.engines.circuit.decision_tree import DecisionTree
from life_logic.engines.circuit.machine import (
    BYTE,
    HALF_WORD,
    WORD,
    Module,
    Processor,
    Value,
    Writer,
    compiled,
    compiled_or_cached,
    vector_of,
)
from life_logic.engines.circuit.threads import address
from life_logic.engines.circuit.wiring import Sheet, next_state
from life_logic.world import Cell
from life_logic.world.bit_planes import state_planes
from life_logic.world.packed import Integers
from life_logic.world.quadtree import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Leaves,
    Quadtree,
    bits_of,
    distinct_rows,
)

_MOST_FUEL = 2**15  # some hundredths of a second, so that Ctrl-C is heard
_GATES_OF_A_SMALL_CIRCUIT = 100  # a larger one gets less fuel, as each base case takes longer

_LEAF = vector_of(HALF_WORD, LEAF_SIDE)
_PLANE_BYTES = 4 * LEAF_SIDE
_ROWS = 2 * LEAF_SIDE
_BLOCK = vector_of(WORD, _ROWS)

_SMALL_LEVEL = 2
_SMALL_SIDE = 2**_SMALL_LEVEL
_SMALL_BLOCK = 2 * _SMALL_SIDE
_LEAVES_AT_ONCE = 4_096  # of the world's, each of which is a kilobyte as bytes

_Squares = NDArray[np.uint8]
"""The states of squares of cells, indexed [square, row, column]."""


class PlaneLeaves:
    """The leaves for a circuit are the world's own: the rows of one bit plane after another."""

    level = LEAF_LEVEL
    tree_address = 0  # a circuit has its rule in its code

    def __init__(self, circuit: Circuit, processor: Processor) -> None:
        self.planes, self.words = len(circuit), len(circuit) * LEAF_SIDE
        self.rule = compiled(processor, _write_base_case, circuit)
        gates = max(len(gates_of(circuit)), _GATES_OF_A_SMALL_CIRCUIT)
        self.most_fuel = _MOST_FUEL * _GATES_OF_A_SMALL_CIRCUIT // gates

    def from_planes(self, tree: Quadtree) -> tuple[Leaves, list[Integers]]:
        return tree.leaves, list(tree.branches)

    def as_planes(self, leaves: Leaves, branches: list[Integers]) -> tuple[Leaves, list[Integers]]:
        return leaves, branches


def _write_base_case(module: Module, circuit: Circuit) -> None:
    """Emit code that advances four leaves by up to half a leaf's side, giving the central leaf.

    The cells outside the block are unknown. That spoils one more ring of cells each generation, but
    never reaches the centre.

    A row of the block is a word. The rows are cut into one band for each vector lane, so only a
    band's first and last rows need a move between lanes.
    """
    w = Writer(module, "rule", *[WORD] * 7)
    *leaves, generations, middle, _ = w.arguments
    planes, band = range(len(circuit)), _ROWS // w.lanes
    height = band + 2  # with a copy of the row above each band, and of the row below it
    sheet = Sheet(w, w.stack_room(w.vector, len(planes) * height), height)
    in_bands = [lane * band + row for row in range(band) for lane in range(w.lanes)]
    for plane in planes:
        rows = _block(w, leaves, plane)
        w.store(w.shuffled(rows, rows, in_bands), sheet.address(plane, 1))
    with w.loop(0, generations):
        for plane in planes:
            sheet.write(plane, 0, _rolled(w, sheet.cells(plane, band), -1))
            sheet.write(plane, band + 1, _rolled(w, sheet.cells(plane, 1), 1))
        sheet.step(circuit, (1, band + 1))
    margin = LEAF_SIDE // 2
    central = [in_bands.index(row) for row in range(margin, margin + LEAF_SIDE)]
    for plane in planes:
        rows = w.load(_BLOCK, sheet.address(plane, 1))
        rows = w.shuffled(rows, rows, central)
        leaf = w.code.trunc(w.code.lshr(rows, rows.type(margin)), _LEAF)
        w.store(leaf, middle, _PLANE_BYTES * plane)
    w.give()


def _block(w: Writer, leaves: list[Value], plane: int) -> Value:
    """One plane of the four leaves, as a word for each row."""
    nw, ne, sw, se = (w.load(_LEAF, leaf, _PLANE_BYTES * plane) for leaf in leaves)
    west, east = (
        w.code.zext(w.shuffled(*half, range(_ROWS)), _BLOCK) for half in ((nw, sw), (ne, se))
    )
    return w.code.or_(west, w.code.shl(east, _BLOCK(LEAF_SIDE)))


def _rolled(w: Writer, bands: Value, by: int) -> Value:
    return w.shuffled(bands, bands, [(lane + by) % w.lanes for lane in range(w.lanes)])


class SmallLeaves:
    """The leaves for a decision tree: a few cells, a byte each."""

    level, words = _SMALL_LEVEL, _SMALL_SIDE * _SMALL_SIDE // 4
    most_fuel = 2**17

    def __init__(self, tree: DecisionTree, processor: Processor) -> None:
        self.planes = len(state_planes(tree.states))
        self.rule = compiled_or_cached(processor, _write_small_base_case, tree.asked)
        self._tree = tree

    @property
    def tree_address(self) -> int:
        return address(self._tree.branches)

    def from_planes(self, tree: Quadtree) -> tuple[Leaves, list[Integers]]:
        """Cuts the world's leaves into quarters, again and again."""
        squares, branches = _as_states(tree.leaves, self.planes), list(tree.branches)
        for _ in range(LEAF_LEVEL - _SMALL_LEVEL):
            half = squares.shape[1] // 2
            quarters = squares.reshape(-1, 2, half, 2, half).swapaxes(2, 3)
            distinct, numbers = distinct_rows(quarters.reshape(-1, half * half))
            squares = distinct.reshape(-1, half, half)
            branches.insert(0, numbers.reshape(-1, 4))
        return squares.reshape(len(squares), -1).view(np.uint32), branches

    def as_planes(self, leaves: Leaves, branches: list[Integers]) -> tuple[Leaves, list[Integers]]:
        small = leaves.view(np.uint8).reshape(-1, _SMALL_SIDE, _SMALL_SIDE)
        joins = LEAF_LEVEL - _SMALL_LEVEL
        *lower, top = branches[:joins]
        for parts in lower:
            small = _joined(small, parts)
        batches = np.split(top, range(_LEAVES_AT_ONCE, len(top), _LEAVES_AT_ONCE))
        planes = [_as_bits(_joined(small, parts), self.planes) for parts in batches]
        return np.concatenate(planes), branches[joins:]


def _joined(squares: _Squares, parts: Integers) -> _Squares:
    side = squares.shape[1]
    return (
        squares[parts].reshape(-1, 2, 2, side, side).swapaxes(2, 3).reshape(-1, 2 * side, 2 * side)
    )


def _as_states(leaves: Leaves, planes: int) -> _Squares:
    alive, *further = np.hsplit(leaves, planes)
    less_one = np.zeros((len(leaves), LEAF_SIDE, LEAF_SIDE), np.uint8)
    for place, rows in enumerate(further):
        less_one |= bits_of(rows).view(np.uint8) << place
    states: _Squares = less_one + ((less_one > 0) | bits_of(alive))
    return states


def _as_bits(squares: _Squares, planes: int) -> Leaves:
    less_one = np.maximum(squares, 1) - 1
    lit = [squares == 1, *(less_one & 2**place for place in range(planes - 1))]
    packed = [
        np.packbits(cells.reshape(len(squares), -1), axis=1, bitorder="little") for cells in lit
    ]
    return np.hstack(packed).view("<u4")


def _write_small_base_case(module: Module, asked: tuple[Cell, ...]) -> None:
    """Like `_write_base_case`. The tree is an argument of the code, which so knows no rule.

    Each generation needs one ring of cells less than the one before.
    """
    w = Writer(module, "rule", *[WORD] * 7)
    *leaves, generations, middle, tree = w.arguments
    blocks = [w.stack_room(BYTE, _SMALL_BLOCK**2) for _ in range(2)]
    row_of_a_leaf = vector_of(BYTE, _SMALL_SIDE)
    for number, leaf in enumerate(leaves):
        top, left = number // 2 * _SMALL_SIDE, number % 2 * _SMALL_SIDE
        for row in range(_SMALL_SIDE):
            cells = w.load(row_of_a_leaf, leaf, row * _SMALL_SIDE)
            w.store(cells, blocks[0], (top + row) * _SMALL_BLOCK + left)
    margin = _SMALL_SIDE // 2
    with w.loop(w.sum(margin + 1, (generations, -1)), margin + 1, carried=blocks) as ring:
        end = w.sum(_SMALL_BLOCK, (ring, -1))
        with w.loop(ring, end) as row, w.loop(ring, end) as column:
            old, new = (w.sum(block, (row, _SMALL_BLOCK), column) for block in blocks)
            w.store(next_state(w, tree, [w.sum(old, y * _SMALL_BLOCK + x) for x, y in asked]), new)
        blocks.reverse()
    for row in range(_SMALL_SIDE):
        cells = w.load(row_of_a_leaf, blocks[0], (margin + row) * _SMALL_BLOCK + margin)
        w.store(cells, middle, row * _SMALL_SIDE)
    w.give()
