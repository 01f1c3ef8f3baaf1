"""The one place where HashLife meets the rule: the circuit, run on a block of 2x2 leaves."""

from functools import lru_cache

from life_logic.engines.compiled.circuit import Circuit
from life_logic.engines.compiled.emit import (
    HALF_WORD,
    WORD,
    Kernel,
    Module,
    Processor,
    Value,
    Writer,
    vector_of,
)
from life_logic.engines.compiled.wiring import Wiring
from life_logic.world.quadtree import LEAF_SIDE

_LEAF = vector_of(HALF_WORD, LEAF_SIDE)
_PLANE_BYTES = 4 * LEAF_SIDE
_ROWS = 2 * LEAF_SIDE
_BLOCK = vector_of(WORD, _ROWS)


@lru_cache(maxsize=32)
def base_case_kernel(circuit: Circuit, processor: Processor) -> Kernel:
    """From the addresses of four leaves, the leaf in their middle up to half a leaf's side later.

    The block stays in vector registers. What lies outside it is unknown, which spoils one more ring
    of cells each generation, and never reaches the middle.
    """
    module = Module(processor)
    w = Writer(module, "rule", *[WORD] * 6)
    *leaves, generations, middle = w.arguments
    code, wiring = w.code, Wiring(w, circuit, _BLOCK)
    planes = [_block(w, leaves, plane) for plane in range(len(circuit))]
    with w.loop(0, generations, carried=planes):
        level = wiring.within_a_row(
            [{-1: code.add(rows, rows), 0: rows, 1: code.lshr(rows, _BLOCK(1))} for rows in planes]
        )
        above, below = ([_rolled(w, rows, by) for rows in level] for by in (-1, 1))
        planes[:] = wiring.next_row(above, level, below)
    for plane, rows in enumerate(planes):
        w.store(_middle(w, rows), middle, _PLANE_BYTES * plane)
    w.give()
    return module.compiled()


def _block(w: Writer, leaves: list[Value], plane: int) -> Value:
    """One plane of the four leaves, as a word for each row."""
    nw, ne, sw, se = (w.load(_LEAF, leaf, _PLANE_BYTES * plane) for leaf in leaves)
    west, east = (
        w.code.zext(w.shuffled(*half, range(_ROWS)), _BLOCK) for half in ((nw, sw), (ne, se))
    )
    return w.code.or_(west, w.code.shl(east, _BLOCK(LEAF_SIDE)))


def _rolled(w: Writer, rows: Value, by: int) -> Value:
    return w.shuffled(rows, rows, [(row + by) % _ROWS for row in range(_ROWS)])


def _middle(w: Writer, rows: Value) -> Value:
    margin = LEAF_SIDE // 2
    middle = w.shuffled(rows, rows, range(margin, margin + LEAF_SIDE))
    return w.code.trunc(w.code.lshr(middle, middle.type(margin)), _LEAF)
