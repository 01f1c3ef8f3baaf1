"""Life 1.06: one `x y` line for each live cell."""

import re
from collections.abc import Iterator

from life_logic.formats.life105 import remarks
from life_logic.formats.matrix import notices_if_two_wide
from life_logic.formats.pattern import Pattern, Source, collected
from life_logic.world import Cell, World
from life_logic.world.cells import batches
from life_logic.world.states import States

_NUMBER = r"([-+]?[0-9]{1,18})"
_CELL = re.compile(rf"{_NUMBER}\s+{_NUMBER}")
_SOUND_START = re.compile(rf"(?:{_NUMBER}(?:\s+|$)){{0,2}}")


def read(source: Source) -> Pattern:
    rule, about = remarks(source)
    cells, notices = collected(_cells(source)), list[str]()
    if len(cells) <= 4 and "#Life" not in source.text:
        notices += notices_if_two_wide(list(_cells(source)))
    return rule.pattern(States(rule.moved(cells)), 0, about, notices)


def _cells(source: Source) -> Iterator[Cell]:
    for offset, line in source.lines():
        if cell := _CELL.fullmatch(line):
            yield int(cell[1]), int(cell[2])
        elif not line.startswith("#"):
            sound = _SOUND_START.match(line)
            mend = "Each line holds two whole numbers, like -1 4."
            raise source.error(offset + (sound.end() if sound else 0), "this is not a cell", mend)


def write(world: World) -> Iterator[str]:
    yield "#Life 1.06\n"
    for batch in batches(world.cells):
        yield "".join(f"{column} {row}\n" for column, row in batch)
