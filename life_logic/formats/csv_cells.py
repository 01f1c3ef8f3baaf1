"""CSV: one `column,row` line for each cell, as a spreadsheet saves it.

A header may name the columns, and add one for the cell's layer and one for its state.
"""

import csv
import re
from collections.abc import Iterator, Set
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from life_logic import limits
from life_logic.errors import LifeLogicError, TextError
from life_logic.formats.matrix import notices_if_two_wide
from life_logic.formats.pattern import (
    LeftOut,
    Pattern,
    Source,
    collected_in_any_grid,
    collected_states,
)
from life_logic.world import Cell
from life_logic.world.cells import united
from life_logic.world.states import States

ROW_OF_NUMBERS = re.compile(
    r"""^(?:[^\S\n]|[,;|]|"")*?["']?[-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?["']?[^\S\n\t]*"""
    r"""([,;\t|])(?:[^\S\n]|\1|"")*+["']?[-+]?[0-9]""",
    re.MULTILINE,
)
_NUMBER = re.compile(r"[-+]?[0-9]{1,18}(?:\.[0-9]{1,18})?(?:[eE][-+]?[0-9]{1,2})?")
_LINE = re.compile(r".+")
_RULE = re.compile(r"\b[BbSs][0-9]*/[BbSs][0-9]*|(?i:\brule\b)")
_DELIMITERS = ",;\t|"
_ROWS_IN_A_SAMPLE, _ROWS_AT_ONCE = 1_000, 500_000
_AXES = ("column", "row", "layer")
_HEADINGS = {
    "column": ("column", "col", "c", "x", "sloupec"),
    "row": ("row", "r", "y", "radek"),
    "layer": ("layer", "z", "vrstva"),
    "alive": ("alive", "live", "living", "is_alive", "isalive", "is alive", "on", "zije"),
    "state": ("state", "stav"),
    "generation": ("generation", "gen", "t", "step"),
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings}
_ALIVE = ("true", "t", "yes", "y", "alive", "live", "on", "x", "o")
_DEAD = ("false", "f", "no", "n", "dead", "off", ".")
_STATES_IN_WORDS = dict.fromkeys(_ALIVE, 1) | dict.fromkeys(_DEAD, 0)
_MEND = "Each line holds a column and a row, like 2,3."

_Entry = tuple[int | None, Cell]
"""A line's state, if it gives one, and its cell."""


class _Row(NamedTuple):
    source: Source
    offset: int
    line: str
    fields: list[str]

    def field(self, place: int | None) -> str:
        return self.fields[place] if place is not None and place < len(self.fields) else ""

    def error(self, field: str, cause: str, mend: str) -> TextError:
        offset = self.offset + max(0, self.line.rfind(field))
        return self.source.error(offset, cause, mend, len(field))


class _Table(NamedTuple):
    delimiter: str
    header: _Row | None
    places: dict[str, int]
    """The index of the field for each role in _HEADINGS."""
    first: _Row
    """The first line that holds a cell."""


def names_its_columns(head: Source) -> bool:
    """Whether some line is a header such as x,y."""
    return _delimiter_of_the_header(head) is not None


def read(source: Source) -> Pattern:
    notices: list[str] = []
    table = _table_in(source, notices)
    if table is None:
        return Pattern(frozenset(), False, notices=tuple(notices))
    states = _states(_entries(source, table), source)
    if table.header:
        sample = list(islice(_rows(source, table.delimiter, table.first.offset), _ROWS_IN_A_SAMPLE))
        notices += _unread_columns(table.header, table.places, sample)
    elif len(states.cells) <= 4:
        notices += notices_if_two_wide([cell for _, cell in _entries(source, table)])
    return Pattern(states.cells, False, notices=tuple(notices), states=states)


def _delimiter_of_the_header(source: Source) -> str | None:
    for _, line in source.lines():
        for delimiter in _DELIMITERS:
            fields = line.split(delimiter)
            if len(fields) > 1 and _named_places([field.strip(" \"'") for field in fields]):
                return delimiter
    return None


