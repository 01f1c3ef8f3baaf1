"""The changes that the page can ask of its session. A command that fails changes nothing."""

from collections.abc import Callable
from typing import Any

from life_logic import limits
from life_logic.api.arguments import as_pair
from life_logic.api.setup import Setup, world_of
from life_logic.errors import LifeLogicError, LimitError
from life_logic.progress import notify
from life_logic.studio import edits, keeping, opening, parents, selecting, transfer
from life_logic.studio.answers import answers_or_refusal
from life_logic.studio.catalogue import gallery
from life_logic.studio.pieces import overlaid, without
from life_logic.studio.readings import stamp_in
from life_logic.studio.request import Request
from life_logic.studio.scene import Scene, unique_name
from life_logic.studio.session import DRAWING, Session
from life_logic.world import FLAT_GRIDS, Board, shapes
from life_logic.world.board import NO_SHIFT
from life_logic.world.grids import grid_named
from life_logic.world.states import States

Result = dict[str, Any] | None
Command = Callable[[Session, Request], Result]


def step(session: Session, request: Request) -> Result:
    """Steps the run, and answers any live query in the same reply so that both show at once."""
    generation = session.scene.now.generation + request.number("count", 1)
    result: dict[str, Any] = {"reachedEdge": session.go_to(generation, request.has("mindTheEdge"))}
    if request.has("query"):
        result["answers"] = answers_or_refusal(session.scene, request.part("query"))
    return result


def go(session: Session, request: Request) -> Result:
    generation = request.generation("generation")
    if generation > 10**limits.STUDIO_DIGITS:
        raise LimitError(
            f"The studio goes as far as generation 10^{limits.STUDIO_DIGITS}. Pick an earlier one."
        )
    return _go_to(session, generation, request.has("mindTheEdge"))


def back(session: Session, request: Request) -> Result:
    return _go_to(session, max(session.scene.start.generation, session.scene.now.generation - 1))


def _go_to(session: Session, generation: int, mind_the_edge: bool = False) -> Result:
    changed = session.scene.drawn[-1].world.generation
    notice = (
        f"This is before your change in generation {changed}, which Undo brings back. It follows "
        "from the start under the rule now in force."
    )
    reached = session.go_to(generation, mind_the_edge)
    if generation < changed:
        notify(notice)
    return {"reachedEdge": reached}


def reset(session: Session, request: Request) -> None:
    session.go_to(session.scene.start.generation)


def paint(session: Session, request: Request) -> None:
    now = session.scene.now
    cells = frozenset(as_pair(cell, "cell") for cell in request.items("cells"))
    state = request.number("state", 0, now.rule.states - 1)
    painted = States.of(dict.fromkeys(cells, state))
    after = session.scene.edited(overlaid(without(now.states, cells), painted))
    session.change(after, "erase a cell" if state == 0 and len(cells) == 1 else DRAWING)


def select(session: Session, request: Request) -> None:
    """Sets the selection. No cell changes, so the run continues and there is nothing to undo."""
    if request.has("all"):
        session.scene = selecting.all_selected(session.scene)
    else:
        box = request.part("box").box() if request.has("box") else None
        session.scene = selecting.selected(session.scene, box)


def move(session: Session, request: Request) -> None:
    _rearrange(session, selecting.moved(session.scene, request.cell("step")))


def turn(session: Session, request: Request) -> None:
    symmetry = request.symmetry(session.scene.now.rule.grid)
    _rearrange(session, selecting.with_selection_turned(session.scene, symmetry))


def _rearrange(session: Session, after: Scene) -> None:
    covers_cells = after.now.population < session.scene.now.population
    session.change(after, None if covers_cells else "move")


def place(session: Session, request: Request) -> None:
    scene = session.scene
    symmetry = request.symmetry(scene.now.rule.grid)
    after = selecting.pasted(scene, stamp_in(request)[0], symmetry, request.cell("cell"))
    session.change(after if request.has("selects") else selecting.selected(after, None))


def open_built_in(session: Session, request: Request) -> None:
    name = request.choice("name", tuple(gallery()))
    session.change(opening.from_the_gallery(session.scene, gallery()[name], name))


def open_file(session: Session, request: Request) -> None:
    pattern = transfer.pattern_sent(request)
    session.change(opening.from_a_file(session.scene, pattern, request.text("name")))


def open_soup(session: Session, request: Request) -> None:
    density, seed = request.number("percent", 0, 100) / 100, request.number("seed")
    session.change(opening.with_a_soup(session.scene, density, seed))


def open_counterexample(session: Session, request: Request) -> None:
    title = "Counterexample"
    world = world_of(transfer.pattern_in(request.text("data"), title), Setup())
    session.change(opening.opened(session.scene, world, title))


def set_rule(session: Session, request: Request) -> None:
    session.change(edits.with_rule(session.scene, request.text("text")))


def set_board(session: Session, request: Request) -> None:
    size = request.number("columns"), request.number("rows")
    shift = as_pair(request.cell("shift"), "shift") if request.has("shift") else NO_SHIFT
    board = Board(request.text("kind"), *size, shift=shift)
    in_use = session.scene.now.rule.grid
    name = request.choice("grid", tuple(dict.fromkeys((*FLAT_GRIDS, in_use))))
    grid = in_use if name == in_use else grid_named(name)
    session.change(edits.with_board(session.scene, board, grid))


def set_program(session: Session, request: Request) -> None:
    session.change(edits.with_program(session.scene, request.text("text")))


def toggle(session: Session, request: Request) -> None:
    """Toggle some shapes, each with its rotations and reflections."""
    grid, asked = session.scene.now.rule.grid, request.items("shapes")
    if not grid.has_shapes:
        raise LifeLogicError("A rule of Larger than Life has no pictures to toggle. Edit its text.")
    chosen = (one for one in shapes.all_shapes(grid) if one in asked)
    toggled = {image for one in chosen for image in shapes.orbit(grid, one)}
    side = request.choice("side", ("birth", "survival"))
    session.change(edits.with_shapes_toggled(session.scene, side, toggled), "toggle")


def find_parent(session: Session, request: Request) -> None:
    parent, notice = parents.parent_of(session.scene)
    if parent:
        title = f"Parent of {session.scene.work.title.removeprefix('Parent of ')}"
        session.change(opening.opened(session.scene, parent, title))
    notify(notice)


def restore(session: Session, request: Request) -> Result:
    """Bring back a version that the browser has kept, in the generation that it had reached."""
    edition = request.text("edition") if request.has("edition") else unique_name()
    scene, refused = keeping.restored(request.part("kept"), edition)
    (session.change if request.has("canBeUndone") else session.show)(scene)
    if request.has("generation"):
        session.go_to(max(request.generation("generation"), scene.drawn[-1].world.generation))
    return {"refusedClauses": refused}


COMMANDS: dict[str, Command] = {
    "step": step,
    "go": go,
    "back": back,
    "reset": reset,
    "clear": lambda session, request: session.change(opening.cleared(session.scene)),
    "paint": paint,
    "select": select,
    "erase": lambda session, request: session.change(selecting.erased(session.scene)),
    "move": move,
    "turn": turn,
    "place": place,
    "undo": lambda session, request: session.undo(),
    "redo": lambda session, request: session.redo(),
    "open": open_built_in,
    "import": open_file,
    "soup": open_soup,
    "counterexample": open_counterexample,
    "rule": set_rule,
    "board": set_board,
    "program": set_program,
    "toggle": toggle,
    "parent": find_parent,
    "restore": restore,
    "keep": lambda session, request: None,
}
