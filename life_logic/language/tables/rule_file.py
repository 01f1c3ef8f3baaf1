"""Reads a whole rule file: a .rule with its sections, or a bare .table or .tree."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

from life_logic import limits
from life_logic.errors import Diagnostic, LimitError, Place, TextError
from life_logic.language.tables.rows import Row, number_in, with_code
from life_logic.language.tables.table import RuleTable, read_table
from life_logic.language.tables.tree import RuleTree, read_tree
from life_logic.wording import counted
from life_logic.world import Rule
from life_logic.world.rule import Table

_HEADING = re.compile(r"^@RULE\b(?:[ \t]+\S+)?", re.MULTILINE)
_NOT_IN_A_HEADER = re.compile(r"[\s:,=/]")
_MOST_NOTICES = 3
_GOLLYS_BACKGROUND = "#303030"
_BRIGHTEST = 255
_NUMBERS = re.compile(r"(?:\s*[0-9]{1,9}(?!\S))*")


@dataclass(frozen=True, eq=False)
class RuleFile:
    rule: Rule
    body: RuleTable | RuleTree
    warnings: tuple[Diagnostic, ...]
    """About the names and colours that were skipped."""

    @property
    def notices(self) -> list[str]:
        """The first few warnings, for a command that is not about checking the file."""
        notices = [str(warning) for warning in self.warnings[:_MOST_NOTICES]]
        if more := len(self.warnings) - len(notices):
            notices.append(f"So it is with {counted(more, 'more line')} of names or colours.")
        return notices

    def row_at(self, number: int) -> Row:
        """The transition or the node that is on this line."""
        parts = self.body.lines if isinstance(self.body, RuleTable) else self.body.nodes
        return next(part.row for part in parts if part.row.number == number)


@lru_cache(maxsize=16)
def read_rule_file(text: str, source: str) -> RuleFile:
    """Raises `TextError` if the file has faults."""
    if len(text) > limits.TABLE_CHARACTERS:
        raise LimitError(
            f"{source} has {len(text):,} characters; the limit for a rule file is "
            f"{limits.TABLE_CHARACTERS:,}."
        )
    sections = _sections(text, source)
    body = _body(sections, source)
    names, unread_names = _read_names(sections.get("@NAMES", [])[1:], body.states)
    colours, unread_colours = _read_colours(sections.get("@COLORS", [])[1:], body.states)
    name = _name(sections, source)
    # A saved world carries this text, whose heading has to match the name in its header.
    text = _HEADING.sub(lambda _: f"@RULE {name}", text, count=1).rstrip() + "\n"
    table = Table(name, text, source, names, colours, travels=True)
    rule = Rule(body.grid, frozenset(), frozenset(), body.states, table)
    return RuleFile(rule, body, (*_misspelt(sections), *unread_names, *unread_colours))


def _misspelt(sections: dict[str, list[Row]]) -> Iterator[Diagnostic]:
    """Unknown sections are skipped, as in Golly. One such as @COLOURS was not meant to be."""
    for name, rows in sections.items():
        for known in "@COLORS", "@NAMES":
            if name != known and name.upper().startswith(known[:5]):
                yield Diagnostic(rows[0].place(0), "this section is skipped", f"Write {known}.")


def _name(sections: dict[str, list[Row]], source: str) -> str:
    """Golly finds a rule by its file's name. So @RULE counts only where that name cannot serve."""
    file = PurePath(source)
    heading = sections["@RULE"][0].text.split() if "@RULE" in sections else []
    is_found_by_it = file.suffix == ".rule" and not _NOT_IN_A_HEADER.search(file.stem)
    name = heading[1] if len(heading) > 1 and not is_found_by_it else file.stem
    return _NOT_IN_A_HEADER.sub("_", name)


def _sections(text: str, source: str) -> dict[str, list[Row]]:
    """Each section's rows, its heading first. The rows above any heading are under ""."""
    current: list[Row] = []
    sections = {"": current}
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        if line.startswith("@"):
            current = []
            sections.setdefault(line.split()[0], current)
        current.append(Row(source, number, line))
    return sections


def _body(sections: dict[str, list[Row]], source: str) -> RuleTable | RuleTree:
    for name, rows in sections.items():
        if name == "@TABLE":
            return read_table(with_code(rows[1:]), rows[0].place())
        if name == "@TREE":
            return read_tree(with_code(rows[1:]), rows[0].place())
    bare, whole = with_code(sections[""]), Place(source, 0)
    if not bare:
        mend = "Add one, in capitals. A file that has only colours or icons cannot be run."
        raise TextError(Diagnostic(whole, "this rule file has no @TABLE or @TREE section", mend))
    is_a_tree = bare[0].words[0].startswith("num_")
    return read_tree(bare, whole) if is_a_tree else read_table(bare, whole)


# Golly runs a file whatever @NAMES and @COLORS hold. So a faulty line there only gets a warning.


def _read_names(rows: Sequence[Row], states: int) -> tuple[tuple[str, ...], list[Diagnostic]]:
    """Each state's name, or empty; and a warning for each line that was skipped."""
    names, warnings = [""] * states, []
    for row in with_code(rows):
        first, _, name = " ".join(row.code.split()).partition(" ")
        state = number_in(first)
        if state is None or not name:
            mend = "Write a state and then its name, as in 1 head."
            warnings.append(_skipped(row, "it is not a state and a name", mend))
        elif state >= states:
            mend = f"Use one from 0 to {states - 1}."
            warnings.append(_skipped(row, f"the rule has no state {state}", mend, word=0))
        else:
            names[state] = name
    return tuple(names), warnings


def _read_colours(rows: Sequence[Row], states: int) -> tuple[tuple[str, ...], list[Diagnostic]]:
    """Each state's colour as #rrggbb, or empty; and a warning for each line that was skipped."""
    colours, warnings = [""] * states, []
    for row in with_code(rows):
        start = _NUMBERS.match(row.code)  # what follows the numbers is a remark
        numbers = [int(word) for word in start[0].split()] if start else []
        is_a_gradient = len(numbers) >= 6
        parts = numbers[:6] if is_a_gradient else numbers[1:4]
        if len(parts) < 3:
            mend = "Write a state, red, green and blue with blanks between, as in 1 255 128 0."
            warnings.append(_skipped(row, "it is neither a colour nor a gradient", mend))
        elif max(parts) > _BRIGHTEST:
            word = parts.index(max(parts)) + (0 if is_a_gradient else 1)
            mend = f"Red, green and blue run from 0 to {_BRIGHTEST}."
            warnings.append(_skipped(row, f"{max(parts)} is too bright", mend, word))
        elif is_a_gradient:
            colours[1:] = _gradient(parts[:3], parts[3:], states - 1)
        elif numbers[0] < states:  # many published files have a palette with states to spare
            colours[numbers[0]] = _colour(parts)
    if any(colours):  # they were chosen to be seen on Golly's background
        colours[0] = colours[0] or _GOLLYS_BACKGROUND
    return tuple(colours), warnings


def _gradient(first: Sequence[int], last: Sequence[int], count: int) -> list[str]:
    shares = (step / max(1, count - 1) for step in range(count))
    ends = list(zip(first, last, strict=True))
    return [_colour([round(a + (b - a) * share) for a, b in ends]) for share in shares]


def _colour(parts: Sequence[int]) -> str:
    return "#" + bytes(parts).hex()


def _skipped(row: Row, cause: str, mend: str, word: int | None = None) -> Diagnostic:
    return Diagnostic(row.place(word), f"this line is skipped: {cause}", mend)
