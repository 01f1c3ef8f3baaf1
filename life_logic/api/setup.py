"""Makes a world from what a file says and what the user asks for."""

from collections.abc import Iterable
from dataclasses import dataclass

from life_logic.errors import LifeLogicError
from life_logic.formats.notation import DEFAULT_RULE, parse_rule
from life_logic.formats.pattern import Pattern
from life_logic.wording import give_a_size, option
from life_logic.world import PLANE, Board, Cell, Rule, World
from life_logic.world.board import board_kind
from life_logic.world.cells import shifted


@dataclass(frozen=True)
class Setup:
    """The common options. Each that is given overrides the file."""

    size: tuple[int, int] | None = None
    board: str | None = None
    at: Cell | None = None
    grid: str | None = None
    rule: str | None = None
    birth: Iterable[int] | None = None
    survival: Iterable[int] | None = None


def world_of(pattern: Pattern, setup: Setup) -> World:
    """The pattern on its board, under its rule."""
    rule, rule_board = _rule(pattern, setup)
    board = _board(pattern.board or PLANE, rule_board, setup)
    across, down = pattern.offset_on(board, setup.at)
    cells, previous = (
        shifted(cells, across, down) if across or down else cells
        for cells in (pattern.cells, pattern.previous)
    )
    return World(board, rule, cells, pattern.generation, previous, pattern.about)


def empty_world(setup: Setup) -> World:
    """The board and the rule that the options give, with nothing alive."""
    return world_of(Pattern(frozenset(), is_picture=False), setup)


def _rule(pattern: Pattern, setup: Setup) -> tuple[Rule, Board | None]:
    own = pattern.rule or parse_rule(DEFAULT_RULE)[0]
    kind = setup.board or (pattern.board or PLANE).kind
    grid = setup.grid or board_kind(kind).grid
    has_lists = setup.birth is not None or setup.survival is not None
    if setup.rule is not None:
        if has_lists:
            raise LifeLogicError(
                f"{option('rule')} contradicts {option('birth')} and {option('survival')}. "
                "Give one or the other."
            )
        if not grid and "," in setup.rule.partition(":")[0] and setup.rule[-1].isdigit():
            grid = own.grid  # the applet's notation has no suffix for its grid
        return parse_rule(setup.rule, grid)
    if not has_lists and grid in (None, own.grid):
        return own, None
    if own.positional and (setup.birth is None or setup.survival is None):
        raise LifeLogicError(
            f"The pattern's rule {own} cannot be changed in part. Give a whole {option('rule')}."
        )
    birth = own.birth if setup.birth is None else setup.birth
    survival = own.survival if setup.survival is None else setup.survival
    return Rule.from_counts(birth, survival, grid or own.grid), None


def _board(own: Board, from_rule: Board | None, setup: Setup) -> Board:
    if from_rule:
        same_kind = setup.board in (None, from_rule.kind, from_rule.kind.removesuffix("-top"))
        if not same_kind or setup.size not in (None, (from_rule.columns, from_rule.rows)):
            raise LifeLogicError(
                f"The rule {setup.rule} names a {from_rule} board, which contradicts "
                f"{option('board')} or {option('size')}. Drop one of them."
            )
        return from_rule
    if setup.size:
        return Board(setup.board or "bounded", *setup.size)
    if setup.board in (None, own.kind):
        return own
    if setup.board == "plane":
        return PLANE
    if not own.finite:
        raise LifeLogicError(f"A {setup.board} board needs a size. {give_a_size()}")
    return Board(str(setup.board), own.columns, own.rows)
