"""Which versions of a drawing the browser keeps, and where one piece of work ends.

Each edit makes a version. The one before it stays too, unless the new one makes it redundant.
"""

from life_logic.studio.pieces import overlaid
from life_logic.studio.scene import Moment, Scene
from life_logic.world.cells import population_of
from life_logic.world.tree_cells import TreeCells

_MOST_EDITS, _MOST_EDITED_CELLS = 100, 50_000  # they are sent again after each command
_CELLS_A_NODE = 50  # a quadtree's node takes about as long to write as so many cells


def stored_moments(scene: Scene) -> list[Moment]:
    """The start and the later edits. If the edits are too many or large, only the last is kept."""
    start, *edits = scene.drawn
    is_long = len(edits) > _MOST_EDITS or sum(map(stored_size, edits)) > _MOST_EDITED_CELLS
    return [start, *(edits[-1:] if is_long else edits)]


def stored_size(moment: Moment) -> int:
    cells = moment.world.cells
    if isinstance(cells, TreeCells):
        return _CELLS_A_NODE * (len(cells.tree.leaves) + sum(map(len, cells.tree.branches)))
    return population_of(cells)


def is_blank(scene: Scene) -> bool:
    return not any(moment.world.cells for moment in scene.drawn)


def only_adds(before: Scene, after: Scene) -> bool:
    """Whether an edit keeps the simulation and every cell that had been drawn."""
    if after.simulation is not before.simulation:
        return False
    later = {moment.world.generation: moment.world.states for moment in stored_moments(after)}
    for moment in stored_moments(before):
        was, now = moment.world.states, later.get(moment.world.generation)
        if now is None or (now is not was and overlaid(now, was) != now):
            return False
    return True


def starts_afresh(before: Scene, after: Scene) -> bool:
    """Whether an edit begins another piece of work, as Clear does.

    It does if it goes back past an earlier edit, or takes away most of the cells.
    """
    goes_back = after.drawn[-1].world.generation < before.drawn[-1].world.generation
    return goes_back or 2 * after.now.population < before.now.population
