"""The searches behind the Find a parent button."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from life_logic.api.searching import findings_for
from life_logic.errors import LifeLogicError
from life_logic.search.questions import Predecessor
from life_logic.search.search import Findings
from life_logic.studio.scene import Scene
from life_logic.wording import counted
from life_logic.world import PLANE, World

_SECONDS_OF_THINNING, _SECONDS_CLOSE_BY = 1, 10
_MOST_THINNED = 500  # cells
_CLEAR_OF_THE_EDGE = 3  # a close parent reaches two steps out, and its effects one more


def parent_of(scene: Scene) -> tuple[World | None, str]:
    """Returns a predecessor of the current generation (or None), and a message for the user.

    A solver's first answer is littered with cells that just die. So the search tries close to the
    pattern before it looks further out.
    """
    now = scene.now
    parent = _as_on_the_plane(scene) or _close_parent(scene, now)
    if parent is None:
        found = _search(scene, Predecessor(now))
        if not found.worlds:
            anywhere = found if now.board.finite else _search(scene, Predecessor(now, orphan=True))
            return None, str(found if anywhere.worlds else anywhere)
        parent = _thinned(scene, Predecessor(now), found.worlds[0])
    size = counted(parent.population, "cell")
    return parent, f"Found a parent of {size}. +1 leads back to the pattern."


def _as_on_the_plane(scene: Scene) -> World | None:
    """Searches on the plane if the pattern is far from the edges, as the board may be too big."""
    now = scene.now
    if now.board.finite and (now.board.clearance(now.cells) or 0) >= _CLEAR_OF_THE_EDGE:
        with suppress(LifeLogicError):  # not all clauses can run on the plane
            if parent := _close_parent(scene, replace(now, board=PLANE)):
                return replace(parent, board=now.board)
    return None


def _close_parent(scene: Scene, world: World) -> World | None:
    question = Predecessor(world, close=True)
    found = _search(scene, question, timeout=_SECONDS_CLOSE_BY)
    return _thinned(scene, question, found.worlds[0]) if found.worlds else None


def _thinned(scene: Scene, question: Predecessor, parent: World) -> World:
    if not 0 < parent.population <= _MOST_THINNED:
        return parent
    fewer = parent.population - 1
    found = _search(
        scene, question, max_population=fewer, smallest=True, timeout=_SECONDS_OF_THINNING
    )
    return (parent, *found.worlds)[-1]


def _search(scene: Scene, question: Predecessor, **options: Any) -> Findings:
    return findings_for(question, program=scene.simulation.program, **options)
