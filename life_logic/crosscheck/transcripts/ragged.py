"""Reads grids whose dead cell is a blank, and whose trailing blanks were stripped.

Such rows have no common length, and an empty line may be a row or lie between two grids. So there
are often several layouts that fit. All are returned, for the caller to settle.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

from life_logic.crosscheck.transcripts.rows import (
    is_between_ragged_rows,
    looks_dead,
    whatever_its_number,
)
from life_logic.crosscheck.transcripts.transcript import (
    LARGEST_GUESSED_HEIGHT,
    Size,
    Transcript,
    UnreadError,
)
from life_logic.wording import option

_MOST_EMPTY_LINES = 3  # between two grids, or before the first, or after the last
_SPACINGS = {
    "plain": [(0, 1, 1)],
    "spaced": [(0, 1, 2), (1, 1, 2), (0, 1, 3), (1, 1, 3)],
    "doubled": [(0, 2, 2)],
    "doubled and spaced": [(0, 2, 3)],
}
"""A row's margin, the width of a cell, and the distance from one cell to the next."""


class _Layout(NamedTuple):
    grids: list[range]
    """The indices of each grid's lines. The last grid may have lost its last, empty, rows."""
    height: int
    period: int = 0
    oddness: int = 0


def live_symbol(lines: Sequence[str]) -> str:
    """The live cell's symbol, if the lines are ragged rows among headings and rulings. Else ""."""
    drawn_with = defaultdict(set)
    for line in set(lines):
        if found := re.fullmatch(r" *(\[\]|\(\)|<>|\S)(?: *\1)* *", line):
            drawn_with[found[1]].add(line)
    # One line that never varies is more likely a ruling, or a row of dead cells.
    symbols = [s for s in sorted(drawn_with) if len(drawn_with[s]) > 1 or not looks_dead(s)]
    if not symbols:
        return ""
    symbol = max(symbols, key=lambda one: (len(drawn_with[one]), not looks_dead(one)))
    rows = drawn_with[symbol]
    if {len(row) - len(row.rstrip()) for row in rows} not in ({0}, {1}):
        return ""
    others = [line for line in lines if line and line not in rows]
    repeats = Counter(map(whatever_its_number, others))
    fit = (is_between_ragged_rows(line, symbol, repeats) for line in others)
    return symbol if all(fit) else ""


def ragged_readings(lines: Sequence[str], symbol: str, size: Size | None) -> list[Transcript]:
    """Every parse, of `size` if given. Raises `UnreadError` if there is none."""
    lines = lines[:-1] if lines[-1] == "" else lines  # what follows the last newline is no line
    is_a_row = [not line or not line.replace(symbol, "").strip(" ") for line in lines]
    blocks = []
    for are_rows, group in groupby(range(len(lines)), key=is_a_row.__getitem__):
        indices = list(group)
        if are_rows:
            blocks.append(range(indices[0], indices[-1] + 1))
    live = [index for index, line in enumerate(lines) if line and is_a_row[index]]
    layouts = [
        layout
        for layout in _layouts(lines, blocks, size[1] if size else None)
        if set(live) <= set().union(*layout.grids)
    ]
    readings = []
    for style, spacings in _SPACINGS.items():
        for spacing in spacings:
            columns = {index: _columns(lines[index], symbol, *spacing) for index in live}
            widest = max(max(row, default=0) for row in columns.values())
            if all(columns.values()) and (size is None or widest <= size[0]):
                # With no size, a spare column shows whether the run needs a wall there.
                width, alive = size[0] if size else widest + 1, _cell(symbol, spacing[1])
                readings += [_read(one, columns, width, style, alive) for one in layouts]
    if not readings:
        wanted = f"grids of {size[0]}x{size[1]} cells" if size else "grids of one height"
        cause = f"the rows from here on, with blanks for dead cells, do not make {wanted}"
        mend = f"Check the {option('size')}, or print a mark such as . for a dead cell."
        raise UnreadError(live[0], cause, mend)
    return readings


def _cell(symbol: str, width: int) -> str:
    return (symbol * 2)[:width]


def _columns(line: str, symbol: str, margin: int, width: int, stride: int) -> list[int]:
    """The columns of a row's live cells. Empty if it is not spaced in this way."""
    cell = _cell(symbol, width)
    starts = range(margin, len(line), stride)
    are_alive = [line[at : at + width] == cell for at in starts]
    redrawn = " " * margin + "".join((cell if one else "").ljust(stride) for one in are_alive)
    if redrawn.rstrip() != line.rstrip():
        return []
    return [column for column, is_alive in enumerate(are_alive, start=1) if is_alive]


