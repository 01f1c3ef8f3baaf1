"""The adapter to oxidd, which no other module imports: builds binary decision diagrams."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from math import inf
from queue import Empty, SimpleQueue

from oxidd.bcdd import BCDDFunction, BCDDManager
from oxidd.util import DDMemoryError

from life_logic import address_space, limits
from life_logic.errors import LimitError
from life_logic.progress import heartbeat
from life_logic.transition.diagram import ON_BOARD, Diagram, Input, Node

Function = BCDDFunction

_CACHE_ENTRIES = 2**18
_MEGABYTES = 130  # for the nodes, the cache and the threads
_MOST_NODES_REUSED = 50_000

_spares = defaultdict[int, SimpleQueue[BCDDManager]](SimpleQueue)
"""The managers that small jobs have finished with: to make one takes longer than most jobs do.

They are kept by process id, because a forked child lacks the thread that frees their nodes.
"""


class Manager:
    def __init__(self, manager: BCDDManager, inputs: Iterable[Input]) -> None:
        """These inputs come first in the variable order. Others follow in order of first use."""
        self._manager = manager
        self._inputs: list[Input] = []
        self._numbers: dict[Input, int] = {}
        self.true, self.false = self._manager.true(), self._manager.false()
        for one in sorted(inputs, key=Input.rank):
            self.input(one)

    def input(self, one: Input) -> Function:
        if one not in self._numbers:
            self._numbers[one] = len(self._inputs)
            self._inputs.append(one)
            if len(self._inputs) > self._manager.num_vars():
                self._manager.add_vars(1)
        return self._manager.var(self._numbers[one])

    @property
    def inputs(self) -> list[Input]:
        """Those that it has met so far."""
        return list(self._inputs)

    def make_room(self) -> None:
        """Free the nodes that nothing refers to, if the manager is getting full."""
        if self._manager.approx_num_inner_nodes() > limits.DIAGRAM_NODES // 2:
            self._manager.gc()

    def substituted(self, function: Function, others: Mapping[Input, Function]) -> Function:
        pairs = [(self._numbers[one], other) for one, other in others.items()]
        return function.substitute(Function.make_substitution(pairs))

    def away_from_walls(self, function: Function) -> Function:
        """The function for a cell whose inputs are all on the board."""
        all_there = {one: self.true for one in self._inputs if one.asks == ON_BOARD}
        return self.substituted(function, all_there)

    def differing(self, one: Iterable[Function], other: Iterable[Function]) -> Function:
        """The condition under which two states differ in any bit plane."""
        differs = self.false
        for ours, theirs in zip_longest(one, other, fillvalue=self.false):
            differs |= ours ^ theirs
        return differs

    def smallest(self, function: Function) -> set[Input]:
        """The fewest true inputs that satisfy a function, which must not be false."""
        return self.diagram_of(function).smallest({}) or set()

    def says(self, function: Function, is_true: Callable[[Input], bool]) -> bool:
        while (branches := function.cofactors()) and (variable := function.node_var()) is not None:
            high, low = branches
            function = high if is_true(self._inputs[variable]) else low
        return function == self.true

    def function_of(
        self, diagram: Diagram, meaning: Callable[[Input], Function] | None = None
    ) -> Function:
        """`meaning` gives what stands in for each input, if that is not the input itself."""
        functions = [self.false, self.true]
        inputs = {
            one: (meaning or self.input)(one)
            for one in dict.fromkeys(n.input for n in diagram.nodes)
        }
        for asked, low, high in diagram.nodes:
            functions.append(inputs[asked].ite(functions[high], functions[low]))
        return functions[diagram.root]

    def diagram_of(self, function: Function) -> Diagram:
        numbers, nodes, path = {self.false: 0, self.true: 1}, list[Node](), [function]
        while path and (branches := path[-1].cofactors()):
            if (low := numbers.get(branches[1])) is None:
                path.append(branches[1])
            elif (high := numbers.get(branches[0])) is None:
                path.append(branches[0])
            elif (variable := path[-1].node_var()) is not None:
                nodes.append(Node(self._inputs[variable], low, high))
                numbers[path.pop()] = len(nodes) + 1
                if len(nodes) % 10_000 == 0:
                    heartbeat()
        return Diagram(tuple(nodes), numbers[function])


@contextmanager
def managing(inputs: Iterable[Input] = ()) -> Iterator[Manager]:
    """Yield a manager. Running out of nodes or stack inside the block raises `LimitError`."""
    spares = _spares[os.getpid()]
    try:
        manager = spares.get_nowait()
    except Empty:
        address_space.require(_MEGABYTES, "A decision diagram")
        manager = BCDDManager(limits.DIAGRAM_NODES, _CACHE_ENTRIES, 1)
    try:
        yield Manager(manager, inputs)
    except DDMemoryError:
        raise LimitError(
            f"Its decision diagram needs more than the limit of {limits.DIAGRAM_NODES:,} nodes."
        ) from None
    except RecursionError:
        raise LimitError("Its recursion is too deep to follow with decision diagrams.") from None
    is_small = manager.approx_num_inner_nodes() <= _MOST_NODES_REUSED
    if is_small and address_space.limit() == inf:  # under a limit, its room is wanted back
        spares.put(manager)


def difference(one: Sequence[Diagram], other: Sequence[Diagram]) -> Diagram:
    """The diagram that is true where two transitions differ in any bit plane."""
    with managing(set().union(*(diagram.inputs for diagram in (*one, *other)))) as manager:
        planes = (map(manager.function_of, diagrams) for diagrams in (one, other))
        return manager.diagram_of(manager.differing(*planes))
