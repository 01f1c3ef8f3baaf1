"""Worlds to and from the page, as the bytes of files. The server's own disk is never touched."""

import gzip
import io
from base64 import b64decode, b64encode
from typing import Any
from weakref import WeakKeyDictionary

from life_logic import limits
from life_logic.api.saving import contents
from life_logic.driver import generations_of
from life_logic.errors import LifeLogicError, LimitError
from life_logic.files import stream_text
from life_logic.formats.pattern import Pattern
from life_logic.formats.reading import read_pattern
from life_logic.progress import notify
from life_logic.studio.scene import Moment, Scene
from life_logic.world import World
from life_logic.world.cells import expanded

KEPT_VERSION = 1
_GIF_FRAMES = 100
_MOST_EDITS, _MOST_EDITED_CELLS = 100, 50_000  # they are sent again after each command
# A large start takes a tenth of a second to write, which a run would feel each time it is kept.
_written: WeakKeyDictionary[Moment, str] = WeakKeyDictionary()


def pattern_in(data: str, name: str, read_as: str | None = None) -> Pattern:
    """The pattern in a file whose bytes came as base64."""
    try:
        content = b64decode(data, validate=True)
    except ValueError:
        raise LifeLogicError(f"{name} arrived damaged. Try again.") from None
    return read_pattern(stream_text(io.BytesIO(content), name), name, read_as).changed(expanded)


def exported(scene: Scene, world: World, form: str) -> dict[str, Any]:
    """A file of the start or the present. A GIF runs from the last drawing up to it."""
    worlds = [world]
    if form == "gif":
        first = scene.rewound(world.generation).drawn[-1].world
        count = world.generation - first.generation
        stride = count // _GIF_FRAMES + 1
        worlds = list(generations_of(first, scene.law.engine, count, lambda _: stride))
    pieces, notices = contents(worlds, form, scene.law.program)
    data = _base64(b"".join(pieces))
    notify(*notices)
    return {"data": data}


def kept(scene: Scene) -> dict[str, Any]:
    """What the browser stores to bring the scene back: gzipped JSON files, and the clauses."""
    (start, *edits), now, program = scene.drawn, scene.recent[-1], scene.law.program
    if len(edits) > _MOST_EDITS or sum(one.world.population for one in edits) > _MOST_EDITED_CELLS:
        edits = [now]  # which then stands for them all
    return {
        "version": KEPT_VERSION,
        "start": _stored(start),
        "edits": list(filter(None, map(_stored, edits))),
        "now": None if now is [start, *edits][-1] else _stored(now),
        "program": program and program.text,
    }


def _stored(moment: Moment) -> str | None:
    if moment not in _written and moment.world.population <= limits.KEPT_CELLS:
        pieces, _ = contents([moment.world], "json")
        _written[moment] = _base64(gzip.compress(b"".join(pieces), 1))
    return _written.get(moment)


def _base64(content: bytes) -> str:
    if len(content) > limits.UPLOAD_BYTES:
        raise LimitError(
            f"The file would be over {limits.UPLOAD_BYTES >> 20} MB. Export it as RLE, or use "
            "the command line."
        )
    return b64encode(content).decode()