def _named_places(fields: list[str]) -> dict[str, int]:
    """Each role's index, if the fields are a header that names a column and a row; else empty."""
    roles = [_ROLES.get(field.lower()) for field in fields]
    places = {role: roles.index(role) for role in _HEADINGS if role in roles}
    return places if roles.count("column") == roles.count("row") == 1 else {}


def _table_in(source: Source, notices: list[str]) -> _Table | None:
    """The layout that the top lines give. None if no line holds a cell."""
    sample = ROW_OF_NUMBERS.search(source.text)
    delimiter = sample[1] if sample else _delimiter_of_the_header(source) or ","
    header = title = None
    for row in _rows(source, delimiter, 0):
        if _named_places(row.fields):
            header = row
        elif header:
            return _Table(delimiter, header, _named_places(header.fields), row)
        elif any(map(_NUMBER.fullmatch, row.fields)):
            notices += _unknown_header(title) if title else []
            filled = (place for place, field in enumerate(row.fields) if field)
            return _Table(delimiter, None, dict(zip(("column", "row"), filled, strict=False)), row)
        else:
            title = row  # or a header in other words
            if _RULE.search(row.line):
                notices.append(source.left_out(row.offset, "a table of cells sets no rule"))
    return None


def _unknown_header(header: _Row) -> list[str]:
    names = [name for name in header.fields if name]
    if [name.lower() for name in names] == ["generation", "population"]:
        mend = "To keep the cells of a run, save it as a pattern, such as RLE."
        raise header.error(header.line, "this is a table of populations, not of cells", mend)
    if len(names) == 2:
        return [f"The header {names[0]!r}, {names[1]!r} was taken to mean column, row."]
    return []


def _unread_columns(header: _Row, places: dict[str, int], sample: list[_Row]) -> list[str]:
    """A notice of the columns that have no role. Raises if one of them may mark dead cells."""
    unread = {i: name for i, name in enumerate(header.fields) if name and i not in places.values()}
    for place, name in unread.items():
        states = [_as_a_state(row.field(place)) for row in sample]
        # The numbers 0 and 1, once each, may just count the rows.
        may_count = len(states) <= 2 and all(row.field(place).isdigit() for row in sample)
        is_yes_or_no = set(states) <= {0, 1} and 0 in states and not may_count
        if name.lower() in _ROLES or (is_yes_or_no and not places.keys() & {"alive", "state"}):
            mend = "If it says which cells live, call it alive. If not, delete it."
            raise header.error(name, f"it is not clear what the column {name!r} means", mend)
    if not unread:
        return []
    names = ", ".join(map(repr, unread.values()))
    return [LeftOut(f"The cells were read without the columns {names}.")]


def _rows(source: Source, delimiter: str, start: int) -> Iterator[_Row]:
    """Yields the rows, beginning with the line that holds offset `start`."""
    for line in _lines(source, start):
        if row := _row(source, line, delimiter):
            yield row


def _lines(source: Source, start: int) -> Iterator[re.Match[str]]:
    return _LINE.finditer(source.text, source.text.rfind("\n", 0, start) + 1)


def _row(source: Source, found: re.Match[str], delimiter: str) -> _Row | None:
    """None for a line that is empty or a comment."""
    line = found[0].strip()
    offset = found.start() + found[0].find(line)
    try:
        reader = csv.reader([found[0].strip(" ")], delimiter=delimiter, skipinitialspace=True)
        fields = [field.strip().strip("'") for field in next(reader, [])]
    except csv.Error as error:
        raise source.error(offset, f"this is not CSV: {error}") from None
    return _Row(source, offset, line, fields) if any(fields) and not line.startswith("# ") else None


