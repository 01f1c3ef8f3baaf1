"""Life 1.05: blocks of . and * rows, each placed by a #P line."""

import re
from collections.abc import Iterator

from life_logic.formats.golly import RuleLine, rule_line
from life_logic.formats.pattern import Pattern, Source, collected
from life_logic.formats.plaintext import row_cells
from life_logic.world import About, Cell
from life_logic.world.states import States

_BLOCK = re.compile(r"#P(?:\s*([-+]?[0-9]{1,18})\s+([-+]?[0-9]{1,18}))?")
_BLOCK_START = r"#P(?![A-Za-z])"
_REMARK = re.compile(
    rf"^[^\S\n]*(?!#Life|{_BLOCK_START})#(R(?=[0-9/]|[BbSs][0-9/])|[A-Za-z]\b)? ?(.*)", re.MULTILINE
)


def read(source: Source) -> Pattern:
    rule, about = remarks(source)
    return rule.pattern(States(rule.moved(collected(_cells(source)))), 0, about, [])


def remarks(source: Source) -> tuple[RuleLine, About]:
    """The rule and the comments in the # lines of a Life 1.05 or 1.06 file."""
    rule, comments = RuleLine(), []
    for match in _REMARK.finditer(source.text):
        if match[1] == "R":
            rule = rule_line(source, match.start(2), match[2])
        elif match[1] == "N" and not match[2].strip():  # it means the normal rule
            rule = RuleLine()
        else:
            comments.append(match[2].rstrip())
    return rule, About(comments=tuple(comments))


def _cells(source: Source) -> Iterator[Cell]:
    left = row = 0
    for offset, line in source.lines():
        if block := _BLOCK.fullmatch(line):
            left, row = int(block[1] or 0), int(block[2] or 0)
        elif re.match(_BLOCK_START, line):
            raise source.error(offset, "cannot read this block's corner", "Write it like #P -1 4.")
        elif not line.startswith("#"):
            yield from row_cells(source, offset, line, left, row)
            row += 1
