"""Splits Prolog text into sentences, as SWI-Prolog does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from life_logic.errors import Diagnostic, Place, TextError

SIGN = r"[-+*\/\\^<>=~:.?@#&$]"
"""Prolog reads a run of these characters as one word."""

_QUOTED = r"""0'.|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_COMMENT_START = re.compile(rf"{_QUOTED}|(?P<line>%.*)|(?P<block>(?<!{SIGN})/\*)")
_COMMENT_MARK = re.compile(r"(?=(/\*|\*/))")  # in /*/ the two marks share their star
_FULL_STOP = re.compile(rf"{_QUOTED}|(?P<stop>(?<!{SIGN})\.(?=\s|\Z))")
_BLANK_IN_PYTHON_ONLY = re.compile("[\x1c-\x1f\x85\u2007\u202f]")


class Sentence(NamedTuple):
    start: int
    end: int
    """The offset of the full stop."""
    comment: str
    """The comment lines directly above it."""


class PrologText:
    def __init__(self, text: str, source: str) -> None:
        self.text, self.source = text, source
        self.code = _BLANK_IN_PYTHON_ONLY.sub("\0", _without_comments(text))
        """The text with its comments blanked out, so that offsets still fit the original."""

    def sentences(self) -> Iterator[Sentence]:
        """Each clause or directive. The last may lack its full stop."""
        stops = [found.start() for found in _FULL_STOP.finditer(self.code) if found["stop"]]
        after = 0
        for stop in [*stops, len(self.code.rstrip())]:
            start = stop - len(self.code[after:stop].lstrip())
            if start < stop or self.code.startswith(".", stop):
                above = re.search(r"(?m)(?:^[ \t]*%.*\n)*[ \t]*\Z", self.text[after:start])
                lines = above[0].strip().splitlines() if above else []
                yield Sentence(start, stop, "\n".join(x.strip().lstrip("%").strip() for x in lines))
            after = stop + 1

    def place(self, start: int, end: int) -> Place:
        first = self.text.rfind("\n", 0, start) + 1
        line = self.text[first:].partition("\n")[0]
        number, column = self.text.count("\n", 0, first) + 1, start - first
        return Place(self.source, number, column + 1, min(end - start, len(line) - column), line)

    def quote(self, start: int, end: int) -> str:
        """The code between two offsets, joined onto one line."""
        return re.sub(r"\s*\n\s*", " ", self.code[start:end])

    def refusal(self, start: int, end: int, cause: str, mend: str) -> TextError:
        return TextError(Diagnostic(self.place(start, end), cause, mend))


def _without_comments(text: str) -> str:
    """The text with comments blanked out. An unclosed one stays, and causes a syntax error."""
    pieces, done = [], 0
    while found := _COMMENT_START.search(text, done):
        end = _end_of_block_comment(text, found.end()) if found["block"] else found.end()
        if end is None:
            break
        piece = text[found.start() : end]
        is_a_comment = found["line"] or found["block"]
        pieces.append(text[done : found.start()])
        pieces.append(re.sub(r"[^\n]", " ", piece) if is_a_comment else piece)
        done = end
    return "".join(pieces) + text[done:]


def _end_of_block_comment(text: str, inside: int) -> int | None:
    """The offset after a block comment, or None if unclosed. In SWI-Prolog, comments nest."""
    depth = 1
    for mark in _COMMENT_MARK.finditer(text, inside):
        depth += 1 if mark[1] == "/*" else -1
        if depth == 0:
            return mark.end(1)
    return None
