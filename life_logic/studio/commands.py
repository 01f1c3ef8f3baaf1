"""What the page can ask of its session. A command that fails changes nothing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from life_logic.errors import LifeLogicError
from life_logic.formats import writing
from life_logic.formats.setup import Setup, empty_world, world_of
from life_logic.formats.soup import soup
from life_logic.logic.explain import explain
from life_logic.logic.table import truth_table
from life_logic.search.findings import Findings
from life_logic.search.inquiry import Inquiry
from life_logic.search.questions import Predecessor
from life_logic.search.wishes import Wishes
from life_logic.studio import edits, transfer
from life_logic.studio.catalogue import gallery
from life_logic.studio.request import Request
from life_logic.studio.scene import Scene, first_scene
from life_logic.studio.session import Session
from life_logic.world import GRIDS, Board, World, shapes
from life_logic.world.cells import as_cells
from life_logic.world.packing import united, without

Result = dict[str, Any] | None
Command = Callable[[Session, Request], Result]


def step(session: Session, request: Request) -> Result:
    generation = session.scene.now.generation + request.number("count", 1)
    return {"reachedEdge": session.go_to(generation, request.has("mindTheEdge"))}


def go(session: Session, request: Request) -> Result:
    return {"reachedEdge": session.go_to(request.number("generation"), request.has("mindTheEdge"))}


def back(session: Session, request: Request) -> None:
    session.go_to(max(session.scene.start.generation, session.scene.now.generation - 1))


def reset(session: Session, request: Request) -> None:
    session.go_to(session.scene.start.generation)


def clear(session: Session, request: Request) -> None:
    now = session.scene.now
    session.change(edits.opened(session.scene, World(now.board, now.rule, frozenset())))


def paint(session: Session, request: Request) -> None:
    combine = united if request.has("alive") else without
    cells = combine(session.scene.now.cells, as_cells(request.items("cells")))
    session.change(session.scene.edited(cells))


def open_built_in(session: Session, request: Request) -> None:
    pattern = gallery()[request.choice("name", tuple(gallery()))]
    world, board = world_of(pattern, Setup()), session.scene.now.board
    if board.kind == "honeycomb" and world.rule.grid == "hex":
        with suppress(LifeLogicError):  # the applet's structures open on its field, if they fit
            world = world_of(pattern, Setup((board.columns, board.rows), board.kind))
    session.change(edits.opened(session.scene, world))


def open_file(session: Session, request: Request) -> Result:
    pattern = transfer.pattern_in(request.text("data"), request.text("name"))
    session.change(edits.opened(session.scene, world_of(pattern, Setup())))
    return {"notices": pattern.notices}


def open_soup(session: Session, request: Request) -> None:
    now, side = session.scene.now, 64
    size = (now.board.columns, now.board.rows) if now.board.finite else (side, side)
    setup = Setup(size, now.board.kind, rule=str(now.rule))
    world = soup(request.number("percent", 0, 100) / 100, request.number("seed"), setup)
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
    session.change(edits.with_board(session.scene, board, request.choice("grid", GRIDS)))


def set_program(session: Session, request: Request) -> None:
    session.change(edits.with_program(session.scene, request.text("text")))


def toggle(session: Session, request: Request) -> Result:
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
        return {
            "notices": [f"The built-in clauses now stand in for {program.source}. Undo goes back."]
        }
    return None


def why(session: Session, request: Request) -> Result:
    """Explain a cell of the present, or of the next generation if the present was drawn."""
    scene, now = session.scene, session.scene.now
    if request.has("next") or scene.is_drawn:
        run = [now, replace(now, generation=now.generation + 1)]  # the proof supplies the verdict
    else:
        base = scene.rewound(now.generation - 1).now
        run = [scene.law.engine.advance(base, now.generation - 1 - base.generation), now]
    return explain(run, request.cell("cell"), scene.law.program).as_json()


def find_parent(session: Session, request: Request) -> Result:
    """Start from a parent of the present. If none is near, see whether any can exist at all."""
    scene = session.scene
    found = _parents(scene, orphan=False)
    if found.worlds:
        session.change(edits.opened(scene, found.worlds[0]))
        return {"notices": [f"{found} +1 leads back to the pattern."]}
    if not scene.now.board.finite and not (anywhere := _parents(scene, orphan=True)).worlds:
        found = anywhere
    return {"notices": [str(found)]}


def _parents(scene: Scene, orphan: bool) -> Findings:
    question = Predecessor(scene.now, orphan=orphan)
    # Not from the cache on disk: no request may cause a file to be written.
    inquiry = Inquiry(question, Wishes(), scene.law.program, tabulate=truth_table)
    inquiry.run(lambda world: None)
    return inquiry.findings()


def restore(session: Session, request: Request) -> None:
    """Bring back what `transfer.kept` gave the browser."""
    stored = request.part("kept")
    stored.number("version", 1, transfer.KEPT_VERSION)
    start, now = (
        world_of(transfer.pattern_in(stored.text(name), "The stored drawing"), Setup())
        if stored.has(name)
        else None
        for name in ("start", "now")
    )
    start = start or now or empty_world(Setup())
    program = (
        edits.program_in(stored.text("program"), start.rule) if stored.has("program") else None
    )
    session.show(first_scene(start, program, now))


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
