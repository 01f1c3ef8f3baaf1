"""The arrays of a pool, a hash table of nodes or leaves. Its machine code is in pool_kernel.py."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from life_logic.engines.circuit.machine import Kernel
from life_logic.engines.circuit.threads import address
from life_logic.engines.hashlife.pool_kernel import PARAMETERS
from life_logic.progress import heartbeat
from life_logic.world.packed import Integers

MOST_ROWS = 2**30  # a slot has 32 bits

_CURSOR, _ROOM = PARAMETERS.index("cursor"), PARAMETERS.index("room")
_ROWS_AT_ONCE = 2**18


class Pool:
    """Rows of 32-bit words with distinct keys. A row keeps its number until it is freed."""

    def __init__(self, kernel: Kernel, name: str, row_words: int, capacity: int) -> None:
        """The capacity is a power of two."""
        self._kernel, self._name = kernel, name
        self.parameters = np.zeros(len(PARAMETERS), np.int64)
        self.rows = np.zeros((capacity, row_words), np.int32)
        self.taken = np.zeros(capacity, np.bool_)
        self.index()

    @property
    def capacity(self) -> int:
        return len(self.rows)

    @property
    def room(self) -> int:
        return int(self.parameters[_ROOM])

    @property
    def size(self) -> int:
        """In bytes."""
        return self.rows.nbytes + self.taken.nbytes + self._slots.nbytes

    def numbers_of(self, keys: NDArray[Any]) -> Integers:
        """The row number of each key. New keys are added, and there must be room for them."""
        keys, numbers = np.ascontiguousarray(keys, np.int32), np.zeros(len(keys), np.int64)
        for some in slices(len(keys)):
            self._call("numbers", address(keys[some]), len(keys[some]), address(numbers[some]))
        return numbers

    def double(self) -> None:
        self.taken[: self.parameters[_CURSOR] + 1] = True
        self.taken = np.concatenate([self.taken, np.zeros_like(self.taken)])
        del self._slots
        rows = np.zeros((2 * self.capacity, self.rows.shape[1]), np.int32)
        for some in slices(self.capacity):
            rows[some] = self.rows[some]
        self.rows = rows
        self.index()

    def index(self) -> None:
        """Rebuild the hash table from the taken rows, and free all the others."""
        self._slots = np.zeros(2 * self.capacity, np.uint32)
        self.taken[0] = False  # the empty key is never looked up
        given = {
            "rows": address(self.rows),
            "taken": address(self.taken),
            "slots": address(self._slots),
            "last_slot": len(self._slots) - 1,
            "cursor": 0,
            "room": self.capacity - 1 - int(np.count_nonzero(self.taken)),
        }
        self.parameters[:] = [given[name] for name in PARAMETERS]
        for some in slices(self.capacity):
            self._call("enter", some.start, some.stop)

    def _call(self, function: str, *arguments: int) -> None:
        self._kernel.functions[f"{self._name}_{function}"](address(self.parameters), *arguments)


def slices(count: int) -> Iterator[slice]:
    """Yields slices that cover `count` rows, checking for cancellation before each."""
    for start in range(0, count, _ROWS_AT_ONCE):
        heartbeat()
        yield slice(start, min(count, start + _ROWS_AT_ONCE))
