"""A grid drawn in a spreadsheet: one symbol in each live cell, and the dead ones left empty."""

import re
from typing import NamedTuple

from life_logic.formats.drawing import DEAD, LIVE, is_a_comment
from life_logic.formats.pattern import Pattern, Source, collected

_USUAL_SYMBOLS = frozenset(LIVE + "1")
_DEAD = frozenset([*DEAD, ""])
_SAMPLE = 20_000
_DELIMITER = re.compile(r"[,;|]")
_MARKDOWN_RULE = re.compile(r"\s*(?:\| *:?-{3,}:? *){2,}\|\s*")


class _Row(NamedTuple):
    offset: int
    fields: list[str]


def is_sheet(source: Source) -> bool:
    """Whether a text starts with a spreadsheet grid. A lone line 1,1 is a coordinate pair."""
    rows = [row.fields for row in _rows(_sample(source))]
    symbols = {field for fields in rows for field in fields} - _DEAD
    is_drawn = symbols <= _USUAL_SYMBOLS or (len(symbols) == 1 and _is_a_symbol(*symbols))
    if not (symbols and is_drawn and max(map(len, rows)) > 1):
        return False
    return [",".join(fields).strip(",") for fields in rows if any(fields)] != ["1,1"]


def read(source: Source) -> Pattern:
    rows, live = _rows(source), None
    for offset, fields in rows:
        for field in fields:
            if field in _DEAD or field == live:
                continue
            at = source.text.find(field, offset)
            if not _is_a_symbol(field):
                mend = "Put one symbol, such as O, in each live cell, and leave the others empty."
                raise source.error(at, f"{field[:20]!r} is not a cell", mend, len(field))
            if live:
                cause = f"both {live!r} and {field!r} look like live cells"
                raise source.error(at, cause, "Use one symbol, and leave the dead cells empty.")
            live = field
    cells = (
        (column, row)
        for row, (_, fields) in enumerate(rows)
        for column, field in enumerate(fields)
        if field == live
    )
    return Pattern(collected(cells), is_picture=True)


def _is_a_symbol(field: str) -> bool:
    """Whether a field can mark a live cell: a usual symbol, a letter, or a sign such as a tick."""
    return field in _USUAL_SYMBOLS or (len(field) == 1 and (field.isalpha() or not field.isascii()))


def _sample(source: Source) -> Source:
    """A sample from the first non-empty line on, as a sheet may begin with many empty rows."""
    filled = re.search(r"""[^\s,;"]""", source.text)
    start = source.text.rfind("\n", 0, filled.start()) + 1 if filled else 0
    return Source(source.text[start : start + _SAMPLE], source.name)


def _rows(source: Source) -> list[_Row]:
    found = re.finditer(r"(?m)^.*", source.text)
    lines = [(line.start(), line[0]) for line in found if not _is_no_row(line[0])]
    while lines and not lines[0][1].strip(" "):
        del lines[0]
    mark = _DELIMITER.search("".join(line for _, line in lines))
    delimiter = mark[0] if mark else "\t"
    if len({line.count(delimiter) for _, line in lines if line.strip(" ")}) == 1:
        # Every row is written out in full, so an empty one would have its delimiters too.
        lines = [(offset, line) for offset, line in lines if line.strip(" ")]
    return [_Row(offset, _fields(line, delimiter)) for offset, line in lines]


def _is_no_row(line: str) -> bool:
    return is_a_comment(line) or _MARKDOWN_RULE.fullmatch(line) is not None


def _fields(line: str, delimiter: str) -> list[str]:
    inside = line.strip().removeprefix("|") if delimiter == "|" else line
    fields = (field.strip(" \t\xa0\"'") for field in inside.split(delimiter))
    return ["1" if field == "1.0" else field for field in fields]
