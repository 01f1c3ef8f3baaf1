"""A census of the current generation, or of the selected part of it."""

from collections.abc import Set
from typing import TYPE_CHECKING, Any

from life_logic.api.census import census
from life_logic.studio.pieces import cut_out
from life_logic.studio.scene import Scene
from life_logic.wording import counted
from life_logic.world import PLANE, Box, Cell, World
from life_logic.world.bit_planes import changed
from life_logic.world.states import States

if TYPE_CHECKING:
    from life_logic.census.results import Census


def census_of(scene: Scene, of_the_selection: bool) -> dict[str, Any]:
    world, subject = scene.now, f"Generation {scene.now.generation:,}"
    if of_the_selection and scene.selection:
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
