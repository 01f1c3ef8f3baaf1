"""Machine code for the plane: up to eight generations of some tiles, in one pass over memory.

A tile is loaded with a margin of eight cells from its neighbours, which is as far as eight
generations can reach. Each lane of a vector holds a different tile, so the work needs no moves
between lanes, and it stays in the first-level cache until the pass is done.
"""

from functools import reduce
from typing import NamedTuple

from llvmlite import ir

from life_logic.engines.circuit.circuit import Circuit
from life_logic.engines.circuit.machine import BYTE, WORD, Module, Value, Writer
from life_logic.engines.circuit.wiring import Sheet
from life_logic.world.packed import HEIGHT, WIDTH

MARGIN = 8
AROUND = [(across, down) for down in (-1, 0, 1) for across in (-1, 0, 1)]
"""A tile's neighbours, itself in the middle, in the order of `links`."""
SIDE_MASKS = {-1: 2**MARGIN - 1, 0: 2**WIDTH - 1, 1: (2**MARGIN - 1) << (WIDTH - MARGIN)}
EMPTY, NOBODY = 0, 1
"""Two reserved tiles: EMPTY stands for every missing tile, and NOBODY absorbs unwanted wake-ups."""

PARAMETERS = (
    "tiles",  # two copies of each tile: 64 words for each plane
    "faces",  # a byte for each tile: which copy is current; the other is written
    "links",  # nine tile numbers for each tile
    "active",  # the tiles to step
    "shares",  # for each thread's share of `active`: the first place not yet taken, and its end
    "threads",  # how many shares there are
    "thread",  # which is this thread's own
    "generations",
    "rule",  # the address of the function that steps the gathered rows
    "changes",  # out: for each active tile, a bit for each neighbour whose margin changed
    "awake",  # out: a byte for each tile, set if it must be stepped next time
)

SHARE_WORDS = 8
"""The room for each of the `shares`: a cache line, so that threads do not contend for one."""

_PLANE_BYTES = 8 * HEIGHT
_ROWS = HEIGHT + 2 * MARGIN
_LINE_BYTES = 64
_LINES = _PLANE_BYTES // _LINE_BYTES
_TAKEN_AT_ONCE = 64
_GROUPS_AHEAD = 2


class _Plane(NamedTuple):
    number: Value
    depth: int
    """How many planes there are."""
    sheet: Sheet
    """The scratch rows in which all the planes are stepped."""


def write_pass(module: Module, depth: int) -> None:
    """Emit the rule-independent kernel for `depth` bit planes. It calls that of `write_rule`."""
    w = Writer(module, "step", WORD)
    w.take(PARAMETERS)
    code, given, sheet = w.code, w.given, Sheet(w, w.stack_room(w.vector, depth * _ROWS), _ROWS)
    # A thread's own share comes first, since those tiles are near its core from the last pass.
    # Then it helps with the other shares.
    with w.loop(given["thread"], w.sum(given["thread"], given["threads"])) as turn:
        share = w.sum(given["shares"], (code.urem(turn, given["threads"]), 8 * SHARE_WORDS))
        cursor, end = w.pointer(WORD, share), w.load(WORD, share, 8)
        with w.repeat() as (_, go_on_if):
            first = code.atomic_rmw("add", cursor, WORD(_TAKEN_AT_ONCE), "monotonic")
            go_on_if(w.less(first, end))
            with w.loop(first, w.least(w.sum(first, _TAKEN_AT_ONCE), end), w.lanes) as group:
                _step_group(w, group, end, depth, sheet)
    w.give()


