"""A world for the counting kernel, on any board without a twist.

Only the cells in and near life are held: in each tile, a window with a margin round its life. When
life may have crossed that margin, the windows are laid out again. So time and memory follow the
life, and not its bounding box.
"""

import time
from collections.abc import Callable, Iterable, Sequence, Set

import numpy as np

from life_logic import limits
from life_logic.engines.circuit.barrier import Barrier
from life_logic.engines.circuit.machine import Processor
from life_logic.engines.circuit.threads import Threads, address, aligned_zeros
from life_logic.engines.counts.blocks import STATE, Block, Coding
from life_logic.engines.counts.kernel import PARAMETERS, block_kernel
from life_logic.engines.counts.layout import Layout, bytes_for
from life_logic.engines.counts.regions import Axis, Region, Tile, volume
from life_logic.engines.counts.windows import best_stretch, windows_for
from life_logic.progress import heartbeat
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
        kernel, self._workspace = block_kernel(transition, memory, _shape_of(self._axes), processor)
        self._threads, self._memories = Threads(kernel), list["np.typing.NDArray[np.uint64]"]()
        self._layout = Layout({}, self._axes, self._workspace)
        self._generations_left = 0
        """Until life may have crossed a margin."""
        self._unlaid: Sequence[Set[Cell]] | None = None
        """The cells, if they were too many to lay out."""
        self.shortage: str | None = None

    def load(self, planes: Sequence[Set[Cell]]) -> None:
        self._layout = Layout({}, self._axes, self._workspace)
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
        done = 0
        while done < generations and not self.shortage:
            heartbeat()
            if not self._layout.windows:
                return generations  # nothing comes of nothing
            if not self._generations_left:
                self._lay_out(self._layout.blocks)
                continue
            at_once = max(1, _BYTES_A_CALL // self._layout.size)
            self._call(some := min(at_once, self._generations_left, generations - done))
            self._generations_left -= some
            done += some
            if time.monotonic() > deadline:
                break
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
            layout = Layout(windows, self._axes, self._workspace)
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
            if sum(map(bytes_for, windows.values())) <= most:
                return stretch, windows
        return None

    def _whole_board(self) -> Region:
        return tuple(range(1, axis.side + 1) for axis in self._axes)

    def _call(self, generations: int) -> None:
        layout, barrier = self._layout, Barrier()
        shares = layout.shares(min(self._threads.size, 1 + layout.size // _BYTES_A_THREAD))
        while len(self._memories) < len(shares):
            self._memories.append(aligned_zeros(self._workspace.size // 8 + 1))
        common = {
            "old": address(layout.old),
            "new": address(layout.new),
            "plane_size": layout.size,
            "generations": generations,
            **barrier.parameters(len(shares)),
        }
        orders = []
        for (first, end), memory in zip(shares, self._memories, strict=False):
            own = {"blocks": first, "blocks_end": end, "workspace": address(memory)}
            orders.append(np.array([(common | own)[name] for name in PARAMETERS]))
        keep_alive = self, layout, orders, barrier
        self._threads.run(list(map(address, orders)), keep_alive, barrier.call_off)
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
