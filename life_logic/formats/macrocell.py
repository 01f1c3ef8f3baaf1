"""Golly's macrocell format: a quadtree whose repeated parts are written once."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

import numpy as np

from life_logic import limits
from life_logic.formats import comment_facts
from life_logic.formats.birth_on_zero import as_golly_stores
from life_logic.formats.board_suffix import golly_has
from life_logic.formats.golly import (
    BOUNDARY_STATE,
    RuleLine,
    origin,
    rule_line,
    states_mend,
    with_gollys_background,
)
from life_logic.formats.notation import rule_with_board
from life_logic.formats.pattern import Pattern, Source
from life_logic.formats.rle import about_in, remarks_of
from life_logic.progress import heartbeat
from life_logic.world import Cell, World
from life_logic.world.quadtree import LEAF_LEVEL, built, distinct_rows
from life_logic.world.states import States, bits_for
from life_logic.world.tree_cells import TreeCells, as_tree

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
    planes = [set(every_state[::2] if rule.marking else every_state)]
    for place in range(0 if rule.marking else bits_for(rule.last_state + 1)):
        planes.append({state for state in every_state if state - 1 >> place & 1})
    sets: list[Set[Cell]] = [rule.moved(_cells_in(lit, nodes)) for lit in planes]
    if len(sets) > 1:  # only the tile engine runs further states
        sets = [as_tree(cells).packed() for cells in sets]
    boundary = rule.marking and any(n.level == 1 and BOUNDARY_STATE in n.parts for n in nodes)
    pattern = rule.pattern(
        States(sets[0], sets[1:]), generation, about_in(remarks), [], bool(boundary)
    )
    if not source.text.lstrip().startswith(_LITERAL):
        pattern = with_gollys_background(pattern)
    return comment_facts.completed(pattern, source, remarks)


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


def _cells_in(states: Set[int], nodes: list[_Node]) -> Set[Cell]:
    """The cells of the last node that are in these states."""
    root, levels = nodes[-1], []
    numbers = [len(nodes) - 1]
    for _ in range(root.level - LEAF_LEVEL):
        parts = np.array([nodes[number].parts or (0, 0, 0, 0) for number in numbers])
        used, places = distinct_rows(parts.reshape(-1, 1))
        numbers = used[:, 0].tolist()
        levels.append(places.reshape(-1, 4))
    known: dict[int, list[int]] = {}
    if levels:
        leaves = [_rows(number, LEAF_LEVEL, states, nodes, known) for number in numbers]
        return TreeCells(built(np.array(leaves, np.uint32), levels[::-1]))
    half = 2**root.level // 2
    rows = enumerate(_rows(numbers[0], root.level, states, nodes, known), start=1 - half)
    return frozenset((x - half, y) for y, row in rows for x in range(2 * half) if row >> x & 1)


def _rows(
    number: int, level: int, states: Set[int], nodes: list[_Node], known: dict[int, list[int]]
) -> list[int]:
    """A small node's cells, as a word for each row."""
    if level == 0:
        return [int(number in states)]
    node = nodes[number]
    if not number or (node.rows and 1 not in states):
        return [0] * 2**level
    if node.rows:
        return list(node.rows)
    if number not in known:
        nw, ne, sw, se = (_rows(part, level - 1, states, nodes, known) for part in node.parts)
        half = 2 ** (level - 1)
        known[number] = [west | east << half for west, east in zip(nw + sw, ne + se, strict=True)]
    return known[number]


def write(world: World) -> Iterator[str]:
    stored = as_golly_stores(world)
    yield f"{_LITERAL if stored is world else _INVERTED}\n"
    yield f"#R {rule_with_board(comment_facts.header_rule(world), world.board)}\n"
    if world.generation:
        yield f"#G {world.generation}\n"
    yield from remarks_of(world.about)
    yield from comment_facts.written(world)
    across, down = origin(world.board if golly_has(world.board) else None)
    tree = as_tree(stored.cells).shifted(-across, -down).tree

    # One of our leaves is 4x4 of the format's 8x8 leaves, so it takes two more levels.
    octets = tree.leaves.astype("<u4").view(np.uint8).reshape(-1, 2, 2, 8, 2, 2)
    pictures, numbers = distinct_rows(octets.transpose(0, 1, 4, 2, 5, 3).reshape(-1, 8))
    quarters, numbers = distinct_rows(numbers.reshape(-1, 4))
    for start in range(1, len(pictures), _LINES_AT_ONCE):
        yield "".join(map(_picture, pictures[start : start + _LINES_AT_ONCE].tolist()))
    before, written = 0, len(pictures) - 1
    for level, rows in enumerate([quarters, numbers.reshape(-1, 4), *tree.branches], start=4):
        parts = np.where(rows > 0, rows + before, 0)
        for start in range(1, len(parts), _LINES_AT_ONCE):
            some = parts[start : start + _LINES_AT_ONCE].tolist()
            yield "".join(f"{level} {nw} {ne} {sw} {se}\n" for nw, ne, sw, se in some)
        before, written = written, written + len(parts) - 1


def _picture(rows: list[int]) -> str:
    return "".join(_ROW_PICTURES[row] for row in rows).rstrip("$") + "$\n"
