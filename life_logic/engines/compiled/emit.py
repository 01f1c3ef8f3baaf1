"""Writes LLVM's intermediate code, and turns it into machine code for this processor."""

import ctypes
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from llvmlite import binding, ir

from life_logic.engines.compiled.circuit import Circuit, Gate, evaluate, gates_of

Value = Any
"""A value in the code being written."""

WORD, BYTE = ir.IntType(64), ir.IntType(8)

_LLVM_LOCK = threading.Lock()


class Processor(NamedTuple):
    name: str
    features: str
    lanes: int
    """How many 64-bit words its vector registers hold."""


@cache
def host() -> Processor:
    try:
        features = binding.get_host_cpu_features()
    except RuntimeError:  # LLVM cannot read them on every platform
        return Processor(binding.get_host_cpu_name(), "", 2)
    lanes = 8 if features.get("avx512f") else 4 if features.get("avx2") else 2
    return Processor(binding.get_host_cpu_name(), features.flatten(), lanes)


class Kernel:
    """Machine code. Its one argument is the address of an array of words; it releases the GIL."""

    def __init__(self, module: Any, processor: Processor) -> None:
        with _LLVM_LOCK:
            binding.initialize_native_target()
            binding.initialize_native_asmprinter()
            target = binding.Target.from_triple(binding.get_process_triple())
            machine = target.create_target_machine(
                processor.name, processor.features, opt=2, jit=True
            )
            parsed = binding.parse_assembly(str(module))
            parsed.verify()
            self._engine = binding.create_mcjit_compiler(parsed, machine)  # owns the code
            self._engine.finalize_object()
            address = self._engine.get_function_address("kernel")
        self.run: Callable[[int], None] = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(address)


class Writer:
    """One function in the making. Addresses are plain numbers of bytes."""

    def __init__(self, parameters: Sequence[str], processor: Processor) -> None:
        self._module, self._processor, self.lanes = ir.Module(), processor, processor.lanes
        function = ir.Function(self._module, ir.FunctionType(ir.VoidType(), [WORD]), "kernel")
        self.code = ir.IRBuilder(function.append_basic_block())
        self.vector = ir.VectorType(WORD, self.lanes)
        self.given = {
            name: self.load(WORD, function.args[0], 8 * i) for i, name in enumerate(parameters)
        }

    def finish(self) -> Kernel:
        self.code.ret_void()
        return Kernel(self._module, self._processor)

    def number(self, value: Value) -> Value:
        return WORD(value) if isinstance(value, int) else value

    def splat(self, value: int) -> Value:
        return self.vector([value] * self.lanes)

    def sum(self, *terms: Value) -> Value:
        """The sum of some terms, each a value or a pair to multiply."""
        total = None
        for term in terms:
            part = (
                self.code.mul(*map(self.number, term))
                if isinstance(term, tuple)
                else self.number(term)
            )
            total = part if total is None else self.code.add(total, part)
        return total

    def pointer(self, kind: Any, *address: Value) -> Value:
        return self.code.inttoptr(self.sum(*address), kind.as_pointer())

    def load(self, kind: Any, *address: Value) -> Value:
        return self.code.load(
            self.pointer(kind, *address), align=1 if kind == BYTE else 8, typ=kind
        )

    def store(self, value: Value, *address: Value) -> None:
        self.code.store(
            value, self.pointer(value.type, *address), align=1 if value.type == BYTE else 8
        )

    def less(self, one: Value, other: Value) -> Value:
        return self.code.icmp_signed("<", self.number(one), self.number(other))

    def least(self, one: Value, other: Value) -> Value:
        return self.code.select(self.less(one, other), self.number(one), self.number(other))

    @contextmanager
    def repeat(self, *carried: Value) -> Iterator[tuple[list[Value], Callable[[Value], None]]]:
        """An endless loop. It gives a list of values, which the body replaces with those for the
        next round and which afterwards hold the last ones, and a function to go on only if so."""
        code, before = self.code, self.code.block
        start, after = code.append_basic_block(), code.append_basic_block()
        code.branch(start)
        code.position_at_end(start)
        phis = [code.phi(value.type) for value in carried]
        values = list(phis)

        def go_on_if(condition: Value) -> None:
            code.cbranch(condition, body := code.append_basic_block(), after)
            code.position_at_end(body)

        yield values, go_on_if
        for phi, first, later in zip(phis, carried, values, strict=True):
            phi.add_incoming(first, before)
            phi.add_incoming(later, code.block)
        code.branch(start)
        code.position_at_end(after)
        values[:] = phis

    @contextmanager
    def loop(
        self, start: Value, stop: Value, step: Value = 1, carried: list[Value] | None = None
    ) -> Iterator[Value]:
        """`for i in range(start, stop, step)`. The body may change the `carried` list's values."""
        carried = [] if carried is None else carried
        with self.repeat(self.number(start), *carried) as (values, go_on_if):
            go_on_if(self.less(values[0], stop))
            carried[:] = values[1:]
            yield values[0]
            values[:] = [self.sum(values[0], step), *carried]
        carried[:] = values[1:]

    def walk_down(
        self,
        circuit: Circuit,
        rows: tuple[Value, Value],
        read: Callable[[int, Value], Mapping[int, Value]],
        write: Callable[[int, Value, Value], None],
    ) -> None:
        """Apply the circuit to a range of rows. `read` gives a plane's row at -1, 0 and +1 across.

        Each row is read once. Gates that see only that row are computed then, and kept in
        registers while the row passes from below the centre to above it.
        """
        code, row_gates = self.code, _row_gates(circuit)
        kinds = list(dict.fromkeys(kind for kind, _ in row_gates.values()))
        operations = {
            "and": code.and_,
            "or": code.or_,
            "xor": code.xor,
            "not": lambda value: code.xor(value, self.splat(-1)),
            "0": lambda: self.splat(0),
            "1": lambda: self.splat(-1),
        }

        def partial_results(row: Value) -> list[Value]:
            cells = [read(plane, row) for plane in range(len(circuit))]
            return evaluate(
                kinds,
                lambda g: cells[g.plane][g.offset[0]] if g.operation == "cell" else None,
                operations,
            )

        kept = partial_results(self.sum(rows[0], -1)) + partial_results(rows[0])
        with self.loop(*rows, carried=kept) as row:
            window = kept + partial_results(self.sum(row, 1))
            known = {
                key: window[(down + 1) * len(kinds) + kinds.index(kind)]
                for key, (kind, down) in row_gates.items()
            }
            for plane, cells in enumerate(evaluate(circuit, known.get, operations)):
                write(plane, row, cells)
            kept[:] = window[len(kinds) :]


def _row_gates(circuit: Circuit) -> dict[Gate, tuple[Gate, int]]:
    """The last gates that see a single row: for each, one gate that stands for its like in every
    row, and which row it sees."""
    single: dict[Gate, tuple[Gate, int]] = {}
    kinds: dict[object, Gate] = {}
    needed = list(circuit)
    for one in gates_of(circuit):
        inputs = [single[each] for each in one.inputs if each in single]
        rows = {one.offset[1]} if one.operation == "cell" else {row for _, row in inputs}
        if len(rows) == 1 and len(inputs) == len(one.inputs):
            kind = one.operation, one.plane, one.offset[0], *(each for each, _ in inputs)
            single[one] = kinds.setdefault(kind, one), rows.pop()
        else:
            needed += one.inputs
    return {one: single[one] for one in needed if one in single}
