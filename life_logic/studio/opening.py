"""Opens the world that begins another piece of work: a pattern, a soup or an empty board."""

from contextlib import suppress
from dataclasses import replace

from life_logic import limits
from life_logic.api.arguments import as_setup
from life_logic.api.setup import Setup, carried_by, world_of
from life_logic.api.worlds import placed, soup_for
from life_logic.errors import LifeLogicError, LimitError
from life_logic.formats.pattern import Pattern
from life_logic.language.built_in import built_in_for
from life_logic.language.program import rule_file_of
from life_logic.progress import listening, notify
from life_logic.studio.edits import what_runs
from life_logic.studio.run import in_tiles_if_modest
from life_logic.studio.scene import Scene, Work, first_scene, scene_of
from life_logic.studio.simulation import how_to_run
from life_logic.world import World, bounding_box
from life_logic.world.bit_planes import changed
from life_logic.world.cells import expanded

_SOUP_SIDE = 64  # on the plane


def ready_to_show(world: World) -> World:
    box = bounding_box(world.cells)
    if box and max(box.farthest, world.generation) > 10**limits.STUDIO_DIGITS:
        raise LimitError(
            f"The studio shows generations and coordinates up to 10^{limits.STUDIO_DIGITS}, and "
            "this pattern is beyond that."
        )
    return in_tiles_if_modest(world) if world.board.is_plane else changed(world, expanded)


def opened(scene: Scene, world: World, title: str) -> Scene:
    """A new scene that starts from `world`.

    The program is the one that the world carries, or else the current one if that can run it, or
    else the built-in one.
    """
    world, board, program = ready_to_show(world), scene.now.board, scene.simulation.program
    work = _next_work(scene, world, title)
    if rule_file_of(built_in_for(world.rule)):
        if program:
            notify(f"The rule {world.rule} now stands in for {program.source}. Undo goes back.")
        return first_scene(world, None, work)
    if carried := carried_by(world):
        notify(f"The clauses that it carries, {carried.source}, are in force. Undo goes back.")
        return first_scene(world, carried, work)
    if (world.board, world.rule) == (board, scene.now.rule):
        return scene_of(scene.simulation, world, work)
    try:
        after = first_scene(world, program, work)
    except LifeLogicError:
        if program is None:
            raise
        after = first_scene(world, None, work)
        notify(
            f"The built-in clauses now stand in for {program.source}, which cannot run this "
            "pattern. Undo goes back."
        )
    if scene.work.board_is_chosen and not board.is_plane and world.board != board:
        notify(f"The board is now {world.board}, in place of your {board}. Undo goes back.")
    return after


def _next_work(scene: Scene, world: World, title: str) -> Work:
    return Work(title, scene.work.board_is_chosen and world.board == scene.now.board)


def cleared(scene: Scene) -> Scene:
    return opened(scene, World(scene.now.board, scene.now.rule, frozenset()), Work.title)


def with_a_soup(scene: Scene, density: float, seed: int) -> Scene:
    board = scene.now.board
    size = (_SOUP_SIDE, _SOUP_SIDE) if board.is_plane else board.size
    setup = Setup(size, board.kind, rule=str(scene.now.rule), edge_shift=board.shift)
    world = soup_for(density, seed, setup)
    return opened(scene, world, "Soup")


def from_the_gallery(scene: Scene, pattern: Pattern, name: str) -> Scene:
    """Opens a gallery pattern, on the user's chosen board rather than its own if it fits."""
    world = world_of(pattern, Setup())
    picture = replace(pattern, is_picture=True, board=None)
    return _with_a_pattern(scene, _on_the_chosen_board(scene, picture, world), name)


def from_a_file(scene: Scene, pattern: Pattern, name: str) -> Scene:
    world = placed(pattern, Setup())
    if not world.cells and not scene.is_blank:
        raise LifeLogicError(
            f"There are no live cells in {name}, so the board stays as it is. Was all of it "
            "copied? To open it all the same, Clear first."
        )
    if pattern.rule is None and world.rule != scene.now.rule:
        notify(f"The file names no rule, so it is {world.rule}. Set another under Rule.")
    if pattern.board is None:
        world = _on_the_chosen_board(scene, pattern, world)
    return _with_a_pattern(scene, world, world.about.name or name)


def _on_the_chosen_board(scene: Scene, pattern: Pattern, otherwise: World) -> World:
    board = scene.now.board
    is_chosen = scene.work.board_is_chosen or board.traits.leans
    if not (is_chosen and board.suits(otherwise.rule.grid)):
        return otherwise
    if board.is_plane and otherwise.board.is_plane:
        return otherwise
    setup = as_setup(board=board)
    with suppress(LifeLogicError), listening(on_notice=lambda told_already: None):
        return world_of(pattern, setup)
    notify(f"The pattern does not fit on the {board} board.")
    return otherwise


def _with_a_pattern(scene: Scene, world: World, title: str) -> Scene:
    """Opens a pattern. The previous pattern's own program is dropped; the user's is kept."""
    if carried_by(scene.start) and not world.program:
        return first_scene(ready_to_show(world), None, _next_work(scene, world, title))
    scene = opened(scene, world, title)
    if scene.simulation.program and not world.program and scene.simulation.computed != world.rule:
        notify(f"This pattern's rule is {world.rule}. {what_runs(scene)} {how_to_run(world.rule)}")
    return scene
