"""A static check that a program treats all places alike, and of how far it looks.

It never samples, and where it cannot tell it says no.
"""

from functools import lru_cache, partial
from typing import NamedTuple

from life_logic import cache
from life_logic.datalog.rulebook import rulebook
from life_logic.errors import Fault, Place
from life_logic.language.program import Program
from life_logic.transition.cache import entry_for
from life_logic.transition.geometry import ignores_joins, own_geometry, tells_cells_apart
from life_logic.wording import counted
from life_logic.world import PLANE, Rule
from life_logic.world.grids import distance_on, origin_of


class Locality(NamedTuple):
    reach: int | None
    """How many columns or rows away the program can look; None if places may differ for it."""
    reason: Fault | None
    """Why its fate does not follow from a cell's immediate neighbours; None if it does."""
    own_geometry: Fault | None = None
    """Where it finds cells by their coordinates, which know nothing of a board's joins."""
    tells_cells_apart: Fault | None = None
    """Where it can notice that two directions lead to one cell, as they do on a tiny torus."""
    looks_back: Fault | None = None
    """Where it asks who sees a cell, which on a twisted board is not whom the cell sees."""
    memory: Place | None = None
    """Where it asks about an earlier generation."""


_PLAINLY_LOCAL = Locality(1, None)


@lru_cache(maxsize=256)
def locality(program: Program, rule: Rule) -> Locality:
    """How far a program looks, given this rule's grid and lists."""
    entry = entry_for("local", program, rule)
    if cache.read(entry):
        return _PLAINLY_LOCAL
    found = _checked(program, rule)
    if found == _PLAINLY_LOCAL:  # any other answer quotes the program's file, so it is not kept
        cache.write(entry, b"yes")
    return found


def _checked(program: Program, rule: Rule) -> Locality:
    from life_logic.transition.sight import not_local, sight_of_the_goal  # a kept one needs none

    book = rulebook(PLANE, rule, program)
    sight = sight_of_the_goal(book)
    if isinstance(sight, Fault):
        return Locality(None, sight)
    reason = looks_back = None
    farthest = max(sight.cells, key=partial(distance_on, rule.grid), default=origin_of(rule.grid))
    if distance_on(rule.grid, farthest) > 1:
        steps = counted(distance_on(rule.grid, farthest), "step")
        reason = not_local(sight.cells[farthest], f"looks at cells {steps} away")
    if sight.looks_back:
        looks_back = Fault(sight.looks_back, "this asks for the neighbours of another cell")
    return Locality(
        max(1, sight.reach),
        reason,
        own_geometry(book),
        tells_cells_apart(book),
        looks_back,
        sight.memory,
    )


def brings_own_geometry(program: Program, rule: Rule) -> bool:
    """Whether it finds cells by arithmetic alone, local or not."""
    return ignores_joins(program) and own_geometry(rulebook(PLANE, rule, program)) is not None
