"""What a reader finds in a file, before options and defaults make a world of it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from operator import sub
from pathlib import Path, PurePath
from typing import NamedTuple

from life_logic import limits
from life_logic.errors import Diagnostic, LifeLogicError, LimitError, Place, TextError
from life_logic.wording import worded
from life_logic.world import PLANE, About, Board, Cell, ProgramText, Rule, World
from life_logic.world.cells import (
    BulkCells,
    BulkCube,
    batches,
    cell_text,
    corner_of,
    dimensions_of,
    extent_of,
    shifted,
    slanted_span,
    united,
)
from life_logic.world.states import NO_STATES, States, bits_for, check_state

FILE_VERSIONS = (1, 2, 3)

_FEW = 20_000
_QUOTED = 60
_LINE = re.compile(r"^[^\S\n]*(.*)", re.MULTILINE)
_BOUNDARY_STATE = 6


class LeftOut(str):
    """A notice that part of a file is not in its pattern. Saving over the file would lose that."""


class Marks(NamedTuple):
    """The states of a file under Golly's History or Super, and the two rules that can read it.

    A cell in an odd state is alive, and the further states are marks. They do not change which
    cells live, but for one: a boundary cell kills its neighbours.
    """

    states: States
    marking: str
    plain_rule: Rule
    full_rule: Rule | None
    """The rule that runs the marks too, if there are clauses for it."""

    @property
    def alive(self) -> Set[Cell]:
        cells, bits = self.states.cells, self.states.bits
        return cells - bits[0] if bits else cells  # the first bit is set in the even states

    @property
    def has_boundary(self) -> bool:
        return _BOUNDARY_STATE in self.states.by_state()

    @property
    def notice(self) -> str:
        """What to say when the file is read under the plain rule."""
        to_keep = worded(
            cli=f" To keep them, give --rule {self.full_rule}.",
            python=f" To keep them, give rule='{self.full_rule}'.",
            studio="",
        )
        return (
            f"This file is marked as Life{self.marking} is, and is read as plain "
            f"{self.plain_rule}: its odd states are alive, and its history and marks are left out."
            + (to_keep if self.full_rule else "")
        )


@dataclass(frozen=True)
class Pattern:
    """The contents of a pattern file. A field is None if the file does not give it."""

    cells: Set[Cell]
    is_picture: bool
    """A picture is centred on a new board; [column,row] facts stay where they are."""
    board: Board | None = None
    rule: Rule | None = None
    generation: int = 0
    past: tuple[Set[Cell], ...] = ()
    about: About = field(default_factory=About)
    notices: tuple[str, ...] = ()
    states: States = NO_STATES
    program: ProgramText | None = None
    has_gollys_background: bool = False
    """Whether the rule has birth on 0 and `cells` are those that differ from the background."""
    is_inverted: bool = False
    """Whether that background is alive, so that `cells` are the dead ones."""
    marks: Marks | None = None
    """Set for a file under a History or Super rule, however it is read."""
    rule_files: Mapping[str, str] = field(default_factory=dict)
    """The text of each .rule, .table and .tree file in the pattern's zip, by its file name."""
    folder: Path | None = None
    """Where its file lies. A rule file may lie beside it."""

    @property
    def is_of_the_cube(self) -> bool:
        has_layers = any(dimensions_of(cells) == 3 for cells in (self.cells, *self.past))
        return has_layers or bool(self.board and self.board.layers)

    @property
    def has_boundary(self) -> bool:
        """Whether the file has boundary cells that `cells` leaves out."""
        marks = self.marks
        return marks is not None and self.rule != marks.full_rule and marks.has_boundary

    def with_marks(self, are_wanted: bool) -> "Pattern":
        """The pattern with all its states, if they are wanted and can be run; else without."""
        marks = self.marks
        if marks is None:
            return self
        notices = tuple(notice for notice in self.notices if notice != marks.notice)
        if are_wanted and marks.full_rule:
            states, rule = marks.states, marks.full_rule
        else:
            states, rule, notices = States(marks.alive), marks.plain_rule, (*notices, marks.notice)
        return replace(self, cells=states.cells, states=states, rule=rule, notices=notices)

    def changed(self, change: Callable[[Set[Cell]], Set[Cell]]) -> "Pattern":
        """The pattern with `change` applied to its cells, its past and its state bits."""
        cells = change(self.cells)
        return replace(
            self,
            cells=cells,
            past=tuple(map(change, self.past)),
            states=States(cells, map(change, self.states.bits)),
        )

    def offset_on(self, board: Board, at: Cell | None = None) -> Cell:
        """How far the pattern moves when it is put on this board."""
        nowhere = (0, 0, 0) if self.is_of_the_cube else (0, 0)
        if not self.cells:
            return nowhere
        if at:
            return tuple(map(sub, at, corner_of(self.cells)))
        own = self.board or PLANE
        stays = own.finite and (own.box, own.layers) == (board.box, board.layers)
        if board.traits.endless:
            stays = own.size == board.size or self.is_of_the_cube
        if stays or board.is_plane or not self.is_picture:
            return nowhere
        offset = tuple(map(_to_the_middle, board.size, extent_of(self.cells)))
        if board.traits.leans:
            left, right = slanted_span(shifted(self.cells, 0, offset[1]))
            return _to_the_middle(board.columns, range(left, right + 1)), offset[1]
        return offset


