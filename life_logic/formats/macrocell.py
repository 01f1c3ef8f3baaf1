"""Golly's macrocell format: a quadtree whose repeated parts are written once."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_logic import limits
from life_logic.formats import comments
from life_logic.formats.golly import (
    RuleLine,
    as_golly_stores,
    origin_in_a_file_of,
    rule_line,
    states_mend,
    with_gollys_background,
)
from life_logic.formats.notation import rule_with_board
from life_logic.formats.pattern import Pattern, Source
from life_logic.progress import heartbeat
from life_logic.world import Cell, World
from life_logic.world.packed import Integers
from life_logic.world.quadtree import LEAF_LEVEL, Leaves, bits_of, built, distinct_rows
from life_logic.world.states import States, bits_for
from life_logic.world.tree_cells import TreeCells, as_tree, stacked

_PICTURE_LEVEL = 3  # the format's own leaves are 8x8
_PICTURE = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
_INNER = re.compile(r"([0-9]{1,4})" + r"\s+([0-9]{1,12})" * 4)
_GENERATION = re.compile(rf"#G\s*[0-9]{{1,{2 * limits.GENERATION_DIGITS}}}")
_AS_BITS = str.maketrans(".*", "01")
_ROW_PICTURES = [
    f"{row:08b}"[::-1].rstrip("0").replace("0", ".").replace("1", "*") + "$" for row in range(256)
]
_LINES_AT_ONCE = 4_096
# A file with the _LITERAL heading holds its live cells, whatever its rule.
_LITERAL, _INVERTED = "[M2] (life-logic)", "[M2] (life-logic, dead cells as in Golly)"


class _Node(NamedTuple):
    level: int
    parts: tuple[int, ...] = ()
    """The numbers of the four child nodes; at level 1, the four cells' states."""
    rows: tuple[int, ...] = ()
    """The rows of an 8x8 leaf, as bits."""


def read(source: Source) -> Pattern:
    rule, generation, remarks = RuleLine(), 0, []
    for offset, line in source.lines():
        if line.startswith("#R"):
            rule = rule_line(source, offset + 3, line[2:])
        elif line.startswith("#G"):
            if not _GENERATION.fullmatch(line):
                raise source.error(offset, "cannot read this generation", "Write it like #G 12.")
            generation = int(line[2:])
        elif line.startswith("#"):
            remarks.append(line)
    nodes = [_Node(0)]
    for offset, line in source.lines():
        if not line.startswith(("#", "[M2]")):
            nodes.append(_node(source, offset, line, nodes, rule.last_state))
    every_state = range(1, rule.last_state + 1)
    planes = [set(every_state)]
    for place in range(bits_for(rule.last_state + 1)):
        planes.append({state for state in every_state if state - 1 >> place & 1})
    sets = list(map(rule.moved, _cells_in(planes, nodes)))
    pattern = rule.pattern(States(sets[0], sets[1:]), generation, comments.about_in(remarks), [])
    if not source.text.lstrip().startswith(_LITERAL):
        pattern = with_gollys_background(pattern)
    return comments.with_facts(pattern, source, remarks)


def _node(source: Source, offset: int, line: str, nodes: list[_Node], last_state: int) -> _Node:
    if len(nodes) % _LINES_AT_ONCE == 0:
        heartbeat()
    inner = _INNER.fullmatch(line)
    if not inner and _PICTURE.fullmatch(line):
        pictures = [*line.translate(_AS_BITS).split("$"), *[""] * 8][:8]
        return _Node(_PICTURE_LEVEL, rows=tuple(int(row[::-1] or "0", 2) for row in pictures))
    if not inner:
        stray = re.search(r"[^.*$]" if line[0] in ".*$" else r"[^0-9\s]", line)
        mend = "A line is an 8x8 picture in . * and $, or a level and four node numbers."
        raise source.error(offset + (stray.start() if stray else 0), "this is not a node", mend)
    level, *numbers = map(int, inner.groups())
    if level == 1:
        if max(numbers) > last_state:
            raise source.error(offset, f"this has state {max(numbers)}", states_mend(last_state))
    elif not 1 < level <= limits.TREE_LEVELS or any(
        n >= len(nodes) or (n and nodes[n].level != level - 1) for n in numbers
    ):
        mend = (
            f"A node's level is at most {limits.TREE_LEVELS:,}, and its parts are earlier nodes "
            "one level down."
        )
        raise source.error(offset, "this node does not fit its parts", mend, len(line))
    return _Node(level, tuple(numbers))