def _read(
    layout: _Layout, columns: dict[int, list[int]], width: int, style: str, alive: str
) -> Transcript:
    generations = tuple(
        frozenset(
            (column, row)
            for row, index in enumerate(grid, start=1)
            for column in columns.get(index, ())
        )
        for grid in layout.grids
    )
    return Transcript(
        generations,
        tuple(min(grid.start, grid.stop - 1) for grid in layout.grids),
        (width, layout.height),
        "ragged" if style == "plain" else f"ragged and {style}",
        alive,
        " " * len(alive),
        period=layout.period,
        oddness=layout.oddness,
        is_short=len(layout.grids[-1]) < layout.height,
    )


def _layouts(lines: Sequence[str], blocks: list[range], height: int | None) -> Iterator[_Layout]:
    """`blocks` are the runs of lines that are rows, or empty."""
    alive = [block for block in blocks if any(lines[index] for index in block)]
    least = height or min(map(len, alive))
    blocks = [b for b in blocks if b in alive or len(b) >= min(least, _MOST_EMPTY_LINES + 1)]
    heading = whatever_its_number(lines[blocks[-1].start - 1])
    end = max(index for index, line in enumerate(lines) if line) + 1
    if end > blocks[-1].stop and "\0" in heading and whatever_its_number(lines[end - 1]) == heading:
        blocks.append(range(end, len(lines)))  # a last heading, whose empty rows were stripped
    if len(blocks) > 1:
        yield from _one_in_each(blocks, height, len(lines))
    elif height:
        yield from _at_intervals(blocks[0], height, len(lines))
    else:
        yield from _of_any_height(blocks[0])


def _one_in_each(blocks: list[range], height: int | None, end: int) -> Iterator[_Layout]:
    """Headings or rulings part the grids. Only the first and last blocks may differ in length."""
    first, *middle, last = blocks
    usual = len(middle[0] if middle else first)
    spare = usual - (height or usual)
    if any(len(block) != usual for block in middle) or not 0 <= spare <= _MOST_EMPTY_LINES:
        return
    if max(len(first), len(last)) > usual + _MOST_EMPTY_LINES:
        return
    rows = usual - spare
    for lead in range(spare + 1):
        # The first may lack the empty lines that come after a ruling.
        for top in sorted({first.start + lead, first.stop - usual + lead}):
            tops = [top, *(block.start + lead for block in blocks[1:])]
            grids = [range(t, min(t + rows, b.stop)) for t, b in zip(tops, blocks, strict=True)]
            may_be_short = last.stop == end or (not height and len(last) >= usual - 2)
            is_whole = top >= first.start and len(grids[0]) == rows
            if is_whole and tops[-1] <= end and (len(grids[-1]) == rows or may_be_short):
                yield _Layout(grids, rows)


def _at_intervals(block: range, height: int, end: int) -> Iterator[_Layout]:
    """Nothing but a steady number of empty lines, perhaps none, parts the grids."""
    for gap, lead in product(range(_MOST_EMPTY_LINES + 1), repeat=2):
        period = height + gap
        tops = range(block.start + lead, block.stop, period)
        grids = [range(top, min(top + height, block.stop)) for top in tops]
        whole = [grid for grid in grids if len(grid) == height]
        oddness = (gap > 1) + (lead not in (0, gap))
        if whole and (trail := block.stop - whole[-1].stop) <= gap + 2:
            yield _Layout(whole, height, period, oddness + (trail not in (0, gap)))
        elif grids and block.stop == end:
            yield _Layout(grids, height, period, oddness + 1)


def _of_any_height(block: range) -> Iterator[_Layout]:
    """With no size, the empty lines between grids are taken for rows of them."""
    for period in range(3, min(len(block), LARGEST_GUESSED_HEIGHT) + 1):
        count, rest = divmod(len(block) + 1, period)  # the last may lack its empty line
        for lead in range(max(1, rest)) if rest <= _MOST_EMPTY_LINES else ():
            tops = range(block.start + lead, block.stop, period)[:count]
            grids = [range(top, min(top + period, block.stop)) for top in tops]
            yield _Layout(grids, period, period)