def _entries(source: Source, table: _Table) -> Iterator[_Entry]:
    axes = _AXES if table.first.field(table.places.get("layer")) else _AXES[:2]
    plain_row = _plain_row(table, axes)
    for line in _lines(source, table.first.offset):
        if plain_row and (plain := plain_row.fullmatch(line[0])):
            yield None, tuple(map(int, plain.group(*axes)))
            continue
        row = _row(source, line, table.delimiter)
        if row and _named_places(row.fields) != table.places:  # a header may be repeated
            _check_generation(row, table)
            yield _state(row, table.places), _cell(row, table)


def _plain_row(table: _Table, axes: tuple[str, ...]) -> re.Pattern[str] | None:
    """A fast-path regex for rows like the first. None if there are roles beyond these axes."""
    if table.places.keys() != set(axes):
        return None
    other = f'(?:[^"{table.delimiter}]*|"[^"]*")' if table.header else " *"
    fields = [other] * max(len(table.first.fields), max(table.places.values()) + 1)
    for name, place in table.places.items():
        number = rf"(?P<{name}>[-+]?[0-9]{{1,18}})(?:\.0+)?"
        fields[place] = rf' *(?P<{name}_quote>"?){number}(?P={name}_quote) *'
    return re.compile(re.escape(table.delimiter).join(fields))


def _check_generation(row: _Row, table: _Table) -> None:
    place = table.places.get("generation")
    if row.field(place) != table.first.field(place):
        mend = "Keep the lines of one generation."
        raise row.error(row.field(place), "this line is of another generation", mend)


def _cell(row: _Row, table: _Table) -> Cell:
    places = [table.places.get(axis) for axis in _AXES]
    if not table.header and sum(map(bool, row.fields)) != 2:
        mend = f"{_MEND} For a third number, put x,y,alive, x,y,state or x,y,z above."
        raise row.error(row.line, "this line does not hold two numbers", mend)
    is_flat = not table.first.field(places[2])
    if is_flat and (layer := row.field(places[2])):
        raise row.error(layer, "the first cell has no layer", "Give every cell one, or none.")
    numbers = []
    for field in map(row.field, places[:2] if is_flat else places):
        number = _whole_number(field)
        if number is None:
            cause = f"{field!r} is not a whole number" if field else "a number is missing"
            raise row.error(field, cause, _MEND)
        numbers.append(number)
    return tuple(numbers)


def _state(row: _Row, places: dict[str, int]) -> int | None:
    given = {}
    for role, last in ("alive", 1), ("state", limits.STATES - 1):
        if field := row.field(places.get(role)):
            state = _as_a_state(field)
            if state is None or not 0 <= state <= last:
                mend = f"Under {role}, write a number from 0 to {last}, or true or false."
                raise row.error(field, f"{field[:20]!r} is not a state", mend)
            given[role] = state
    if set(given.values()) == {0, 1}:
        raise row.error(row.line, "this cell is both alive and dead", "Keep one of the columns.")
    return given.get("state", given.get("alive"))


def _as_a_state(field: str) -> int | None:
    return _STATES_IN_WORDS.get(field.lower(), _whole_number(field))


def _whole_number(field: str) -> int | None:
    if not _NUMBER.fullmatch(field):
        return None
    number = int(field) if field.isdigit() else Fraction(field)
    return int(number) if number.denominator == 1 else None


def _states(entries: Iterator[_Entry], source: Source) -> States:
    """The entries' states. A cell with no state is dead, unless no cell has one: then all live."""
    groups: dict[int | None, Set[Cell]] = {}
    while some := list(islice(entries, _ROWS_AT_ONCE)):
        for state in {state for state, _ in some}:
            cells = collected_in_any_grid(cell for its_state, cell in some if its_state == state)
            groups[state] = united(groups.get(state, frozenset()), cells)
    stated = {state: cells for state, cells in groups.items() if state is not None}
    try:
        return collected_states(stated or {1: groups.get(None, frozenset())})
    except LifeLogicError as error:
        raise type(error)(f"{source.name}: {error}") from None