def _step_group(w: Writer, group: Value, end: Value, depth: int, sheet: Sheet) -> None:
    """Emit one pass for a group of tiles, one per vector lane, from index `group` of `active`."""
    places = _places(w, group, end)
    links = [_links_of(w, tile) for tile in _tiles_at(w, places)]
    with w.loop(0, depth) as plane:
        _gather(w, links, _Plane(plane, depth, sheet))
    coming = _tiles_at(w, _places(w, w.sum(group, _GROUPS_AHEAD * w.lanes), end))
    for down, line in (-1, _LINES - 1), (1, 0):  # their margins above and below
        beside = [w.load(WORD, _links_of(w, tile), 8 * AROUND.index((0, down))) for tile in coming]
        _prefetch(w, beside, depth, line)
    # Each generation spoils one more cell of the margin, so the next has two rows fewer to do.
    with w.loop(w.sum(MARGIN + 1, (w.given["generations"], -1)), MARGIN + 1) as skipped:
        _prefetch(w, coming, depth, line=w.sum(skipped, -1))
        w.call_at(w.given["rule"], sheet.start, skipped)
    changes = [w.splat(0)]
    with w.loop(0, depth, carried=changes) as plane:
        changes[0] = w.code.or_(changes[0], _scatter(w, links, _Plane(plane, depth, sheet)))
    _wake(w, links, places, changes[0])


def _places(w: Writer, group: Value, end: Value) -> list[Value]:
    """The group's indices into `active`. A short final group repeats its last index."""
    return [w.least(w.sum(group, lane), w.sum(end, -1)) for lane in range(w.lanes)]


def _tiles_at(w: Writer, places: list[Value]) -> list[Value]:
    return [w.load(WORD, w.given["active"], (place, 8)) for place in places]


def _links_of(w: Writer, tile: Value) -> Value:
    return w.sum(w.given["links"], (tile, 8 * len(AROUND)))


def _prefetch(w: Writer, tiles: list[Value], depth: int, line: Value) -> None:
    """Prefetch one of the eight cache lines of each plane of the tiles.

    One line a generation overlaps the fetching with the rule's work. All at once would stall.
    """
    for tile in tiles:
        start = w.sum(w.given["tiles"], (tile, 2 * depth * _PLANE_BYTES), (line, _LINE_BYTES))
        for plane in range(2 * depth):
            w.prefetch(start, plane * _PLANE_BYTES)


def _copy_of(w: Writer, tile: Value, plane: _Plane, current: bool = True) -> Value:
    face = w.code.zext(w.load(BYTE, w.given["faces"], tile), WORD)
    copy = w.sum((tile, 2), face if current else w.code.xor(face, WORD(1)))
    return w.sum(w.given["tiles"], (copy, plane.depth * _PLANE_BYTES), (plane.number, _PLANE_BYTES))


def _transposed(w: Writer, vectors: list[Value]) -> list[Value]:
    """Transpose a square matrix of vectors, by exchanging ever larger blocks."""
    lanes, vectors, block = w.lanes, list(vectors), 1
    while block < lanes:
        low = [lanes + i - block if i & block else i for i in range(lanes)]
        for first in (i for i in range(lanes) if not i & block):
            pair = vectors[first], vectors[first + block]
            for place, shift in ((first, 0), (first + block, block)):
                vectors[place] = w.shuffled(*pair, [index + shift for index in low])
        block *= 2
    return vectors


def _gather(w: Writer, links: list[Value], plane: _Plane) -> None:
    code = w.code
    with w.loop(0, 3) as band:  # the margin above, the tile's own rows, the margin below
        top = w.sum((band, HEIGHT), MARGIN - HEIGHT)
        start = code.select(w.less(top, 0), WORD(0), top)
        sources = [
            [
                w.sum(_copy_of(w, w.load(WORD, link, (band, 24), 8 * side), plane), (top, -8))
                for side in range(3)
            ]
            for link in links
        ]
        with w.loop(start, w.least(w.sum(top, HEIGHT), _ROWS), w.lanes) as row:
            offset, joined = w.shared_offset(row, 8), []
            for tiles in sources:
                west, own, east = (w.load(w.vector, tile, offset) for tile in tiles)
                sides = code.or_(
                    code.lshr(west, w.splat(WIDTH - MARGIN)),
                    code.shl(east, w.splat(WIDTH + MARGIN)),
                )
                joined.append(code.or_(code.shl(own, w.splat(MARGIN)), sides))
            for i, vector in enumerate(_transposed(w, joined)):
                plane.sheet.write(plane.number, w.sum(row, i), vector)


