"""What Golly's formats share: the rule line, and coordinates that start at a board's centre."""

from collections.abc import Set
from typing import NamedTuple

from life_logic.errors import LifeLogicError
from life_logic.formats.notation import marking_of, parse_rule
from life_logic.formats.pattern import Pattern, Source
from life_logic.world import CUBE, About, Board, Cell, Rule
from life_logic.world.cells import shifted
from life_logic.world.states import States

_LAST_MARK = {"History": 6, "Super": 25}
BOUNDARY_STATE = 6


class RuleLine(NamedTuple):
    rule: Rule | None = None
    board: Board | None = None
    marking: str | None = None
    """History or Super: Golly's rules in which further states mark cells, and odd ones live."""

    @property
    def last_state(self) -> int:
        if self.marking:
            return _LAST_MARK[self.marking]
        return self.rule.states - 1 if self.rule else 1

    def pattern(
        self,
        states: States,
        generation: int,
        about: About,
        notices: list[str],
        has_boundary: bool = False,
    ) -> Pattern:
        """The pattern under this rule. The cells must be in our coordinates already."""
        if self.marking:
            notices.append(
                f"This file is marked as Life{self.marking} is, and is read as plain {self.rule}: "
                "its odd states are alive, and its history and marks are left out."
            )
        if has_boundary:
            notices.append(
                "It has boundary cells (state 6), which in Golly kill their neighbours. They are "
                "left out, so the run differs from Golly's wherever life comes near one."
            )
        if self.rule and golly_inverts(self.rule):
            notices.append(
                f"{self.rule} has birth on 0, which is taken literally here. Golly stores such "
                "patterns inverted, so the cells may differ from what it shows."
            )
        return Pattern(
            states.cells,
            True,
            self.board,
            self.rule,
            generation,
            about=about,
            notices=tuple(notices),
            states=states,
        )

    def moved(self, cells: Set[Cell]) -> Set[Cell]:
        """Cells in Golly's coordinates, in ours."""
        across, down = origin(self.board)
        return shifted(cells, across, down) if across else cells


def rule_line(source: Source, offset: int, text: str) -> RuleLine:
    """The rule that stands at this place in the file."""
    try:
        rule, board = parse_rule(text)
    except LifeLogicError as error:
        raise source.error(offset, str(error), width=len(text.strip())) from None
    if marking_of(text) and rule.states > 2:
        cause = f"only a rule with two states can be marked with {marking_of(text)}"
        raise source.error(offset, cause, width=len(text.strip()))
    return RuleLine(rule, board, marking_of(text))


def golly_inverts(rule: Rule) -> bool:
    """Whether Golly's files hold the opposite of the cells, to keep the background empty."""
    return 0 in rule.birth and rule.states == 2 and rule.grid != CUBE


def states_mend(last_state: int) -> str:
    """For a cell whose state its file's rule does not have."""
    if last_state == 1:
        return "This pattern has two states. For more, it needs a rule such as 345/2/4."
    return f"This pattern's rule has the states 0 to {last_state}."


def origin(board: Board | None) -> Cell:
    """Our cell that Golly calls (0,0)."""
    return (board.columns // 2 + 1, board.rows // 2 + 1) if board and board.finite else (0, 0)
