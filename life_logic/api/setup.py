"""Makes a world from a pattern file and the user's options, and checks the file's program."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from life_logic.errors import LifeLogicError
from life_logic.formats.golly import has_birth_on_zero, inverted
from life_logic.formats.larger_than_life import is_larger_than_life
from life_logic.formats.notation import DEFAULT_RULE, marking_of, parse_rule
from life_logic.formats.pattern import Pattern
from life_logic.formats.rule_files import Nearby, looking, program_to_carry
from life_logic.language.program import Program, reads_lists
from life_logic.progress import notify
from life_logic.wording import from_option, give_a_size, option, worded
from life_logic.world import CUBE, PLANE, Board, Cell, Grid, ProgramText, Rule, World
from life_logic.world.board import NO_SHIFT, board_kind
from life_logic.world.cells import BulkCells, shifted
from life_logic.world.world import check_dimensions


@dataclass(frozen=True)
class Setup:
    """The common options. Each that is given overrides the file."""

    size: tuple[int, ...] | None = None
    board: str | None = None
    at: Cell | None = None
    grid: Grid | None = None
    rule: str | None = None
    birth: Iterable[int] | None = None
    survival: Iterable[int] | None = None
    edge_shift: tuple[int, int] = NO_SHIFT
    """It is part of the board that `board` and `size` give."""

    @property
    def names_a_rule(self) -> bool:
        return any(part is not None for part in (self.rule, self.birth, self.survival))

    @property
    def asks_for_the_cube(self) -> bool:
        has_layers = any(len(numbers or ()) == 3 for numbers in (self.size, self.at))
        names_it = (self.rule or "").strip().upper().startswith("3D")
        return self.grid == CUBE or (self.grid is None and (has_layers or names_it))


def world_of(pattern: Pattern, setup: Setup) -> World:
    """The pattern on its board, under its rule."""
    with looking(Nearby(zipped=pattern.rule_files, folder=pattern.folder)):
        rule, rule_board = _rule(pattern, setup)
    board = _board(pattern.board or PLANE, rule_board, setup)
    empty = World(board, rule, frozenset())  # refuses a board that the rule cannot have
    _check_runs_as_in_golly(pattern, setup, empty)
    if setup.at:
        check_dimensions(setup.at, rule)
    if rule.grid.has_layers and not pattern.is_of_the_cube:
        pattern = _in_one_layer(pattern, empty, setup)
    elif pattern.is_of_the_cube:
        for cells in (pattern.cells, *pattern.past):
            for cell in islice(cells, 1):
                check_dimensions(cell, rule)
    offset = pattern.offset_on(board, setup.at)
    if any(offset):
        pattern = pattern.changed(lambda cells: shifted(cells, *offset))
    world = World(
        board,
        rule,
        pattern.cells,
        pattern.generation,
        pattern.past,
        pattern.about,
        pattern.states,
        _program(pattern, setup, rule) or program_to_carry(rule),
    )
    return inverted(world) if _holds_the_dead(pattern, rule) else world


def _holds_the_dead(pattern: Pattern, rule: Rule) -> bool:
    """Whether the pattern's stored cells are the dead ones.

    On the plane, a rule without birth on 0 reads them as alive, as Golly does.
    """
    return pattern.is_inverted and ((pattern.board or PLANE).finite or has_birth_on_zero(rule))


def _check_runs_as_in_golly(pattern: Pattern, setup: Setup, empty: World) -> None:
    """Raise if a Golly file would run differently here than in Golly, on this board and rule."""
    if pattern.has_boundary and (setup.rule is None or marking_of(setup.rule)):
        mend = worded(
            cli=f"give --rule {pattern.rule}",
            python=f"give rule='{pattern.rule}'",
            studio="erase them in Golly, or write . for each F of the RLE",
        )
        raise LifeLogicError(
            "The pattern has boundary cells (state 6), which kill their neighbours. Here only "
            f"LifeHistory can run them. To run it without them, {mend}."
        )
    if not pattern.has_gollys_background:
        return
    keeps_its_walls = (pattern.board or PLANE).traits.walled and empty.board.traits.walled
    if _holds_the_dead(pattern, empty.rule) and not empty.board.finite:
        cause = "the whole plane around the pattern is alive"
    elif keeps_its_walls and has_birth_on_zero(empty.rule):
        cause = "what lies beyond the edge of its bounded board comes alive too"
    else:
        return
    torus = worded(
        cli="with --board torus and a --size",
        python='with board="torus" and a size',
        studio="by ending its rule with such as :T30,20",
    )
    raise LifeLogicError(
        f"{pattern.rule} has birth on 0, so in Golly {cause}. That cannot be run here. Put it on "
        f"a torus, {torus}. For an RLE that an earlier life-logic saved, use "
        f"{from_option('rle-literal')}."
    )


def _program(pattern: Pattern, setup: Setup, rule: Rule) -> ProgramText | None:
    """The file's program, or None if a rule is given and the program reads no lists."""
    if pattern.program is None or not setup.names_a_rule:
        return pattern.program
    if pattern.rule and pattern.program == program_to_carry(pattern.rule):
        return None  # it is that rule's table, and goes where the rule goes
    carried = f"The file carries the clauses of {pattern.program.source}"
    if reads_lists(checked_program(pattern.program)):
        notify(f"{carried}, which get the lists of {rule}. {option('program')} replaces them.")
        return pattern.program
    notify(f"{carried}, which read no lists. They are set aside for {rule}.")
    return None


