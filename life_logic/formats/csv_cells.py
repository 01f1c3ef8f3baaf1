"""CSV: one `column,row` line for each live cell, as a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, islice

from life_logic.formats.matrix import notices_if_two_wide
from life_logic.formats.pattern import Pattern, Source, collected
from life_logic.world import Cell

ROW_OF_NUMBERS = re.compile(
    r"""^(?:[^\S\n]|[,;|])*?["']?[-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?["']?[^\S\n\t]*([,;\t|])[^\S\n]*["']?[-+]?[0-9]""",
    re.MULTILINE,
)
_NUMBER = re.compile(r"[-+]?[0-9]{1,18}(?:\.[0-9]{1,18})?(?:[eE][-+]?[0-9]{1,2})?")
_LINE = re.compile(r".+")
_RULE = re.compile(r"\b[BbSs][0-9]*/[BbSs][0-9]*|(?i:\brule\b)")
_ROWS_OF_A_NARROW_MATRIX = 10_000
_AXES = ({"column", "col", "c", "x", "sloupec"}, {"row", "r", "y", "radek"})


def names_its_columns(head: Source) -> bool:
    """Whether some line is a header such as x,y."""
    lines = (re.split(r"[,;\t|]", line) for _, line in head.lines())
    return any(_named_places([field.strip(" \"'") for field in fields]) for fields in lines)


def read(source: Source) -> Pattern:
    notices: list[str] = []
    cells = _cells(source, notices)
    first = list(islice(cells, _ROWS_OF_A_NARROW_MATRIX))
    found = collected(chain(first, cells))
    if len(found) <= 4 and not names_its_columns(source):
        notices += notices_if_two_wide(first)
    return Pattern(found, False, notices=tuple(notices))


def _cells(source: Source, notices: list[str]) -> Iterator[Cell]:
    sample = ROW_OF_NUMBERS.search(source.text)
    delimiter = sample[1] if sample else ","
    places: tuple[int, ...] | None = None
    plain_row: re.Pattern[str] | None = None
    above: tuple[int, list[str]] = 0, []
    for found in _LINE.finditer(source.text):
        if plain_row and (plain := plain_row.fullmatch(found[0])):
            yield int(plain["column"]), int(plain["row"])
            continue
        line = found[0].strip()
        offset = found.start() + found[0].find(line)
        fields = _fields(source, offset, found[0].strip(" "), delimiter)
        if not any(fields) or line.startswith("# "):
            continue
        named = _named_places(fields)
        if named and places in (None, named):
            places = named
            if others := [name for i, name in enumerate(fields) if name and i not in places]:
                notices.append(
                    f"Only the column and the row are read, not {', '.join(map(repr, others))}."
                )
        elif places is None and not any(map(_NUMBER.fullmatch, fields)):
            above = offset, [name for name in fields if name]  # a title, or a header in other words
            if _RULE.search(line):
                notices.append(source.left_out(offset, "a table of cells sets no rule"))
        else:
            if places is None:
                _check_unknown_header(source, *above, notices)
                places, above = tuple(i for i, field in enumerate(fields) if field)[:2], (-1, [])
            yield _cell(source, offset, line, fields, places, has_header=above[0] >= 0)
            plain_row = plain_row or _plain_row(delimiter, len(fields), places, above[0] >= 0)


def _fields(source: Source, offset: int, line: str, delimiter: str) -> list[str]:
    try:
        fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise source.error(offset, f"this is not CSV: {error}") from None
    return [field.strip().strip("'") for field in fields]


def _plain_row(
    delimiter: str, width: int, places: tuple[int, ...], has_header: bool
) -> re.Pattern[str]:
    """Matches the rows that are like the first, which then need no closer look."""
    other = f'(?:[^"{delimiter}]*|"[^"]*")' if has_header else " *"
    fields = [other] * width
    for name, place in zip(("column", "row"), places, strict=True):
        number = rf"(?P<{name}>[-+]?[0-9]{{1,18}})(?:\.0+)?"
        fields[place] = rf' *(?P<{name}_quote>"?){number}(?P={name}_quote) *'
    return re.compile(re.escape(delimiter).join(fields))


def _named_places(fields: list[str]) -> tuple[int, ...] | None:
    found = [[i for i, name in enumerate(fields) if name.lower() in axis] for axis in _AXES]
    return (
        tuple(places[0] for places in found) if all(len(places) == 1 for places in found) else None
    )


def _check_unknown_header(
    source: Source, offset: int, names: list[str], notices: list[str]
) -> None:
    if [name.lower() for name in names] == ["generation", "population"]:
        mend = "To keep the cells of a run, save it as a pattern, such as RLE."
        raise source.error(offset, "this is a table of populations, not of cells", mend)
    if len(names) == 2:
        notices.append(f"The header {names[0]!r}, {names[1]!r} was taken to mean column, row.")


def _cell(
    source: Source,
    offset: int,
    line: str,
    fields: list[str],
    places: tuple[int, ...],
    has_header: bool,
) -> Cell:
    mend = "Each line holds a column and a row, like 2,3."
    numbers = []
    for i in places:
        field = fields[i] if i < len(fields) else ""
        if not _NUMBER.fullmatch(field) or Fraction(field).denominator != 1:
            cause = f"{field!r} is not a whole number" if field else "a number is missing"
            raise source.error(offset + (max(0, line.rfind(field))), cause, mend, len(field))
        numbers.append(int(Fraction(field)))
    if len(numbers) != 2 or (not has_header and sum(map(bool, fields)) != 2):
        raise source.error(offset, "this line does not hold two numbers", mend, len(line))
    return numbers[0], numbers[1]
