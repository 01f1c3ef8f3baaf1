"""The one place where HashLife meets the rule: the circuit, run on a block of 2x2 leaves.

A row of the block is a word. The rows are cut into as many bands as a vector has lanes, and each
lane walks down its own band, so that only a band's first and last rows need a move between lanes.
"""

from functools import lru_cache

from life_logic.engines.compiled.circuit import Circuit
from life_logic.engines.compiled.emit import HALF_WORD, WORD, Value, Writer, vector_of
from life_logic.engines.compiled.machine import Kernel, Module, Processor, compiled
from life_logic.engines.compiled.wiring import Sheet
from life_logic.world.quadtree import LEAF_SIDE

_LEAF = vector_of(HALF_WORD, LEAF_SIDE)
_PLANE_BYTES = 4 * LEAF_SIDE
_ROWS = 2 * LEAF_SIDE
_BLOCK = vector_of(WORD, _ROWS)


@lru_cache(maxsize=32)
def base_case_kernel(circuit: Circuit, processor: Processor) -> Kernel:
    """From the addresses of four leaves, the leaf in their middle up to half a leaf's side later.

    What lies outside the block is unknown, which spoils one more ring of cells each generation, and
    never reaches the middle.
    """
    module = Module(processor)
    w = Writer(module, "rule", *[WORD] * 6)
    *leaves, generations, middle = w.arguments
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
    return compiled(module)


def _block(w: Writer, leaves: list[Value], plane: int) -> Value:
    """One plane of the four leaves, as a word for each row."""
    nw, ne, sw, se = (w.load(_LEAF, leaf, _PLANE_BYTES * plane) for leaf in leaves)
    west, east = (
        w.code.zext(w.shuffled(*half, range(_ROWS)), _BLOCK) for half in ((nw, sw), (ne, se))
    )
    return w.code.or_(west, w.code.shl(east, _BLOCK(LEAF_SIDE)))


def _rolled(w: Writer, bands: Value, by: int) -> Value:
    return w.shuffled(bands, bands, [(lane + by) % w.lanes for lane in range(w.lanes)])
