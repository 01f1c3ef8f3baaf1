"""Read-only requests about a scene. They change nothing, so they can be served during a run."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any

from life_logic.api.setup import Setup, world_of
from life_logic.errors import LifeLogicError
from life_logic.formats import WRITABLE, writing
from life_logic.language.warnings import warnings_of
from life_logic.progress import notify
from life_logic.studio import frames, keeping, reports, selecting, transfer
from life_logic.studio.answers import answers_or_refusal
from life_logic.studio.catalogue import gallery
from life_logic.studio.comparing import comparison
from life_logic.studio.costs import costs
from life_logic.studio.counting import census_of
from life_logic.studio.pieces import Piece, cut_out, turned
from life_logic.studio.proving import findings
from life_logic.studio.request import Request
from life_logic.studio.scene import Scene
from life_logic.studio.simulation import program_in
from life_logic.studio.why import why
from life_logic.world import Rule, bounding_box
from life_logic.world.cells import shifted
from life_logic.world.states import states_for

Reading = Callable[[Scene, Request], dict[str, Any]]

_MOST_PREVIEWED = 5_000  # cells of a pattern that is being placed


def export(scene: Scene, request: Request) -> dict[str, Any]:
    world = scene.start if request.choice("which", ("start", "now")) == "start" else scene.now
    form = request.choice("format", (*WRITABLE, *writing.PICTURES))
    return {"data": transfer.exported(scene, world, form), "generation": str(world.generation)}


def copy(scene: Scene, request: Request) -> dict[str, Any]:
    piece = selecting.copied(scene)
    box = bounding_box(piece.states.cells)
    if box is None:
        raise LifeLogicError("The selection has no live cells, so there is nothing to copy.")
    text = transfer.as_rle(scene, cut_out(piece.states, box))
    return {"text": text, "population": len(piece.states)}


def stamp_in(request: Request) -> tuple[Piece, Rule | None, tuple[str, ...]]:
    """Returns the piece to place, from the gallery or a file, with its rule and notices."""
    if request.has("data"):
        pattern = transfer.pattern_sent(request)
    else:
        pattern = gallery()[request.choice("name", tuple(gallery()))]
    if pattern.is_inverted or pattern.has_boundary:  # its stored cells do not tell all
        pattern = replace(pattern, cells=world_of(pattern, Setup()).cells)
    box = None if pattern.is_of_the_cube else bounding_box(pattern.cells)
    if box is None:
        raise LifeLogicError(f"There are no cells of a flat grid in {request.text('name')}.")
    return cut_out(states_for(pattern.cells, pattern.states), box), pattern.rule, pattern.notices


def preview(scene: Scene, request: Request) -> dict[str, Any]:
    """Where a pattern's cells would go, if it were placed at [0,0]."""
    (piece, rule, notices), symmetry = stamp_in(request), request.symmetry(scene.now.rule.grid)
    box = selecting.held_at(scene, piece, symmetry, (0, 0)).box
    cells = shifted(turned(piece, symmetry).states.cells, box.left, box.top)
    notify(*notices)
    return {"box": box, "cells": list(islice(cells, _MOST_PREVIEWED)), "rule": rule and str(rule)}


def check(scene: Scene, request: Request) -> dict[str, Any]:
    """The warnings about a program's text. A program with errors raises, as it does on Apply."""
    warnings = warnings_of(program_in(request.text("text")), scene.now.rule.grid)
    return {"warnings": reports.faults(warnings)}


READINGS: dict[str, Reading] = {
    "export": export,
    "list_zip": lambda scene, asked: {"patterns": transfer.patterns_in_zip(asked)},
    "copy": copy,
    "preview": preview,
    "check": check,
    "query": answers_or_refusal,
    "compare": lambda scene, asked: comparison(scene, asked.text("text"), asked.text("other")),
    "prove": lambda scene, asked: findings(scene, asked.text("claims"), asked.text("helpers")),
    "cost": lambda scene, asked: costs(scene, asked.text("text")),
    "census": lambda scene, asked: census_of(scene, asked.has("ofTheSelection")),
    "thumbnail": lambda scene, asked: frames.thumbnail(keeping.drawn_in(asked.part("kept"))),
    "why": lambda scene, asked: why(scene, asked.cell("cell"), asked.has("next")),
}
