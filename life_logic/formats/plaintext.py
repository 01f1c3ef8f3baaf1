"""Plaintext: rows of . and O, under the ! comments of a .cells file or the heading of `run`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from life_logic.formats.comments import folded, unfolded
from life_logic.formats.notation import DEFAULT_RULE, parse_rule
from life_logic.formats.pattern import Pattern, Source, collected, one_line
from life_logic.wording import option
from life_logic.world import HEX, PLANE, SQUARE, About, Board, Cell, World
from life_logic.world.board import LEANING_KIND
from life_logic.world.text import text_grid

_GOES_ON = "!+"
_LIVE = re.compile(r"[Oo*]")
_STRAY = re.compile(r"[^.Oo*]")

_HEADING = re.compile(
    r"Generation ([0-9]{1,60}), population ([0-9]{1,18})"
    r"(?:, top left \[(-?[0-9]{1,18}),\s*(-?[0-9]{1,18})\])?"
)
_SPACED_ROW = re.compile(r"[.O](?: [.O])+")


def row_cells(source: Source, offset: int, line: str, left: int, row: int) -> Iterator[Cell]:
    """The live cells of one row of a picture."""
    if stray := _STRAY.search(line):
        mend = "Use . for a dead cell, and O or * for a live one."
        raise source.error(offset + stray.start(), f"{stray[0]!r} is not a cell", mend)
    return ((left + live.start(), row) for live in _LIVE.finditer(line))


def read(source: Source) -> Pattern:
    remarks, rows = [], list[tuple[int, str]]()
    for offset, line in source.lines(keep_blank=True):
        if line.startswith(("!", "#")):
            remarks.append(line)
            rows = rows if any(line for _, line in rows) else []
        elif line or rows or remarks:
            rows.append((offset, line))
    _refuse_spaces_as_cells(source, rows)
    cells = (c for y, (at, line) in enumerate(rows) for c in row_cells(source, at, line, 0, y))
    return Pattern(collected(cells), True, about=_about_in(remarks))


def _about_in(remarks: list[str]) -> About:
    credits, comments = {"name": "", "author": ""}, []
    for line in unfolded(remarks, _GOES_ON):
        label, _, text = line[1:].partition(":")
        if credits.get(label.strip().lower()) == "":
            credits[label.strip().lower()] = text.strip()
        else:
            comments.append(line[1:].removeprefix(" "))
    return About(credits["name"], credits["author"], tuple(comments))


def _refuse_spaces_as_cells(source: Source, rows: list[tuple[int, str]]) -> None:
    """Raise on uneven indentation in a picture with no dots: the spaces may be dead cells."""
    if any("." in line for _, line in rows):
        return
    indents = {_column_of(source, offset): offset for offset, line in rows if line}
    if len(indents) > 1:
        mend = "Write . for a dead cell."
        raise source.error(indents[max(indents)] - 1, "the rows are indented unevenly", mend)


def read_printed(source: Source) -> Pattern:
    """Reads the grid that `run` prints: square, or staggered for hexagons."""
    heading, grids, rows = None, 0, list[tuple[int, str]]()
    for offset, line in source.lines():
        if found := _HEADING.fullmatch(line):
            heading, grids, rows = found, grids + 1, []
        else:
            rows.append((offset, line))
    for offset, line in rows:
        if stray := re.search(r"[^.O ]", line):
            mend = "Use . and O. For states or layers, save the world as RLE, RLE3 or JSON."
            raise source.error(offset + stray.start(), f"{stray[0]!r} is not a cell", mend)
    kind = _stagger(source, rows)
    pictures = [(offset, line.replace(" ", "") if kind else line) for offset, line in rows]
    width = max((len(line) for _, line in pictures), default=1)
    if kind == "zigzag":
        board, left, top = Board(LEANING_KIND, width, len(rows)), 1, 1
    elif heading and not heading[3]:
        board, left, top = Board("bounded", width, len(rows) or 1), 1, 1
    elif heading:
        board, left, top = PLANE, int(heading[3]), int(heading[4])
    else:
        board, left, top = PLANE, 0, 0
    cells = collected(
        cell
        for row, (offset, line) in enumerate(pictures, start=top)
        for cell in row_cells(source, offset, line, left + board.indent(row), row)
    )
    if heading and int(heading[2]) != len(cells):
        cause = (
            f"the heading says population {heading[2]}, but the grid has {len(cells)} live cells"
        )
        raise source.error(source.text.rfind(heading[0]), cause, "Correct or remove the heading.")
    rule, notices = None, []
    if grids > 1:
        notices.append(f"The text holds {grids} generations; the last was read.")
    if kind in ("slanting", "zigzag"):
        rule = parse_rule(DEFAULT_RULE, HEX)[0]
        notices.append(
            f"A text grid does not say its rule: {rule} stands in, "
            f"unless {option('rule')} is given."
        )
    generation = int(heading[1]) if heading else 0
    return Pattern(cells, heading is None, board, rule, generation, notices=tuple(notices))


def _stagger(source: Source, rows: list[tuple[int, str]]) -> str | None:
    """The rows' layout: "square", "slanting" or "zigzag". None if the cells are not spaced."""
    indents = [_column_of(source, offset) for offset, _ in rows]
    steps = [below - above for above, below in pairwise(indents)]
    if not all(len(line) == 1 or _SPACED_ROW.fullmatch(line) for _, line in rows):
        return None
    if steps and all(step == -1 for step in steps):
        return "slanting"
    if steps and all(step == (-1) ** i for i, step in enumerate(steps)):
        return "zigzag"
    if any(steps) and any(" " in line for _, line in rows):
        mend = "Each row of hexagons starts one space left of the one above."
        raise source.error(rows[1][0], "the rows are staggered unevenly", mend)
    return "square"


def _column_of(source: Source, offset: int) -> int:
    return offset - source.text.rfind("\n", 0, offset)


def write(world: World) -> Iterator[str]:
    about = world.about
    if about.name:
        yield folded(f"!Name: {one_line(about.name)}", _GOES_ON)
    if about.author:
        yield folded(f"!Author: {one_line(about.author)}", _GOES_ON)
    yield from (folded(f"! {one_line(comment)}".rstrip(), _GOES_ON) for comment in about.comments)
    yield text_grid(world.cells, PLANE, SQUARE) + "\n"
