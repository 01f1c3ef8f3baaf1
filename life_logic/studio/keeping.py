"""A scene as the record that the browser keeps, and back.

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
from life_logic.progress import notify
from life_logic.studio.law import program_in, unless_built_in
from life_logic.studio.request import Request
from life_logic.studio.run import in_tiles_if_modest
from life_logic.studio.scene import Moment, Scene, Work, first_scene
from life_logic.studio.transfer import pattern_in
from life_logic.transition.walls import stops_at_a_join
from life_logic.world import Board, Cell, World
from life_logic.world.cells import population_of
from life_logic.world.planes import past_of, with_past
from life_logic.world.states import NO_STATES, States
from life_logic.world.tree_cells import TreeCells

Record = dict[str, Any]

VERSION = 2
_NAME = "The stored drawing"
_MOST_EDITS, _MOST_EDITED_CELLS = 100, 50_000  # they are sent again after each command
_MOST_CELLS_WITH_A_PAST = 20_000
_CELLS_A_NODE = 50  # a quadtree's node takes about as long to write as so many cells
# A large start takes a good part of a second to write, which a run would feel each time.
_written: WeakKeyDictionary[Moment, Record] = WeakKeyDictionary()


def kept(scene: Scene) -> Record | None:
    """None if what was drawn is too large. A present that is too large can be derived again."""
    (start, *edits), now, program = scene.drawn, scene.recent[-1], scene.law.program
    is_long = len(edits) > _MOST_EDITS or sum(map(_size, edits)) > _MOST_EDITED_CELLS
    drawn = [start, *(edits[-1:] if is_long else edits)]  # the last then stands for them all
    if max(map(_size, drawn)) > limits.KEPT_CELLS:
        return None
    record = {
        "version": VERSION,
        "work": asdict(scene.work),
        "drawn": list(map(_stored, drawn)),
        "program": program and program.text,
        "is_blank": not any(moment.world.cells for moment in drawn),
    }
    if now is not drawn[-1] and _size(now) <= limits.KEPT_CELLS:
        with_the_present = record | {"now": _stored(now)}
        if _can_be_sent_back(with_the_present):
            return with_the_present
    return record if _can_be_sent_back(record) else None


def restored(record: Request) -> Scene:
    is_first_version = record.number("version", 1, VERSION) == 1
    work, drawn, now = (_parts_of_version_1 if is_first_version else _parts)(record)
    start, program = drawn[0].world, None
    if record.has("program"):
        program = unless_built_in(program_in(record.text("program")), start.rule)
    if program and stops_at_a_join(program, start.rule, start.board):
        # An earlier release let such clauses run there, and they took the joins for walls.
        notify(
            f"These clauses cannot cross the joins of a {start.board.kind} board, so the drawing "
            "has opened on a bounded one."
        )
        drawn, now = list(map(_between_walls, drawn)), now and _between_walls(now)
        start = drawn[0].world
    scene = first_scene(start, program, work)
    later = [moment for moment in drawn[1:] if moment.world.generation > start.generation]
    moments = (*scene.drawn, *later)
    return replace(scene, drawn=moments, recent=(now or moments[-1],))


def _between_walls(moment: Moment) -> Moment:
    world = moment.world
    return Moment(replace(world, board=Board("bounded", *world.board.size)), moment.past)


def _size(moment: Moment) -> int:
    cells = moment.world.cells
    if isinstance(cells, TreeCells):
        return _CELLS_A_NODE * (len(cells.tree.leaves) + sum(map(len, cells.tree.branches)))
    return population_of(cells)


def _can_be_sent_back(record: Record) -> bool:
    return len(json.dumps(record)) <= limits.UPLOAD_BYTES


def _stored(moment: Moment) -> Record:
    if moment not in _written:
        world, is_small = moment.world, _size(moment) <= _MOST_CELLS_WITH_A_PAST
        # The record has the program once, beside its worlds.
        blank = with_past(world, (), cells=frozenset(), states=NO_STATES, program=None)
        _written[moment] = {
            "blank": _file(blank, "json"),
            "cells": list(map(_file_of, (world.cells, *world.states.bits))),
            "past": list(map(_file_of, moment.past if is_small else past_of(world))),
            "remembers": len(past_of(world)),
        }
    return _written[moment]


def _file_of(cells: Set[Cell]) -> str:
    form = "macrocell" if isinstance(cells, TreeCells) else "rle"
    return _file(replace(empty_world(Setup()), cells=cells), form)


def _file(world: World, form: str) -> str:
    return b64encode(gzip.compress(b"".join(contents([world], form)[0]), 1)).decode()


def _parts(record: Request) -> tuple[Work, list[Moment], Moment | None]:
    given = record.part("work")
    flags = given.has("board_is_chosen"), given.has("is_edited")
    work = Work(given.text("title"), *flags, given.text("id"), given.text("edition"))
    drawn = [_moment(Request(one)) for one in record.items("drawn", least=1)]
    return work, drawn, _moment(record.part("now")) if record.has("now") else None


def _moment(stored: Request) -> Moment:
    cells, *bits = (pattern_in(str(file), _NAME).cells for file in stored.items("cells", least=1))
    past = tuple(pattern_in(str(file), _NAME).cells for file in stored.items("past"))
    blank, remembered = _world(stored.text("blank")), past[: stored.number("remembers")]
    world = with_past(blank, remembered, cells=cells, states=States(cells, bits))
    return Moment(in_tiles_if_modest(world), past)


def _parts_of_version_1(record: Request) -> tuple[Work, list[Moment], Moment | None]:
    """It left out any world that was too large for it."""
    files = [record.text("start")] if record.has("start") else []
    files += map(str, record.items("edits"))
    files += [record.text("now")] if record.has("now") else []
    worlds = list(map(_world, files)) or [empty_world(Setup())]
    moments = [Moment(world, past_of(world)) for world in worlds]
    now = moments.pop() if record.has("now") and len(moments) > 1 else None
    title, board = worlds[0].about.name or Work.title, worlds[0].board
    return Work(title, board.finite, is_edited=True, edition=record.text("edition")), moments, now


def _world(file: str) -> World:
    return world_of(pattern_in(file, _NAME), Setup())
