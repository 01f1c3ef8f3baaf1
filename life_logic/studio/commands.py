"""What the page can ask of its session. A command that fails changes nothing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from life_logic.api.arguments import as_pair
from life_logic.api.asking import explain
from life_logic.api.setup import Setup, empty_world, world_of
from life_logic.api.worlds import placed, soup_for
from life_logic.errors import LifeLogicError
from life_logic.formats import writing
from life_logic.progress import notify
from life_logic.studio import edits, transfer
from life_logic.studio.catalogue import gallery
from life_logic.studio.parents import parent_of
from life_logic.studio.request import Request
from life_logic.studio.scene import Moment, first_scene
from life_logic.studio.session import Session
from life_logic.world import FLAT_GRIDS, Board, World, shapes
from life_logic.world.packed import pack

Result = dict[str, Any] | None
Command = Callable[[Session, Request], Result]


def step(session: Session, request: Request) -> Result:
    generation = session.scene.now.generation + request.number("count", 1)
    return {"reachedEdge": session.go_to(generation, request.has("mindTheEdge"))}


def go(session: Session, request: Request) -> Result:
    return _go_to(session, request.number("generation"), request.has("mindTheEdge"))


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


def clear(session: Session, request: Request) -> None:
    now = session.scene.now
    session.change(edits.opened(session.scene, World(now.board, now.rule, frozenset())))


def paint(session: Session, request: Request) -> None:
    cells = pack(session.scene.now.cells)
    painted = pack(as_pair(cell, "cell") for cell in request.items("cells"))
    session.change(
        session.scene.edited(cells | painted if request.has("alive") else cells - painted)
    )


def open_built_in(session: Session, request: Request) -> None:
    pattern = gallery()[request.choice("name", tuple(gallery()))]
    world, board = world_of(pattern, Setup()), session.scene.now.board
    if board.traits.grid == world.rule.grid:
        with suppress(LifeLogicError):  # the applet's structures open on its field, if they fit
            world = world_of(pattern, Setup((board.columns, board.rows), board.kind))
    _open(session, world)


def open_file(session: Session, request: Request) -> None:
    read_as = request.text("from") if request.has("from") else None
    pattern = transfer.pattern_in(request.text("data"), request.text("name"), read_as)
    world = placed(pattern, Setup())
    if pattern.rule is None and world.rule != session.scene.now.rule:
        notify(f"The file names no rule, so it is {world.rule}. Set another under Rule.")
    _open(session, world)


def _open(session: Session, world: World) -> None:
    """Start from a pattern, and say so if the clauses in force do not compute its rule."""
    session.change(edits.opened(session.scene, world))
    if session.scene.law.table != world.rule:
        notify(
            f"{world.rule} is this pattern's rule, but other clauses are in force. "
            "Under Clauses, apply life to use it."
        )


def open_soup(session: Session, request: Request) -> None:
    now, side = session.scene.now, 64
    size = (now.board.columns, now.board.rows) if now.board.finite else (side, side)
    setup = Setup(size, now.board.kind, rule=str(now.rule))
    world = soup_for(request.number("percent", 0, 100) / 100, request.number("seed"), setup)
    session.change(edits.opened(session.scene, world))


def export(session: Session, request: Request) -> Result:
    scene = session.scene
    world = scene.start if request.choice("which", ("start", "now")) == "start" else scene.now
    return transfer.exported(
        scene, world, request.choice("format", (*writing.FORMATS, *writing.PICTURES))
    )


def set_rule(session: Session, request: Request) -> None:
    session.change(edits.with_rule(session.scene, request.text("text")))


def set_board(session: Session, request: Request) -> None:
    board = Board(request.text("kind"), request.number("columns"), request.number("rows"))
    session.change(edits.with_board(session.scene, board, request.choice("grid", FLAT_GRIDS)))


def set_program(session: Session, request: Request) -> None:
    session.change(edits.with_program(session.scene, request.text("text")))


def toggle(session: Session, request: Request) -> None:
    """Toggle some shapes, each with its rotations and reflections."""
    grid, program, asked = (
        session.scene.now.rule.grid,
        session.scene.law.program,
        request.items("shapes"),
    )
    toggled = {
        image
        for one in shapes.all_shapes(grid)
        if one in asked
        for image in shapes.orbit(grid, one)
    }
    side = request.choice("side", ("birth", "survival"))
    session.change(edits.with_shapes_toggled(session.scene, side, toggled))
    if program and not session.scene.law.program:
        notify(f"The built-in clauses now stand in for {program.source}. Undo goes back.")


def why(session: Session, request: Request) -> Result:
    """Explain a cell of the present, or of the next generation if the present was drawn."""
    scene, before = session.scene, session.scene.now
    if not (request.has("next") or scene.is_drawn):
        base = scene.rewound(before.generation - 1).now
        before = scene.law.engine.advance(base, before.generation - 1 - base.generation)
    return explain(before, request.cell("cell"), program=scene.law.program).as_json()


def find_parent(session: Session, request: Request) -> None:
    parent, notice = parent_of(session.scene)
    if parent:
        session.change(edits.opened(session.scene, parent))
    notify(notice)


def restore(session: Session, request: Request) -> None:
    """Bring back what `transfer.kept` gave the browser."""
    stored = request.part("kept")
    stored.number("version", 1, transfer.KEPT_VERSION)
    files = [stored.text(name) if stored.has(name) else "" for name in ("start", "now")]
    files[1:1] = map(str, stored.items("edits"))
    worlds = [
        world_of(transfer.pattern_in(file, "The stored drawing"), Setup()) for file in files if file
    ] or [empty_world(Setup())]
    derived = worlds.pop() if stored.has("now") and len(worlds) > 1 else None
    rule = worlds[0].rule
    program = edits.program_in(stored.text("program"), rule) if stored.has("program") else None
    scene = first_scene(worlds[0], program, *worlds[1:])
    session.show(replace(scene, recent=(Moment(derived),)) if derived else scene)


COMMANDS: dict[str, Command] = {
    "step": step,
    "go": go,
    "back": back,
    "reset": reset,
    "clear": clear,
    "paint": paint,
    "undo": lambda session, request: session.undo(),
    "redo": lambda session, request: session.redo(),
    "open": open_built_in,
    "import": open_file,
    "soup": open_soup,
    "export": export,
    "rule": set_rule,
    "board": set_board,
    "program": set_program,
    "toggle": toggle,
    "why": why,
    "parent": find_parent,
    "restore": restore,
    "keep": lambda session, request: None,
}