def _in_one_layer(pattern: Pattern, empty: World, setup: Setup) -> Pattern:
    middle = empty.board.layers // 2 + 1 if empty.board.finite else 0
    layer = setup.at[2] if setup.at else middle
    if pattern.cells:
        notify(f"The pattern is flat, so it was put in layer {layer}.")
    return pattern.changed(lambda cells: _in_layer(cells, layer))


def _in_layer(cells: Set[Cell], layer: int) -> Set[Cell]:
    """Flat cells as cells of the cube. Packed ones stay packed."""
    if not (cells and isinstance(cells, BulkCells)):
        return frozenset((*cell, layer) for cell in cells)
    from life_logic.world.packed_cube import PackedCube

    cells.check_listable()
    return PackedCube({layer: cells.packed()})


def empty_world(setup: Setup) -> World:
    """The board and the rule that the options give, with nothing alive."""
    return world_of(Pattern(frozenset(), is_picture=False), setup)


def _rule(pattern: Pattern, setup: Setup) -> tuple[Rule, Board | None]:
    own = pattern.rule or parse_rule(DEFAULT_RULE)[0].with_states(pattern.states.highest + 1)
    kind = setup.board or (pattern.board or PLANE).kind
    grid = setup.grid or board_kind(kind).grid
    if not setup.grid and (setup.asks_for_the_cube or pattern.is_of_the_cube):
        grid = own.grid if own.grid.has_layers and setup.rule is None else CUBE
    has_lists = setup.birth is not None or setup.survival is not None
    if setup.rule is not None:
        if has_lists:
            raise LifeLogicError(
                f"{option('rule')} contradicts {option('birth')} and {option('survival')}. "
                "Give one or the other."
            )
        if (
            not grid
            and own.grid.has_shapes
            and not is_larger_than_life(setup.rule)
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
    if (own.positional or own.table) and (setup.birth is None or setup.survival is None):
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
        same_shift = setup.edge_shift in (NO_SHIFT, from_rule.shift)
        if not (same_kind and same_shift) or setup.size not in (None, from_rule.size):
            raise LifeLogicError(
                f"The rule {setup.rule} names a {from_rule} board, which contradicts "
                f"{option('board')} or {option('size')}. Drop one of them."
            )
        return from_rule
    if setup.size:
        return Board(setup.board or "bounded", *setup.size, shift=setup.edge_shift)
    if setup.board in (None, own.kind):
        return own
    if setup.board == "plane":
        return PLANE
    if board_kind(setup.board).endless:
        if not own.traits.endless:
            example = worded(cli="--size 0x20", python="size=(0, 20)", studio="0 by 20")
            raise LifeLogicError(
                f"A {setup.board} needs a size, with 0 for its length, like {example}."
            )
    elif not own.finite:
        raise LifeLogicError(f"A {setup.board} board needs a size. {give_a_size()}")
    return Board(str(setup.board), *own.size)


# Programs carried in pattern files


@lru_cache(maxsize=16)
def checked_program(recorded: ProgramText) -> Program:
    return Program(recorded.text, recorded.source)


def carried_by(world: World) -> Program | None:
    """The program that the world's file carried, if it did."""
    return checked_program(world.program) if world.program and world.program.is_carried else None