def _to_the_middle(side: int, span: range) -> int:
    """The move that centres a span on a board's side. There is none along an endless side."""
    length = span.stop - span.start  # which may be too great for len()
    return side // 2 - length // 2 + 1 - span.start if side else 0


class Source(NamedTuple):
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
        return LeftOut(f"Line {place.line} of {self.name}, {quoted!r}, was left out: {why}.")

    def without(self, start: int, end: int) -> "Source":
        """The source with a span blanked out, so that the rest keeps its lines and columns."""
        blank = re.sub(r".", " ", self.text[start:end])
        return Source(self.text[:start] + blank + self.text[end:], self.name)

    def error(self, offset: int, cause: str, mend: str = "", width: int = 1) -> TextError:
        return TextError(Diagnostic(self.place(offset, width), cause, mend))


def cell_in(found: re.Match[str]) -> Cell:
    """The cell in a match whose first groups are a column, a row and an optional layer."""
    flat = int(found[1]), int(found[2])
    return (*flat, int(found[3])) if found[3] else flat


def collected(cells: Iterable[Cell]) -> Set[Cell]:
    """The cells as a set: tuples while they are few, packed bits beyond that."""
    rest = iter(cells)
    first = list(islice(rest, _FEW))
    if len(first) < _FEW:
        return frozenset(first)
    from life_logic.world.packed_cube import pack_in

    dimensions = len(first[0])
    if dimensions == 3:
        first += islice(rest, limits.SCATTERED_CELLS)
    try:
        return pack_in(dimensions, chain(first, rest))
    except LimitError:
        if dimensions == 3 and len(first) <= limits.SCATTERED_CELLS:
            return frozenset(first)  # they lie in more layers or tiles than can be packed
        raise


def drawn_with(symbol: str | None, rows: Iterable[Iterable[str]]) -> Set[Cell]:
    """The cells at which these rows of symbols have this one."""
    return collected(
        (column, row)
        for row, symbols in enumerate(rows)
        for column, found in enumerate(symbols)
        if found == symbol
    )


def collected_in_any_grid(cells: Iterable[Cell]) -> Set[Cell]:
    """Like `collected`, but raises if flat and cubic cells are mixed."""
    rest = iter(cells)
    first = next(rest, None)
    if first is None:
        return frozenset()

    def alike() -> Iterator[Cell]:
        yield first
        for cell in rest:
            if len(cell) != len(first):
                raise LifeLogicError(
                    f"{cell_text(first)} and {cell_text(cell)} are not cells of one grid. Give "
                    "every cell a layer, or none."
                )
            yield cell

    return collected(alike())


def states_in_batches(states: States) -> Iterator[list[tuple[Cell, int]]]:
    """Each cell with its state, in reading order, few enough at a time to hold as tuples."""
    if not isinstance(states.cells, BulkCells):
        yield from ([(cell, states[cell]) for cell in batch] for batch in batches(states.cells))
        return
    if isinstance(states.cells, BulkCube):
        for layer, flat in states.by_layer().items():
            for batch in states_in_batches(flat):
                yield [((*cell, layer), state) for cell, state in batch]
        return
    from life_logic.world.packing import numbered

    for columns, rows, numbers in numbered(states):
        cells = zip(columns.tolist(), rows.tolist(), strict=True)
        yield list(zip(cells, numbers.tolist(), strict=True))


def collected_states(groups: Mapping[int, Set[Cell]]) -> States:
    """Builds States from the cells in each state. Raises if a cell has two states."""
    for state, cells in groups.items():
        for cell in islice(cells, 1):
            check_state(cell, state)
    seen: Set[Cell] = frozenset()
    for state, cells in groups.items():
        both = united(seen, cells)
        if len(both) < len(seen) + len(cells):
            cell = next(cell for cell in cells if cell in seen)
            raise LifeLogicError(f"{cell_text(cell)} has state {state} and another. Keep one.")
        seen = both
    lit = {state: cells for state, cells in groups.items() if state}
    places = range(bits_for(max([1, *lit]) + 1))
    bits = (united(*(lit[state] for state in lit if state - 1 >> i & 1)) for i in places)
    return States(united(*lit.values()), bits)


def one_line(text: str) -> str:
    """Text that stays within one comment line."""
    return " ".join(text.splitlines())


def name_in_a_file(program: ProgramText) -> str:
    """The program's name to save: no folders, unless it is built in, as they are not portable."""
    is_built_in = program.source.startswith("rules/")
    return program.source if is_built_in else PurePath(program.source).name


def file_version(world: World) -> int:
    """The facts or JSON version needed: 3 for a program; 2 for states, more memory or the cube."""
    if world.program:
        return 3
    return 2 if world.rule.states > 2 or world.earlier or world.rule.grid.has_layers else 1
