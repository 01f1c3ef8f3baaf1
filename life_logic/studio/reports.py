"""The session's state as JSON for the page. Numbers that JavaScript might round go as text too."""

from base64 import b64encode
from collections.abc import Iterable, Sequence, Set
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from life_logic import limits
from life_logic.engines.repeats import Repeat
from life_logic.errors import Diagnostic, LifeLogicError, LimitError, TextError
from life_logic.formats.notation import rule_name
from life_logic.language.program import reads_lists
from life_logic.studio.catalogue import base_of, examples_for, kinds_of_shape
from life_logic.studio.request import FAR, Request
from life_logic.studio.scene import Moment, Scene
from life_logic.studio.session import Session
from life_logic.studio.simulation import OWN_SOURCE
from life_logic.wording import counted
from life_logic.world import Box, Cell, Grid, Rule, bounding_box, shapes
from life_logic.world.board import all_kinds_for
from life_logic.world.cells import within
from life_logic.world.packing import states_to_array, to_array
from life_logic.world.tree_cells import TreeCells

_THUMBNAIL_SIDE = 40
_COARSEST = 2**40  # cells outside a quadtree all fit in less, and NumPy's integers hold this


def status(session: Session, scene: Scene) -> dict[str, Any]:
    now, repeat = scene.now, session.run.repeat
    wall_acted_in = scene.recent[-1].wall_acted_in
    return {
        "generation": now.generation,
        "population": now.population,
        "exactly": {"generation": f"{now.generation:,}", "population": f"{now.population:,}"},
        "revision": scene.revision,
        "edition": scene.work.edition,
        "box": bounding_box(now.cells),
        "selection": scene.selection and scene.selection.box,
        "about": asdict(now.about),
        "isStart": now.generation == scene.start.generation,
        "isDrawn": scene.is_drawn,
        "wallActedIn": wall_acted_in and f"{wall_acted_in:,}",
        "verdict": repeat and _verdict(repeat),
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


def simulation(scene: Scene) -> dict[str, Any]:
    """Describes the simulation. `rule` is the computed rule; `lists`, the one the clauses read."""
    lists, board, found = scene.now.rule, scene.now.board, scene.simulation
    computed = found.computed
    table = computed if computed and not computed.table and lists.grid.has_shapes else None
    return {
        "rule": computed and str(computed),
        "name": computed and rule_name(computed),
        "isExact": found.is_exact,
        "lists": str(lists) if reads_lists(found.automaton.program) else None,
        "isBuiltIn": found.automaton.is_built_in,
        "grid": lists.grid,
        "baseGrid": base_of(lists.grid),
        "wideGrid": _wide_grid(lists.grid) if lists.grid.is_wide else None,
        "states": _names_of_states(computed or lists),
        "colours": _colours_of_states(computed or lists),
        "board": {
            "kind": board.kind,
            "columns": board.columns,
            "rows": board.rows,
            "shift": board.shift,
            "leans": board.traits.leans,
        },
        "source": found.automaton.program.source,
        "text": found.automaton.program.text,
        "examples": [one._asdict() for one in examples_for(found.automaton.program, lists.grid)],
        "engine": found.engine.name,
        "runs": found.engine.description,
        "obstacle": found.obstacle,
        "birth": table and _shares(table.birth_shapes, lists.grid),
        "survival": table and _shares(table.survival_shapes, lists.grid),
    }


def _wide_grid(grid: Grid) -> dict[str, Any]:
    """What the catalogue cannot list, as there are too many such grids."""
    cells = "Hexagons" if grid.has_hexagons else "Squares"
    return {
        "title": f"{cells}, {counted(grid.neighbours, 'neighbour')} within range {grid.reach}",
        "boards": all_kinds_for(grid),
    }


def _names_of_states(rule: Rule) -> list[str]:
    if rule.table:
        return [f"{state} {name}".strip() for state, name in enumerate(rule.table.state_names)]
    return ["0 empty", "1 alive", *map(str, range(2, rule.states))]


def _colours_of_states(rule: Rule) -> list[str]:
    """Those that the rule's table gives; "" where the page is to use its own."""
    return list(rule.table.colours) if rule.table else []


def _shares(chosen: Set[int], grid: Grid) -> dict[int, float]:
    """The fraction of each shape's orbit that is chosen. Only MAP rules give other than 0 or 1."""
    orbits = {shape: shapes.orbit(grid, shape) for shape in kinds_of_shape(grid)}
    return {shape: len(orbit & chosen) / len(orbit) for shape, orbit in orbits.items()}


def refusal(error: LifeLogicError) -> dict[str, Any]:
    found = error.faults if isinstance(error, TextError) else ()
    message = str(error)
    if message.startswith(OWN_SOURCE):
        message = message[0].upper() + message[1:]
    return {"message": message, "faults": faults(found)}


def faults(found: Iterable[Diagnostic]) -> list[dict[str, Any]]:
    return [asdict(fault) | {"sentence": str(fault)} for fault in found]


# The picture of the cells that the page has in view


class View(NamedTuple):
    box: Box = Box(0, 0, 0, 0)
    scale: int = 1
    """The side, in cells, of the square that one item of a frame stands for."""


def view_in(request: Request) -> View:
    box, scale = request.box(), request.number("scale", 1, FAR)
    if (box.width // scale + 1) * (box.height // scale + 1) > limits.VIEW_CELLS:
        raise LimitError(f"A view can hold {limits.VIEW_CELLS:,} cells. Zoom in.")
    return View(box, scale)


def frame(moment: Moment, view: View) -> dict[str, Any]:
    """Encodes the part of the view in which anything has lived.

    The frame has three layers of bits, or a byte for each cell if the rule has more states.
    """
    world, none = moment.world, frozenset[Cell]()
    layers = {"alive": world.cells, "before": (*moment.past, none)[0], "trail": moment.trail}
    box, scale = _part_with_life(view, list(layers.values()))
    columns, rows = box.width // scale, box.height // scale
    place = {"left": box.left, "top": box.top, "columns": columns, "rows": rows, "scale": scale}

    def seen(cells: Set[Cell]) -> Set[Cell]:
        return cells if columns and rows else none

    if world.rule.states > 2:
        states = world.states.changed(lambda cells: within(seen(cells), box))
        return place | {"states": b64encode(states_to_array(states, box, scale).data).decode()}
    return place | {
        name: b64encode(np.packbits(to_array(seen(cells), box, scale)).data).decode()
        for name, cells in layers.items()
    }


def thumbnail(drawn: Sequence[Moment]) -> dict[str, Any]:
    """A small picture of the last thing that was drawn, as rows of 0 and 1."""
    world = next((one.world for one in reversed(drawn) if one.world.cells), drawn[0].world)
    rows: list[str] = []
    if whole := bounding_box(world.cells):
        scale = -(-max(whole.width, whole.height) // _THUMBNAIL_SIDE)
        box, scale = _part_with_life(View(whole, scale), [world.cells])
        picture = to_array(world.cells, box, scale).astype(int)
        rows = ["".join(map(str, row)) for row in picture]
    return {"grid": base_of(world.rule.grid), "rows": rows}


def _part_with_life(view: View, layers: list[Set[Cell]]) -> View:
    boxes, (seen, scale) = list(filter(None, map(bounding_box, layers))), view
    if any(isinstance(cells, TreeCells) for cells in layers):
        scale = 2 ** (scale - 1).bit_length()  # so that the items line up with a quadtree's nodes
    else:
        scale = min(scale, _COARSEST)
    left = max(seen.left, min((box.left for box in boxes), default=0)) // scale * scale
    top = max(seen.top, min((box.top for box in boxes), default=0)) // scale * scale
    right = min(seen.right, max((box.right for box in boxes), default=0))
    bottom = min(seen.bottom, max((box.bottom for box in boxes), default=0))
    columns, rows = (max(0, span // scale + 1) for span in (right - left, bottom - top))
    return View(Box(left, top, columns * scale, rows * scale), scale)
