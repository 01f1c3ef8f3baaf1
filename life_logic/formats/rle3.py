"""RLE3, the format of Golly's 3D.lua: RLE in which / starts the next layer.

Its `size` is the side of a torus, whose first cell it calls 0,0,0. Without one it is unbounded.
"""

import re
from collections.abc import Iterator, Set
from itertools import islice
from string import digits

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError
from life_logic.formats import comments, rle_body
from life_logic.formats.notation import golly_has, parse_rule
from life_logic.formats.pattern import Pattern, Source, collected
from life_logic.formats.rle import CUT_SHORT_MEND
from life_logic.world import CUBE, Board, Box, Cell, Rule, World, bounding_box
from life_logic.world.cells import corner_of, extent_of
from life_logic.world.packed import check_population, pack
from life_logic.world.packed_cube import check_layers, cube_of

_DEFAULT_RULE = "3D5..7/6"
_NUMBER = r"[0-9]{1,18}"
_KEYS = {"version": "1", "size": _NUMBER, "pos": ",".join([f"-?{_NUMBER}"] * 3), "gen": _NUMBER}
_HEADER = re.compile(
    "".join(rf"{axis}\s*=\s*(?P<{axis}>{_NUMBER})[\s,]*" for axis in "xyz")
    + r"(?:rule\s*=\s*(?P<rule>.+))?"
)
# A stray character, or a count that has twelve digits or no symbol straight after it.
_FAULT = re.compile(r"[^bo$/!\s](?:(?<![0-9])|(?:\n*[0-9]){11}|[0-9\n]*+(?!\S))")
_LEADING_ZEROS = re.compile(r"0(?<![0-9]0)0*")
_LAYER = re.compile(r"([^/]*)/")


def read(source: Source) -> Pattern:
    keys, notices, remarks = dict[str, str](), list[str](), list[str]()
    rule, layers, start = parse_rule(_DEFAULT_RULE)[0], 0, len(source.text)
    for offset, line in source.lines():
        if line.startswith("3D"):
            keys = _keys(source, offset, line, notices)
        elif line.startswith("#"):
            remarks.append(line)
        elif line.startswith("x"):
            header = _header(source, offset, line)
            rule, layers = _rule(source, offset, header) or rule, int(header["z"])
        else:
            start = offset
            break
    board = Board("torus", *[int(keys["size"])] * 3) if "size" in keys else None
    corner = tuple(int(part) + (1 if board else 0) for part in keys.get("pos", "0,0,0").split(","))
    cells = _cells(_body(source, start, layers, notices), corner)
    generation, about = int(keys.get("gen", 0)), comments.about_in(remarks)
    pattern = Pattern(cells, True, board, rule, generation, about=about, notices=tuple(notices))
    return comments.with_facts(pattern, source, remarks)


def _keys(source: Source, offset: int, line: str, notices: list[str]) -> dict[str, str]:
    keys = {}
    for found in re.finditer(r"(?<=\s)([^\s=]+)=?(\S*)", line):
        if found[1] not in _KEYS:
            notices.append(f"The key {found[1][:40]} is unknown, and had no effect.")
        elif not re.fullmatch(_KEYS[found[1]], found[2]):
            mend = "Write it like 3D version=1 size=30 pos=13,14,14 gen=0."
            raise source.error(offset + found.start(), f"cannot read {found[0][:40]!r}", mend)
        keys[found[1]] = found[2]
    return keys


def _header(source: Source, offset: int, line: str) -> re.Match[str]:
    header = _HEADER.fullmatch(line)
    if not header:
        mend = "Write it like x=4 y=3 z=2 rule=3D4,5/5."
        raise source.error(offset, "cannot read this header", mend, len(line))
    return header


def _rule(source: Source, offset: int, header: re.Match[str]) -> Rule | None:
    text = header["rule"]
    try:
        rule, board = parse_rule(text, CUBE) if text else (None, None)
        if board:
            raise LifeLogicError("RLE3 gives its board by size=. Drop this suffix.")
    except LifeLogicError as error:
        raise source.error(offset + header.start("rule"), str(error), width=len(text)) from None
    return rule


