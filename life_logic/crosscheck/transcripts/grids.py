"""Finds the grids in a text. A parse is valid only if it leaves no grid-like line unread."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import groupby

from life_logic.crosscheck.transcripts.rows import (
    LOOKS_ALIVE,
    Style,
    Styled,
    first_grid_like,
    likely_styles,
    looks_alive,
    looks_dead,
)
from life_logic.crosscheck.transcripts.transcript import (
    LARGEST_GUESSED_HEIGHT,
    Size,
    Transcript,
    UnreadError,
)
from life_logic.world import Cell

_STYLES_TRIED = 12

Rows = dict[int, tuple[str, ...]]
"""The symbols of each row, by the index of its line."""


def grid_readings(lines: list[str], size: Size | None) -> list[Transcript]:
    """Returns every parse of the lines as grids, of `size` if given.

    The list is empty if nothing looks like such a grid. Raises `UnreadError` if something does, but
    no parse accounts for all of it.
    """
    readings: list[Transcript] = []
    complaints: list[UnreadError] = []
    styles = likely_styles(lines, size[0] if size else None)
    if not size:  # then lines of one symbol are as likely to be rulings
        styles = _without_blank_margins([one for one in styles if len(one[1]) == 2])
    for style, symbols in styles[:_STYLES_TRIED]:
        for rim in _possible_rims(style, symbols):
            try:
                readings += _readings(lines, style, symbols, rim, size)
            except UnreadError as complaint:
                complaints.append(complaint)
    if complaints and not readings:
        raise complaints[0]
    return readings


def cut_into_grids(whole: Transcript) -> Iterator[Transcript]:
    """Each way in which one grid may be several of a height, with no line between them."""
    assert whole.size
    (columns, rows), [cells], [top] = whole.size, whole.generations, whole.lines
    for height in range(2, min(rows // 2, LARGEST_GUESSED_HEIGHT) + 1):
        if rows % height == 0:
            grids: list[set[Cell]] = [set() for _ in range(rows // height)]
            for column, row in cells:
                number, rows_down = divmod(row - 1, height)
                grids[number].add((column, rows_down + 1))
            yield replace(
                whole,
                generations=tuple(map(frozenset, grids)),
                lines=tuple(range(top, top + rows, height)),
                size=(columns, height),
                period=height,
            )
    yield replace(whole, period=rows)


def _without_blank_margins(styles: list[Styled]) -> list[Styled]:
    """Keeps only the widest of the styles with a blank cell, since a margin could hide cells."""
    widest: Counter[object] = Counter()
    for style, symbols in styles:
        kind = style.gap, style.width, symbols
        widest[kind] = max(widest[kind], style.columns)
    return [
        (style, symbols)
        for style, symbols in styles
        if " " not in "".join(symbols) or style.columns == widest[style.gap, style.width, symbols]
    ]


def _possible_rims(style: Style, symbols: frozenset[str]) -> tuple[int, ...]:
    """How many rows at top and bottom may be frame: 1 or 0 if the sides use a cell's symbol."""
    return (1, 0) if style.after.strip() in symbols else (0,)


