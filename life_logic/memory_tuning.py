"""Settings of the garbage collector and of the C allocator, where they were measured to pay."""

import ctypes
import gc
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # mallopt's names for them
_DURING_A_BATCH = {_TRIM_THRESHOLD: 2**27, _MMAP_THRESHOLD: 2**25}
_USUAL_MMAP_THRESHOLD = 2**17


@contextmanager
def starting_up() -> Iterator[None]:
    """For work that makes many lasting objects and little garbage."""
    gc.disable()
    try:
        yield
    finally:
        # This moves them to the oldest generation, which is seldom looked at, at no cost.
        gc.freeze()
        gc.unfreeze()
        gc.enable()


# Keeps freed memory at hand during a batch.
#
# Dask starts its workers with glibc told to give freed memory back to the system at once. A batch
# makes and drops large arrays all the time, and would spend a fifth of its time getting them back.


@contextmanager
def keeping_freed_memory() -> Iterator[None]:
    """The worker may serve others too, so its setting is put back afterwards."""
    trim = os.environ.get("MALLOC_TRIM_THRESHOLD_", "")
    if not (trim.isdecimal() and platform.libc_ver()[0] == "glibc"):
        yield
        return
    _set(_DURING_A_BATCH)
    try:
        yield
    finally:
        _set({_TRIM_THRESHOLD: int(trim), _MMAP_THRESHOLD: _USUAL_MMAP_THRESHOLD})


def _set(settings: dict[int, int]) -> None:
    for name, value in settings.items():
        ctypes.CDLL(None).mallopt(name, value)
