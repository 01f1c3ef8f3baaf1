"""Finds the parses of a printed run that account for the whole text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from life_logic.crosscheck.transcripts.grids import (
    cut_into_grids,
    grid_readings,
    live_cells,
    without_row_numbers,
)
from life_logic.crosscheck.transcripts.ragged import live_symbol, ragged_readings
from life_logic.crosscheck.transcripts.rows import (
    DEAD_WORDS,
    LIVE_WORDS,
    QUOTED,
    first_picture_line,
    is_mistaken,
    with_words_as_symbols,
)
from life_logic.crosscheck.transcripts.terminal import Screen, screen_of
from life_logic.crosscheck.transcripts.transcript import BREAK, Size, Transcript, UnreadError
from life_logic.errors import Diagnostic, LifeLogicError, Place, TextError
from life_logic.formats.pattern import Source
from life_logic.formats.prolog_list import read_cells
from life_logic.world import Cell

_QUERIES_BEFORE_A_RUN = 20
_LEAST_SIDE = 3
_SYMBOL = rf"(?:{QUOTED}|[^\W\d]\w++|[^\s,\[\]])"
_ROW = rf"\[\s*{_SYMBOL}(?:\s*,\s*{_SYMBOL})*+\s*\]"
_MATRIX = re.compile(rf"\[\s*{_ROW}(?:\s*,\s*{_ROW})*+\s*\]")
_HEADING = re.compile(
    r"\b(?:gen[a-z]*|step|krok|tick|iteration|turn|round)[ :=#.(]*([0-9]{1,9})\b"
    r"|\b([0-9]{1,9})\. *(?:gen|krok)",
    re.IGNORECASE,
)
_QUERY = re.compile(r"(?m)^[ \d|]{0,12}\?-.*(?:(?<=,)\n.*)*")
_WHOLE_NUMBER = r"\s*+(?:-?[0-9]++|\(-?[0-9]++\))\s*+"
_IN_BRACKETS = re.compile(rf"\[(?:[^][]++|\[{_WHOLE_NUMBER},{_WHOLE_NUMBER}\])*+\]")
"""A list that holds no other lists, unless they are pairs."""
_NUMBER = r"\(?-?[0-9]{1,18}+\)?"
_PAIR = (
    rf"(?:\[\s*{_NUMBER}\s*,\s*{_NUMBER}\s*\]|\w*+\(\s*{_NUMBER}\s*[-,]\s*{_NUMBER}\s*\)"
    rf"|{_NUMBER}\s*[-/:]\s*{_NUMBER})"
)
_PIECE_OF_A_LIST = re.compile(
    rf"\[\s*+(?:\[|\w*+\()\s*+-?[0-9]|\[\s*+{_NUMBER}\s*+[-/:]"
    rf"|(?<!\w){_PAIR}\s*+(?:[]|]|,\s*+{_PAIR}\s*+,)"
)


def readings_of(printed: Source, size: Size | None) -> list[Transcript]:
    """Returns the parses of the text as lists of cells, or as grids of `size` if given.

    Grids with width and height swapped are read too. Raises if there is no parse.
    """
    screen = screen_of(printed)
    source = Source(screen.plain, printed.name)
    readings: list[Transcript] = []
    complaints: list[LifeLogicError] = []
    try:
        readings += _on_screen(screen, source, size)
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
        f"Found no grid and no list of cells in {source.name}. A {grid} is drawn with two symbols, "
        "two words or two colours."
    )


def start_in_query(printed: Source) -> Transcript | None:
    """The cells, or the rows of 0 and 1 or of words, that were typed at the first prompt."""
    for line, query in queries(printed.text)[:_QUERIES_BEFORE_A_RUN]:
        if len(found := [one.cells for one in _cell_lists(query) if one.cells]) == 1:
            return Transcript((found[0],), (line,))
        if matrix := _MATRIX.search(query):
            rows = _rows_of(matrix[0])
            if all(set(row) <= {"0", "1", *LIVE_WORDS, *DEAD_WORDS} for row in rows):
                cells = live_cells(rows, {"1", *LIVE_WORDS})
                return Transcript((cells,), (line,), (len(rows[0]), len(rows)))
    return None


def queries(text: str) -> list[tuple[int, str]]:
    """What was typed at each prompt, with the index of its line."""
    return [(text.count("\n", 0, found.start()), found[0]) for found in _QUERY.finditer(text)]


def _without_queries(text: str) -> str:
    return _QUERY.sub(lambda found: _masked(found[0]), text)


def _masked(text: str) -> str:
    """NUL for each character of each line. Spaces would not do, as they may be dead cells."""
    return re.sub(r".", "\0", text)


# Lists of cells


class _CellList(NamedTuple):
    line: int
    """The index of the line on which the list starts."""
    span: tuple[int, int]
    cells: frozenset[Cell]
    """The pairs of numbers as printed, neither shifted nor swapped."""


def _cell_lists(text: str) -> Iterator[_CellList]:
    """Yields each part of the text that is a flat list of cells with two numbers each."""
    line = counted = at = 0
    while found := _IN_BRACKETS.search(text, at):
        at = found.start() + 1
        as_prolog = re.sub(r"[^\W0-9]\w*", "cell", found[0])  # other languages write Cell(2,3)
        with suppress(TextError):
            cells = read_cells(Source(as_prolog, ""), levels=1)
            if 2 * len(cells) == len(re.findall(r"\b[0-9]+", found[0])):
                line += text.count("\n", counted, found.start())
                counted, at = found.span()
                yield _CellList(line, found.span(), frozenset(cells))


def _without_lists(text: str, lists: Iterable[_CellList]) -> str:
    parts, at = list[str](), 0
    for _, (start, end), _ in lists:
        parts += text[at:start], _masked(text[start:end])
        at = end
    return "".join(parts) + text[at:]


def _as_lists(source: Source) -> list[Transcript]:
    text = _without_queries(source.text)
    found = list(_cell_lists(text))
    rest = _without_lists(text, found)
    if piece := _PIECE_OF_A_LIST.search(rest):
        mend = "Print it whole, with writeln: SWI-Prolog's prompt shortens long answers."
        raise source.error(piece.start(), "this is not a whole list of cells", mend, len(piece[0]))
    if not found:
        return []
    lines = re.sub(f"[\0{BREAK}]", "", rest).split("\n")
    reading = Transcript(tuple(one.cells for one in found), tuple(one.line for one in found))
    labels = set(reading.lines)
    others = ["" if index in labels else line for index, line in enumerate(lines)]
    if (stray := first_picture_line(others)) is not None:
        mend = "It cannot be compared. Remove it if it is not part of the run."
        raise _refusal(source, stray, "this looks like a grid, among lists of cells", mend)
    try:
        return [_numbered(reading, lines)]
    except UnreadError as unread:
        raise _refusal(source, unread.index, unread.cause, unread.mend) from None


# Grids


def _on_screen(screen: Screen, source: Source, size: Size | None) -> list[Transcript]:
    """The parses as grids in which colour alone tells the states, or else is only decoration."""
    if screen.legend:
        with suppress(LifeLogicError):
            found = _as_grids(Source(screen.coloured, source.name), size)
            if in_colour := [one for one in found if screen.differ_in_colour(one.alive, one.dead)]:
                # No colour looks alive, so the likelier parse is that with fewer live cells.
                in_colour.sort(key=lambda one: sum(map(len, one.generations)))
                return [_in_colours(one, screen) for one in in_colour]
        if (index := screen.first_of_like_rows()) is not None:
            grids = f"grids of {size[0]}x{size[1]} cells" if size else "grids"
            cause = f"only colour tells these cells apart, but they are not {grids} in two colours"
            raise _refusal(source, index, cause, "Use one colour for each state.")
    return _as_grids(source, size)


def _in_colours(reading: Transcript, screen: Screen) -> Transcript:
    alive, dead = screen.named(reading.alive), screen.named(reading.dead)
    return replace(reading, alive=alive, dead=dead, is_inverted=False)


def _as_grids(source: Source, size: Size | None) -> list[Transcript]:
    text = _without_queries(source.text)
    has_rows_of_two = size and size[0] == 2  # which look like cells
    beside = [] if has_rows_of_two else [one for one in _cell_lists(text) if one.cells]
    text = _without_lists(text, beside)
    lines, origins = _with_matrices_unfolded(text)
    try:
        readings = _in_any_symbols(lines, size)
        if size is None and not _MATRIX.search(text):
            readings = [part for one in readings for part in _at_each_height(one)]
        readings = [_numbered(one, lines) for one in readings]
        readings = [replace(one, lines=tuple(origins[i] for i in one.lines)) for one in readings]
    except UnreadError as unread:
        raise _refusal(source, origins[unread.index], unread.cause, unread.mend) from None
    for one in beside:
        shown = [reading for reading in readings if _is_shown(one.cells, reading)]
        if readings and not shown:
            cause = "this list of cells is not one of the grids, so it was not compared"
            raise _refusal(source, one.line, cause, "Print grids or lists alone.")
        readings = shown
    return readings


def _at_each_height(reading: Transcript) -> Iterable[Transcript]:
    is_one_block = len(reading.generations) == 1 and not reading.is_ragged
    return cut_into_grids(reading) if is_one_block else [reading]


def _in_any_symbols(lines: list[str], size: Size | None) -> list[Transcript]:
    """The parses as whole rows of symbols or of words, or else as ragged rows."""
    lines, words = with_words_as_symbols(without_row_numbers(lines))
    unmarked = [line.replace(BREAK, "") for line in lines]
    if words:
        return _in_words(unmarked, words, size)
    if not (symbol := live_symbol(lines)):
        return _grids(unmarked, size)
    with suppress(UnreadError):  # what looks ragged may be a frame, or rows of another symbol
        if whole := [one for one in _grids(unmarked, size) if _shows_its_edges(one, symbol)]:
            return whole
    return ragged_readings(lines, symbol, size)


def _shows_its_edges(reading: Transcript, symbol: str) -> bool:
    """Whether a parse has a frame or a second symbol, and is too large to be made of headings."""
    has_another = bool(set(reading.alive + reading.dead) - {*symbol, " "})
    is_large = min(reading.size or (0,)) >= _LEAST_SIDE
    has_both = bool(reading.alive and reading.dead)
    return is_large and has_both and (has_another or "framed" in reading.style)


def _in_words(lines: list[str], words: dict[str, str], size: Size | None) -> list[Transcript]:
    """The parses of lines in which a symbol stands for each of the words."""
    try:
        readings = _grids(lines, size)
    except UnreadError as unread:
        cause = unread.cause
        for symbol, word in words.items():
            cause = cause.replace(repr(symbol), repr(word))
        raise UnreadError(unread.index, cause, unread.mend) from None
    named = [
        replace(one, alive=words.get(one.alive, ""), dead=words.get(one.dead, ""))
        for one in readings
        if one.style == "plain" and {one.alive, one.dead} <= {"", *words}
    ]
    return [one for one in named if not is_mistaken(one.alive, one.dead)]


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


def _lines_of(text: str, first: int) -> list[tuple[int, str]]:
    """The lines, with their indices from `first`. A BREAK gets a line of its own."""
    lines = []
    for index, line in enumerate(text.split("\n"), start=first):
        bare = line.replace("\0", "")
        parts = re.split(f"({BREAK}){BREAK}*", bare) if bare or not line else [BREAK]
        lines += [(index, part) for part in parts]
    return lines


def _with_matrices_unfolded(text: str) -> tuple[list[str], list[int]]:
    """Returns the lines, with each matrix split into a line a row, and their original indices."""
    lines: list[tuple[int, str]] = []
    at = index = 0
    for matrix in [*_MATRIX.finditer(text), None]:
        lines += _lines_of(text[at : matrix.start() if matrix else None], index)
        index = lines[-1][0]
        if matrix:
            lines += [(index, f"[{','.join(row)}]") for row in _rows_of(matrix[0])]
            at, index = matrix.end(), index + matrix[0].count("\n")
    return [line for _, line in lines], [index for index, _ in lines]


def _rows_of(matrix: str) -> list[list[str]]:
    return [re.findall(_SYMBOL, row) for row in re.findall(_ROW, matrix)]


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


def _refusal(source: Source, index: int, cause: str, mend: str) -> TextError:
    line = source.text.split("\n")[index].replace(BREAK, "")
    place = Place(source.name, index + 1, 1, len(line), line)
    return TextError(Diagnostic(place, cause, mend))
