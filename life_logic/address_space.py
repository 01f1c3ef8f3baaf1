"""Work within a limit on the address space, as `ulimit -v` sets on shared machines.

Threads and native libraries reserve far more than they use. And where Python would raise a
MemoryError, Rust and LLVM end the process, so their room is checked beforehand.
"""

import gc
import os
import sys
import time
from contextlib import suppress
from math import inf

from life_logic.errors import LimitError

_SMALL_RESERVATIONS = {
    "MALLOC_ARENA_MAX": "1",  # glibc reserves 64 MB for each thread
    "OPENBLAS_NUM_THREADS": "1",  # NumPy's linear algebra, never used, takes 40 MB for each core
    "OXIDD_STACK_SIZE": str(32 * 2**20),  # in place of 1 GB
}
_M_ARENA_MAX = -8  # mallopt's name for the first of them
_LARGEST_LIBRARY = 200  # megabytes: LLVM
_WAITS, _SECONDS_A_WAIT = 10, 0.05


def limit() -> float:
    """In megabytes. It is infinite if there is none."""
    if sys.platform != "linux":
        return inf
    import resource

    most, _ = resource.getrlimit(resource.RLIMIT_AS)
    return inf if most == resource.RLIM_INFINITY else most / 2**20


def room() -> float:
    """The megabytes that this process can still reserve."""
    if limit() == inf:
        return inf
    with suppress(OSError), open("/proc/self/statm") as sizes:
        return limit() - int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    return limit()


def most_threads() -> int:
    """How many threads may work at once, if their stacks are to take a tenth of the room."""
    if limit() == inf:
        return sys.maxsize
    import resource

    stack, _ = resource.getrlimit(resource.RLIMIT_STACK)
    return 1 + max(0, int(room() / 10 / max(8, stack / 2**20)))


def economise() -> None:
    """Under a limit, have this process and its children reserve little. The user's settings win."""
    if limit() == inf:
        return
    for name, value in _SMALL_RESERVATIONS.items():
        os.environ.setdefault(name, value)
    import ctypes

    with suppress(AttributeError, ValueError):  # glibc has read its variable already
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, int(os.environ["MALLOC_ARENA_MAX"]))


def require(megabytes: float, purpose: str) -> None:
    """Refuse, unless there is so much room."""
    for _ in range(_WAITS):
        if room() >= megabytes:
            return
        gc.collect()
        time.sleep(_SECONDS_A_WAIT)  # oxidd frees its tables in a thread of its own
    raise LimitError(
        f"{purpose} needs {megabytes:,.0f} MB of memory, and {room():,.0f} MB are left. {mend()}"
    )


def is_a_shortage(error: BaseException) -> bool:
    """Whether it means a lack of memory. A library that does not fit fails like a missing one."""
    is_from_loading = isinstance(error, ImportError | OSError) and "shared object" in str(error)
    return isinstance(error, MemoryError) or (is_from_loading and room() < _LARGEST_LIBRARY)


def mend() -> str:
    """What to do about a lack of memory."""
    if limit() == inf:
        return "Try a smaller world."
    return f"This process is limited to {limit():,.0f} MB: raise ulimit -v, or try a smaller world."
