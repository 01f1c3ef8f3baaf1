"""The two versions of the Life format, whose files end in .lif.

Life 1.05 has blocks of . and * rows, each placed by a #P line. Life 1.06, which is the one that we
write, has an `x y` line for each live cell.
"""

import re
from collections.abc import Iterator

from life_logic.formats.golly import RuleLine, rule_line
from life_logic.formats.matrix import notices_if_two_wide
from life_logic.formats.pattern import Pattern, Source, collected
from life_logic.formats.plaintext import row_cells
from life_logic.world import About, Cell, World
from life_logic.world.cells import batches
from life_logic.world.states import States

_NUMBER = r"([-+]?[0-9]{1,18})"
_BLOCK = re.compile(rf"#P(?:\s*{_NUMBER}\s+{_NUMBER})?")
_BLOCK_START = r"#P(?![A-Za-z])"
_REMARK = re.compile(
    rf"^[^\S\n]*(?!#Life|{_BLOCK_START})#(R(?=[0-9/]|[BbSs][0-9/])|[A-Za-z]\b)? ?(.*)", re.MULTILINE
)
_CELL = re.compile(rf"{_NUMBER}\s+{_NUMBER}")
_SOUND_START = re.compile(rf"(?:{_NUMBER}(?:\s+|$)){{0,2}}")


def read_105(source: Source) -> Pattern:
    rule, about = _remarks(source)
    return rule.pattern(States(rule.moved(collected(_cells_of_blocks(source)))), 0, about, [])


def _cells_of_blocks(source: Source) -> Iterator[Cell]:
    left = row = 0
    for offset, line in source.lines():
        if block := _BLOCK.fullmatch(line):
            left, row = int(block[1] or 0), int(block[2] or 0)
        elif re.match(_BLOCK_START, line):
            raise source.error(offset, "cannot read this block's corner", "Write it like #P -1 4.")
        elif not line.startswith("#"):
            yield from row_cells(source, offset, line, left, row)
            row += 1


def read_106(source: Source) -> Pattern:
    rule, about = _remarks(source)
    cells, notices = collected(_listed_cells(source)), list[str]()
    if len(cells) <= 4 and "#Life" not in source.text:
        notices += notices_if_two_wide(list(_listed_cells(source)))
    return rule.pattern(States(rule.moved(cells)), 0, about, notices)


def _listed_cells(source: Source) -> Iterator[Cell]:
    for offset, line in source.lines():
        if cell := _CELL.fullmatch(line):
            yield int(cell[1]), int(cell[2])
        elif not line.startswith("#"):
            sound = _SOUND_START.match(line)
            mend = "Each line holds two whole numbers, like -1 4."
            raise source.error(offset + (sound.end() if sound else 0), "this is not a cell", mend)


def _remarks(source: Source) -> tuple[RuleLine, About]:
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


def write(world: World) -> Iterator[str]:
    yield "#Life 1.06\n"
    for batch in batches(world.cells):
        yield "".join(f"{column} {row}\n" for column, row in batch)
