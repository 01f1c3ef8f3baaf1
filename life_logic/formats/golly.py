"""The conventions that Golly's file formats share.

Their coordinates start at a board's centre. Under a rule with birth on 0, empty space comes alive;
Golly stores the cells that differ from that background, so its files hold the dead cells whenever
the background is alive.
"""

import re
from collections.abc import Set
from dataclasses import replace
from typing import NamedTuple

from life_logic import limits
from life_logic.errors import LifeLogicError, TextError
from life_logic.formats.larger_than_life import in_mcells_spelling, is_larger_than_life
from life_logic.formats.notation import (
    golly_has,
    marked_rule,
    marking_of,
    parse_rule,
    rule_string,
    suffix_of,
    without_marking,
)
from life_logic.formats.pattern import Marks, Pattern, Source
from life_logic.formats.rule_files import give_it_as_the_program, nearby_file
from life_logic.progress import listening, notify
from life_logic.world import About, Board, Cell, Rule, World
from life_logic.world.cells import shifted
from life_logic.world.rule import meaning_of
from life_logic.world.states import NO_STATES, States

_LAST_STATE = {"History": 6, "Super": 25}
_BAND_ROWS = 1_024

# Golly runs these from its own code, and never looks for their files.
BUILT_INTO_GOLLY = ("Langtons-Loops", "JvN29", "Nobili32", "Hutton32")

_MARKING = re.compile(r"(?:history|super|investigator)$", re.IGNORECASE)
_COUNTS = r"(?:[0-9][-aceijknqrtwyz]*)*"
# Golly takes its B, S and _ in any order, as in 23B3 or 2a_3.
_LOOSE_RULE_STRING = re.compile(rf"{_COUNTS}(?:[bs_]{_COUNTS}){{1,3}}[hv]?", re.IGNORECASE)


class RuleLine(NamedTuple):
    rule: Rule | None = None
    board: Board | None = None
    marking: str | None = None
    """History or Super: Golly's rules in which further states mark cells, and odd ones live."""
    is_literal: bool = False
    """Whether Golly stores the live cells even under birth on 0, as for Larger than Life."""

    @property
    def last_state(self) -> int:
        if self.marking:
            return _LAST_STATE[self.marking]
        return self.rule.states - 1 if self.rule else 1

    def pattern(self, states: States, generation: int, about: About, notices: list[str]) -> Pattern:
        """The pattern under this rule. `states` must already be in our coordinates."""
        pattern = Pattern(
            states.cells,
            True,
            self.board,
            self.rule,
            generation,
            about=about,
            notices=tuple(notices),
            states=states,
        )
        if not (self.marking and self.rule):
            return pattern
        marks = Marks(states, self.marking, self.rule, marked_rule(self.rule, self.marking))
        return replace(pattern, marks=marks).with_marks(marks.has_boundary)

    def moved(self, cells: Set[Cell]) -> Set[Cell]:
        """Converts cells from Golly's coordinates to ours."""
        across, down = origin(self.board)
        return shifted(cells, across, down) if across or down else cells


def rule_line(source: Source, offset: int, text: str) -> RuleLine:
    """Parses a rule's text. An error points to `offset` in the file."""
    try:
        rule, board = parse_rule(without_marking(text))
    except TextError:  # a fault in the rule's own file
        raise
    except LifeLogicError as error:
        raise source.error(offset, str(error), width=len(text.strip())) from None
    if not rule.table:
        _tell_of_a_file_passed_over(text.partition(":")[0].strip(), rule)
    if marking_of(text) and rule.states > 2:
        cause = f"only a rule with two states can be marked with {marking_of(text)}"
        raise source.error(offset, cause, width=len(text.strip()))
    return RuleLine(rule, board, marking_of(text), is_larger_than_life(text))


def _tell_of_a_file_passed_over(name: str, rule: Rule) -> None:
    if (file := nearby_file(name)) and is_a_rule_string(name):
        notify(
            f"{name} is the rule string {rule}, so the file {file} was not read. To run that, "
            f"{give_it_as_the_program()}."
        )


def states_mend(last_state: int) -> str:
    """The advice to give when a cell's state is beyond the rule's last state."""
    if last_state == 1:
        return "This pattern has two states. For more, it needs a rule such as 345/2/4."
    return f"This pattern's rule has the states 0 to {last_state}."