def _cells_in(planes: list[set[int]], nodes: list[_Node]) -> Iterator[Set[Cell]]:
    """For each set of states, the cells of the last node that are in one of them."""
    root_level, branches = nodes[-1].level, []
    parts = np.array([node.parts or (0, 0, 0, 0) for node in nodes])
    numbers = np.array([len(nodes) - 1])
    for _ in range(root_level - LEAF_LEVEL):
        used, places = distinct_rows(parts[numbers].reshape(-1, 1))
        numbers = used[:, 0]
        branches.append(places.reshape(-1, 4))
    for states in planes:
        leaves = _rows(numbers, min(root_level, LEAF_LEVEL), states, nodes, parts)
        if branches:
            yield TreeCells(built(leaves, branches[::-1]))
        else:
            half = 2**root_level // 2
            lit = np.argwhere(bits_of(leaves[0])).tolist()
            yield frozenset((x - half, y + 1 - half) for y, x in lit)


def _rows(
    numbers: Integers, level: int, states: set[int], nodes: list[_Node], parts: Integers
) -> Leaves:
    """The cells of these small nodes, as a word for each row. At level 0, a number is a state."""
    if level == 0:
        return np.isin(numbers, list(states)).astype(np.uint32)[:, None]
    heartbeat()
    used, places = distinct_rows(parts[numbers].reshape(-1, 1))
    below = _rows(used[:, 0], level - 1, states, nodes, parts)
    nw, ne, sw, se = (below[quarter] for quarter in places.reshape(-1, 4).T)
    half = 2 ** (level - 1)
    rows: Leaves = np.hstack([nw | ne << half, sw | se << half])
    if level == _PICTURE_LEVEL and 1 in states:
        pictures = [nodes[number].rows or (0,) * 8 for number in numbers.tolist()]
        rows |= np.array(pictures, np.uint32)
    return rows


def write(world: World) -> Iterator[str]:
    stored = as_golly_stores(world)
    yield f"{_LITERAL if stored is world else _INVERTED}\n"
    yield f"#R {rule_with_board(comments.header_rule(world), world.board)}\n"
    if world.generation:
        yield f"#G {world.generation}\n"
    yield from comments.written(world)
    across, down = origin_in_a_file_of(world)
    planes = (stored.cells, *stored.states.bits)
    tree = stacked([as_tree(cells).shifted(-across, -down) for cells in planes])

    # One of our leaves is 4x4 of the format's 8x8 squares, so it takes two more levels.
    octets = tree.leaves.astype("<u4").view(np.uint8).reshape(-1, len(planes), 2, 2, 8, 2, 2)
    in_order = octets.transpose(0, 2, 5, 3, 6, 1, 4)
    squares, numbers = distinct_rows(in_order.reshape(-1, 8 * len(planes)))
    quarters, numbers = distinct_rows(numbers.reshape(-1, 4))
    levels = [quarters, numbers.reshape(-1, 4), *tree.branches]
    # Only Golly's engines for rule strings with two states read pictures.
    if world.rule.states > 2 or comments.header_rule(world).table:
        yield from _node_lines([*_levels_of_states(squares), *levels], first_level=1, written=0)
        return
    for start in range(1, len(squares), _LINES_AT_ONCE):
        yield "".join(map(_picture, squares[start : start + _LINES_AT_ONCE].tolist()))
    yield from _node_lines(levels, _PICTURE_LEVEL + 1, written=len(squares) - 1)


def _levels_of_states(squares: NDArray[np.uint8]) -> list[Integers]:
    """Levels 1 to 3 for 8x8 squares, each of which has 8 rows of bits for each plane."""
    states = np.zeros((len(squares), 8, 8), np.uint8)
    for plane, rows in enumerate(np.hsplit(squares, squares.shape[1] // 8)):
        worth = 2 ** (plane - 1) if plane else 1  # the later planes are the bits of state - 1
        states += np.unpackbits(rows[..., None], axis=2, bitorder="little") * np.uint8(worth)
    in_order = states.reshape(-1, 2, 2, 2, 2, 2, 2).transpose(0, 1, 4, 2, 5, 3, 6)
    first, numbers = distinct_rows(in_order.reshape(-1, 4))
    second, numbers = distinct_rows(numbers.reshape(-1, 4))
    return [first.astype(np.int64), second, numbers.reshape(-1, 4)]


def _node_lines(levels: list[Integers], first_level: int, written: int) -> Iterator[str]:
    """A line for each node. The file numbers its nodes from 1, and has `written` already."""
    before = 0
    for level, rows in enumerate(levels, start=first_level):
        parts = np.where(rows > 0, rows + before, 0)
        for start in range(1, len(parts), _LINES_AT_ONCE):
            some = parts[start : start + _LINES_AT_ONCE].tolist()
            yield "".join(f"{level} {nw} {ne} {sw} {se}\n" for nw, ne, sw, se in some)
        before, written = written, written + len(parts) - 1


def _picture(rows: list[int]) -> str:
    return "".join(_ROW_PICTURES[row] for row in rows).rstrip("$") + "$\n"
