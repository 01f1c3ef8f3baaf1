"""Cuts a text into statements, so that a syntax error in one does not hide those in the others."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NOT_CODE = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|#.*""")
_LONG_QUOTE = re.compile(r"\"{3}|'{3}")  # of a script's docstring, or of its list of terms
_UNCLOSED_LONG_STRING = re.compile(r"""[^"'#]*("{3}|'{3})(?:(?!\1).)*""")
_FRESH_START = re.compile(r"\+\s*\w+\(|\w+\([^()]*\)\s*<=|\(\w+\[.*\)\s*<=")


class Statement(NamedTuple):
    line: int
    lines: list[str]
    comment: str
    """The comment lines directly above it."""


def statements(text: str) -> Iterator[Statement]:
    """Each statement, which ends where its brackets close or the next one plainly begins."""
    lines: list[str] = []
    comment: list[str] = []
    first = depth = 0
    in_long_string = False
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        code = _NOT_CODE.sub("", line).rstrip()
        if in_long_string:
            lines.append(line)
            in_long_string = not _LONG_QUOTE.search(line)
            if in_long_string:
                continue
            code, line = _NOT_CODE.sub("", _LONG_QUOTE.split(line)[-1]).rstrip(), lines.pop()
        elif not line.lstrip().startswith("#"):
            in_long_string = _UNCLOSED_LONG_STRING.fullmatch(line) is not None
        if lines and _FRESH_START.match(code):
            yield Statement(first, lines, "\n".join(comment))
            lines, comment = [], []
        if not lines:
            if not line.strip() or line.lstrip().startswith("#"):
                comment = [*comment, line.strip()[1:].removeprefix(" ")] if line.strip() else []
                continue
            first, depth = number, 0
        lines.append(line)
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        if depth <= 0 and not in_long_string and not code.endswith(("\\", "&", "<=")):
            yield Statement(first, lines, "\n".join(comment))
            lines, comment = [], []
    if lines:
        yield Statement(first, lines, "\n".join(comment))
