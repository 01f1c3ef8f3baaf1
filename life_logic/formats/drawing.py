"""A grid drawn with symbols other than plaintext's, in a text or in a spreadsheet."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from life_logic.formats.pattern import Pattern, Source, drawn_with
from life_logic.wording import from_option

_LIVE, _DEAD = "#XxOo*@█■●▓", ".-_·□○░"
_AROUND_CELLS = "\"',;|[](){}"
_ROW = re.compile(rf"[{re.escape(_LIVE + _DEAD + _AROUND_CELLS)}\s]*")
_EMPTY_FIELD = re.compile(r"""(?:^\s*|[,;\[({]\s*)[,;](?!\s*["'\[({])""")
_FRAME = re.compile(r"\+[-+ ]*\+")
_NAMING = re.compile(r"\A\s*[A-Za-z][\w.\[\] ]*=\s*(?=[\[({])")
_QUOTED = re.compile(r"""(["'])((?:(?!\1).){2,}?)\1""")
_BRACKETED = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")

_Row = tuple[int, str]
"""A row's offset, and its text without the punctuation round it."""

_LIVE_FIELDS = frozenset(_LIVE + "1")
_DEAD_FIELDS = frozenset([*_DEAD, ""])
_SAMPLE = 20_000
_DELIMITER = re.compile(r"[,;|]")
_LONG_FIELD = re.compile(r"""[^\s,;|"'.]{2}""")  # but not 1.0
_MARKDOWN_RULE = re.compile(r"\s*(?:\| *:?-{3,}:? *){2,}\|\s*")


def is_drawing(head: Source) -> bool:
    """Whether a text starts with a drawn grid that is not in plaintext's symbols."""
    if not all(_ROW.fullmatch(line) for _, line in _lines(head)):
        return False
    lines = [line for _, line in _lines(head)]
    if set("".join(lines)) & set("Oo*"):  # then a line that starts with # is a comment
        lines = [line for line in lines if not line.lstrip().startswith("#")]
    symbols = set("".join(lines)) & set(_LIVE + _DEAD)
    is_plain = set("".join(lines)).isdisjoint(_AROUND_CELLS)
    is_spaced = any(" " in line.strip() for line in lines) and "." in symbols
    has_a_stray = "." in symbols and "O" in symbols and not is_spaced  # plaintext will point at it
    is_ours = has_a_stray or symbols <= (set(".O") if is_spaced else set(".Oo*"))
    return bool(symbols) and not (is_plain and is_ours)


def read(source: Source) -> Pattern:
    lines = list(_lines(source))
    for offset, line in lines:
        sound = _ROW.match(line)
        if sound and sound.end() < len(line):
            cause = f"{line[sound.end()]!r} is not a cell"
            raise source.error(offset + sound.end(), cause, "Use . for dead, and # or O for alive.")
        if gap := _EMPTY_FIELD.search(line):
            mend = "In a spreadsheet, put one symbol in each live cell. Otherwise write . for dead."
            raise source.error(offset + gap.start(), "a cell is left empty here", mend)
    rows = list(_rows(lines))
    symbols = {symbol for _, text in rows for symbol in set(text)}
    live, notices = [symbol for symbol in _LIVE if symbol in symbols], []
    if len(live) > 1:
        offset, text = next(row for row in rows if live[1] in row[1])
        cause = f"both {live[0]!r} and {live[1]!r} look like live cells"
        raise source.error(offset + text.index(live[1]), cause, "Write . for a dead cell.")
    if symbols.isdisjoint(_DEAD):
        margin = min(
            (len(text) - len(text.lstrip()) for _, text in rows if text.strip()), default=0
        )
        rows = [(offset, text[margin:].rstrip()) for offset, text in rows]
        if any(" " in text for _, text in rows):
            notices.append("Each blank in the drawing was read as a dead cell.")
    else:
        _refuse_if_staggered(source, rows)
        rows = [(offset, re.sub(r"\s", "", text)) for offset, text in rows]
    if any(line.lstrip().startswith("#") for _, line in lines):
        notices.append(
            f"# was read as a live cell. If it starts a comment, use {from_option('cells')}."
        )
    cells = drawn_with("".join(live), (text for _, text in rows))
    return Pattern(cells, True, notices=tuple(notices))


def _lines(source: Source) -> Iterator[_Row]:
    """Yields the possible rows, indentation kept, skipping comments, frames and leading blanks."""
    text = _NAMING.sub(lambda found: re.sub(r".", " ", found[0]), source.text)
    lines, offset, has_begun = text.split("\n"), 0, False
    for index, line in enumerate(lines):
        # A lone # is an empty comment if it is next to one with words.
        telling = lines[max(0, index - 1) : index + 2] if line.strip() == "#" else [line]
        if not (any(map(_is_a_comment, telling)) or _FRAME.fullmatch(line.strip())):
            has_begun = has_begun or bool(line.strip())
            if has_begun:
                yield offset, line.expandtabs()
        offset += len(line) + 1


def _is_a_comment(line: str) -> bool:
    """Whether a line is a comment. One that starts with # needs words, or it counts as a row."""
    start = line.lstrip()
    is_remark = re.match(r"#+(?: .*\w|[A-Za-z](?![#.]))", start) and not _ROW.fullmatch(start)
    return bool(start.startswith(("!", "%", "//")) or is_remark)


def _rows(lines: list[_Row]) -> Iterator[_Row]:
    for offset, line in lines:
        strings, lists = _QUOTED.finditer(line), _BRACKETED.finditer(line)
        found = [(one.start(2), one[2]) for one in strings if "," not in one[2]]
        found = found or [(one.start(1), one[1]) for one in lists]
        if not found and (not line.strip() or line.strip(f"{_AROUND_CELLS} ") or "|" in line):
            found = [(0, line)]
        for start, text in found:
            cells = [cell.strip() or "." for cell in re.findall(r"""["']([^,]?)["']""", text)]
            bare = re.sub(f"[{re.escape(_AROUND_CELLS)}]", "", text)
            yield offset + start, "".join(cells) or bare


def _refuse_if_staggered(source: Source, rows: list[_Row]) -> None:
    spaced = [(offset, text) for offset, text in rows if " " in text.strip()]
    indents = [len(text) - len(text.lstrip()) for _, text in spaced]
    if len(set(indents)) > 1:
        mend = "Line the rows up. For hexagons, draw them with . and O."
        raise source.error(spaced[indents.index(max(indents))][0], "the rows are staggered", mend)


class _SheetRow(NamedTuple):
    offset: int
    fields: list[str]


def is_sheet(source: Source) -> bool:
    """Whether a text starts with a spreadsheet grid. A lone line 1,1 is a coordinate pair."""
    sample = _sample(source)
    if any(_LONG_FIELD.search(line) and not _is_no_row(line) for line in sample.text.split("\n")):
        return False
    rows = [row.fields for row in _sheet_rows(sample)]
    symbols = {field for fields in rows for field in fields} - _DEAD_FIELDS
    is_drawn = symbols <= _LIVE_FIELDS or (len(symbols) == 1 and _is_a_symbol(*symbols))
    if not (symbols and is_drawn and max(map(len, rows)) > 1):
        return False
    return [",".join(fields).strip(",") for fields in rows if any(fields)] != ["1,1"]


def read_sheet(source: Source) -> Pattern:
    """Reads a grid drawn in a spreadsheet, with one symbol for alive and empty cells for dead."""
    rows, live = _sheet_rows(source), None
    for offset, fields in rows:
        for field in fields:
            if field in _DEAD_FIELDS or field == live:
                continue
            at = source.text.find(field, offset)
            if not _is_a_symbol(field):
                mend = "Put one symbol, such as O, in each live cell, and leave the others empty."
                raise source.error(at, f"{field[:20]!r} is not a cell", mend, len(field))
            if live:
                cause = f"both {live!r} and {field!r} look like live cells"
                raise source.error(at, cause, "Use one symbol, and leave the dead cells empty.")
            live = field
    return Pattern(drawn_with(live, (row.fields for row in rows)), is_picture=True)


def _is_a_symbol(field: str) -> bool:
    """Whether a field can mark a live cell: a usual symbol, a letter, or a sign such as a tick."""
    return field in _LIVE_FIELDS or (len(field) == 1 and (field.isalpha() or not field.isascii()))


def _sample(source: Source) -> Source:
    """A sample from the first non-empty line on, as a sheet may begin with many empty rows."""
    filled = re.search(r"""[^\s,;"]""", source.text)
    start = source.text.rfind("\n", 0, filled.start()) + 1 if filled else 0
    return Source(source.text[start : start + _SAMPLE], source.name)


def _sheet_rows(source: Source) -> list[_SheetRow]:
    found = re.finditer(r"(?m)^.*", source.text)
    lines = [(line.start(), line[0]) for line in found if not _is_no_row(line[0])]
    while lines and not lines[0][1].strip(" "):
        del lines[0]
    mark = _DELIMITER.search("".join(line for _, line in lines))
    delimiter = mark[0] if mark else "\t"
    if len({line.count(delimiter) for _, line in lines if line.strip(" ")}) == 1:
        # Every row is written out in full, so an empty one would have its delimiters too.
        lines = [(offset, line) for offset, line in lines if line.strip(" ")]
    return [_SheetRow(offset, _fields(line, delimiter)) for offset, line in lines]


def _is_no_row(line: str) -> bool:
    return _is_a_comment(line) or _MARKDOWN_RULE.fullmatch(line) is not None


def _fields(line: str, delimiter: str) -> list[str]:
    inside = line.strip().removeprefix("|") if delimiter == "|" else line
    fields = (field.strip(" \t\xa0\"'") for field in inside.split(delimiter))
    return ["1" if field == "1.0" else field for field in fields]
