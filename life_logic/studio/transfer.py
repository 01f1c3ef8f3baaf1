"""Worlds to and from the page, as the bytes of files. The server's own disk is never touched."""

import io
import threading
from base64 import b64decode, b64encode
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from dataclasses import replace

from life_logic import limits
from life_logic.api.running import run
from life_logic.api.saving import contents
from life_logic.errors import LifeLogicError, LimitError
from life_logic.files import stream_bytes
from life_logic.formats.archive import Archive
from life_logic.formats.comments import still_rule
from life_logic.formats.golly import has_birth_on_zero
from life_logic.formats.pattern import Pattern
from life_logic.formats.reading import read_file
from life_logic.progress import heartbeat, notify
from life_logic.studio.pieces import Piece
from life_logic.studio.request import Request
from life_logic.studio.scene import Scene
from life_logic.world import PLANE, World

_GIF_FRAMES = 100
_SECONDS_BETWEEN_HEARTBEATS = 0.02


def pattern_in(
    data: str, name: str, read_as: str | None = None, inside: str | None = None
) -> Pattern:
    """The pattern in a file whose bytes came as base64."""
    return read_file(_bytes_of(data, name), name, read_as, inside=inside)


def patterns_in_zip(request: Request) -> list[str]:
    """The patterns that the user may choose from, in a zip that the page has sent."""
    name = request.text("name")
    return Archive(_bytes_of(request.text("data"), name), name).patterns()


def _bytes_of(data: str, name: str) -> bytes:
    try:
        content = io.BytesIO(b64decode(data, validate=True))
    except ValueError:
        raise LifeLogicError(f"{name} arrived damaged. Try again.") from None
    return stream_bytes(content, name)


def pattern_sent(request: Request) -> Pattern:
    """The pattern in a file that the user has chosen, dropped or pasted."""
    data, name = request.text("data"), request.text("name")
    read_as = request.text("from") if request.has("from") else None
    inside = request.text("inside") if request.has("inside") else None
    return _cancellable(lambda: pattern_in(data, name, read_as, inside))


def exported(scene: Scene, world: World, form: str) -> str:
    """The world as a file, in base64. A GIF runs from the last edited generation up to `world`."""
    worlds = [scene.simulation.automaton.recorded_in(world)]
    if form == "gif":
        first = scene.rewound(world.generation).drawn[-1].world
        count = world.generation - first.generation
        worlds = list(
            run(first, count, every=count // _GIF_FRAMES + 1, program=scene.simulation.program)
        )
    pieces, notices = contents(worlds, form)
    content = bytearray()
    for piece in pieces:
        heartbeat()
        content += piece
        _check_size(len(content), "Export it as macrocell.")
    notify(*notices)
    return b64encode(content).decode()


def as_rle(scene: Scene, piece: Piece) -> str:
    """The piece as RLE for the clipboard, with no board."""
    world = World(PLANE, scene.now.rule, piece.states.cells, states=piece.states)
    if has_birth_on_zero(scene.simulation.computed or world.rule):  # which needs its board
        world = replace(world, rule=still_rule(world.rule))
    else:
        world = scene.simulation.automaton.recorded_in(world)
    content = b"".join(contents([world], "rle")[0])
    _check_size(len(content), "Select fewer cells.")
    return content.decode()


def _check_size(size: int, mend: str) -> None:
    if size > limits.UPLOAD_BYTES:
        raise LimitError(f"That would be over {limits.UPLOAD_BYTES >> 20} MB. {mend}")


def _cancellable(read: Callable[[], Pattern]) -> Pattern:
    """Runs `read` in a thread that a cancel can abandon, as readers may not call `heartbeat`."""
    outcome: Future[Pattern] = Future()

    def work() -> None:
        try:
            outcome.set_result(read())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=[work], daemon=True).start()
    while not wait([outcome], _SECONDS_BETWEEN_HEARTBEATS).done:
        heartbeat()
    return outcome.result()
