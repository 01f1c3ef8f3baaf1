"""What a reader finds in a file, before options and defaults make a world of it."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from itertools import chain, islice

from life_logic.errors import Fault, Place, TextError
from life_logic.world import About, Board, Cell, Rule, bounding_box
from life_logic.world.cells import shifted, slanted_span

_FEW = 20_000
_QUOTED = 60
_LINE = re.compile(r"^[^\S\n]*(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Pattern:
    """None stands wherever the file is silent."""

    cells: Set[Cell]
    is_picture: bool
    """A picture is centred on a new board; [column,row] facts stay where they are."""
    board: Board | None = None
    rule: Rule | None = None
    generation: int = 0
    previous: Set[Cell] = frozenset()
    about: About = field(default_factory=About)
    notices: tuple[str, ...] = ()

    def offset_on(self, board: Board, at: Cell | None = None) -> Cell:
        """How far the pattern moves when it is put on this board."""
        box = bounding_box(self.cells)
        if box is None:
            return 0, 0
        if at:
            return at[0] - box.left, at[1] - box.top
        stays = self.board and self.board.finite and self.board.box == board.box
        if stays or not (self.is_picture and board.finite):
            return 0, 0
        down = board.rows // 2 - box.height // 2 + 1 - box.top
        left, right = box.left, box.right
        if board.traits.leans:
            left, right = slanted_span(shifted(self.cells, 0, down))
        return board.columns // 2 - (right - left + 1) // 2 + 1 - left, down


@dataclass(frozen=True)
class Source:
    """A text, and the name to use for it in messages."""

    text: str
    name: str

    def lines(self, keep_blank: bool = False) -> Iterator[tuple[int, str]]:
        """Each line without the white space around it, and the offset at which it starts."""
        for match in _LINE.finditer(self.text):
            if match[1] or keep_blank:
                yield match.start(1), match[1].rstrip()

    def place(self, offset: int, width: int = 1) -> Place:
        start = self.text.rfind("\n", 0, offset) + 1
        end = self.text.find("\n", offset)
        line = self.text[start : end if end >= 0 else None]
        return Place(
            self.name, self.text.count("\n", 0, start) + 1, offset - start + 1, width, line
        )

    def left_out(self, offset: int, why: str) -> str:
        """A notice that the line at this offset had no effect."""
        place = self.place(offset)
        line = place.text.strip()
        quoted = line if len(line) <= _QUOTED else f"{line[:_QUOTED]}..."
        return f"Line {place.line} of {self.name}, {quoted!r}, was left out: {why}."

    def without(self, start: int, end: int) -> "Source":
        """With a stretch blanked out, so that all else keeps its line and column."""
        blank = re.sub(r".", " ", self.text[start:end])
        return Source(self.text[:start] + blank + self.text[end:], self.name)

    def error(self, offset: int, cause: str, mend: str = "", width: int = 1) -> TextError:
        return TextError(Fault(self.place(offset, width), cause, mend))


def collected(cells: Iterable[Cell]) -> Set[Cell]:
    """The cells as a set: tuples while they are few, packed bits beyond that."""
    rest = iter(cells)
    first = list(islice(rest, _FEW))
    if len(first) < _FEW:
        return frozenset(first)
    from life_logic.world.packing import pack

    return pack(chain(first, rest))


def one_line(text: str) -> str:
    """Text that stays within one comment line."""
    return " ".join(text.splitlines())
