"""Makes a world from what a file says and what the user asks for."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from life_logic.errors import LifeLogicError
from life_logic.formats.notation import DEFAULT_RULE, parse_rule
from life_logic.formats.pattern import Pattern
from life_logic.progress import notify
from life_logic.wording import give_a_size, option
from life_logic.world import CUBE, PLANE, Board, Cell, Rule, World
from life_logic.world.board import board_kind
from life_logic.world.cells import check_cube_population, shifted
from life_logic.world.state import check_dimensions


@dataclass(frozen=True)
class Setup:
    """The common options. Each that is given overrides the file."""

    size: tuple[int, ...] | None = None
    board: str | None = None
    at: Cell | None = None
    grid: str | None = None
    rule: str | None = None
    birth: Iterable[int] | None = None
    survival: Iterable[int] | None = None

    @property
    def asks_for_the_cube(self) -> bool:
        has_layers = any(len(numbers or ()) == 3 for numbers in (self.size, self.at))
        names_it = (self.rule or "").strip().upper().startswith("3D")
        return self.grid == CUBE or (self.grid is None and (has_layers or names_it))


def world_of(pattern: Pattern, setup: Setup) -> World:
    """The pattern on its board, under its rule."""
    rule, rule_board = _rule(pattern, setup)
    board = _board(pattern.board or PLANE, rule_board, setup)
    empty = World(board, rule, frozenset())  # refuses a board that the rule cannot have
    if setup.at:
        check_dimensions(setup.at, rule)
    if rule.grid == CUBE and not pattern.is_of_the_cube:
        pattern = _in_one_layer(pattern, empty, setup)
    elif pattern.is_of_the_cube:
        for cell in islice(pattern.cells, 1):
            check_dimensions(cell, rule)
    offset = pattern.offset_on(board, setup.at)
    if any(offset):
        pattern = pattern.changed(lambda cells: shifted(cells, *offset))
    return World(
        board,
        rule,
        pattern.cells,
        pattern.generation,
        pattern.previous,
        pattern.about,
        pattern.states,
        pattern.earlier,
    )


def _in_one_layer(pattern: Pattern, empty: World, setup: Setup) -> Pattern:
    check_cube_population(len(pattern.cells))
    middle = empty.board.layers // 2 + 1 if empty.board.finite else 0
    layer = setup.at[2] if setup.at else middle
    if pattern.cells:
        notify(f"The pattern is flat, so it was put in layer {layer}.")
    return pattern.changed(lambda cells: frozenset((*cell, layer) for cell in cells))


def empty_world(setup: Setup) -> World:
    """The board and the rule that the options give, with nothing alive."""
    return world_of(Pattern(frozenset(), is_picture=False), setup)


def _rule(pattern: Pattern, setup: Setup) -> tuple[Rule, Board | None]:
    own = pattern.rule or parse_rule(DEFAULT_RULE)[0].with_states(pattern.states.highest + 1)
    kind = setup.board or (pattern.board or PLANE).kind
    grid = setup.grid or board_kind(kind).grid
    if not setup.grid and (setup.asks_for_the_cube or pattern.is_of_the_cube):
        grid = CUBE
    has_lists = setup.birth is not None or setup.survival is not None
    if setup.rule is not None:
        if has_lists:
            raise LifeLogicError(
                f"{option('rule')} contradicts {option('birth')} and {option('survival')}. "
                "Give one or the other."
            )
        if (
            not grid
            and own.grid != CUBE
            and "," in setup.rule.partition(":")[0]
            and setup.rule[-1].isdigit()
        ):
            grid = own.grid  # the applet's notation has no suffix for its grid
        return parse_rule(setup.rule, grid)
    if pattern.states.bits and not pattern.rule:
        notify(
            f"The pattern has states, and does not say its rule: {own} stands in, unless "
            f"{option('rule')} is given."
        )
    if not has_lists and grid in (None, own.grid):
        return own, None
    if (own.positional or own.name) and (setup.birth is None or setup.survival is None):
        raise LifeLogicError(
            f"The pattern's rule {own} cannot be changed in part. Give a whole {option('rule')}."
        )
    birth = own.birth if setup.birth is None else setup.birth
    survival = own.survival if setup.survival is None else setup.survival
    rule = Rule.from_counts(birth, survival, grid or own.grid, own.states)
    if pattern.rule and pattern.is_of_the_cube and not has_lists:
        notify(f"The cells have three numbers each, so the rule {own} was taken as {rule}.")
    return rule, None


def _board(own: Board, from_rule: Board | None, setup: Setup) -> Board:
    if from_rule:
        same_kind = setup.board in (None, from_rule.kind, from_rule.kind.removesuffix("-top"))
        if not same_kind or setup.size not in (None, from_rule.size):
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
    return Board(str(setup.board), *own.size)
