"""Makes a world from what a file says and what the user asks for."""

from collections.abc import Iterable
from dataclasses import dataclass

from life_logic.errors import LifeLogicError
from life_logic.formats.notation import DEFAULT_RULE, parse_rule
from life_logic.formats.pattern import Pattern
from life_logic.world import PLANE, Board, Cell, Rule, World, bounding_box
from life_logic.world.cells import shifted, slanted_span


@dataclass(frozen=True)
class Setup:
    """The shared options. Each that is given overrides the file."""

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
    across, down = offset(pattern, board, setup.at)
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
    grid = setup.grid or ("hex" if kind == "honeycomb" else None)
    has_lists = setup.birth is not None or setup.survival is not None
    if setup.rule is not None:
        if has_lists:
            raise LifeLogicError(
                "--rule contradicts --birth and --survival. Give one or the other."
            )
        if not grid and "," in setup.rule.partition(":")[0] and setup.rule[-1].isdigit():
            grid = own.grid  # the applet's notation has no suffix for its grid
        return parse_rule(setup.rule, grid)
    if not has_lists and grid in (None, own.grid):
        return own, None
    if own.positional and (setup.birth is None or setup.survival is None):
        raise LifeLogicError(
            f"The pattern's rule {own} cannot be changed in part. Give a whole --rule."
        )
    birth = own.birth if setup.birth is None else setup.birth
    survival = own.survival if setup.survival is None else setup.survival
    return Rule.from_counts(birth, survival, grid or own.grid), None


def _board(own: Board, from_rule: Board | None, setup: Setup) -> Board:
    if from_rule:
        same_kind = setup.board in (None, from_rule.kind, from_rule.kind.removesuffix("-top"))
        if not same_kind or setup.size not in (None, (from_rule.columns, from_rule.rows)):
            raise LifeLogicError(
                f"The rule {setup.rule} names a {from_rule} board, which contradicts --board or "
                "--size. Drop one of them."
            )
        return from_rule
    if setup.size:
        return Board(setup.board or "bounded", *setup.size)
    if setup.board in (None, own.kind):
        return own
    if setup.board == "plane":
        return PLANE
    if not own.finite:
        Board(str(setup.board), 1, 1)  # an unknown kind is the first thing to say
        raise LifeLogicError(f"A {setup.board} board needs a size. Add --size, like --size 30x20.")
    return Board(str(setup.board), own.columns, own.rows)


def offset(pattern: Pattern, board: Board, at: Cell | None = None) -> Cell:
    """How far the pattern moves when it is put on this board."""
    box = bounding_box(pattern.cells)
    if box is None:
        return 0, 0
    if at:
        return at[0] - box.left, at[1] - box.top
    stays = pattern.board and pattern.board.finite and pattern.board.box == board.box
    if stays or not (pattern.is_picture and board.finite):
        return 0, 0
    down = board.rows // 2 - box.height // 2 + 1 - box.top
    left, right = box.left, box.right
    if board.kind == "honeycomb":
        left, right = slanted_span(shifted(pattern.cells, 0, down))
    return board.columns // 2 - (right - left + 1) // 2 + 1 - left, down
