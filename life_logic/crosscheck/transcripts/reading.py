"""Finds the parses of a printed run that account for the whole text."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from life_logic.crosscheck.transcripts import lists
from life_logic.crosscheck.transcripts.grids import UnreadError, grid_readings
from life_logic.crosscheck.transcripts.leftovers import first_picture_line
from life_logic.crosscheck.transcripts.transcript import Size, Transcript
from life_logic.errors import Diagnostic, LifeLogicError, Place, TextError
from life_logic.formats.pattern import Source
from life_logic.world import Cell

# Terminal escape codes, SWI-Prolog's input prompt, and Markdown code fences.
_NO_PART_OF_A_LINE = re.compile(r"(?m)\x1b(?:\[[0-9;?]*[A-Za-z]|c)|[\f\v\0]|^(?:\|: )+|^```\w*$")
_QUERIES_BEFORE_A_RUN = 20
_ROW = r"\[\s*[^\s,\[\]](?:\s*,\s*[^\s,\[\]])*+\s*\]"
_MATRIX = re.compile(rf"\[\s*{_ROW}(?:\s*,\s*{_ROW})*+\s*\]")
_HEADING = re.compile(
    r"\b(?:gen[a-z]*|step|krok|tick|iteration|turn|round)[ :=#.(]*([0-9]{1,9})\b"
    r"|\b([0-9]{1,9})\. *(?:gen|krok)",
    re.IGNORECASE,
)


def readings_of(printed: Source, size: Size | None) -> list[Transcript]:
    """Returns the parses of the text as lists of cells, or as grids of `size` if given.

    Grids with width and height swapped are read too. Raises if there is no parse.
    """
    source = Source(_NO_PART_OF_A_LINE.sub("", printed.text).replace("\t", " "), printed.name)
    readings: list[Transcript] = []
    complaints: list[LifeLogicError] = []
    try:
        readings += _as_grids(source, size)
    except LifeLogicError as complaint:
        complaints.append(complaint)
    may_be_a_grid = bool(readings or complaints)
    try:  # [] may be how a grid draws a cell
        readings += [one for one in _as_lists(source) if any(one.generations) or not may_be_a_grid]
    except LifeLogicError as complaint:
        complaints.append(complaint)
    if readings:
        return readings
    if complaints:
        raise complaints[0]
    grid = f"grid of {size[0]}x{size[1]} cells" if size else "grid"
    raise LifeLogicError(
        f"Found no grid and no list of cells in {source.name}. A {grid} is drawn with two symbols; "
        "if one is a blank, those at the end of a row must be kept."
    )


def start_in_query(printed: Source) -> Transcript | None:
    """The cells, or the rows of 0 and 1, that were typed at the first prompt."""
    for line, query in lists.queries(printed.text)[:_QUERIES_BEFORE_A_RUN]:
        if len(found := lists.lists_in(query)) == 1:
            return Transcript((found[0],), (line,))
        if matrix := _MATRIX.search(query):
            rows = [re.findall(r"[^\s,\[\]]", row) for row in re.findall(_ROW, matrix[0])]
            if all(set(row) <= {"0", "1"} for row in rows):
                bits = (
                    (c, r, bit) for r, row in enumerate(rows, 1) for c, bit in enumerate(row, 1)
                )
                cells = frozenset((column, row) for column, row, bit in bits if bit == "1")
                return Transcript((cells,), (line,), (len(rows[0]), len(rows)))
    return None


def _as_lists(source: Source) -> list[Transcript]:
    lists.check_lists_are_whole(source)
    found = list(lists.cell_lists(source.text))
    if not found:
        return []
    lines = _lines_of(lists.without_lists(source.text))
    reading = Transcript(tuple(one.cells for one in found), tuple(one.line for one in found))
    try:
        labels = set(reading.lines)
        others = ["" if index in labels else line for index, line in enumerate(lines)]
        if (stray := first_picture_line(others)) is not None:
            mend = "It cannot be compared. Remove it if it is not part of the run."
            raise UnreadError(stray, "this looks like a grid, among lists of cells", mend)
        return [_numbered(reading, lines)]
    except UnreadError as unread:
        raise _refusal(source, unread.index, unread) from None


def _as_grids(source: Source, size: Size | None) -> list[Transcript]:
    text, beside = lists.without_queries(source.text), []
    if not (size and size[0] == 2):  # rows of two look like cells
        text = lists.without_lists(source.text, empty_ones_too=False)
        beside = [one for one in lists.cell_lists(source.text) if one.cells]
    lines, origins = _with_matrices_unfolded(text)
    try:
        readings = [_numbered(one, lines) for one in _grids(lines, size)]
        readings = [replace(one, lines=tuple(origins[i] for i in one.lines)) for one in readings]
    except UnreadError as unread:
        raise _refusal(source, origins[unread.index], unread) from None
    for one in beside:
        shown = [reading for reading in readings if _is_shown(one.cells, reading)]
        if readings and not shown:
            cause = "this list of cells is not one of the grids, so it was not compared"
            raise _refusal(source, one.line, UnreadError(0, cause, "Print grids or lists alone."))
        readings = shown
    return readings


def _grids(lines: list[str], size: Size | None) -> list[Transcript]:
    if size is None:
        return grid_readings(lines, None)
    complaint, others = None, list[Transcript]()
    try:
        if readings := grid_readings(lines, size):
            return readings
    except UnreadError as unread:
        complaint = unread
    with suppress(UnreadError):
        others = grid_readings(lines, None)
    if turned := [one for one in others if one.size == size[::-1]]:
        return turned
    if others and others[0].size and others[0].size != size:
        found, wanted = ("x".join(map(str, sides)) for sides in (others[0].size, size))
        cause = f"the grids are {found} cells, but the board is {wanted}"
        mend = "Is it the output for this pattern? Does a loop stop too early, or too late?"
        complaint = complaint or UnreadError(others[0].lines[0], cause, mend)
    if complaint:
        raise complaint
    return []


def _lines_of(text: str) -> list[str]:
    return text.replace("\0", "").split("\n")


def _with_matrices_unfolded(text: str) -> tuple[list[str], list[int]]:
    """Returns the lines, with each matrix split into a line a row, and their original indices."""
    lines: list[str] = []
    origins: list[int] = []
    at = index = 0
    for matrix in [*_MATRIX.finditer(text), None]:
        between = _lines_of(text[at : matrix.start() if matrix else None])
        lines += between
        origins += range(index, index + len(between))
        index += len(between) - 1
        if matrix:
            rows = [re.sub(r"\s", "", row) for row in re.findall(_ROW, matrix[0])]
            lines += rows
            origins += [index] * len(rows)
            at, index = matrix.end(), index + matrix[0].count("\n")
    return lines, origins


def _is_shown(cells: frozenset[Cell], reading: Transcript) -> bool:
    from_zero = frozenset((column + 1, row + 1) for column, row in cells)
    return cells in reading.generations or from_zero in reading.generations


def _numbered(reading: Transcript, lines: Sequence[str]) -> Transcript:
    """Records the first heading's number. Raises `UnreadError` if the numbers skip or repeat."""
    numbers = []
    for above, first in pairwise((-1, *reading.lines)):
        headings = _HEADING.findall("\n".join(lines[above + 1 : first + 1]))
        numbers.append(int("".join(headings[-1])) if headings else None)
    counted = [number for number in numbers[1:] if number is not None]
    if len(counted) < len(numbers) - 1:
        return reading
    if numbers[0] is not None:
        counted.insert(0, numbers[0])
    steps = [later - earlier for earlier, later in pairwise(counted)]
    if set(steps) in ({0}, {-1}):  # the number is some other one, or counts what is left
        return reading
    if jump := next((i for i, step in enumerate(steps, start=1) if step != 1), None):
        cause = f"this is numbered {counted[jump]}, and follows {counted[jump - 1]}"
        index = reading.lines[jump + len(numbers) - len(counted)]
        raise UnreadError(index, cause, "Give one run, with every generation of it.")
    return replace(reading, first_number=numbers[0])


def _refusal(source: Source, index: int, unread: UnreadError) -> TextError:
    line = source.text.split("\n")[index]
    place = Place(source.name, index + 1, 1, len(line), line)
    return TextError(Diagnostic(place, unread.cause, unread.mend))
