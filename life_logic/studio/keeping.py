"""Converts a scene to and from the record that the browser stores.

Version 1 held each world as a JSON file. Version 2 holds a JSON file of the world without its
cells, and each set of cells as an RLE, or as a macrocell if it is a quadtree. That is small and
quick enough for millions of cells. Every file is gzipped, and written as base64.
"""

import gzip
import json
from base64 import b64encode
from collections.abc import Set
from dataclasses import asdict, replace
from typing import Any
from weakref import WeakKeyDictionary

from life_logic import limits
from life_logic.api.saving import contents
from life_logic.api.setup import Setup, empty_world, world_of
from life_logic.errors import LifeLogicError
from life_logic.progress import notify
from life_logic.studio.request import Request
from life_logic.studio.run import in_tiles_if_modest
from life_logic.studio.scene import Moment, Scene, Work, first_scene, unique_name
from life_logic.studio.simulation import program_in, unless_built_in
from life_logic.studio.transfer import pattern_in
from life_logic.world import Cell, World
from life_logic.world.cells import population_of
from life_logic.world.states import NO_STATES, States
from life_logic.world.tree_cells import TreeCells

Record = dict[str, Any]

VERSION = 2
_NAME = "The stored drawing"
_EMPTY = empty_world(Setup())
_MOST_CELLS_WITH_A_PAST = 20_000
_MOST_EDITS, _MOST_EDITED_CELLS = 100, 50_000  # they are sent again after each command
_CELLS_A_NODE = 50  # a quadtree's node takes about as long to write as so many cells
# Cached, since encoding a large start again after each step would slow a run.
_written: WeakKeyDictionary[Moment, Record] = WeakKeyDictionary()


def kept(scene: Scene) -> Record | None:
    """The record to store, or None if the drawing is too large. A large present is left out."""
    drawn, now, program = stored_moments(scene), scene.recent[-1], scene.simulation.program
    if max(map(_stored_size, drawn)) > limits.KEPT_CELLS:
        return None
    record = {
        "version": VERSION,
        "work": asdict(scene.work),
        "drawn": list(map(_stored, drawn)),
        "program": program and program.text,
        "is_blank": scene.is_blank,
    }
    if now is not drawn[-1] and _stored_size(now) <= limits.KEPT_CELLS:
        with_the_present = record | {"now": _stored(now)}
        if _can_be_sent_back(with_the_present):
            return with_the_present
    return record if _can_be_sent_back(record) else None


def stored_moments(scene: Scene) -> list[Moment]:
    """The start and the later edits. If the edits are too many or large, only the last is kept."""
    start, *edits = scene.drawn
    is_long = len(edits) > _MOST_EDITS or sum(map(_stored_size, edits)) > _MOST_EDITED_CELLS
    return [start, *(edits[-1:] if is_long else edits)]


def _stored_size(moment: Moment) -> int:
    cells = moment.world.cells
    if isinstance(cells, TreeCells):
        return _CELLS_A_NODE * (len(cells.tree.leaves) + sum(map(len, cells.tree.branches)))
    return population_of(cells)


def restored(record: Request, edition: str) -> tuple[Scene, str | None]:
    """Returns the stored scene, and its program's text if that program is now refused.

    A refused program is replaced by the built-in one in a new version, so that the stored version
    is unchanged.
    """
    work, drawn, now = _parts_of(record)
    work = replace(work, id=unique_name(), edition=edition)
    text = record.text("program") if record.has("program") else None
    start, later, refused = drawn[0].world, drawn[1:], None
    try:
        program = None if text is None else unless_built_in(program_in(text), start.rule)
        scene = first_scene(start, program, work)
    except LifeLogicError:
        if text is None:
            raise
        scene, refused = first_scene(start, None, replace(work, edition=unique_name())), text
        later += [now] if now else []  # these clauses would not derive it again
        notify(
            "The clauses that this was kept with cannot run it, so the built-in ones stand in. "
            "Yours are under Clauses, and Apply says what to mend."
        )
    moments = (*scene.drawn, *(one for one in later if one.world.generation > start.generation))
    return replace(scene, drawn=moments, recent=(now or moments[-1],)), refused


def drawn_in(record: Request) -> list[Moment]:
    return _parts_of(record)[1]


def _parts_of(record: Request) -> tuple[Work, list[Moment], Moment | None]:
    is_first_version = record.number("version", 1, VERSION) == 1
    return _parts_of_version_1(record) if is_first_version else _parts_of_version_2(record)


def _can_be_sent_back(record: Record) -> bool:
    return len(json.dumps(record)) <= limits.UPLOAD_BYTES


def _stored(moment: Moment) -> Record:
    if moment not in _written:
        world, is_small = moment.world, _stored_size(moment) <= _MOST_CELLS_WITH_A_PAST
        # The program is stored once in the record, not in each world.
        blank = replace(world, past=(), cells=frozenset(), states=NO_STATES, program=None)
        _written[moment] = {
            "blank": _file(blank, "json"),
            "cells": list(map(_file_of, (world.cells, *world.states.bits))),
            "past": list(map(_file_of, moment.past if is_small else world.past)),
            "remembers": len(world.past),
        }
    return _written[moment]


def _file_of(cells: Set[Cell]) -> str:
    form = "macrocell" if isinstance(cells, TreeCells) else "rle"
    return _file(replace(_EMPTY, cells=cells), form)


def _file(world: World, form: str) -> str:
    return b64encode(gzip.compress(b"".join(contents([world], form)[0]), 1)).decode()


def _parts_of_version_2(record: Request) -> tuple[Work, list[Moment], Moment | None]:
    given = record.part("work")
    flags = given.has("board_is_chosen"), given.has("is_edited")
    work = Work(given.text("title"), *flags)
    drawn = [_moment(Request(one)) for one in record.items("drawn", least=1)]
    return work, drawn, _moment(record.part("now")) if record.has("now") else None


def _moment(stored: Request) -> Moment:
    cells, *bits = (pattern_in(str(file), _NAME).cells for file in stored.items("cells", least=1))
    past = tuple(pattern_in(str(file), _NAME).cells for file in stored.items("past"))
    blank, remembered = _world(stored.text("blank")), past[: stored.number("remembers")]
    world = replace(blank, past=remembered, cells=cells, states=States(cells, bits))
    return Moment(in_tiles_if_modest(world), past)


def _parts_of_version_1(record: Request) -> tuple[Work, list[Moment], Moment | None]:
    """Reads a version 1 record, which may lack any world that was too large to store."""
    files = [record.text("start")] if record.has("start") else []
    files += map(str, record.items("edits"))
    files += [record.text("now")] if record.has("now") else []
    worlds = list(map(_world, files)) or [_EMPTY]
    moments = [Moment(world, world.past) for world in worlds]
    now = moments.pop() if record.has("now") and len(moments) > 1 else None
    title, board = worlds[0].about.name or Work.title, worlds[0].board
    return Work(title, board.finite, is_edited=True), moments, now


def _world(file: str) -> World:
    return world_of(pattern_in(file, _NAME), Setup())
