"""Cuts a text into statements, so that a syntax error in one does not hide those in the others."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NOT_CODE = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|#.*""")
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
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        code = _NOT_CODE.sub("", line).rstrip()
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
        if depth <= 0 and not code.endswith(("\\", "&", "<=")):
            yield Statement(first, lines, "\n".join(comment))
            lines, comment = [], []
    if lines:
        yield Statement(first, lines, "\n".join(comment))
