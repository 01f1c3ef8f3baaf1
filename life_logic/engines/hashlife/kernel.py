"""Gosper's recursion, as machine code.

The *result* of a node of level k is its central square of level k - 1, some generations later. That
can be up to 2^(k-2), since nothing travels faster than a cell a generation:

    a b c    A node holds nine overlapping squares of level k - 1. Their results, half way there,
    d e f    are joined into four squares, and the results of those into the node's own.
    g h i

For a shorter step the nine give only their centres, and all the time passes in the four.
"""

from life_logic.engines.circuit.machine import HALF_WORD, WORD, Module, Value, Writer
from life_logic.engines.hashlife.store import NODE_WORDS, PACE, RESULT, PoolCode

PARAMETERS = (
    "nodes",  # the address of the node pool's parameters
    "leaves",  # the address of the leaf pool's parameters; a leaf's id is minus its row
    "rule",  # the address of the base case
    "tree",  # the address of the decision tree, if the base case walks one
    "held",  # for each level, the nodes that its call is working on
    "exponent",  # the step is two to this power
    "fuel",  # how many more results may be worked out in this call
)
HELD = 2 * (9 + 4)  # the nine squares and the four, each with its result
STOPPED = 2**32
"""Returned instead of a result when the fuel runs out. Results found so far stay memoised."""

_NO_PACE = -1  # no node has it, as a centre is never memoised
_NINE = [(across, down) for down in range(3) for across in range(3)]
_FOUR = [(across, down) for down in range(2) for across in range(2)]


