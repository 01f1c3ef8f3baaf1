"""The changes of law and board that the page can ask for. Each gives a new scene."""

from collections.abc import Set

from life_logic.datalog.rulebook import program_for
from life_logic.errors import LifeLogicError
from life_logic.files import tidied
from life_logic.formats.notation import names_its_grid, parse_rule
from life_logic.formats.pattern import Pattern
from life_logic.language.program import Program, built_in, built_in_programs, reads_lists
from life_logic.studio.catalogue import presets
from life_logic.studio.law import check_can_be_shown
from life_logic.studio.scene import Scene, first_scene, scene_of
from life_logic.world import PLANE, Board, Cell, Rule, World
from life_logic.world.cells import shifted, united
from life_logic.world.planes import changed, footprint

OWN_SOURCE = "your clauses"


def opened(scene: Scene, world: World) -> Scene:
    """A new start, under the same program."""
    same_law = (world.board, world.rule) == (scene.now.board, scene.now.rule)
    return scene_of(scene.law, world) if same_law else first_scene(world, scene.law.program)


def with_program(scene: Scene, text: str) -> Scene:
    return _under(scene, scene.now.board, scene.now.rule, program_in(text, scene.now.rule))


def program_in(text: str, rule: Rule) -> Program | None:
    """The program with this text. None if it is the built-in one for the rule."""
    shipped = (built_in(file) for file in built_in_programs().values())
    found = next((program for program in shipped if program.text == text), None)
    return None if found == program_for(rule) else found or Program(tidied(text), OWN_SOURCE)


def with_rule(scene: Scene, text: str) -> Scene:
    """A rule in any notation. One that names no grid is for the grid in use."""
    rule, board = parse_rule(text, None if names_its_grid(text) else scene.now.rule.grid)
    check_can_be_shown(rule)
    board = board or scene.now.board
    if not board.suits(rule.grid):
        board = PLANE
    return _under(scene, board, rule, scene.law.program)


def with_board(scene: Scene, board: Board, grid: str) -> Scene:
    rule = scene.now.rule if grid == scene.now.rule.grid else presets(grid)[0]
    return _under(scene, board, rule, scene.law.program)


def with_shapes_toggled(scene: Scene, side: str, toggled: Set[int]) -> Scene:
    """The table with these shapes all off, if they were all on, and otherwise all on.

    It becomes the rule. A program that would not then compute it gives way to the built-in one.
    """
    table, program = scene.law.table, scene.law.program
    if table is None:
        raise LifeLogicError("A program with no truth table has no neighbourhoods to toggle.")
    lists = {"birth": table.birth_shapes, "survival": table.survival_shapes}
    lists[side] = lists[side] - toggled if toggled <= lists[side] else lists[side].union(toggled)
    rule = Rule(table.grid, lists["birth"], lists["survival"])
    if program and reads_lists(program) and not rule.positional:
        attempt = _under(scene, scene.now.board, rule, program)
        if attempt.law.table == rule:
            return attempt
    return _under(scene, scene.now.board, rule, None)


def _under(scene: Scene, board: Board, rule: Rule, program: Program | None) -> Scene:
    """The start and the present under another law, centred if the board is another."""
    everything = Pattern(united(scene.start.cells, scene.now.cells), True, scene.now.board)
    step = (0, 0) if board == scene.now.board else everything.offset_on(board)

    def move(cells: Set[Cell]) -> Set[Cell]:
        return shifted(cells, *step) if any(step) else cells

    def moved(world: World) -> World:
        if board.finite and (board.clearance(move(footprint(world))) or 0) < 0:
            raise LifeLogicError(
                f"The pattern does not fit on a {board} board. Pick a larger one, or Clear first."
            )
        return changed(world, move, board=board, rule=rule)

    return first_scene(moved(scene.start), program, moved(scene.now))
