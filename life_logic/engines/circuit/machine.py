"""Writes LLVM IR, and compiles it to machine code for this processor."""

import ctypes
import json
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import llvmlite
from llvmlite import binding, ir

from life_logic import address_space, cache

_LLVM_LOCK = threading.Lock()
_MEGABYTES_TO_COMPILE = 60

Value = Any
"""A value in the code being written."""

WORD, HALF_WORD, BYTE = ir.IntType(64), ir.IntType(32), ir.IntType(8)


class Processor(NamedTuple):
    name: str
    features: str
    lanes: int
    """How many 64-bit words its vector registers hold."""

    @property
    def has_ternary(self) -> bool:
        """Whether one instruction gives any function of three vectors, bit by bit."""
        return "+avx512f" in self.features and self.lanes == 8


@lru_cache
def host() -> Processor:
    try:
        features = binding.get_host_cpu_features()
    except RuntimeError:  # LLVM cannot read them on every platform
        return Processor(binding.get_host_cpu_name(), "", 2)
    lanes = 8 if features.get("avx512f") else 4 if features.get("avx2") else 2
    return Processor(binding.get_host_cpu_name(), features.flatten(), lanes)


class Module:
    """An LLVM module under construction. Its functions may call each other."""

    def __init__(self, processor: Processor) -> None:
        self.code, self.processor = ir.Module(), processor
        self.arrays: list[object] = []
        """Those whose addresses are written into the code. They must live as long as it does."""


def vector_of(kind: Any, count: int) -> Any:
    return ir.VectorType(kind, count)


class Writer:
    """Builds one LLVM function. Addresses are plain integers, in bytes."""

    def __init__(self, module: Module, name: str, *takes: Any) -> None:
        self.function = ir.Function(module.code, ir.FunctionType(WORD, takes), name)
        self.code = ir.IRBuilder(self.function.append_basic_block())
        self.arguments, self.lanes = self.function.args, module.processor.lanes
        self.vector = ir.VectorType(WORD, self.lanes)
        self.has_ternary = module.processor.has_ternary
        self.given: dict[str, Value] = {}
        self._module = module

    def take(self, parameters: Sequence[str]) -> None:
        """Fill `given` from the array of words whose address is the first argument."""
        for place, name in enumerate(parameters):
            self.given[name] = self.load(WORD, self.arguments[0], 8 * place)

    def call(self, other: "Writer", *arguments: Value) -> Value:
        return self.code.call(other.function, list(map(self.number, arguments)))

    def call_at(self, address: Value, *arguments: Value) -> Value:
        """Call a function of another module."""
        kind = ir.FunctionType(WORD, [WORD] * len(arguments))
        return self.code.call(self.pointer(kind, address), list(map(self.number, arguments)))

    def stack_room(self, kind: Any, count: int = 1) -> Value:
        """Allocate `count` values on the stack, aligned to a cache line. Returns the address."""
        with self.code.goto_entry_block():  # in a loop, it would be allocated in every round
            room = self.code.alloca(kind, count)
        room.align = 64
        return self.code.ptrtoint(room, WORD)

    def address_of(self, array: Any) -> Value:
        """The address of a NumPy array, which the code then keeps alive."""
        self._module.arrays.append(array)
        return WORD(array.ctypes.data)

    def give(self, value: Value = 0) -> None:
        self.code.ret(self.number(value))

    def give_if(self, condition: Value, value: Value) -> None:
        with self.code.if_then(condition):
            self.give(value)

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

    def shared_offset(self, count: Value, size: int) -> Value:
        """count * size, as an offset that all the arrays in a loop share.

        LLVM would give each array a counter of its own and run out of registers. Or-ing in the sign
        bit, which is 0, hides the pattern from it.
        """
        offset = self.sum((count, size))
        return self.code.or_(offset, self.code.lshr(offset, WORD(63)))

    def pointer(self, kind: Any, *address: Value) -> Value:
        return self.code.inttoptr(self.sum(*address), kind.as_pointer())

    def load(self, kind: Any, *address: Value) -> Value:
        return self.code.load(self.pointer(kind, *address), align=1, typ=kind)

    def store(self, value: Value, *address: Value) -> None:
        self.code.store(value, self.pointer(value.type, *address), align=1)

    def prefetch(self, *address: Value) -> None:
        """Have this memory brought into the cache, without waiting for it."""
        for_reading, to_keep, as_data = HALF_WORD(0), HALF_WORD(3), HALF_WORD(1)
        pointer = self.pointer(BYTE, *address)
        self.intrinsic("llvm.prefetch.p0", ir.VoidType(), pointer, for_reading, to_keep, as_data)

    def add_to(self, amount: Value, *address: Value) -> Value:
        """Add to a word in memory, and return its new value."""
        total = self.sum(self.load(WORD, *address), amount)
        self.store(total, *address)
        return total

    def intrinsic(self, name: str, gives: Any, *arguments: Value) -> Value:
        kind = ir.FunctionType(gives, [argument.type for argument in arguments])
        return self.code.call(self.function.module.declare_intrinsic(name, (), kind), arguments)

    def ternary(self, table: int, *inputs: Value) -> Value:
        """Apply a truth table to up to three vectors, bit by bit. Needs `has_ternary`."""
        three = [*inputs, inputs[0], inputs[0]][:3]
        return self.intrinsic(
            "llvm.x86.avx512.pternlog.q.512", self.vector, *three, HALF_WORD(table)
        )

    def shuffled(self, first: Value, second: Value, lanes: Sequence[int]) -> Value:
        """A vector of the chosen lanes, numbered through `first` and then `second`."""
        return self.code.shuffle_vector(first, second, vector_of(HALF_WORD, len(lanes))([*lanes]))

    def equal(self, one: Value, other: Value) -> Value:
        return self.code.icmp_signed("==", self.number(one), self.number(other))

    def less(self, one: Value, other: Value) -> Value:
        return self.code.icmp_signed("<", self.number(one), self.number(other))

    def least(self, one: Value, other: Value) -> Value:
        return self.code.select(self.less(one, other), self.number(one), self.number(other))

    @contextmanager
    def repeat(self, *carried: Value) -> Iterator[tuple[list[Value], Callable[[Value], None]]]:
        """A while loop. Yields the loop-carried values and `go_on_if`, which exits on false.

        The body replaces the values with those for the next iteration. After the loop, the list
        holds the final ones.
        """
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


