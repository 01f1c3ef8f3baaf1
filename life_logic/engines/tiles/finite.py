"""A finite board as a block of bits for each plane, in which the cell [c,r] is bit c of row r.

A rim of ghost cells surrounds the board. Before each generation, each joined rim cell copies the
board cell that it stands for, so the kernel itself knows nothing of tori or spheres.
"""

from collections.abc import Sequence, Set
from itertools import pairwise

import numpy as np

from life_logic.engines.circuit.circuit import Circuit, planes_seen_by_neighbours
from life_logic.engines.circuit.machine import WORD, Module, Processor, Value, Writer, compiled
from life_logic.engines.circuit.threads import (
    BARRIER,
    Threads,
    address,
    aligned_zeros,
    wait_for_all,
)
from life_logic.engines.circuit.wiring import walk_down
from life_logic.world import Cell
from life_logic.world.packed import HEIGHT, WIDTH, Integers, PackedCells, key_of, pack, position_of

_CELLS_A_THREAD = 2**20
_CELLS_A_CALL = 2**29  # some hundredths of a second, so that Ctrl-C is heard
_TILE_BYTES = WIDTH // 8

_PARAMETERS = (
    "old",  # the cells now
    "new",  # room for the next generation; the two then change places
    "plane_size",  # bytes from one plane to the next
    "stride",  # bytes from one row to the next
    "mask",  # which cells are on the board
    "mask_stride",  # 0 if the mask is the same in every row
    "first_row",
    "end_row",  # this thread's rows
    "joins",
    "joins_end",  # this thread's pairs of bit numbers: a rim cell, and the cell that it copies
    "generations",
    *BARRIER,
)

_ROWS_IN_A_BAND = 32  # few enough to stay in the cache from one strip to the next


