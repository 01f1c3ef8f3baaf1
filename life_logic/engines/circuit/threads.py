"""Runs a kernel on several cores at once.

Threads that must keep in step spin at a barrier, since a generation is too short to sleep.
"""

import ctypes
import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from math import prod
from typing import Any

import numpy as np
from llvmlite import ir

from life_logic import address_space
from life_logic.engines.circuit.machine import WORD, Kernel, Value, Writer
from life_logic.errors import LifeLogicError

_is_alone = ContextVar("is_alone", default=False)

BARRIER = (
    "threads",
    "arrivals",  # the address of the barrier's counter, which a cancellation flag follows
    "yield",  # the system's function that lets another thread run
)
"""The parameters that a kernel with a barrier takes."""

_SPINS_BEFORE_YIELDING = 5_000


@contextmanager
def on_one_thread() -> Iterator[None]:
    """Keep engines made in this block to one thread, because other workers use the other cores."""
    token = _is_alone.set(True)
    try:
        yield
    finally:
        _is_alone.reset(token)


def thread_count() -> int:
    """LIFE_LOGIC_THREADS, or else the cores that this process may use."""
    if _is_alone.get():
        return 1
    if asked := os.environ.get("LIFE_LOGIC_THREADS"):
        if not (asked.isdecimal() and 1 <= int(asked) <= 1024):
            raise LifeLogicError(
                f"LIFE_LOGIC_THREADS is {asked!r}. Set it to a number from 1 to 1024."
            )
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def address(array: "np.typing.NDArray[Any]") -> int:
    return int(array.__array_interface__["data"][0])


def aligned_zeros(*shape: int) -> "np.typing.NDArray[np.uint64]":
    """A zeroed array aligned to a cache line, with a spare line on each side for stray reads."""
    size = prod(shape)
    room = np.zeros(size + 24, np.uint64)
    start = 8 + -address(room) % 64 // 8
    return room[start : start + size].reshape(shape)


class Threads:
    def __init__(self, kernel: Kernel) -> None:
        self.size = min(thread_count(), address_space.most_threads())
        self._kernel = kernel
        self._helpers = ThreadPoolExecutor(self.size, "life-logic")

    def run(self, orders: Sequence[int], keep_alive: object) -> None:
        """Call the kernel once for each block of parameters, all at the same time.

        `keep_alive` owns the memory. The helpers hold it, so that Ctrl-C cannot free it under them.
        """
        helping = [self._start(order, keep_alive) for order in orders[1:]]
        self._kernel.functions["step"](orders[0])
        for helper in helping:
            helper.result()

    def run_in_step(
        self, parameters: Sequence[str], shares: Sequence[dict[str, int]], keep_alive: object
    ) -> None:
        """Run a kernel that has a barrier. Each share gives one thread's other parameters."""
        barrier = aligned_zeros(2)
        common = {"threads": len(shares), "arrivals": address(barrier), "yield": _YIELD}
        orders = np.array([[(share | common)[name] for name in parameters] for share in shares])
        try:
            self.run(list(map(address, orders)), (keep_alive, orders, barrier))
        except BaseException:
            barrier[1] = 1  # the threads that are waiting return
            raise

    def _start(self, order: int, keep_alive: object) -> "Future[None]":
        try:
            return self._helpers.submit(self._help, order, keep_alive)
        except RuntimeError:
            raise LifeLogicError(
                "The system refuses another thread. Set LIFE_LOGIC_THREADS to 1."
            ) from None

    def _help(self, order: int, keep_alive: object) -> None:
        self._kernel.functions["step"](order)


def wait_for_all(w: Writer, meeting: Value) -> None:
    """Emit a wait until every thread has come to this meeting. They count from 1."""
    code, given = w.code, w.given
    arrivals, called_off = (w.pointer(WORD, given["arrivals"], offset) for offset in (0, 8))
    code.atomic_rmw("add", arrivals, WORD(1), "seq_cst")
    with w.repeat(WORD(0)) as (spins, go_on_if):
        arrived = code.load_atomic(arrivals, "seq_cst", 8, typ=WORD)
        go_on_if(w.less(arrived, w.sum((meeting, given["threads"]))))
        with code.if_then(w.less(0, code.load_atomic(called_off, "seq_cst", 8, typ=WORD))):
            w.give()
        with code.if_then(w.less(_SPINS_BEFORE_YIELDING, spins[0])):
            code.call(w.pointer(ir.FunctionType(ir.IntType(32), []), given["yield"]), [])
        spins[0] = w.sum(spins[0], 1)


def _yield_function() -> int:
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    return ctypes.cast(function, ctypes.c_void_p).value or 0


_YIELD = _yield_function()
