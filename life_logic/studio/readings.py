"""Read-only requests about a scene. They change nothing, so they can be served during a run."""

from collections.abc import Callable, Set
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from life_logic.api.asking import profile
from life_logic.api.census import census
from life_logic.api.setup import Setup, world_of
from life_logic.errors import LifeLogicError
from life_logic.formats import WRITABLE, writing
from life_logic.language.program import rule_file_of
from life_logic.language.warnings import warnings_of
from life_logic.progress import notify
from life_logic.studio import keeping, reports, selecting, transfer
from life_logic.studio.answers import answers_or_refusal
from life_logic.studio.catalogue import gallery
from life_logic.studio.pieces import Piece, cut_out, turned
from life_logic.studio.request import Request
from life_logic.studio.scene import Scene
from life_logic.studio.simulation import program_in, rule_to_suit
from life_logic.studio.verdicts import comparison, findings
from life_logic.studio.why import why
from life_logic.wording import counted
from life_logic.world import PLANE, Box, Cell, Rule, World, bounding_box
from life_logic.world.bit_planes import changed
from life_logic.world.cells import shifted
from life_logic.world.states import States, states_for

if TYPE_CHECKING:
    from life_logic.census.results import Census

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


def costs(scene: Scene, request: Request) -> dict[str, Any]:
    """What each clause in the editor takes for the next generation."""
    program, now = program_in(request.text("text")), scene.now
    if rule_file_of(program):
        raise LifeLogicError(
            "Cost is counted for each clause, and a rule file has none of its own."
        )
    found = profile(replace(now, rule=rule_to_suit(program, now.rule)), program=program)
    clauses = [cost.as_json() | {"orders": list(map(str, cost.orders))} for cost in found.clauses]
    return {"generation": f"{now.generation:,}", "steps": found.steps, "clauses": clauses}


def census_of(scene: Scene, request: Request) -> dict[str, Any]:
    """A census of the current generation, or of the selected part of it."""
    world, subject = scene.now, f"Generation {scene.now.generation:,}"
    if request.has("ofTheSelection") and scene.selection:
        world = _alone_on_the_plane(world, scene.selection.box)
        subject = f"The selection in generation {world.generation:,}, alone on the plane,"
    found = census(world, program=scene.simulation.program)
    return {
        "summary": f"{subject} {_outcome(found)}",
        "objects": [[one.name or "", f"{one.count:,}", one.apgcode] for one in found.objects],
    }


def _alone_on_the_plane(world: World, box: Box) -> World:
    def part(cells: Set[Cell]) -> Set[Cell]:
        return cut_out(States(cells), box).states.cells

    return changed(world, part, board=PLANE)


def _outcome(found: "Census") -> str:
    if found.unsettled:
        return "does not settle, as far as it was run. Select a part that does, such as a ship."
    if found.died:
        return "dies out." if found.lifespan else "has no live cells."
    objects = counted(sum(one.count for one in found.objects), "object")
    verb = "holds"
    if found.lifespan:
        verb = f"settles after {counted(int(found.lifespan), 'more generation')}, into"
    held = f" And {found.held:,} more would not be the same on the plane." if found.held else ""
    return f"{verb} {objects}.{held}"


READINGS: dict[str, Reading] = {
    "export": export,
    "list_zip": lambda scene, asked: {"patterns": transfer.patterns_in_zip(asked)},
    "copy": copy,
    "preview": preview,
    "check": check,
    "query": answers_or_refusal,
    "compare": lambda scene, asked: comparison(scene, asked.text("text"), asked.text("other")),
    "prove": lambda scene, asked: findings(scene, asked.text("claims"), asked.text("helpers")),
    "cost": costs,
    "census": census_of,
    "thumbnail": lambda scene, asked: reports.thumbnail(keeping.drawn_in(asked.part("kept"))),
    "why": lambda scene, asked: why(scene, asked.cell("cell"), asked.has("next")),
}
