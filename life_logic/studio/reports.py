"""What the page is told: the state of its session, and the cells that it has in view."""

from base64 import b64encode
from collections.abc import Set
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from life_logic import limits
from life_logic.analysis.repeats import Repeat
from life_logic.analysis.watch import touches_edge
from life_logic.errors import LifeLogicError, LimitError, TextError
from life_logic.formats.notation import rule_name
from life_logic.language.program import reads_lists
from life_logic.studio.catalogue import kinds_of_shape
from life_logic.studio.request import Request
from life_logic.studio.scene import Moment, Scene
from life_logic.studio.session import Session
from life_logic.world import Box, Cell, bounding_box, shapes
from life_logic.world.packing import to_array

_FAR = 100 * limits.COORDINATE


class View(NamedTuple):
    box: Box = Box(0, 0, 0, 0)
    scale: int = 1
    """How many cells, each way, one bit of a frame stands for."""


def view_in(request: Request) -> View:
    corner = (request.number(name, -_FAR, _FAR) for name in ("left", "top"))
    size = (request.number(name, 0, _FAR) for name in ("width", "height"))
    box, scale = Box(*corner, *size), request.number("scale", 1, _FAR)
    if (box.width // scale + 1) * (box.height // scale + 1) > limits.VIEW_CELLS:
        raise LimitError(f"A view can hold {limits.VIEW_CELLS:,} cells. Zoom in.")
    return View(box, scale)


def frame(moment: Moment, view: View) -> dict[str, Any]:
    """The part of the view in which anything has lived, as three layers of bits."""
    layers = {"alive": moment.world.cells, "before": moment.before, "trail": moment.trail}
    boxes, (seen, scale) = list(filter(None, map(bounding_box, layers.values()))), view
    left = max(seen.left, min((box.left for box in boxes), default=0)) // scale * scale
    top = max(seen.top, min((box.top for box in boxes), default=0)) // scale * scale
    right = min(seen.right, max((box.right for box in boxes), default=0))
    bottom = min(seen.bottom, max((box.bottom for box in boxes), default=0))
    columns, rows = (max(0, span // scale + 1) for span in (right - left, bottom - top))
    box = Box(left, top, columns * scale, rows * scale)

    def bits(cells: Set[Cell]) -> str:
        array = to_array(cells if columns and rows else frozenset(), box, scale)
        return b64encode(np.packbits(array).tobytes()).decode()

    place = {"left": left, "top": top, "columns": columns, "rows": rows, "scale": scale}
    return place | {name: bits(cells) for name, cells in layers.items()}


def status(session: Session, scene: Scene) -> dict[str, Any]:
    now = scene.now
    return {
        "generation": now.generation,
        "start": scene.start.generation,
        "revision": [session.edits, now.generation],
        "population": now.population,
        "box": bounding_box(now.cells),
        "about": asdict(now.about),
        "isDrawn": scene.is_drawn,
        "atEdge": touches_edge(now),
        "verdict": session.repeat and _verdict(session.repeat),
        "canUndo": bool(session.done),
        "canRedo": bool(session.undone),
    }


def _verdict(repeat: Repeat) -> str:
    across, down = repeat.displacement
    return {
        "extinct": "The pattern has died out.",
        "still life": "The pattern has settled: a still life, period 1.",
        "oscillator": f"The pattern cycles with period {repeat.period}.",
        "spaceship": f"A spaceship: period {repeat.period}, moving ({across},{down}).",
    }[repeat.kind]


def law(scene: Scene) -> dict[str, Any]:
    rule, board, found = scene.now.rule, scene.now.board, scene.law
    table = found.table
    return {
        "rule": str(rule),
        "grid": rule.grid,
        "board": {
            "kind": board.kind,
            "columns": board.columns,
            "rows": board.rows,
            "leans": board.traits.leans,
        },
        "source": found.clauses.source,
        "text": found.clauses.text,
        "readsLists": reads_lists(found.clauses),
        "computes": table and rule_name(table),
        "engine": found.engine.name,
        "runs": found.engine.description,
        "obstacle": found.obstacle,
        "birth": table and _shares(table.birth_shapes, rule.grid),
        "survival": table and _shares(table.survival_shapes, rule.grid),
    }


def _shares(chosen: Set[int], grid: str) -> dict[int, float]:
    """For each kind of shape, how much of it is chosen. Only a MAP rule has shares between."""
    orbits = {shape: shapes.orbit(grid, shape) for shape in kinds_of_shape(grid)}
    return {shape: len(orbit & chosen) / len(orbit) for shape, orbit in orbits.items()}


def refusal(error: LifeLogicError) -> dict[str, Any]:
    faults = error.faults if isinstance(error, TextError) else ()
    return {"message": str(error), "faults": list(map(asdict, faults))}
