"""The plane as one quadtree node, advanced 2^k generations at a time."""

import time
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager

import numpy as np

from life_logic import address_space, limits
from life_logic.engines.circuit.machine import Processor, compiled_or_cached
from life_logic.engines.circuit.threads import address
from life_logic.engines.hashlife.kernel import HELD, PARAMETERS, STOPPED, Recursion
from life_logic.engines.hashlife.leaves import PlaneLeaves, SmallLeaves
from life_logic.engines.hashlife.store import FullError, Store
from life_logic.progress import heartbeat
from life_logic.wording import option
from life_logic.world import Cell
from life_logic.world.packed import Integers
from life_logic.world.quadtree import LEAF_LEVEL, LEAF_SIDE, Leaves, Quadtree, built, total, widened
from life_logic.world.tree_cells import TreeCells, stacked

_LEAST_LEVEL = LEAF_LEVEL + 2
_FIRST_STEP = LEAF_SIDE // 2  # what the base case does in one go
_AMPLE_FUEL = 2**12  # with less, the calls begin to cost as much as the work
_FEW_STEPS = 8  # with this few steps left, even slow ones finish
_NODES_FOR_FUEL, _LEAVES_FOR_FUEL = 19, 9  # the most that working out one result can add


class Universe:
    def __init__(
        self, leaves: PlaneLeaves | SmallLeaves, processor: Processor, megabytes: float
    ) -> None:
        self._leaves = leaves
        self._kernel = compiled_or_cached(processor, Recursion, leaves.level, leaves.words)
        # A table that doubles is held twice for a moment, and the worlds need room too.
        self._megabytes = min(megabytes, round(address_space.room() / 3, 0))
        self._mend = option("max_memory") if self._megabytes == megabytes else "ulimit -v"
        self._longest_step = _FIRST_STEP
        self._store = self._new_store()
        self._root, self._level = 0, _LEAST_LEVEL
        self.shortage: str | None = None

    def load(self, planes: Sequence[Set[Cell]]) -> None:
        """Replace the cells. The memoised results still hold, and are kept."""
        tree, self.shortage = widened(stacked(planes), _LEAST_LEVEL), None
        with self._within_the_cap():
            self._root, self._level = self._store.add(*self._leaves.from_planes(tree)), tree.level

    def planes(self) -> list[TreeCells]:
        leaves, branches = self._levels()
        return [TreeCells(built(rows, branches)) for rows in np.hsplit(leaves, self._leaves.planes)]

    def population(self, planes: int) -> int:
        leaves, branches = self._levels()
        lit = np.bitwise_or.reduce(np.hsplit(leaves, self._leaves.planes)[:planes])
        return total(Quadtree(lit, tuple(branches)), np.bitwise_count(lit).sum(axis=1))

    def _levels(self) -> tuple[Leaves, list[Integers]]:
        """The root's leaves, as bit planes, and its branches."""
        height = self._level - self._leaves.level
        return self._leaves.as_planes(*self._store.levels_under(self._root, height))

    def step(self, generations: int, deadline: float) -> int:
        """Advance by a power of two, up to `generations`. Returns it, or 0 if it was given up.

        A step is at most twice as long as the longest so far, so there is always a recent
        generation to show or save. That costs little: a long step would pass through it anyway.
        """
        step = min(generations & -generations, self._longest_step)  # the lowest binary 1
        with self._within_the_cap():
            if self._take(step.bit_length() - 1, generations // step, deadline):
                self._longest_step = max(self._longest_step, 2 * step)
                return step
        return 0

    def _take(self, exponent: int, steps_left: int, deadline: float) -> bool:
        """Advance 2^exponent generations. Returns False at the deadline or the size limit.

        An unfinished step resumes from its memoised results the next time.
        """
        root, level = self._root, self._level
        while level < exponent + 2 or not self._is_in_its_centre(root):
            root, level = self._widened(root), level + 1
        root, level = self._widened(root), level + 1  # a result is only half as wide
        if level > limits.TREE_LEVELS:
            self.shortage = (
                f"the pattern may pass the limit of 2^{limits.TREE_LEVELS} cells a side."
            )
            return False
        held = np.zeros((level + 1, HELD), np.int64)
        while (result := self._result(root, level, exponent, held)) == STOPPED:
            heartbeat()
            # Thrashing: dropped results are recomputed and dropped again. The work then grows
            # faster than the steps do, and a distant goal is never reached.
            if self._store.collections > limits.HASHLIFE_COLLECTIONS and steps_left > _FEW_STEPS:
                self._store.collections = 0
                raise FullError
            if time.monotonic() > deadline:
                return False
        self._root, self._level = result, level - 1
        self._store.collections = 0
        return True

    def _result(
        self, root: int, level: int, exponent: int, held: "np.typing.NDArray[np.int64]"
    ) -> int:
        store, least_fuel = self._store, level + 16  # enough to descend again and make progress
        store.grow(_NODES_FOR_FUEL * _AMPLE_FUEL, _LEAVES_FOR_FUEL * _AMPLE_FUEL)
        needed = np.append(held, [self._root, root])
        store.make_room(_NODES_FOR_FUEL * least_fuel, _LEAVES_FOR_FUEL * least_fuel, needed)
        fuel = min(store.nodes.room // _NODES_FOR_FUEL, store.leaves.room // _LEAVES_FOR_FUEL)
        held[:] = 0
        given = {
            "nodes": address(store.nodes.parameters),
            "leaves": address(store.leaves.parameters),
            "rule": self._leaves.rule.addresses["rule"],
            "tree": self._leaves.tree_address,
            "held": address(held),
            "exponent": exponent,
            "fuel": min(fuel, max(least_fuel, self._leaves.most_fuel)),
        }
        parameters = np.array([given[name] for name in PARAMETERS], np.int64)
        return self._kernel.functions["result"](address(parameters), root, level)

    def _is_in_its_centre(self, node: int) -> bool:
        quarters = self._store.parts_of(self._store.parts_of(node))
        inner = quarters[:, ::-1].diagonal()  # of the nw quarter its se part, and so on
        return bool(np.count_nonzero(quarters) == np.count_nonzero(inner))

    def _widened(self, node: int) -> int:
        """The node one level up that has `node` as its centre."""
        store = self._store
        store.make_room(5, 0, np.array([self._root, node]))
        quarters = store.nodes.numbers_of(np.diag(store.parts_of(node))[:, ::-1])
        return int(store.nodes.numbers_of(quarters[None])[0])

    def _new_store(self) -> Store:
        return Store(self._kernel, self._leaves.words, int(self._megabytes * 2**20))

    @contextmanager
    def _within_the_cap(self) -> Iterator[None]:
        try:
            yield
        except FullError:
            self.shortage = (
                f"HashLife has reached its memory limit of {self._megabytes:,g} MB. Raise "
                f"{self._mend}, or stop earlier."
            )
        except BaseException:  # cancelled, perhaps in the middle of a collection
            self._store = self._new_store()
            raise
