"""A world for the counting kernel, on any board without a twist.

Only the cells in and near life are held: in each tile, a window with a margin round its life. When
life may have crossed that margin, the windows are laid out again. So time and memory follow the
life, and not its bounding box.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import accumulate, pairwise

import numpy as np

from life_logic import limits
from life_logic.engines.circuit.machine import Processor, compiled
from life_logic.engines.circuit.threads import Threads, address, aligned_zeros
from life_logic.engines.counts.blocks import STATE, Block, Bytes, Coding
from life_logic.engines.counts.kernel import (
    BLOCK,
    COPY,
    PARAMETERS,
    Workspace,
    whole_vectors,
    workspace_for,
    write_step,
)
from life_logic.engines.counts.windows import (
    Axis,
    Region,
    Tile,
    best_stretch,
    overlap,
    pieces_of,
    slices,
    volume,
    windows_for,
    with_halo,
)
from life_logic.transition.transition import Transition, spread_of
from life_logic.world import Board, Cell
from life_logic.world.bit_planes import state_planes
from life_logic.world.cells import check_coordinates, extent_of

# Layers, rows and columns. With its halo, a tile stays in the processor's cache.
_FLAT_TILE, _TILE_OF_THE_CUBE = (1, 128, 512), (16, 32, 128)
_REACHES_IN_A_TILE = (4, 4, 8)  # or the halo would be most of the work
_ONE_LAYER = Axis(side=1, wraps=False, tile=1, reach=0, spread=0)

_BYTES_A_THREAD = 2**16
_BYTES_A_CALL = 2**27  # some hundredths of a second, so that Ctrl-C is heard


class CountingSpace:
    def __init__(
        self, transition: Transition, memory: int, board: Board, processor: Processor
    ) -> None:
        transition.check_node_by_node()
        dimensions = transition.grid.dimensions
        self._axes = _axes_for(board, transition)
        self._coding = Coding(len(state_planes(transition.states)), memory, dimensions)
        self._fills_the_board = transition.births_from_nothing
        self._workspace = workspace_for(transition, memory, _shape_of(self._axes))
        self._threads = Threads(compiled(processor, write_step, self._workspace))
        self._memories: list[np.typing.NDArray[np.uint64]] = []
        self._layout = _Layout({}, self._axes, self._workspace)
        self._generations_left = 0
        """Until life may have crossed a margin."""
        self._unlaid: Sequence[Set[Cell]] | None = None
        """The cells, if they were too many to lay out."""
        self.shortage: str | None = None

    def load(self, planes: Sequence[Set[Cell]]) -> None:
        self._layout = _Layout({}, self._axes, self._workspace)
        self._lay_out(lambda: self._coding.blocks_of(planes))
        self._unlaid = planes if self.shortage else None

    def planes(self) -> Sequence[Set[Cell]]:
        planes = self._unlaid or self._coding.planes_of(self._layout.blocks())
        for cells in filter(None, planes):
            check_coordinates(*(end for span in extent_of(cells) for end in (span[0], span[-1])))
        return planes

    def population(self, planes: int) -> int:
        return sum(int(np.count_nonzero(block.cells[STATE])) for block in self._layout.blocks())

    def step(self, generations: int, deadline: float) -> int:
        if self._layout.windows and not self._generations_left:
            self._lay_out(self._layout.blocks)
        if self.shortage:
            return 0
        if not self._layout.windows:
            return generations  # nothing comes of nothing
        at_once = max(1, _BYTES_A_CALL // self._layout.size)
        self._call(done := min(at_once, self._generations_left, generations))
        self._generations_left -= done
        return done

    def _lay_out(self, blocks: Callable[[], Iterable[Block]]) -> None:
        """Make windows round the life in these blocks, and copy it there."""
        occupied = [block.occupied() for block in blocks()]
        regions = [self._whole_board()] if self._fills_the_board else list(filter(None, occupied))
        most = limits.BLOCK_BYTES // self._coding.bytes_a_cell
        fitting = self._windows_within(most, regions)
        if fitting is None:
            self.shortage = (
                f"the cells in and near life are more than the memory limit of {most:,}. Stop "
                "earlier, or use a smaller board."
            )
            return
        stretch, windows = fitting
        if windows != self._layout.windows:
            layout = _Layout(windows, self._axes, self._workspace)
            for block, region in zip(blocks(), occupied, strict=True):
                if region:
                    layout.paste(block, region)
            self._layout = layout
        self.shortage, self._generations_left = None, stretch

    def _windows_within(
        self, most: int, regions: Sequence[Region]
    ) -> tuple[int, dict[Tile, Region]] | None:
        """A number of generations and the windows for it; None if even one takes too many cells."""
        if sum(map(volume, regions)) > most:
            return None
        for stretch in best_stretch(regions, self._axes, self._workspace.effort), 1:
            windows = windows_for(regions, self._axes, stretch)
            if sum(map(_bytes_for, windows.values())) <= most:
                return stretch, windows
        return None

    def _whole_board(self) -> Region:
        return tuple(range(1, axis.side + 1) for axis in self._axes)

    def _call(self, generations: int) -> None:
        layout = self._layout
        records = layout.shares(min(self._threads.size, 1 + layout.size // _BYTES_A_THREAD))
        while len(self._memories) < len(records):
            self._memories.append(aligned_zeros(self._workspace.size // 8 + 1))
        common = {
            "old": address(layout.old),
            "new": address(layout.new),
            "plane_size": layout.size,
            "generations": generations,
        }
        shares = [
            common | {"blocks": first, "blocks_end": end, "workspace": address(memory)}
            for (first, end), memory in zip(records, self._memories, strict=False)
        ]
        self._threads.run_in_step(PARAMETERS, shares, (self, layout))
        if generations % 2:
            layout.old, layout.new = layout.new, layout.old


def _axes_for(board: Board, transition: Transition) -> tuple[Axis, ...]:
    reach, is_flat = transition.reach, transition.grid.is_flat
    spread = reach if transition.births_from_nothing else spread_of(transition)
    sides = board.layers, board.rows, board.columns
    tiles = _FLAT_TILE if is_flat else _TILE_OF_THE_CUBE
    axes = [
        Axis(side, bool(side and board.traits.glued), max(tile, times * reach), reach, spread)
        for side, tile, times in zip(sides, tiles, _REACHES_IN_A_TILE, strict=True)
    ]
    return (_ONE_LAYER if is_flat else axes[0], *axes[1:])


def _shape_of(axes: tuple[Axis, ...]) -> tuple[Axis, ...]:
    """The axes without the board's sides, so that all boards share one kernel."""
    return tuple(axis._replace(side=0, wraps=False) for axis in axes)


