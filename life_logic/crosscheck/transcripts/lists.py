"""Finds lists of cells in a text, however a cell is spelled."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from life_logic.formats.pattern import Source
from life_logic.world import Cell

_NUMBER = r"\(?-?[0-9]{1,18}+\)?"
_CELL = (
    rf"(?:\[\s*{_NUMBER}\s*,\s*{_NUMBER}\s*\]|\w*+\(\s*{_NUMBER}\s*[-,]\s*{_NUMBER}\s*\)"
    rf"|{_NUMBER}\s*[-/:]\s*{_NUMBER})"
)
_LIST = re.compile(rf"\[\s*+(?:{_CELL}(?:\s*+,\s*+{_CELL})*+\s*+)?\]")
_PIECE_OF_A_LIST = re.compile(
    rf"\[\s*+(?:\[|\w*+\()\s*+-?[0-9]|\[\s*+{_NUMBER}\s*+[-/:]"
    rf"|(?<!\w){_CELL}\s*+(?:[]|]|,\s*+{_CELL}\s*+,)"
)
_PAIR = re.compile(r"(-?[0-9]+)\)?\s*[-,/:]\s*\(?(-?[0-9]+)")
_QUERY = re.compile(r"(?m)^[ \d|]{0,12}\?-.*(?:(?<=,)\n.*)*")


class CellList(NamedTuple):
    line: int
    """The index of the line on which the list starts."""
    cells: frozenset[Cell]
    """The pairs of numbers as printed, neither shifted nor swapped."""


def cell_lists(text: str) -> Iterator[CellList]:
    """Yields each list of cells outside the queries."""
    text, line, at = without_queries(text), 0, 0
    for found in _LIST.finditer(text):
        line, at = line + text.count("\n", at, found.start()), found.start()
        yield CellList(line, _cells_in(found[0]))


def queries(text: str) -> list[tuple[int, str]]:
    """What was typed at each prompt, with the index of its line."""
    return [(text.count("\n", 0, found.start()), found[0]) for found in _QUERY.finditer(text)]


def lists_in(query: str) -> list[frozenset[Cell]]:
    return [_cells_in(found[0]) for found in _LIST.finditer(query) if _PAIR.search(found[0])]


def _cells_in(text: str) -> frozenset[Cell]:
    return frozenset((int(first), int(second)) for first, second in _PAIR.findall(text))


def without_queries(text: str) -> str:
    return _QUERY.sub(_blank, text)


def without_lists(text: str, empty_ones_too: bool = True) -> str:
    def gone(found: re.Match[str]) -> str:
        return _blank(found) if empty_ones_too or _PAIR.search(found[0]) else found[0]

    return _LIST.sub(gone, without_queries(text))


def check_lists_are_whole(source: Source) -> None:
    if piece := _PIECE_OF_A_LIST.search(without_lists(source.text)):
        mend = "Print it whole, with writeln: SWI-Prolog's prompt shortens long answers."
        raise source.error(piece.start(), "this is not a whole list of cells", mend, len(piece[0]))


def _blank(found: re.Match[str]) -> str:
    """Masks a match with NUL characters. Spaces would not do, as they may be dead cells."""
    return re.sub(r".", "\0", found[0])
