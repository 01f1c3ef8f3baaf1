"""Every node that HashLife knows, within a cap on their memory.

A *pool* is a hash table of nodes or of leaves, which gives each distinct key one row and number.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from life_logic.engines.circuit.machine import (
    BYTE,
    HALF_WORD,
    WORD,
    Kernel,
    Module,
    Value,
    Writer,
    vector_of,
)
from life_logic.engines.circuit.threads import address
from life_logic.progress import heartbeat
from life_logic.world.packed import Integers, distinct
from life_logic.world.quadtree import Leaves

RESULT, PACE, NODE_WORDS = 4, 5, 6
"""A node's row has its four parts, its result, and 1 + the exponent that the result is for."""

_FIRST_ROWS = 2**16
_MOST_RESERVED = 48 * 2**20  # bytes of address space for a pool's rows to grow into
_MOST_FOR_ONE_POOL = 0.75  # of the cap, so that neither starves the other

_MOST_ROWS = 2**30  # a slot has 32 bits
_ROWS_AT_ONCE = 2**18

_PARAMETERS = (
    "rows",  # each starts with its key; row 0 is all zeros
    "taken",  # a byte for each row, set if the last collection kept it
    "slots",  # twice as many as rows: 0, or a row's number with more bits of its hash above it
    "last_slot",  # one less than a power of two
    "cursor",  # the last row that was given out
    "room",  # how many rows are free
)
_CURSOR, _ROOM = 8 * _PARAMETERS.index("cursor"), 8 * _PARAMETERS.index("room")

_GOLDEN = 0x9E3779B97F4A7C15 - 2**64  # 2^64 over the golden ratio spreads a product's high bits
_XORSHIFT = 0x2545F4914F6CDD1D  # so does the multiplier of xorshift*


class FullError(Exception):
    """The nodes that are still needed leave too little memory to continue."""