def origin_in_a_file_of(world: World) -> Cell:
    """`origin` for a saved world. One on a board that Golly lacks is saved as on the plane."""
    return origin(world.board if golly_has(world.board, world.rule.grid) else None)


def origin(board: Board | None) -> Cell:
    """Our cell that Golly calls (0,0)."""
    sides = (board.columns, board.rows) if board else (0, 0)
    return tuple(side // 2 + 1 if side else 0 for side in sides)


def has_birth_on_zero(rule: Rule) -> bool:
    """Whether the rule has birth on 0 and two states, on a grid where Golly emulates that."""
    return 0 in rule.birth and rule.states == 2 and rule.grid.has_shapes


def with_gollys_background(pattern: Pattern) -> Pattern:
    """Marks the pattern as following Golly's convention, if its rule has birth on 0."""
    if not (pattern.rule and has_birth_on_zero(pattern.rule)):
        return pattern
    is_inverted = _is_stored_inverted(pattern.rule, pattern.generation)
    return replace(pattern, has_gollys_background=True, is_inverted=is_inverted)


def _is_stored_inverted(rule: Rule, generation: int) -> bool:
    """Whether Golly's background is alive: always if it can survive, else in odd generations."""
    return has_birth_on_zero(rule) and (_background_survives(rule) or generation % 2 == 1)


def _background_survives(rule: Rule) -> bool:
    return len(rule.grid.offsets) in rule.survival


def inverted(world: World) -> World:
    """The world with every cell of its finite board flipped."""
    return replace(world, cells=_complement(world.cells, world.board), states=NO_STATES)


def _complement(cells: Set[Cell], board: Board) -> Set[Cell]:
    import numpy as np

    from life_logic.world.packed import pack
    from life_logic.world.packing import from_bands

    if board.traits.leans:
        return frozenset(board.cells()) - frozenset(cells)
    heights = (min(_BAND_ROWS, board.rows - top) for top in range(0, board.rows, _BAND_ROWS))
    whole_board = from_bands((np.ones((rows, board.columns), bool) for rows in heights), 1, 1)
    return whole_board - pack(cells)


def as_larger_than_life(world: World) -> str | None:
    """The rule string that lets an RLE hold a bounded board under birth on 0, if there is one.

    Golly's Larger than Life stores the live cells, and keeps what lies beyond the edge dead.
    """
    board = world.board
    if world.program or not has_birth_on_zero(world.rule) or board.kind != "bounded":
        return None
    text = in_mcells_spelling(world.rule)
    is_wide_enough = board.shortest_side >= 2  # Golly would widen it to twice the range
    return text + suffix_of(board) if text and is_wide_enough else None


def as_golly_stores(world: World) -> World:
    """The world as Golly stores it: inverted if Golly's background is alive."""
    if world.program:
        return world
    return inverted(world) if _is_stored_inverted(world.rule, world.generation) else world


def why_golly_differs(world: World, form: str) -> str | None:
    """Why no RLE or macrocell gives Golly this world's run; None if one does."""
    rule, board = world.rule, world.board
    if world.program or not has_birth_on_zero(rule):
        return None
    if form == "rle" and as_larger_than_life(world):
        return None
    if board.traits.walled:
        return f"in Golly, what lies beyond the edge of a {board.kind} board would come alive"
    if form == "macrocell" and not _background_survives(rule):
        return "Golly's HashLife, which reads macrocells, refuses such a rule"
    if form == "macrocell" and not rule.grid.has_hexagons and str(rule).startswith("MAP"):
        return "Golly's HashLife, which reads macrocells, runs such a MAP rule wrongly"
    if not board.finite and _is_stored_inverted(rule, world.generation):
        return "Golly would take the empty plane around the cells for alive"
    if board.area > limits.CELLS:
        return f"Golly stores the dead cells, and the limit is {limits.CELLS:,} cells"
    return None


def is_a_rule_string(name: str) -> bool:
    """Whether life-logic or Golly would take a rule file's name in a header for a rule string.

    An ending such as History makes no difference.
    """
    plain = _MARKING.sub("", name)
    if _LOOSE_RULE_STRING.fullmatch(plain):
        return True
    try:
        with listening(on_notice=lambda notice: None):
            return rule_string(plain) is not None
    except LifeLogicError:
        return False


def marks_a_named_rule(name: str) -> bool:
    """Whether it is a known name with an ending such as History, as HighLifeHistory is."""
    plain = _MARKING.sub("", name)
    return plain != name and meaning_of(plain) is not None
