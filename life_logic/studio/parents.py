"""Find a parent: the searches behind the one button."""

from life_logic.logic.table import truth_table
from life_logic.search.findings import Findings
from life_logic.search.inquiry import Inquiry
from life_logic.search.questions import Predecessor
from life_logic.search.wishes import Wishes
from life_logic.studio.scene import Scene
from life_logic.world import World

_SECONDS_OF_THINNING = 1
_MOST_THINNED = 500  # cells


def parent_of(scene: Scene) -> tuple[World | None, str]:
    """A parent of the present, if one is near, and what to tell the user."""

    def search(wishes: Wishes, orphan: bool = False) -> Findings:
        question = Predecessor(scene.now, orphan=orphan)
        # Not from the cache on disk: no request may cause a file to be written.
        inquiry = Inquiry(question, wishes, scene.law.program, tabulate=truth_table)
        inquiry.run(lambda world: None)
        return inquiry.findings()

    found = search(Wishes())
    if not found.worlds:
        anywhere = found if scene.now.board.finite else search(Wishes(), orphan=True)
        return None, str(found if anywhere.worlds else anywhere)
    parent = found.worlds[0]
    if 0 < parent.population <= _MOST_THINNED:  # a first answer is full of cells that merely die
        fewer = parent.population - 1
        thinner = search(Wishes(max_population=fewer, smallest=True, timeout=_SECONDS_OF_THINNING))
        parent = (parent, *thinner.worlds)[-1]
    return parent, f"Found a parent of {parent.population:,} cells. +1 leads back to the pattern."
