"""Machine code that steps blocks of cells, whatever the board.

For each block, a thread copies the cells that it can see into a workspace of its own. What nothing
is copied to is empty. So the kernel knows nothing of tiles, walls or joins. It then goes down the
workspace row by row: first each count's sums, then the fates.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain, islice

from life_logic.engines.circuit.machine import BYTE, WORD, Module, Value, Writer
from life_logic.engines.circuit.threads import BARRIER, wait_for_all
from life_logic.engines.counts.fate import BYTES, CELLS, Fates, every
from life_logic.engines.counts.sums import MOST_ROWS_BACK, Counter, Offset, OneIf
from life_logic.engines.counts.windows import Axis
from life_logic.transition.diagram import Count
from life_logic.transition.transition import Transition
from life_logic.world import Cell

PARAMETERS = (
    "old",  # the cells now
    "new",  # room for the next generation; the two then change places
    "plane_size",  # bytes from a cell's state to its past
    "blocks",
    "blocks_end",  # this thread's records of blocks
    "workspace",
    "generations",
    *BARRIER,
)
BLOCK = (
    "start",  # of its cells, in bytes
    "layers",
    "rows",
    "columns",
    "stride",  # bytes from one row to the next
    "copies",
    "copies_end",  # its records of copies
    "has_gaps",  # whether they leave any of the workspace to be cleared
)
COPY = ("source", "layer_stride", "stride", "target", "layers", "rows", "columns")

_TERMS_AS_A_CELL = 12


def whole_vectors(cells: int) -> int:
    return -(-cells // CELLS) * CELLS


class Workspace:
    """The layout of a thread's own memory: room for a tile with its halo, and then the sums."""

    def __init__(self, transition: Transition, memory: int, axes: Sequence[Axis]) -> None:
        self.transition, self.memory = transition, memory
        layers, rows, columns = (axis.tile + 2 * axis.reach for axis in axes)
        self.bytes_a_cell, self.reach = 2 if memory else 1, tuple(axis.reach for axis in axes)
        self._empty_rows = 2 * self.reach[1] + MOST_ROWS_BACK
        """Those above the halo, where the running sums start. Nothing is written to them."""
        self._indent = -2 * self.reach[2] % CELLS
        """Columns before the halo, so that the vectors at a window's right end are aligned."""
        self.stride = whole_vectors(columns) + 2 * CELLS
        self.layer_stride = self.stride * (self._empty_rows + rows)
        self.plane_size = self.layer_stride * layers
        self.size, self.counters = self.bytes_a_cell * self.plane_size, list[Counter]()
        for count in transition.counts:
            self.counters.append(Counter(count, self.stride, self.size))
            self.size = self.counters[-1].end

    @property
    def effort(self) -> float:
        """Roughly how many times as long a cell takes as under the simplest rule."""
        return 1 + sum(len(counter.sums.terms) for counter in self.counters) / _TERMS_AS_A_CELL

    def place_of(self, layer: int, row: int, column: int) -> int:
        """A cell's first byte. The three count from the halo's corner."""
        start = layer * self.layer_stride + (self._empty_rows + row) * self.stride
        return start + self._indent + column

    def step_of(self, offset: Offset) -> int:
        return self.place_of(*offset) - self.place_of(0, 0, 0)


workspace_for = lru_cache(maxsize=32)(Workspace)  # since kernels are cached by their workspace


def write_step(module: Module, workspace: Workspace) -> None:
    w = Writer(module, "step", WORD)
    w.take(PARAMETERS)
    given = w.given
    arrays = [given["old"], given["new"]]
    with w.loop(0, given["generations"], carried=arrays) as generation:
        with w.loop(given["blocks"], given["blocks_end"], 8 * len(BLOCK)) as record:
            block = _fields(w, record, BLOCK)
            with w.code.if_then(w.less(0, block["has_gaps"])):
                _clear(w, workspace, block)
            with w.loop(block["copies"], block["copies_end"], 8 * len(COPY)) as copy:
                _copy(w, workspace, arrays[0], _fields(w, copy, COPY))
            _Stepper(w, workspace, block).step(arrays[1])
        wait_for_all(w, w.sum(generation, 1))
        arrays.reverse()
    w.give()


def _fields(w: Writer, record: Value, names: Sequence[str]) -> dict[str, Value]:
    return {name: w.load(WORD, record, 8 * place) for place, name in enumerate(names)}


def _clear(w: Writer, workspace: Workspace, block: dict[str, Value]) -> None:
    layers, rows, columns = (
        w.sum(block[name], 2 * reach)
        for name, reach in zip(("layers", "rows", "columns"), workspace.reach, strict=True)
    )
    corner = w.sum(w.given["workspace"], workspace.place_of(0, 0, 0))
    with w.loop(0, layers) as layer, w.loop(0, rows) as row, w.loop(0, columns, CELLS) as column:
        place = w.sum(corner, (layer, workspace.layer_stride), (row, workspace.stride), column)
        for byte in range(workspace.bytes_a_cell):
            w.store(every(0), place, byte * workspace.plane_size)