class Recursion:
    """Emits the recursion's functions. Each takes the address of the parameters first.

    They know no rule: the base case is a call to the code that the leaves bring.
    """

    def __init__(self, module: Module, leaf_level: int, leaf_words: int) -> None:
        self._base_level = leaf_level + 1
        self._nodes = PoolCode(module, "nodes", 4, NODE_WORDS)
        self._leaves = PoolCode(module, "leaves", leaf_words, leaf_words)
        self._base_case, self._centre, self._result, self._work_out = writers = [
            Writer(module, name, WORD, WORD, WORD)
            for name in ("base_case", "centre", "result", "work_out")
        ]
        for w in writers:
            w.take(PARAMETERS)
        self._write_base_case(self._base_case)
        self._write_centre(self._centre)
        self._write_result(self._result)
        self._write_work_out(self._work_out)

    def _write_base_case(self, w: Writer) -> None:
        """Emit `base_case`: the centre of a node of four leaves, some generations later."""
        _, node, generations = w.arguments
        rows = w.load(WORD, w.given["leaves"])
        leaves = [w.sum(rows, (part, -self._leaves.row_bytes)) for part in self._parts(w, node)]
        room = w.stack_room(self._leaves.key)
        w.call_at(w.given["rule"], *leaves, generations, room, w.given["tree"])
        centre = w.load(self._leaves.key, room)
        w.give(w.code.neg(w.call(self._leaves.number_of, w.given["leaves"], centre)))

    def _write_centre(self, w: Writer) -> None:
        """Emit `centre`: the central square of a node, with no time passing."""
        parameters, node, level = w.arguments
        w.give_if(w.equal(node, 0), 0)
        with w.code.if_then(w.equal(level, self._base_level)):
            w.give(w.call(self._base_case, parameters, node, 0))
        w.give(self._join(w, _square(self._grid(w, node), 4, 1, 1)))

    def _write_result(self, w: Writer) -> None:
        """Emit `result`: a node's memoised result, computed first if it is missing."""
        parameters, node, level = w.arguments
        w.give_if(w.equal(node, 0), 0)
        pace = _pace(w, level)
        with w.code.if_then(w.equal(_word(w, self._row(w, node), PACE), pace)):
            w.give(_word(w, self._row(w, node), RESULT))
        result = w.call(self._work_out, parameters, node, level)
        w.give_if(w.equal(result, STOPPED), STOPPED)
        for place, value in (RESULT, result), (PACE, pace):
            w.store(w.code.trunc(value, HALF_WORD), self._row(w, node), 4 * place)
        w.give(result)

    def _write_work_out(self, w: Writer) -> None:
        code, (parameters, node, level) = w.code, w.arguments
        exponent, held = w.given["exponent"], w.sum(w.given["held"], (level, 8 * HELD))
        fuel = w.add_to(-1, parameters, 8 * PARAMETERS.index("fuel"))
        w.give_if(w.less(fuel, 0), STOPPED)
        with code.if_then(w.equal(level, self._base_level)):
            generations = code.shl(WORD(1), w.least(exponent, self._base_level - 2))
            w.give(w.call(self._base_case, parameters, node, generations))
        below, is_short = w.sum(level, -1), w.less(exponent, w.sum(level, -2))
        first_half = code.select(is_short, self._centre.function, self._result.function)

        grid, corners = self._grid(w, node), self._parts(w, node)
        between = [place for place in _NINE if 1 in place]
        joined = self._join_each(w, [_square(grid, 4, *place) for place in between])
        squares = dict(zip(between, joined, strict=True))
        squares |= {(2 * i, 2 * j): corner for (i, j), corner in zip(_FOUR, corners, strict=True)}
        nine = [squares[place] for place in _NINE]
        pace = _pace(w, below)
        first_pace = code.select(is_short, WORD(_NO_PACE), pace)
        halfway = self._each(w, first_half, first_pace, nine, below, held)
        four = self._join_each(w, [_square(halfway, 3, *place) for place in _FOUR])
        room = w.sum(held, 8 * (len(nine) + len(halfway)))
        w.give(self._join(w, self._each(w, self._result.function, pace, four, below, room)))

    def _each(
        self, w: Writer, function: Value, pace: Value, nodes: list[Value], level: Value, room: Value
    ) -> list[Value]:
        """Call a function on each node, unless the node has its result for this pace.

        Most have, and testing for it here saves the call. Nodes and answers are kept in `room`, as
        garbage roots.
        """
        code, answers = w.code, w.sum(room, 8 * len(nodes))
        for place, node in enumerate(nodes):
            w.store(node, room, 8 * place)
        for place, node in enumerate(nodes):
            row = self._row(w, node)
            is_known = code.or_(w.equal(node, 0), w.equal(_word(w, row, PACE), pace))
            with code.if_else(is_known) as (if_known, if_not):
                with if_known:
                    w.store(_word(w, row, RESULT), answers, 8 * place)
                with if_not:
                    answer = code.call(function, [w.arguments[0], node, level])
                    w.give_if(w.equal(answer, STOPPED), STOPPED)
                    w.store(answer, answers, 8 * place)
        return [w.load(WORD, answers, 8 * place) for place in range(len(nodes))]

    def _join(self, w: Writer, parts: list[Value]) -> Value:
        """The node that has these four parts."""
        return w.call(self._nodes.number_of, w.given["nodes"], self._key(w, parts))

    def _join_each(self, w: Writer, squares: list[list[Value]]) -> list[Value]:
        for parts in squares:
            self._nodes.prefetch(w, w.given["nodes"], self._key(w, parts))
        return [self._join(w, parts) for parts in squares]

    def _key(self, w: Writer, parts: list[Value]) -> Value:
        key = self._nodes.key(0)
        for place, part in enumerate(parts):
            key = w.code.insert_element(key, w.code.trunc(part, HALF_WORD), WORD(place))
        return key

    def _grid(self, w: Writer, node: Value) -> list[Value]:
        """The parts of the node's parts, in reading order."""
        nw, ne, sw, se = (self._parts(w, part) for part in self._parts(w, node))
        return [*nw[:2], *ne[:2], *nw[2:], *ne[2:], *sw[:2], *se[:2], *sw[2:], *se[2:]]

    def _parts(self, w: Writer, node: Value) -> list[Value]:
        row = self._row(w, node)
        return [_word(w, row, place) for place in range(4)]

    def _row(self, w: Writer, node: Value) -> Value:
        return w.sum(w.load(WORD, w.given["nodes"]), (node, self._nodes.row_bytes))


def _pace(w: Writer, level: Value) -> Value:
    """What a node of this level has as its PACE, if its result is for the present step."""
    return w.sum(w.least(w.given["exponent"], w.sum(level, -2)), 1)


def _word(w: Writer, row: Value, place: int) -> Value:
    return w.code.sext(w.load(HALF_WORD, row, 4 * place), WORD)


def _square(grid: list[Value], side: int, across: int, down: int) -> list[Value]:
    """The 2x2 items at a place in a grid."""
    return [grid[(down + j) * side + across + i] for i, j in _FOUR]
