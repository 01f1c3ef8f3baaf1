"""Changes of program, rule and board that the page can ask for. Each returns a new scene."""

from collections.abc import Set
from dataclasses import replace
from itertools import takewhile

from life_logic.api.arguments import as_world_for
from life_logic.errors import LifeLogicError
from life_logic.formats.notation import names_its_grid, parse_rule
from life_logic.formats.pattern import Pattern
from life_logic.formats.rule_files import carrying, program_to_carry
from life_logic.language.built_in import built_in_for
from life_logic.language.program import (
    Program,
    check_can_read,
    reads_lists,
    reads_state_count,
    rule_file_of,
)
from life_logic.progress import notify
from life_logic.studio.catalogue import base_of, presets
from life_logic.studio.pieces import without
from life_logic.studio.run import generations_before
from life_logic.studio.scene import Moment, Scene
from life_logic.studio.simulation import (
    check_can_be_shown,
    how_to_run,
    program_in,
    rule_to_suit,
    simulation_for,
    unless_built_in,
)
from life_logic.world import PLANE, Board, Cell, Grid, Rule, World, bounding_box
from life_logic.world.cells import expanded, shifted, united
from life_logic.world.states import States


def with_program(scene: Scene, text: str) -> Scene:
    program = program_in(text)
    rule = rule_to_suit(program, scene.now.rule)
    try:
        check_can_read(program, rule)
    except LifeLogicError as error:
        raise LifeLogicError(f"{error} {how_to_run(rule)}") from None
    return _under(scene, scene.now.board, rule, unless_built_in(program, rule))


def rule_in(text: str, grid: Grid) -> tuple[Rule, Board | None]:
    """Parses a rule in any notation. A rule that names no grid gets `grid`, or its base."""
    return parse_rule(text, None if names_its_grid(text) else base_of(grid))


def with_rule(scene: Scene, text: str) -> Scene:
    with carrying(program_to_carry(scene.now.rule)):
        rule, named = rule_in(text, scene.now.rule.grid)
    check_can_be_shown(rule)
    board = named or scene.now.board
    if not board.suits(rule.grid):
        kind = f"shifted {board.kind}" if board.is_shifted else board.kind
        notify(f"{rule} cannot have a {kind} board, so it is on the plane.")
        board = PLANE
    after = _under_the_rule(scene, board, rule)
    if after.simulation.program and after.simulation.computed != rule:
        notify(f"{what_runs(after)} {how_to_run(rule)}")
    return _with_its_board_chosen(after) if named else after


def _under_the_rule(scene: Scene, board: Board, rule: Rule) -> Scene:
    """The scene under the rule. A program that would ignore it is replaced by the built-in one."""
    program = scene.simulation.program
    if (
        program is None
        or (reads_lists(program) and not rule_file_of(built_in_for(rule)))
        or scene.simulation.computed == rule
        or (reads_state_count(program) and rule.states != scene.now.rule.states)
    ):
        return _under(scene, board, rule, program)
    return _under_the_built_in(scene, board, rule)


def _under_the_built_in(scene: Scene, board: Board, rule: Rule) -> Scene:
    after = _under(scene, board, rule, None)
    if program := scene.simulation.program:
        notify(f"The built-in clauses now stand in for {program.source}. Undo goes back.")
    return after


def what_runs(scene: Scene) -> str:
    computed = scene.simulation.computed or "what no rule string says"
    return f"Other clauses are in force, and they compute {computed}."


def with_board(scene: Scene, board: Board, grid: Grid) -> Scene:
    rule = scene.now.rule if grid == scene.now.rule.grid else presets(grid)[0]
    return _with_its_board_chosen(_under(scene, board, rule, scene.simulation.program))


def with_shapes_toggled(scene: Scene, side: str, toggled: Set[int]) -> Scene:
    """Turns these shapes off in the truth table if all were on, and otherwise turns them on.

    The new table becomes the rule. A program that would not compute it is replaced by the built-in
    one.
    """
    computed, program = scene.simulation.computed, scene.simulation.program
    if computed is None or computed.table:
        raise LifeLogicError("A program with no truth table has no neighbourhoods to toggle.")
    lists = {"birth": computed.birth_shapes, "survival": computed.survival_shapes}
    lists[side] = lists[side] - toggled if toggled <= lists[side] else lists[side].union(toggled)
    rule = Rule(computed.grid, lists["birth"], lists["survival"], computed.states)
    if program and reads_lists(program) and not rule.positional:
        attempt = _under(scene, scene.now.board, rule, program)
        if attempt.simulation.computed == rule:
            return attempt
    return _under_the_built_in(scene, scene.now.board, rule)


def _with_its_board_chosen(scene: Scene) -> Scene:
    return replace(scene, work=replace(scene.work, board_is_chosen=True))


def _under(scene: Scene, board: Board, rule: Rule, program: Program | None) -> Scene:
    """Moves the start and the present to a new simulation, centred if the board changes."""
    blank = as_world_for(World(board, rule, frozenset()), program)
    simulation, step = simulation_for(blank, program), _step_onto(board, scene)
    drawn = [_carried_over(scene.drawn[0], blank, step, len(scene.start.past))]
    if scene.now.generation > scene.start.generation:
        present = Moment(scene.now, generations_before(scene, simulation.engine.memory))
        drawn.append(_carried_over(present, blank, step, simulation.engine.memory))
    if max(scene.start.states.highest, scene.now.states.highest) >= blank.rule.states:
        notify(f"Cells in states beyond {blank.rule.states - 1} were cleared. Undo goes back.")
    return Scene(simulation, scene.work, tuple(drawn), (drawn[-1],))


def _step_onto(board: Board, scene: Scene) -> Cell:
    if board == scene.now.board:
        return (0, 0)
    everything = united(scene.start.cells, scene.now.cells)
    box = bounding_box(everything)
    if box and not board.has_room_for(box):
        raise _does_not_fit(board)
    return Pattern(everything, True, scene.now.board).offset_on(board)


def _carried_over(moment: Moment, blank: World, step: Cell, depth: int) -> Moment:
    """The moment on `blank`'s board and rule, moved by `step`, with `depth` past generations."""
    board = blank.board

    def move(cells: Set[Cell]) -> Set[Cell]:
        moved = shifted(cells, *step) if any(step) else cells
        return moved if board.is_plane else expanded(moved)

    def fits(cells: Set[Cell]) -> bool:
        return (board.clearance(cells) or 0) >= 0

    states = _within(blank.rule, moment.world.states).changed(move)
    past = tuple(takewhile(fits, map(move, moment.past)))
    if not fits(states.cells) or len(past) < len(moment.past[:depth]):
        raise _does_not_fit(board)
    generation, about = moment.world.generation, moment.world.about
    world = World(
        board, blank.rule, states.cells, generation, past[:depth], about, states, blank.program
    )
    return Moment(world, past)


def _does_not_fit(board: Board) -> LifeLogicError:
    return LifeLogicError(
        f"The pattern does not fit on a {board} board. Pick a larger one, or Clear first."
    )


def _within(rule: Rule, states: States) -> States:
    """The states without the cells whose state the rule does not have."""
    if states.highest < rule.states:
        return states
    return without(states, {cell for cell, s in states.further().items() if s >= rule.states})