class FiniteBoard:
    shortage: str | None = None

    def __init__(
        self,
        circuit: Circuit,
        processor: Processor,
        size: tuple[int, int],
        joins: Integers,
        indents: Sequence[int] = (0,),
    ) -> None:
        """Each row of `joins` is a rim cell's column and row, then those of the cell it copies.

        If the rows lean, `indents` has the columns that each skips, from row 0 on.
        """
        self._threads = Threads(compiled(processor, _write_step, circuit))
        columns, height = size
        self._tiles_across, self._bands = (
            (columns + max(indents) + 1) // WIDTH + 1,
            (height + 1) // HEIGHT + 1,
        )
        words = -(-self._tiles_across * WIDTH // (64 * processor.lanes)) * processor.lanes
        self._old, self._new = (
            aligned_zeros(len(circuit), self._bands * HEIGHT, words) for _ in range(2)
        )
        self._mask = aligned_zeros(len(indents), words)
        for line, indent in zip(self._mask, indents, strict=True):
            line[:] = np.frombuffer(
                (2**columns - 1 << 1 + indent).to_bytes(8 * words, "little"), "<u8"
            )
        bits = joins[:, 1::2] * 64 * words + joins[:, ::2]
        self._joins = np.ascontiguousarray(bits[np.argsort(bits[:, 0])])
        self._cells = 64 * words * height * len(circuit)
        threads = min(self._threads.size, 1 + self._cells // _CELLS_A_THREAD, height)
        rows = [1 + height * i // threads for i in range(threads + 1)]
        # Each thread fills the rim beside its own rows, so no two write to one word.
        cuts = [
            0,
            *np.searchsorted(self._joins[:, 0], np.array(rows[1:-1]) * 64 * words),
            len(joins),
        ]
        self._shares = [
            {
                "plane_size": self._old[0].nbytes,
                "stride": 8 * words,
                "mask": address(self._mask),
                "mask_stride": 8 * words if len(indents) > 1 else 0,
                "first_row": first_row,
                "end_row": end_row,
                "joins": address(self._joins) + 16 * first_join,
                "joins_end": address(self._joins) + 16 * end_join,
            }
            for (first_row, end_row), (first_join, end_join) in zip(
                pairwise(rows), pairwise(cuts), strict=True
            )
        ]

    def load(self, planes: Sequence[Set[Cell]]) -> None:
        self._old[:] = 0
        for plane, cells in enumerate(planes):
            self._load(plane, pack(cells))

    def planes(self) -> list[PackedCells]:
        return [self._cells_of(plane) for plane in range(len(self._old))]

    def _load(self, plane: int, cells: PackedCells) -> None:
        across, down = position_of(cells.keys)
        starts = np.searchsorted(down, np.arange(self._bands + 1)).tolist()
        for band, (start, stop) in enumerate(pairwise(starts)):
            octets = cells.tiles[start:stop, :, None].view(np.uint8)
            self._band(plane, band)[across[start:stop]] = octets[..., :_TILE_BYTES]

    def _cells_of(self, plane: int) -> PackedCells:
        room = np.zeros((self._bands * self._tiles_across, HEIGHT), np.uint64)
        keys, used = [], 0
        for band in range(self._bands):
            tiles = room[used : used + self._tiles_across]
            tiles[..., None].view(np.uint8)[..., :_TILE_BYTES] = self._band(plane, band)
            lit = np.flatnonzero(tiles.any(axis=1))
            tiles[: len(lit)] = tiles[lit]
            keys.append(key_of(lit, band))
            used += len(lit)
        return PackedCells(
            np.concatenate(keys), room[:used] if 2 * used > len(room) else room[:used].copy()
        )

    def population(self, planes: int) -> int:
        return int(np.bitwise_count(np.bitwise_or.reduce(self._old[:planes])).sum())

    def step(self, generations: int, deadline: float) -> int:
        generations = min(generations, max(1, _CELLS_A_CALL // max(self._cells, 2**14)))
        common = {"old": address(self._old), "new": address(self._new), "generations": generations}
        self._threads.run_in_step(_PARAMETERS, [share | common for share in self._shares], self)
        if generations % 2:
            self._old, self._new = self._new, self._old
        # The rim's rows are not stepped, so they still hold copies.
        self._old[:, 0] = self._old[:, self._shares[-1]["end_row"]] = 0
        return generations

    def _band(self, plane: int, band: int) -> "np.typing.NDArray[np.uint8]":
        """A view of one band of tiles, as [tile, row, byte]."""
        rows = self._old[plane, band * HEIGHT : (band + 1) * HEIGHT].view(np.uint8)
        return (
            rows[:, : self._tiles_across * _TILE_BYTES]
            .reshape(HEIGHT, -1, _TILE_BYTES)
            .swapaxes(0, 1)
        )


def _write_step(module: Module, circuit: Circuit) -> None:
    """Emit the kernel that steps whole rows of bits, a generation at a time."""
    w = Writer(module, "step", WORD)
    w.take(_PARAMETERS)
    given = w.given
    arrays = [given["old"], given["new"]]
    with w.loop(0, given["generations"], carried=arrays) as generation:
        for plane in planes_seen_by_neighbours(circuit):
            _fill_rim(w, w.sum(arrays[0], (given["plane_size"], plane)))
        wait_for_all(w, w.sum((generation, 2), 1))
        with w.loop(given["first_row"], given["end_row"], _ROWS_IN_A_BAND) as top:
            rows = top, w.least(w.sum(top, _ROWS_IN_A_BAND), given["end_row"])
            with w.loop(0, given["stride"], 8 * w.lanes) as strip:
                _step_strip(w, circuit, rows, *(w.sum(a, strip) for a in (*arrays, given["mask"])))
        wait_for_all(w, w.sum((generation, 2), 2))
        arrays.reverse()
    w.give()


def _step_strip(
    w: Writer, circuit: Circuit, rows: tuple[Value, Value], old: Value, new: Value, mask: Value
) -> None:
    code, stride = w.code, w.given["stride"]

    olds, news = (
        [w.sum(start, (w.given["plane_size"], plane)) for plane in range(len(circuit))]
        for start in (old, new)
    )

    def read(plane: int, row: Value) -> dict[int, Value]:
        before, cells, after = (
            w.load(w.vector, olds[plane], (row, stride), shift) for shift in (-8, 0, 8)
        )
        return {
            -1: code.or_(code.add(cells, cells), code.lshr(before, w.splat(63))),
            0: cells,
            1: code.or_(code.lshr(cells, w.splat(1)), code.shl(after, w.splat(63))),
        }

    def write(plane: int, row: Value, cells: Value) -> None:
        on_board = w.load(w.vector, mask, (row, w.given["mask_stride"]))
        w.store(code.and_(cells, on_board), news[plane], (row, stride))

    walk_down(w, circuit, rows, read, write)


def _fill_rim(w: Writer, cells: Value) -> None:
    code = w.code
    with w.loop(w.given["joins"], w.given["joins_end"], 16) as join:
        bits = [w.load(WORD, join, offset) for offset in (0, 8)]
        rim, source = (w.sum(cells, (code.lshr(bit, WORD(6)), 8)) for bit in bits)
        to_bit, from_bit = (code.and_(bit, WORD(63)) for bit in bits)
        state = code.and_(code.lshr(w.load(WORD, source), from_bit), WORD(1))
        others = code.and_(w.load(WORD, rim), code.not_(code.shl(WORD(1), to_bit)))
        w.store(code.or_(others, code.shl(state, to_bit)), rim)
