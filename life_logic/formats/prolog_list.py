"""Prolog's terms: a cell in any usual spelling, a list of cells, and a list of counts."""

import re

from life_logic import limits
from life_logic.formats.pattern import Source
from life_logic.world import Cell

_COMMENT = r"%.*|/\*[\s\S]*?\*/"
_NUMBER = r"[-+]?[0-9]{1,18}(?![0-9])"
# A number may stand in brackets of its own, as in (-1)-2.
_TOKEN = re.compile(rf"{_COMMENT}|(?<!\w)\(({_NUMBER})\)|({_NUMBER}|[^\W0-9]\w*|\S)")
_JOINS = ("-", "/", ":")
_CLOSING = {"[": "]", "(": ")", "{": "}"}
_STATES = dict.fromkeys(["alive", "live", "on", "true", "1"], True)
_STATES |= dict.fromkeys(["dead", "off", "false", "0"], False)


class Tokens:
    def __init__(self, source: Source, example: str, on_the_cube: bool = False) -> None:
        self._source, self._example, self.on_the_cube = source, example, on_the_cube
        self._rest = (match for match in _TOKEN.finditer(source.text) if match.lastindex)
        self._next = next(self._rest, None)

    @property
    def ahead(self) -> str:
        """The next token; empty at the end."""
        return (self._next[1] or self._next[2]) if self._next else ""

    @property
    def offset(self) -> int:
        return self._next.start() if self._next else len(self._source.text.rstrip())

    def take(self) -> str:
        token, self._next = self.ahead, next(self._rest, None)
        return token

    def accept(self, symbol: str) -> bool:
        return self.ahead == symbol and bool(self.take())

    def expect(self, symbol: str, wanted: str = "") -> None:
        if not self.accept(symbol):
            raise self.unexpected(wanted or repr(symbol))

    def number(self) -> int:
        if not re.fullmatch(r"[-+]?[0-9]+", self.ahead):
            raise self.unexpected("a whole number")
        return int(self.take())

    def end(self) -> None:
        self.accept(".")
        if self.ahead:
            raise self.unexpected("the end of the list")

    def unexpected(self, wanted: str) -> Exception:
        found = repr(self.ahead) if self.ahead else "the end of the text"
        return self.error(self.offset, f"expected {wanted}, but found {found}")

    def error(self, offset: int, cause: str) -> Exception:
        return self._source.error(offset, cause, f"Write the list like {self._example}.")


def cell_tokens(source: Source, on_the_cube: bool = False) -> Tokens:
    example = "[[2,3,1],[3,3,1]]" if on_the_cube else "[[2,3],[3,3],[4,3]]"
    return Tokens(source, example, on_the_cube)


def read_cells(
    source: Source, on_the_cube: bool = False, levels: int = limits.NESTING
) -> list[Cell]:
    """Parses a text that is one list of cells, whose items are nested at most `levels` deep."""
    tokens = cell_tokens(source, on_the_cube)
    tokens.expect("[")
    cells = _cells_up_to("]", tokens, levels)
    tokens.end()
    return cells


def _cells_up_to(closing: str, tokens: Tokens, levels: int) -> list[Cell]:
    """The items of a list whose opening bracket has been taken."""
    cells: list[Cell] = []
    while not tokens.accept(closing):
        start = tokens.offset
        more = cells_of_term(tokens, levels - 1)
        if len(more) > 1 and closing != ")":
            raise tokens.error(start, "this is a list of cells, inside a list")
        cells += more
        if tokens.ahead != closing:
            tokens.expect(",", f"',' or {closing!r}")
    return cells


def cells_of_term(tokens: Tokens, levels: int = limits.NESTING) -> list[Cell]:
    """The live cells of [2,3], 2-3, (2,3), cell(2,3) or cell(2,3,alive), or of a list of such."""
    if levels < 0:
        raise tokens.unexpected("a cell, nested less deeply")
    if tokens.ahead[:1].islower():
        tokens.take()
        if tokens.ahead != "(":
            raise tokens.unexpected("'(', as in cell(2,3)")
    if tokens.ahead not in _CLOSING:
        return [_pair(tokens.number(), tokens)]
    closing = _CLOSING[tokens.take()]
    if not re.match(r"[-+]?[0-9]", tokens.ahead):
        return _cells_up_to(closing, tokens, levels)
    column = tokens.number()
    if tokens.ahead.startswith(_JOINS):  # so this is a list of such as 2-3
        first = _pair(column, tokens)
        if tokens.ahead != closing:
            tokens.expect(",", f"',' or {closing!r}")
        return [first, *_cells_up_to(closing, tokens, levels)]
    tokens.expect(",")
    cell: Cell = column, tokens.number()
    if tokens.on_the_cube:
        tokens.expect(",", "',' and a layer")
        cell = (*cell, tokens.number())
    is_alive = True
    if closing == ")" and tokens.accept(","):
        if tokens.ahead not in _STATES:
            raise tokens.unexpected("alive or dead")
        is_alive = _STATES[tokens.take()]
    tokens.expect(closing)
    return [cell] if is_alive else []


def _pair(column: int, tokens: Tokens) -> Cell:
    if re.match(r"-[0-9]", tokens.ahead):  # the - of 2-3 was taken for a sign
        return column, -tokens.number()
    if tokens.ahead not in _JOINS:
        raise tokens.unexpected("a cell, such as [2,3] or 2-3")
    tokens.take()
    return column, tokens.number()


def read_counts(source: Source) -> list[int]:
    """A list of numbers. The brackets may be left out."""
    tokens, counts = Tokens(source, "[2,3] or 2,3"), []
    bracketed = tokens.accept("[")
    if source.text.strip() and not (bracketed and tokens.accept("]")):
        counts.append(tokens.number())
        while tokens.accept(","):
            counts.append(tokens.number())
        if bracketed:
            tokens.expect("]", "',' or ']'")
    tokens.end()
    return counts