def write_rule(module: Module, circuit: Circuit) -> None:
    """Emit code that steps the gathered rows one generation, skipping some rows at each end."""
    w = Writer(module, "rule", WORD, WORD)
    start, skipped = w.arguments
    Sheet(w, start, _ROWS).step(circuit, (skipped, w.sum(_ROWS, (skipped, -1))))
    w.give()


def _scatter(w: Writer, links: list[Value], plane: _Plane) -> Value:
    """Write the tiles back. Returns, per tile, a bit for each neighbour whose margin changed."""
    code = w.code
    tiles = [w.load(WORD, link, 8 * AROUND.index((0, 0))) for link in links]
    copies = [(_copy_of(w, tile, plane), _copy_of(w, tile, plane, current=False)) for tile in tiles]
    kept = [w.splat(0), w.splat(1)]
    with w.loop(0, 3, carried=kept) as band:  # the top rows, the middle rows, the bottom rows
        bits, first_bit_of_band = kept
        stop = w.sum((band, HEIGHT - 2 * MARGIN), MARGIN)
        start = code.select(w.less(band, 1), WORD(0), w.sum(stop, 2 * MARGIN - HEIGHT))
        changed = _write_rows(w, copies, plane, (start, w.least(stop, HEIGHT)))
        # The west and east neighbours, and the tile itself, are affected by every band.
        westernmost = code.or_(first_bit_of_band, w.splat(1 << AROUND.index((-1, 0))))
        for side, mask in enumerate(SIDE_MASKS.values()):
            differs = code.icmp_unsigned("!=", code.and_(changed, w.splat(mask)), w.splat(0))
            watchers = code.shl(westernmost, w.splat(side))
            bits = code.or_(bits, code.select(differs, watchers, w.splat(0)))
        kept[:] = bits, code.shl(first_bit_of_band, w.splat(3))
    return kept[0]


def _write_rows(
    w: Writer, copies: list[tuple[Value, Value]], plane: _Plane, rows: tuple[Value, Value]
) -> Value:
    """Write rows to the tiles' new copies. Returns, per tile, the columns that changed."""
    code, differences = w.code, [w.splat(0)] * w.lanes
    with w.loop(*rows, w.lanes, differences) as row:
        offset = w.shared_offset(row, 8)
        worked = [plane.sheet.cells(plane.number, w.sum(row, MARGIN + i)) for i in range(w.lanes)]
        for lane, vector in enumerate(_transposed(w, worked)):
            old, new = copies[lane]
            cells = code.and_(code.lshr(vector, w.splat(MARGIN)), w.splat(SIDE_MASKS[0]))
            w.store(cells, new, offset)
            difference = code.xor(cells, w.load(w.vector, old, offset))
            differences[lane] = code.or_(differences[lane], difference)
    return reduce(code.or_, _transposed(w, differences))


def _wake(w: Writer, links: list[Value], places: list[Value], bits: Value) -> None:
    code = w.code
    changes = [code.extract_element(bits, ir.IntType(32)(lane)) for lane in range(w.lanes)]
    for own, place in zip(changes, places, strict=True):
        w.store(own, w.given["changes"], (place, 8))
    with w.loop(0, len(AROUND)) as bit:
        offset = w.shared_offset(bit, 8)
        for own, link in zip(changes, links, strict=True):
            # The neighbour or NOBODY, by arithmetic, since a branch here is hard to predict.
            wakes = code.and_(code.lshr(own, bit), WORD(1))
            past_nobody = w.sum(w.load(WORD, link, offset), -NOBODY)
            w.store(BYTE(1), w.given["awake"], NOBODY, (wakes, past_nobody))
