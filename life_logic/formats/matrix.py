"""A matrix of 0 and 1: nested lists, rows with any separator or none, or a plain PBM image."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from life_logic.formats.pattern import Pattern, Source, drawn_with
from life_logic.wording import from_option
from life_logic.world import Cell

_COMMENT = re.compile(r"(?:#(?![A-Z][A-Z/0]+[!?]?[,;\t\n])|%|//).*")  # but not a spreadsheet's #N/A
_PBM = re.compile(r"\s*P1\s+([0-9]{1,9})\s+([0-9]{1,9})\s")
_NAMING = re.compile(r"\s*(?:[A-Za-z][\w.\[\] ]*=\s*)?(?:[a-z][\w.]*\(\s*(?=[\[{]))?")
_ENDING = re.compile(r"(?<=[\])}])[.;]\s*\Z")
_TRUTH = re.compile(r"\b(?:(true)|false)\b", re.IGNORECASE)
_POINT = re.compile(r"(?<=[01])(?:\.0*(?:[eE]\+?0+)?|[eE]\+?0+)(?![0-9])")
_STRAY = re.compile(r"""[^01\s\[\](){},;|"']""")
_QUOTED_ROW = re.compile(r"""(?<=["'])[01]{2,}(?=["'])""")
_INNERMOST = re.compile(r"(?<=[\[({])[^\[\](){}]*(?=[\])}])")
_DELIMITER = re.compile(r"[,;\t]")
_COLUMN_NUMBERS = re.compile(r"\s*?([,;\t]?)0([,;\t])1\2(?:2\b)[0-9,;\t]*\n")


class _Row(NamedTuple):
    offset: int
    fields: list[str]
    """An empty field is a spreadsheet's blank, and means dead."""


def is_matrix(head: Source) -> bool:
    """Whether a text starts with only 0s and 1s that cannot be a list of coordinate pairs."""
    source = _bare(head)
    if _PBM.match(source.text):
        return True
    if _STRAY.search(source.text):
        return False
    rows = [row.fields for row in _rows(source.text)]
    filled = [list(filter(None, fields)) for fields in rows if any(fields)]
    if not filled or any(len(field) > 1 for fields in filled for field in fields):
        return False
    is_unspaced = re.search(r"[01][01]", source.text) or _TRUTH.search(_COMMENT.sub("", head.text))
    are_two_columns = len(filled[0]) == 2 and _are_filled_alike(rows)
    are_pairs = are_two_columns or max(map(len, rows)) == 2
    return bool(is_unspaced) or not are_pairs


def _are_filled_alike(rows: list[list[str]]) -> bool:
    """Whether the rows that are not empty have their blanks in the same columns."""
    columns = (tuple(i for i, field in enumerate(fields) if field) for fields in rows)
    return len(set(filter(None, columns))) == 1


def read(source: Source) -> Pattern:
    source = _bare(source)
    header = _PBM.match(source.text)
    if stray := _STRAY.search(source.text, header.end() if header else 0):
        raise source.error(stray.start(), f"{stray[0]!r} is not a cell", "Use 0 and 1.")
    rows = _pbm_rows(source, header) if header else list(_rows(source.text))
    has_zeros = any("0" in fields for _, fields in rows)
    if has_zeros and _are_filled_alike([row.fields for row in rows]):  # then blanks are only gaps
        rows = [row for row in rows if any(row.fields)]
    for offset, fields in rows:
        if any(len(field) > 1 for field in fields):
            raise source.error(offset, "a cell here is neither 0 nor 1", "Put a space after each.")
        if len(fields) != len(rows[0].fields):
            cause = f"this row has {len(fields)} cells, and the first has {len(rows[0].fields)}"
            raise source.error(offset, cause, "Make every row of the matrix as long as the first.")
    return Pattern(drawn_with("1", (row.fields for row in rows)), is_picture=True)


def notices_if_two_wide(pairs: list[Cell]) -> tuple[str, ...]:
    """A notice if pairs that were read as cells look more like the rows of a two-column matrix."""
    if len(set(pairs)) == len(pairs) or not {number for pair in pairs for number in pair} <= {0, 1}:
        return ()
    return (
        "This was read as a list of [column,row] pairs, some of which repeat. If it is a matrix "
        f"that is two columns wide, use {from_option('matrix')}.",
    )


def _bare(source: Source) -> Source:
    """The source with all but the bits and their punctuation blanked out, positions kept."""

    def blank(found: re.Match[str]) -> str:
        return re.sub(r"[^\t\n]", " ", found[0])

    text = _COMMENT.sub(lambda comment: " " * len(comment[0]), source.text)
    if _PBM.match(text):
        return Source(text, source.name)
    text = _ENDING.sub(blank, _NAMING.sub(blank, text, count=1))
    text = _TRUTH.sub(lambda word: ("1" if word[1] else "0").ljust(len(word[0])), text)
    if header := _COLUMN_NUMBERS.match(text):  # as pandas writes, perhaps with row numbers
        rows = text[header.end() :]
        text = blank(header) + (re.sub(r"(?m)^[0-9]+.", blank, rows) if header[1] else rows)
    return Source(_POINT.sub(blank, text), source.name)


def _rows(text: str) -> Iterator[_Row]:
    if quoted := list(_QUOTED_ROW.finditer(text)):
        yield from (_Row(found.start(), list(found[0])) for found in quoted)
        return
    groups = list(_INNERMOST.finditer(text))
    if len(groups) > 1:
        yield from (_Row(found.start(), re.findall(r"[01]+", found[0])) for found in groups)
        return
    # In one pair of brackets, as MATLAB has it, a semicolon ends a row too.
    for line in re.finditer(r"[^\n;]+" if groups else r"[^\n]+", text):
        bits = re.findall(r"[01]+", line[0])
        if _DELIMITER.search(line[0].strip()) and not groups:
            fields = [field.strip(" |\"'") for field in _DELIMITER.split(line[0].strip(" "))]
            yield _Row(line.start(), fields if len(bits) == sum(map(bool, fields)) else bits)
        elif "\t" in line[0] and len(bits) <= 1:
            yield _Row(line.start(), [field.strip() for field in line[0].split("\t")])
        elif bits:
            yield _Row(line.start(), list(bits[0]) if len(bits) == 1 else bits)


def _pbm_rows(source: Source, header: re.Match[str]) -> list[_Row]:
    columns, rows = int(header[1]), int(header[2])
    bits = re.sub(r"[^01]", "", source.text[header.end() :])
    if len(bits) != columns * rows:
        cause = f"an image of {columns}x{rows} has {columns * rows:,} pixels, not {len(bits):,}"
        raise source.error(header.start(1), cause, "Is the file cut short?")
    return [_Row(0, list(bits[at : at + columns])) for at in range(0, len(bits), columns or 1)]
