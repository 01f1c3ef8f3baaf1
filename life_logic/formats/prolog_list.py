"""The Prolog's list syntax: [[2,3],[3,3]] for cells, and [2,3] for counts."""

import re

from life_logic.formats.pattern import Pattern, Source
from life_logic.world import Cell

_TOKEN = re.compile(r"%.*|([-+]?[0-9]{1,18}(?![0-9])|\S)")


class _Tokens:
    def __init__(self, source: Source, example: str) -> None:
        self._source, self._example = source, example
        self._rest = (match for match in _TOKEN.finditer(source.text) if match[1])
        self._next = next(self._rest, None)

    def accept(self, symbol: str) -> bool:
        found = self._next is not None and self._next[1] == symbol
        if found:
            self._next = next(self._rest, None)
        return found

    def expect(self, symbol: str, wanted: str = "") -> None:
        if not self.accept(symbol):
            raise self._unexpected(wanted or repr(symbol))

    def number(self) -> int:
        if self._next is None or self._next[1][-1] not in "0123456789":
            raise self._unexpected("a whole number")
        number, self._next = int(self._next[1]), next(self._rest, None)
        return number

    def end(self) -> None:
        self.accept(".")
        if self._next is not None:
            raise self._unexpected("the end of the list")

    def _unexpected(self, wanted: str) -> Exception:
        found = repr(self._next[1]) if self._next else "the end of the text"
        offset = self._next.start() if self._next else len(self._source.text.rstrip())
        mend = f"Write the list like {self._example}."
        return self._source.error(offset, f"expected {wanted}, but found {found}", mend)


def read_cells(source: Source) -> list[Cell]:
    """A list of [column,row] pairs."""
    tokens, cells = _Tokens(source, "[[2,3],[3,3],[4,3]]"), list[Cell]()
    tokens.expect("[")
    while not tokens.accept("]"):
        if cells:
            tokens.expect(",", "',' or ']'")
        tokens.expect("[", "a cell, [column,row]")
        column = tokens.number()
        tokens.expect(",")
        cells.append((column, tokens.number()))
        tokens.expect("]")
    tokens.end()
    return cells


def read_counts(source: Source) -> list[int]:
    """A list of numbers. The brackets may be left out."""
    tokens, counts = _Tokens(source, "[2,3] or 2,3"), []
    bracketed = tokens.accept("[")
    if source.text.strip() and not (bracketed and tokens.accept("]")):
        counts.append(tokens.number())
        while tokens.accept(","):
            counts.append(tokens.number())
        if bracketed:
            tokens.expect("]", "',' or ']'")
    tokens.end()
    return counts


def read(source: Source) -> Pattern:
    return Pattern(frozenset(read_cells(source)), is_picture=False)
