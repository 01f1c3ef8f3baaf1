"""Finds lists of cells in a text, however a cell is spelled."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from life_logic.formats.pattern import Source
from life_logic.world import Cell

_NUMBER = r"\s*\(?-?[0-9]{1,18}\)?\s*"
_CELL = rf"\s*(?:\[{_NUMBER},{_NUMBER}\]|\w*\({_NUMBER}[-,]{_NUMBER}\)|{_NUMBER}[-/:]{_NUMBER})\s*"
_LIST = re.compile(rf"\[(?:{_CELL}(?:,{_CELL})*+|\s*)\]")
_PIECE_OF_A_LIST = re.compile(
    rf"\[\s*(?:\[|\w*\()\s*-?[0-9]|\[{_NUMBER}[-/:]|(?<!\w){_CELL}[]|]|{_CELL},{_CELL},"
)
_PAIR = re.compile(r"(-?[0-9]+)\)?\s*[-,/:]\s*\(?(-?[0-9]+)")
_QUERY = re.compile(r"(?m)^[ \d|]*\?-.*")


class CellList(NamedTuple):
    line: int
    """The index of the line on which it starts."""
    cells: frozenset[Cell]
    """With their two numbers as they stand."""


def cell_lists(text: str) -> Iterator[CellList]:
    """Each list, but for those in a query."""
    text, line, at = without_queries(text), 0, 0
    for found in _LIST.finditer(text):
        line, at = line + text.count("\n", at, found.start()), found.start()
        yield CellList(line, frozenset((int(a), int(b)) for a, b in _PAIR.findall(found[0])))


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
    """Something that is no blank, since a blank may be a dead cell, and no part of a row."""
    return re.sub(r".", "\0", found[0])