class _ObjectCode(NamedTuple):
    arities: dict[str, int]
    """How many words each of its functions takes."""
    content: bytes


class Kernel:
    """Loaded machine code. Its functions take and return 64-bit words, and release the GIL."""

    def __init__(self, code: _ObjectCode, processor: Processor, arrays: object = ()) -> None:
        self._arrays = arrays
        address_space.require(_MEGABYTES_TO_COMPILE, "Machine code")
        with _LLVM_LOCK:
            machine = _target(processor)
            self._engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
            loaded = binding.ObjectFileRef.from_data(code.content)
            self._engine.add_object_file(loaded)  # and owns it
            self._engine.finalize_object()
            self.addresses = {
                name: self._engine.get_function_address(name) for name in code.arities
            }
        self.functions = {
            name: _callable(self.addresses[name], arity) for name, arity in code.arities.items()
        }


@lru_cache(maxsize=128)
def compiled(processor: Processor, write: Callable[..., object], *arguments: Hashable) -> Kernel:
    """The code that `write(module, *arguments)` emits.

    It is never kept on disk, so code that contains a rule always matches the clauses.
    """
    module = Module(processor)
    write(module, *arguments)
    return Kernel(_object_code(module), processor, module.arrays)


@lru_cache(maxsize=64)
def compiled_or_cached(
    processor: Processor, write: Callable[..., object], *arguments: Hashable
) -> Kernel:
    """Like `compiled`, but kept on disk for later runs. The code must know no rule."""
    system = binding.get_process_triple(), processor, llvmlite.__version__
    entry = cache.name_for("code", write.__module__, write.__name__, ascii([arguments, system]))
    if kept := cache.read(entry):
        arities, _, content = kept.partition(b"\n")
        return Kernel(_ObjectCode(json.loads(arities), content), processor)
    module = Module(processor)
    write(module, *arguments)
    code = _object_code(module)
    cache.write(entry, json.dumps(code.arities).encode() + b"\n" + code.content)
    return Kernel(code, processor)


def _object_code(module: Module) -> _ObjectCode:
    text = str(module.code)
    address_space.require(_MEGABYTES_TO_COMPILE, "Machine code")
    with _LLVM_LOCK:
        machine, parsed = _target(module.processor), binding.parse_assembly(text)
        parsed.triple, parsed.data_layout = binding.get_process_triple(), str(machine.target_data)
        parsed.verify()
        content = machine.emit_object(parsed)
    arities = {
        function.name: len(function.args)
        for function in module.code.functions
        if function.blocks and all(argument.type == WORD for argument in function.args)
    }
    return _ObjectCode(arities, content)


def _target(processor: Processor) -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(processor.name, processor.features, opt=2, jit=True)


def _callable(address: int, arity: int) -> Callable[..., int]:
    return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arity)(address)