class Store:
    """The node and leaf pools. Ids: a node's row, minus a leaf's row, or 0 for empty space."""

    def __init__(self, kernel: Kernel, leaf_words: int, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self.collections = 0
        """How often garbage has been collected. The owner resets it with each step."""
        rows = min(_FIRST_ROWS, 2 ** (most_bytes // (32 * max(32, leaf_words)) + 2).bit_length())
        reserved = min(_MOST_RESERVED, most_bytes // 8)
        self.nodes = _Pool(kernel, "nodes", NODE_WORDS, 2 * rows, reserved)
        self.leaves = _Pool(kernel, "leaves", leaf_words, rows, reserved)

    def add(self, leaves: Leaves, branches: Sequence[Integers]) -> int:
        """Add a quadtree, and return the id of its root."""
        self.make_room(sum(map(len, branches)), len(leaves), np.zeros(0, np.int64))
        names = -self.leaves.numbers_of(leaves.view(np.int32))
        for parts in branches:
            names = self.nodes.numbers_of(names[parts])
        return int(names[-1])

    def parts_of(self, nodes: int | Integers) -> Integers:
        return self.nodes.rows[nodes, :RESULT].astype(np.int64)

    def levels_under(self, root: int, height: int) -> tuple[Leaves, list[Integers]]:
        """The leaves and the branches under a node that is so many levels above its leaves."""
        rows, branches = np.array([root]), []
        for _ in range(height):
            parts = np.abs(self.parts_of(rows))
            rows = distinct(parts.reshape(-1))
            branches.append(np.searchsorted(rows, parts))
        return self.leaves.rows[rows].view(np.uint32), branches[::-1]

    def make_room(self, nodes: int, leaves: int, needed: Integers) -> None:
        """Make room for more nodes and leaves: grow, else collect garbage, else raise FullError."""
        self.grow(nodes, leaves)
        wanted = {self.nodes: nodes, self.leaves: leaves}
        short = [pool for pool in wanted if pool.room < wanted[pool]]
        if not short:
            return
        # Memoised results make HashLife fast, so they are dropped only if keeping them leaves too
        # little room.
        for with_results, share_to_free in (True, 2), (False, 8):
            self._collect(needed, with_results)
            if all(
                pool.room >= max(wanted[pool], pool.capacity // share_to_free) for pool in short
            ):
                return
        raise FullError

    def grow(self, nodes: int, leaves: int) -> None:
        """Double the pools until this many more nodes and leaves fit, or the cap is reached."""
        for pool, rows in (self.nodes, nodes), (self.leaves, leaves):
            while pool.room < rows and self._can_double(pool):
                pool.double()

    def _can_double(self, pool: "_Pool") -> bool:
        return (
            pool.capacity < _MOST_ROWS
            and 2 * pool.size <= _MOST_FOR_ONE_POOL * self._most_bytes
            and self.nodes.size + self.leaves.size + pool.size <= self._most_bytes
        )

    def _collect(self, needed: Integers, with_results: bool) -> None:
        """Mark and sweep: keep the needed nodes and all their parts, and free every other row."""
        self.collections += 1
        nodes, leaves = self.nodes, self.leaves
        nodes.taken[:] = leaves.taken[:] = False
        waiting = [needed]
        while waiting:
            names = waiting.pop()
            leaves.taken[-names[names < 0]] = True
            names = names[names > 0]
            new = distinct(names[~nodes.taken[names]])
            nodes.taken[new] = True
            links = nodes.rows[new, : RESULT + 1 if with_results else RESULT].astype(np.int64)
            waiting += [links[some].reshape(-1) for some in _slices(len(links))]
        for some in _slices(nodes.capacity):
            self._forget_lost_results(some.start + np.flatnonzero(nodes.taken[some]))
        nodes.index()
        leaves.index()

    def _forget_lost_results(self, rows: Integers) -> None:
        results = self.nodes.rows[rows, RESULT]
        is_kept = (
            self.nodes.taken[np.maximum(results, 0)] | self.leaves.taken[np.maximum(-results, 0)]
        )
        self.nodes.rows[rows[~is_kept & (results != 0)], RESULT : PACE + 1] = 0


class _Pool:
    """Rows of 32-bit words with distinct keys. A row keeps its number until it is freed."""

    def __init__(
        self, kernel: Kernel, name: str, row_words: int, capacity: int, reserved_bytes: int
    ) -> None:
        """The capacity is a power of two. Within `reserved_bytes`, the rows grow without a copy."""
        self._kernel, self._name = kernel, name
        self.parameters = np.zeros(len(_PARAMETERS), np.int64)
        # The system gives memory only to the pages that are written to.
        reserved_rows = max(capacity, reserved_bytes // (4 * row_words))
        self._reserve = np.zeros((reserved_rows, row_words), np.int32)
        self.rows = self._reserve[:capacity]
        self.taken = np.zeros(capacity, np.bool_)
        self.index()

    @property
    def capacity(self) -> int:
        return len(self.rows)

    @property
    def room(self) -> int:
        return int(self.parameters[_PARAMETERS.index("room")])

    @property
    def size(self) -> int:
        """In bytes."""
        return self.rows.nbytes + self.taken.nbytes + self._slots.nbytes

    def numbers_of(self, keys: NDArray[Any]) -> Integers:
        """The row number of each key. New keys are added, and there must be room for them."""
        keys, numbers = np.ascontiguousarray(keys, np.int32), np.zeros(len(keys), np.int64)
        for some in _slices(len(keys)):
            self._call("numbers", address(keys[some]), len(keys[some]), address(numbers[some]))
        return numbers

    def double(self) -> None:
        self.taken[: self.parameters[_PARAMETERS.index("cursor")] + 1] = True
        self.taken = np.concatenate([self.taken, np.zeros_like(self.taken)])
        del self._slots
        if len(self._reserve) < 2 * self.capacity:
            self._reserve = np.zeros((2 * self.capacity, self.rows.shape[1]), np.int32)
            for some in _slices(self.capacity):
                self._reserve[some] = self.rows[some]
        self.rows = self._reserve[: 2 * self.capacity]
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
        self.parameters[:] = [given[name] for name in _PARAMETERS]
        for some in _slices(self.capacity):
            self._call("enter", some.start, some.stop)

    def _call(self, function: str, *arguments: int) -> None:
        self._kernel.functions[f"{self._name}_{function}"](address(self.parameters), *arguments)


def _slices(count: int) -> Iterator[slice]:
    """Yields _slices that cover `count` rows, checking for cancellation before each."""
    for start in range(0, count, _ROWS_AT_ONCE):
        heartbeat()
        yield slice(start, min(count, start + _ROWS_AT_ONCE))


# The pool's machine code.


class PoolCode:
    """The functions of one pool. Each takes the address of its parameters first."""

    def __init__(self, module: Module, name: str, key_words: int, row_words: int) -> None:
        self.key, self.row_bytes = vector_of(HALF_WORD, key_words), 4 * row_words
        self._rest = vector_of(HALF_WORD, row_words - key_words)
        self.number_of = Writer(module, f"{name}_number", WORD, self.key)
        self._write_number_of(self.number_of)
        self._write_numbers_of(Writer(module, f"{name}_numbers", WORD, WORD, WORD, WORD))
        self._write_enter(Writer(module, f"{name}_enter", WORD, WORD, WORD))

    def _hash(self, w: Writer, key: Value) -> Value:
        """Emit a 32-bit hash of the key."""
        count, random = len(self.key), Random(0)
        if count == 4:  # so short a key is hashed sooner as two words than as a vector
            halves = w.code.bitcast(key, vector_of(WORD, 2))
            one, other = (w.code.extract_element(halves, WORD(place)) for place in (0, 1))
            return w.code.lshr(w.sum((one, _GOLDEN), (other, _XORSHIFT)), WORD(32))
        wide = vector_of(WORD, count)
        weights = wide([random.getrandbits(32) | 1 for _ in range(count)])
        terms = w.code.mul(w.code.zext(key, wide), weights)
        total = w.intrinsic(f"llvm.vector.reduce.add.v{count}i64", WORD, terms)
        return w.code.lshr(w.code.mul(total, WORD(_GOLDEN)), WORD(32))

    def prefetch(self, w: Writer, pool: Value, key: Value) -> None:
        """Emit a request for the key's slot, so that several look-ups wait for memory at once."""
        slots, last_slot = (
            w.load(WORD, pool, 8 * _PARAMETERS.index(name)) for name in ("slots", "last_slot")
        )
        w.prefetch(w.sum(slots, (w.code.and_(self._hash(w, key), last_slot), 4)))

    def _write_number_of(self, w: Writer) -> None:
        """Emit the look-up of a key's row number. A new key is added, so there must be room."""
        w.take(_PARAMETERS)
        code, given, (pool, key) = w.code, w.given, w.arguments
        w.give_if(self._is_same(w, key, self.key(None)), 0)
        hashed = self._hash(w, key)
        tag = code.and_(hashed, code.not_(given["last_slot"]))
        with w.repeat(hashed) as (probe, go_on_if):
            entry = code.zext(w.load(HALF_WORD, _slot(w, probe[0])), WORD)
            go_on_if(w.less(0, entry))
            number = code.xor(entry, tag)
            with code.if_then(w.less(number, given["last_slot"])):  # else it has another tag
                there = w.load(self.key, given["rows"], (number, self.row_bytes))
                w.give_if(self._is_same(w, key, there), number)
            probe[0] = w.sum(probe[0], 1)
        with w.repeat(w.sum(given["cursor"], 1)) as (free, go_on_if):
            go_on_if(w.less(0, code.zext(w.load(BYTE, given["taken"], free[0]), WORD)))
            free[0] = w.sum(free[0], 1)
        w.store(free[0], pool, _CURSOR)
        w.add_to(-1, pool, _ROOM)
        w.store(key, given["rows"], (free[0], self.row_bytes))
        if len(self._rest):
            w.store(self._rest(None), given["rows"], (free[0], self.row_bytes), 4 * len(self.key))
        w.store(code.trunc(code.or_(tag, free[0]), HALF_WORD), _slot(w, probe[0]))
        w.give(free[0])

    def _write_numbers_of(self, w: Writer) -> None:
        """Emit a loop that looks up an array of keys, and stores their row numbers as words."""
        pool, keys, count, numbers = w.arguments
        with w.loop(0, count) as i:
            key = w.load(self.key, keys, (i, 4 * len(self.key)))
            w.store(w.call(self.number_of, pool, key), numbers, (i, 8))
        w.give()

    def _write_enter(self, w: Writer) -> None:
        """Emit a loop that enters each taken row of a range into the hash table."""
        w.take(_PARAMETERS)
        code, given, (_, start, stop) = w.code, w.given, w.arguments
        with w.loop(start, stop) as number:
            is_taken = w.less(0, code.zext(w.load(BYTE, given["taken"], number), WORD))
            with code.if_then(is_taken):
                hashed = self._hash(w, w.load(self.key, given["rows"], (number, self.row_bytes)))
                with w.repeat(hashed) as (probe, go_on_if):
                    go_on_if(w.less(0, code.zext(w.load(HALF_WORD, _slot(w, probe[0])), WORD)))
                    probe[0] = w.sum(probe[0], 1)
                entry = code.or_(code.and_(hashed, code.not_(given["last_slot"])), number)
                w.store(code.trunc(entry, HALF_WORD), _slot(w, probe[0]))
        w.give()

    def _is_same(self, w: Writer, one: Value, other: Value) -> Value:
        lanes = w.code.icmp_unsigned("==", one, other)
        return w.intrinsic(f"llvm.vector.reduce.and.v{len(self.key)}i1", lanes.type.element, lanes)


def _slot(w: Writer, probe: Value) -> Value:
    return w.sum(w.given["slots"], (w.code.and_(probe, w.given["last_slot"]), 4))
