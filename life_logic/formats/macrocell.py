"""Golly's macrocell format: a quadtree whose repeated parts are written once."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

import numpy as np

from life_logic import limits
from life_logic.formats.golly import BOUNDARY_STATE, RuleLine, rule_line, states_mend
from life_logic.formats.pattern import Pattern, Source
from life_logic.world import About
from life_logic.world.cells import check_coordinates
from life_logic.world.packed import PackedCells, Packer, check_population, check_tiles
from life_logic.world.states import States, bits_for

_BLOCK_LEVEL = 6  # a node of 64x64 cells, whose rows are 64-bit words
_BLOCKS_AT_ONCE = 2_048
_DEEPEST = 200
_LEAF = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
_INNER = re.compile(r"([0-9]{1,3})" + r"\s+([0-9]{1,12})" * 4)


class _Node(NamedTuple):
    level: int
    population: int
    blocks: int
    """How many 64x64 blocks with life in them lie under it."""
    children: tuple[int, ...] = ()
    rows: tuple[int, ...] = ()
    """Its cells, if it is no larger than a block."""


def read(source: Source) -> Pattern:
    rule, generation, comments = RuleLine(), 0, []
    for offset, line in source.lines():
        if line.startswith("#R"):
            rule = rule_line(source, offset + 3, line[2:])
        elif line.startswith("#G"):
            if not re.fullmatch(r"#G\s*[0-9]{1,60}", line):
                raise source.error(offset, "cannot read this generation", "Write it like #G 12.")
            generation = int(line[2:])
        elif line.startswith("#"):
            comments.append(line[2:].removeprefix(" "))
    every_state = range(1, rule.last_state + 1)
    planes = [set(every_state[::2] if rule.marking else every_state)]
    for place in range(0 if rule.marking else bits_for(rule.last_state + 1)):
        planes.append({state for state in every_state if state - 1 >> place & 1})
    cells, *bits = (rule.moved(_cells_in(lit, source, rule.last_state)) for lit in planes)
    boundary = rule.marking and re.search(rf"(?m)^ *1(?: [0-9]+)* {BOUNDARY_STATE}\b", source.text)
    about = About(comments=tuple(comments))
    return rule.pattern(States(cells, bits), generation, about, [], bool(boundary))


def _cells_in(states: Set[int], source: Source, last_state: int) -> PackedCells:
    nodes = [_Node(0, 0, 0)]
    for offset, line in source.lines():
        if not line.startswith(("#", "[M2]")):
            nodes.append(_node(source, offset, line, nodes, states, last_state))
    check_population(nodes[-1].population)
    check_tiles(nodes[-1].blocks)
    return _cells(nodes)


def _node(
    source: Source, offset: int, line: str, nodes: list[_Node], states: Set[int], last_state: int
) -> _Node:
    """Its cells are those in these states."""
    if _LEAF.fullmatch(line):
        line = line if 1 in states else ""
        pictures = [*line.split("$"), *[""] * 8][:8]
        rows = [int(row[::-1].replace(".", "0").replace("*", "1") or "0", 2) for row in pictures]
        return _Node(3, line.count("*"), 1, rows=tuple(rows))
    inner = _INNER.fullmatch(line)
    if not inner:
        stray = re.search(r"[^.*$]" if line[0] in ".*$" else r"[^0-9\s]", line)
        mend = "A line is an 8x8 picture in . * and $, or a level and four node numbers."
        raise source.error(offset + (stray.start() if stray else 0), "this is not a node", mend)
    level, *numbers = map(int, inner.groups())
    if level == 1:
        if max(numbers) > last_state:
            raise source.error(offset, f"this has state {max(numbers)}", states_mend(last_state))
        nw, ne, sw, se = (int(state in states) for state in numbers)
        return _Node(1, nw + ne + sw + se, 1, rows=(nw | ne << 1, sw | se << 1))
    if not 1 < level <= _DEEPEST or any(
        n >= len(nodes) or (n and nodes[n].level != level - 1) for n in numbers
    ):
        mend = (
            f"A node's level is at most {_DEEPEST}, and its parts are earlier nodes one level down."
        )
        raise source.error(offset, "this node does not fit its parts", mend, len(line))
    parts = [nodes[number] for number in numbers]
    population = sum(part.population for part in parts)
    if level > _BLOCK_LEVEL:
        return _Node(
            level, population, sum(p.blocks for p in parts if p.population), tuple(numbers)
        )
    half = 2 ** (level - 1)
    a, b, c, d = (part.rows or (0,) * half for part in parts)
    rows = [west | east << half for west, east in zip(a + c, b + d, strict=True)]
    return _Node(level, population, 1, rows=tuple(rows))


def _blocks(nodes: list[_Node]) -> Iterator[tuple[int, int, int]]:
    """(node number, left, top) of each block with life in it."""
    half = 2 ** nodes[-1].level // 2
    waiting = [(len(nodes) - 1, -half, 1 - half)]
    while waiting:
        number, left, top = block = waiting.pop()
        node = nodes[number]
        if node.population and node.rows:
            if max(abs(left), abs(top)) > limits.COORDINATE:
                check_coordinates(left, top)
            yield block
        elif node.population:
            side = 2 ** (node.level - 1)
            waiting += [
                (child, left + i % 2 * side, top + i // 2 * side)
                for i, child in enumerate(node.children)
                if child
            ]


def _cells(nodes: list[_Node]) -> PackedCells:
    blocks, packer = np.array(list(_blocks(nodes)), np.int64).reshape(-1, 3), Packer()
    for start in range(0, len(blocks), _BLOCKS_AT_ONCE):
        numbers, lefts, tops = blocks[start : start + _BLOCKS_AT_ONCE].T
        distinct, which = np.unique(numbers, return_inverse=True)
        words = np.array([nodes[number].rows for number in distinct], np.uint64)[which]
        block, row = np.nonzero(words)
        for half in (0, 32):
            bits = words[block, row] >> np.uint64(half) & np.uint64(2**32 - 1)
            packer.add_words(lefts[block] + half, tops[block] + row, bits)
    return packer.finish()
