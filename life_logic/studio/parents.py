"""Find a parent: the searches behind the one button."""

from functools import partial

from life_logic.api.searching import find_predecessor
from life_logic.studio.scene import Scene
from life_logic.world import World

_SECONDS_OF_THINNING = 1
_MOST_THINNED = 500  # cells


def parent_of(scene: Scene) -> tuple[World | None, str]:
    """A parent of the present, if one is near, and what to tell the user."""

    search = partial(find_predecessor, scene.now, program=scene.law.program)
    found = search()
    if not found.worlds:
        anywhere = found if scene.now.board.finite else search(orphan=True)
        return None, str(found if anywhere.worlds else anywhere)
    parent = found.worlds[0]
    if 0 < parent.population <= _MOST_THINNED:  # a first answer is full of cells that merely die
        fewer = parent.population - 1
        thinner = search(max_population=fewer, smallest=True, timeout=_SECONDS_OF_THINNING)
        parent = (parent, *thinner.worlds)[-1]
    return parent, f"Found a parent of {parent.population:,} cells. +1 leads back to the pattern."