def _readings(
    lines: list[str], style: Style, symbols: frozenset[str], rim: int, size: Size | None
) -> Iterator[Transcript]:
    rows: Rows = {}
    for index, line in enumerate(lines):
        if (cells := style.cells(line)) and symbols.issuperset(cells):
            rows[index] = cells
    if " " in "".join(symbols) and not style.after:  # more blanks at the end would be more cells
        length = len(lines[min(rows)])
        rows = {index: cells for index, cells in rows.items() if len(lines[index]) == length}
    runs = _runs(lines, rows)
    height = size[1] + 2 * rim if size else len(runs[0])
    wanted = f"{style.columns}x{height - 2 * rim} cells"
    wanted += f" drawn with {' and '.join(map(repr, sorted(symbols)))}"
    for run in runs:
        if len(run) % height or height <= 2 * rim:
            mend = "Is the text cut short, or for another board?"
            raise UnreadError(run[0], f"the grid that starts here is not {wanted}", mend)
    grids = [run[top : top + height] for run in runs for top in range(0, len(run), height)]
    stray = first_grid_like(lines, set(rows), style, symbols, len(grids))
    if stray is not None:
        mend = "It cannot be compared. Correct it, or remove it if it is not part of the run."
        raise UnreadError(stray, f"this looks like part of a grid, but not of {wanted}", mend)
    side = style.after.strip()
    if rim:
        for index in (index for grid in grids for index in (grid[0], grid[-1])):
            if set(rows[index]) != {side}:
                cause = f"there is a cell in what would be the frame round {wanted}"
                raise UnreadError(index, cause, "Does the program let cells be born off the board?")
        grids = [grid[1:-1] for grid in grids]
    counts = Counter(symbol for row in rows.values() for symbol in row)
    for rank, (alive, dead) in enumerate(_meanings(symbols, counts)):
        # A border of dead cells counts as a frame only if it is complete and the size is known.
        if side != dead or not side or (rim and size):
            yield Transcript(
                tuple(live_cells([rows[index] for index in grid], {alive}) for grid in grids),
                tuple(grid[0] for grid in grids),
                (style.columns, height - 2 * rim),
                str(style),
                alive,
                dead,
                is_inverted=rank > 0 and looks_alive(dead) and not looks_alive(alive),
            )


def _runs(lines: Sequence[str], rows: Rows) -> list[list[int]]:
    """Groups the indices of adjacent rows. In a table, one ruled line may lie between rows."""
    is_a_table = not any(index + 1 in rows for index in rows)
    runs: list[list[int]] = []
    for index in rows:
        is_ruled_off = is_a_table and re.fullmatch(r"[-=─ ]*[+┼├][-+=─┼┤ ]*", lines[index - 1])
        if runs and runs[-1][-1] == index - (2 if is_ruled_off else 1):
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs


def _meanings(symbols: frozenset[str], counts: Counter[str]) -> list[tuple[str, str]]:
    """The possible (alive, dead) symbol pairs, the usual one first. An unseen symbol is ""."""

    def plainness(symbol: str) -> int:
        return min(LOOKS_ALIVE.find(character) % 100 for character in symbol)

    # Where their looks do not tell, the rarer is more likely the live one.
    first, *others = sorted(symbols, key=lambda s: (plainness(s), looks_dead(s), counts[s], s))
    if others:
        return [(first, others[0]), (others[0], first)]
    if plainness(first) < len(LOOKS_ALIVE):
        return [(first, "")]
    return [("", first)] if first[0] in " ._-0·" else [("", first), (first, "")]


def live_cells(grid: Sequence[Sequence[str]], alive: Set[str]) -> frozenset[Cell]:
    return frozenset(
        (column, row)
        for row, symbols in enumerate(grid, start=1)
        for column, symbol in enumerate(symbols, start=1)
        if symbol in alive
    )


def without_row_numbers(lines: Sequence[str]) -> list[str]:
    """Removes row numbers that count up from 0 or 1 over three or more adjacent lines."""
    found = [re.match(r" *([0-9]{1,5})(?: *:)?(?=[ |])", line) for line in lines]
    numbers = [int(match[1]) if match else None for match in found]
    bare = list(lines)

    def start_of_count(index: int) -> int | None:
        number = numbers[index]
        return None if number is None else index - number

    for start, group in groupby(range(len(lines)), key=start_of_count):
        run = list(group)
        if start is not None and len(run) >= 3 and numbers[run[0]] in (0, 1):
            # Trim the padding, so the rows have one length however the numbers were aligned.
            rests = [lines[index][match.end() :] for index in run if (match := found[index])]
            length = min(map(len, rests))
            for index, rest in zip(run, rests, strict=True):
                bare[index] = rest[-length:] if rest[:-length].isspace() else rest
    return bare
