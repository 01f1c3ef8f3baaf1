"""Worlds to and from the page, as the bytes of files. The server's own disk is never touched."""

import gzip
import io
from base64 import b64decode, b64encode
from typing import Any

from life_logic import limits
from life_logic.driver import generations_of
from life_logic.errors import LifeLogicError, LimitError
from life_logic.formats import writing
from life_logic.formats.files import stream_text
from life_logic.formats.pattern import Pattern
from life_logic.formats.reading import read_pattern
from life_logic.render import picture
from life_logic.studio.scene import Scene
from life_logic.world import World

KEPT_VERSION = 1
_GIF_FRAMES = 100
_MOST_EDITS, _MOST_EDITED_CELLS = 100, 50_000  # they are written anew after each command


def pattern_in(data: str, name: str) -> Pattern:
    """The pattern in a file whose bytes came as base64."""
    try:
        content = b64decode(data, validate=True)
    except ValueError:
        raise LifeLogicError(f"{name} arrived damaged. Try again.") from None
    return read_pattern(stream_text(io.BytesIO(content), name), name)


def exported(scene: Scene, world: World, form: str) -> dict[str, Any]:
    """A file of the start or the present. A GIF runs from the last drawing up to it."""
    if form not in writing.PICTURES:
        return {"data": _base64(_text(world, form)), "notices": writing.losses(world, form)}
    worlds = [world]
    if form == "gif":
        first = scene.rewound(world.generation).drawn[-1].world
        count = world.generation - first.generation
        worlds = list(generations_of(first, scene.law.engine, count, count // _GIF_FRAMES + 1))
    return {"data": _base64(picture(worlds, form))}


def kept(scene: Scene) -> dict[str, Any]:
    """What the browser stores to bring the scene back: gzipped JSON files, and the clauses."""

    def stored(world: World) -> str | None:
        if world.population > limits.KEPT_CELLS:
            return None
        return _base64(gzip.compress(_text(world, "json"), 1))

    program, edits = scene.law.program, [moment.world for moment in scene.drawn[1:]]
    if len(edits) > _MOST_EDITS or sum(world.population for world in edits) > _MOST_EDITED_CELLS:
        edits = [scene.now]  # which then stands for them all
    return {
        "version": KEPT_VERSION,
        "start": stored(scene.start),
        "edits": list(filter(None, map(stored, edits))),
        "now": None if scene.now is [scene.start, *edits][-1] else stored(scene.now),
        "program": program and program.text,
    }


def _text(world: World, form: str) -> bytes:
    return b"".join(writing.encoded(writing.written(world, form)))


def _base64(content: bytes) -> str:
    if len(content) > limits.UPLOAD_BYTES:
        raise LimitError(
            f"The file would be over {limits.UPLOAD_BYTES >> 20} MB. Export it as RLE, or use "
            "the command line."
        )
    return b64encode(content).decode()