def _copy(w: Writer, workspace: Workspace, old: Value, copy: dict[str, Value]) -> None:
    """Nothing beyond the end of a row may change, so there is a loop for each length of row."""
    code, columns = w.code, copy["columns"]
    rows = partial(_rows_of, w, workspace, old, copy)
    with code.if_then(w.equal(columns, 1)), rows() as (source, target):
        w.store(w.load(BYTE, source), target)
    with code.if_then(code.and_(w.less(1, columns), w.less(columns, CELLS))):
        length = code.insert_element(every(0), code.trunc(columns, BYTE), WORD(0))
        lanes, in_each_lane = BYTES(list(range(CELLS))), w.shuffled(length, length, [0] * CELLS)
        is_within = code.icmp_signed("<", lanes, in_each_lane)
        with rows() as (source, target):
            w.store(code.select(is_within, w.load(BYTES, source), w.load(BYTES, target)), target)
    with code.if_then(w.less(CELLS - 1, columns)), rows() as (source, target):
        last = w.sum(columns, -CELLS)  # which may overlap the vector before it
        with w.loop(0, last, CELLS) as column:
            w.store(w.load(BYTES, source, column), target, column)
        w.store(w.load(BYTES, source, last), target, last)


@contextmanager
def _rows_of(
    w: Writer, workspace: Workspace, old: Value, copy: dict[str, Value]
) -> Iterator[list[Value]]:
    """A loop over the rows of a copy. Yields where each starts, in the source and in the target."""
    with w.loop(0, workspace.bytes_a_cell) as byte, w.loop(0, copy["layers"]) as layer:
        source = w.sum(old, (byte, w.given["plane_size"]), (layer, copy["layer_stride"]))
        target = w.sum((byte, workspace.plane_size), (layer, workspace.layer_stride))
        starts = [
            w.sum(source, copy["source"]),
            w.sum(w.given["workspace"], target, copy["target"]),
        ]
        with w.loop(0, copy["rows"], carried=starts):
            yield starts
            starts[:] = w.sum(starts[0], copy["stride"]), w.sum(starts[1], workspace.stride)


class _Stepper:
    """Writes the code that steps one block, once its cells are in the workspace."""

    def __init__(self, w: Writer, workspace: Workspace, block: dict[str, Value]) -> None:
        self._w, self._workspace, self._block = w, workspace, block
        self._fates = partial(Fates, w, workspace.transition, workspace.memory)
        self._dimensions = workspace.transition.grid.dimensions

    def step(self, new: Value) -> None:
        w, workspace, block = self._w, self._workspace, self._block
        corner = w.sum(w.given["workspace"], workspace.place_of(*workspace.reach))
        with w.loop(0, block["layers"]) as layer:
            top = w.sum(corner, (layer, workspace.layer_stride))
            for counter in workspace.counters:
                if counter.sums.rows_back:
                    self._start_running(counter, top)
            with w.loop(0, block["rows"]) as row:
                rows_before = w.sum((layer, block["rows"]), row)
                target = w.sum(new, block["start"], (rows_before, block["stride"]))
                self._step_row(w.sum(top, (row, workspace.stride)), row, target)

    def _start_running(self, counter: Counter, top: Value) -> None:
        """A running sum starts so far up that its stencil has met none of the halo yet."""
        w, workspace, columns = self._w, self._workspace, self._block["columns"]
        counter.clear(w, columns)
        with w.loop(-2 * workspace.reach[1], 0) as row:
            cells = w.sum(top, (row, workspace.stride))
            counter.run_down(w, row, columns, partial(self._one_if, counter, cells))

    def _step_row(self, cells: Value, row: Value, target: Value) -> None:
        w, counters, columns = self._w, self._workspace.counters, self._block["columns"]
        for counter in counters:
            if counter.has_prefix_sums:
                counter.store_prefix_sums(w, row, columns, partial(self._one_if, counter, cells))
        registers = [counter.registers() for counter in counters]

        def totals_at(column: Value) -> dict[Count, Value]:
            return {
                one.count: one.above_least(w, row, column, self._one_if(one, cells, column), own)
                for one, own in zip(counters, registers, strict=True)
            }

        if any(registers):
            totals_at(WORD(-CELLS))  # which fills the registers
        carried = list(chain.from_iterable(registers))
        with w.loop(0, columns, CELLS, carried) as column:
            values = iter(carried)
            registers = [list(islice(values, len(own))) for own in registers]
            fates = self._fates(partial(self._byte_at, w.sum(cells, column)))
            for byte, vector in enumerate(fates.next_bytes(totals_at(column))):
                w.store(vector, target, (byte, w.given["plane_size"]), column)
            carried[:] = chain.from_iterable(registers)

    def _one_if(self, counter: Counter, cells: Value, column: Value) -> OneIf:
        fates = self._fates(partial(self._byte_at, self._w.sum(cells, column)))
        question = counter.count.question
        return lambda offset: fates.one_if(question, offset[::-1][: self._dimensions])

    def _byte_at(self, cells: Value, byte: int, offset: Cell) -> Value:
        column, row, layer = (*offset, 0)[:3]
        step = self._workspace.step_of((layer, row, column))
        return self._w.load(BYTES, cells, byte * self._workspace.plane_size + step)