def _body(source: Source, start: int, layers: int, notices: list[str]) -> str:
    """The runs from `start` to the closing !, checked, and without white space or remarks."""
    text = rle_body.without_remarks(source.text, start)
    bang = text.find("!", start)
    end = bang + 1 if bang >= 0 else len(text)
    if fault := _FAULT.search(text, start, end):
        symbol = text[fault.start()]
        cause = f"{symbol!r} means nothing in RLE3"
        if symbol in digits:
            cause = f"this count has no symbol after it, or is beyond {limits.COORDINATE:,}"
        mend = "Use b (dead), o (alive), $ (next row), / (next layer), counts, and ! at the end."
        raise source.error(fault.start(), cause, mend)
    # As in Golly, a count of 0 is no count.
    body = _LEADING_ZEROS.sub("", "".join(text[start:end].removesuffix("!").split()))
    if bang < 0:
        begun = 1 + max(first for first, _ in _layers(body, 0))
        if begun < layers:
            cause = f"cut short: {layers - begun:,} of its header's {layers:,} layers are missing"
            raise source.error(len(source.text.rstrip()), f"the RLE3 was {cause}", CUT_SHORT_MEND)
        notices.append("The RLE3 has no closing !, so it may have been cut short.")
    elif re.search(r"(?m)^\s*3D ", text[end:]):
        notices.append("The file holds more than one pattern; only the first was read.")
    return body


def _layers(body: str, layer: int) -> Iterator[tuple[int, str]]:
    """Each layer's number, from `layer` on, and its runs, which are flat RLE."""
    for found in _LAYER.finditer(f"{body}/"):
        runs = found[1].rstrip(digits)
        yield layer, runs
        layer += int(found[1][len(runs) :] or 1)


def _cells(body: str, corner: Cell) -> Set[Cell]:
    with_life = ((layer, runs) for layer, runs in _layers(body, corner[2]) if "o" in runs)
    layers = list(islice(with_life, limits.SCATTERED_CELLS + 1))

    def flats() -> Iterator[tuple[int, Set[Cell]]]:
        for layer, runs in layers:
            yield layer, rle_body.read(Source(runs, "RLE3"), 0, corner[:2]).states.cells

    try:
        check_layers(len(layers))
        cube = cube_of((layer, pack(flat)) for layer, flat in flats())
    except LimitError:
        if body.count("o") > limits.SCATTERED_CELLS:
            raise
        return collected((*cell, layer) for layer, flat in flats() for cell in flat)
    check_population(cube.population)
    return cube


def keeps_position(world: World) -> bool:
    """Whether RLE3 can store the world's position: Golly refuses one below 0."""
    return min(corner_of(world.cells), default=0) >= 0


def write(world: World) -> Iterator[str]:
    corner, keys = corner_of(world.cells) or (0, 0, 0), ["3D", "version=1"]
    has_a_size = world.board.finite and golly_has(world.board, world.rule.grid)
    if has_a_size:
        keys.append(f"size={world.board.columns}")
    if world.cells and keeps_position(world):
        keys.append(f"pos={','.join(str(part - 1 if has_a_size else part) for part in corner)}")
    if world.generation:
        keys.append(f"gen={world.generation}")
    columns, rows, layers = map(len, extent_of(world.cells)) if world.cells else (0, 0, 0)
    yield f"{' '.join(keys)}\n"
    yield from comments.written(world)
    yield f"x={columns} y={rows} z={layers} rule={comments.header_rule(world)}\n"
    yield from rle_body.in_lines(_runs(world, corner[2]))


def _runs(world: World, at_layer: int) -> Iterator[str]:
    box = bounding_box(world.cells) or Box(0, 0, 0, 0)
    for layer, states in world.states.by_layer().items():
        if steps := layer - at_layer:
            yield f"{steps if steps > 1 else ''}/"
        yield from rle_body.encoded(states, box, has_states=False)
        at_layer = layer