def _bytes_for(window: Region) -> int:
    """A block's size, for one byte a cell. The kernel writes whole vectors, so rows are padded."""
    layers, rows, columns = map(len, window)
    return layers * rows * whole_vectors(columns)


class _Layout:
    """A block for each window, with the records that the kernel follows.

    The blocks lie one after another in two arrays: `old` and `new`.
    """

    def __init__(
        self, windows: Mapping[Tile, Region], axes: Sequence[Axis], workspace: Workspace
    ) -> None:
        self.windows, self._axes, self._workspace = windows, axes, workspace
        starts = list(accumulate(map(_bytes_for, windows.values()), initial=0))
        self._starts, self.size = dict(zip(windows, starts, strict=False)), starts[-1]
        self.old, self.new = (
            aligned_zeros(workspace.bytes_a_cell, self.size // 8).view(np.uint8) for _ in range(2)
        )
        copies = [self._copies_into(window) for window in windows.values()]
        self._copies = _records((copy for some in copies for copy in some), COPY)
        ends = accumulate(
            (8 * len(COPY) * len(some) for some in copies), initial=address(self._copies)
        )
        self._blocks = _records(map(self._block, windows, copies, pairwise(ends)), BLOCK)

    def blocks(self) -> list[Block]:
        """Views of the cells as they are now."""
        return [Block(window, self._cells_of(tile)) for tile, window in self.windows.items()]

    def paste(self, block: Block, part: Region) -> None:
        """Copy in a part of another block. The windows must cover that part."""
        for tile, cells, _ in pieces_of(part, self._axes):
            source = block.cells[:, *slices(cells, block.region)]
            self._cells_of(tile)[:, *slices(cells, self.windows[tile])] = source

    def shares(self, threads: int) -> list[tuple[int, int]]:
        """The addresses of each thread's first record and its end. They have about equal work."""
        middles = [self._starts[tile] + _bytes_for(one) // 2 for tile, one in self.windows.items()]
        cuts = np.searchsorted(middles, [self.size * n // threads for n in range(threads + 1)])
        ends = [address(self._blocks) + 8 * len(BLOCK) * cut for cut in sorted(set(cuts.tolist()))]
        return list(pairwise(ends))

    def _cells_of(self, tile: Tile) -> Bytes:
        window, start = self.windows[tile], self._starts[tile]
        layers, rows, columns = map(len, window)
        padded = self.old[:, start : start + _bytes_for(window)]
        return padded.reshape(len(padded), layers, rows, -1)[..., :columns]

    def _block(
        self, tile: Tile, copies: list[dict[str, int]], addresses: tuple[int, int]
    ) -> dict[str, int]:
        window = self.windows[tile]
        copied = sum(copy["layers"] * copy["rows"] * copy["columns"] for copy in copies)
        return {
            **_sizes(window),
            "start": self._starts[tile],
            "stride": whole_vectors(len(window[2])),
            "copies": addresses[0],
            "copies_end": addresses[1],
            "has_gaps": copied < volume(with_halo(window, self._axes)),
        }

    def _copies_into(self, window: Region) -> list[dict[str, int]]:
        """The copies that bring a window's cells and its halo into the workspace."""
        seen, copies = with_halo(window, self._axes), []
        for tile, cells, shift in pieces_of(seen, self._axes):
            if tile in self.windows and (part := overlap(cells, source := self.windows[tile])):
                layer, row, column = (one.start for one in slices(part, source))
                stride = whole_vectors(len(source[2]))
                layer_stride = stride * len(source[1])
                target = (one.start + by for one, by in zip(slices(part, seen), shift, strict=True))
                copy = {
                    "source": self._starts[tile] + layer * layer_stride + row * stride + column,
                    "layer_stride": layer_stride,
                    "stride": stride,
                    "target": self._workspace.place_of(*target),
                }
                copies.append(copy | _sizes(part))
        return copies


def _sizes(region: Region) -> dict[str, int]:
    return {"layers": len(region[0]), "rows": len(region[1]), "columns": len(region[2])}


def _records(
    records: Iterable[Mapping[str, int]], names: Sequence[str]
) -> "np.typing.NDArray[np.int64]":
    return np.array([[record[name] for name in names] for record in records], np.int64)
