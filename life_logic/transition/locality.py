"""Static checks of whether a program treats all places alike, and of how far it looks.

They never sample, and answer "not local" when in doubt. A program that keeps its cells whole and
only follows `neighbour` cannot tell a torus from the plane. A cell that is written as two arguments
is still whole, while they always stand together.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from life_logic import cache
from life_logic.datalog.linking import LinkedProgram, link
from life_logic.errors import Diagnostic, Place
from life_logic.language.clauses import Clause, Comparison, Goal, parts, variables
from life_logic.language.program import Program, grid_suited_by, rule_file_of
from life_logic.language.sorts import Sort, coordinates_in
from life_logic.language.terms import Term, Variable
from life_logic.transition.cache import entry_for
from life_logic.wording import counted
from life_logic.world import PLANE, Board, Rule

if TYPE_CHECKING:
    from life_logic.transition.dependencies import Dependencies

_Whole = tuple[Variable, ...]
"""A cell: one variable, or one for each of its numbers."""


class Locality(NamedTuple):
    reach: int | None
    """How many columns or rows away the program can look; None if position may matter to it."""
    reason: Diagnostic | None
    """Why a cell's immediate neighbours do not determine its next state; None if they do."""
    own_geometry: Diagnostic | None = None
    """Where the program finds cells by their coordinates, which ignore a board's joins."""
    tells_cells_apart: Diagnostic | None = None
    """Where the program can detect that two directions lead to one cell, as on a tiny torus."""
    looks_back: Diagnostic | None = None
    """Where the program asks for another cell's neighbours, which matters on a twisted board."""
    memory: Place | None = None
    """Where the program reads an earlier generation."""


_PLAINLY_LOCAL = Locality(1, None)


@lru_cache(maxsize=256)
def locality(program: Program, rule: Rule) -> Locality:
    """How far a program looks, given this rule's grid and lists."""
    if rule_file_of(program):  # its clauses see other cells only through `neighbour`
        return _PLAINLY_LOCAL
    entry = entry_for("local", program, rule)
    if cache.read(entry):
        return _PLAINLY_LOCAL
    found = _checked(program, rule)
    if found == _PLAINLY_LOCAL:  # any other answer quotes the program's file, so it is not kept
        cache.write(entry, b"yes")
    return found


def _checked(program: Program, rule: Rule) -> Locality:
    from life_logic.transition import dependencies  # a kept one needs none

    linked = link(PLANE, rule, program)
    found = dependencies.dependencies_of_the_goal(linked)
    if isinstance(found, Diagnostic):
        return Locality(None, found)
    reason = None
    farthest = max(found.cells, key=rule.grid.distance, default=rule.grid.origin)
    if rule.grid.distance(farthest) > 1:
        steps = counted(rule.grid.distance(farthest), "step")
        reason = dependencies.not_local(found.cells[farthest], f"looks at cells {steps} away")
    return locality_given(found, linked, linked.goal)._replace(reason=reason)


def locality_given(found: "Dependencies", linked: LinkedProgram, asked: str) -> Locality:
    """That of a relation which treats all places alike, with no `reason` filled in."""
    cause = "this asks for the neighbours of another cell"
    return Locality(
        max(1, found.reach),
        None,
        own_geometry(linked, asked),
        tells_cells_apart(linked, asked),
        Diagnostic(found.looks_back, cause) if found.looks_back else None,
        found.memory,
    )


# Whether a program can detect a board's joins.


@lru_cache(maxsize=64)
def ignores_joins(program: Program) -> bool:
    """Whether the program never uses the relations that join a board's edges."""
    grid = grid_suited_by(program)
    torus = Board("torus", *(3,) * grid.dimensions)
    linked = link(torus, Rule.from_counts((), (), grid), program)
    return linked.relations.used_by([linked.goal]).isdisjoint(linked.joins)


def brings_own_geometry(program: Program, rule: Rule) -> bool:
    """Whether the program finds cells by arithmetic alone, local or not."""
    return ignores_joins(program) and own_geometry(link(PLANE, rule, program)) is not None


def own_geometry(linked: LinkedProgram, asked: str = "") -> Diagnostic | None:
    """Where the goal, or the `asked` relation, takes a cell apart or puts cells in order."""
    for clause, sorts in _clauses(linked, asked or linked.goal):
        partners: dict[Variable, _Whole] = {}
        for goal in (clause.head, *clause.body):
            cells = _cells_in(parts(goal), sorts, linked.own.dimensions)
            if (
                cells is None
                or _computes(goal, sorts)
                or any(
                    partners.setdefault(variable, cell) != cell
                    for cell in cells
                    for variable in cell
                )
            ):
                place = goal.place if goal.place.line else clause.place
                return Diagnostic(place, "this finds cells by their columns and rows")
        if clause.aggregate:
            counted = tuple(clause.aggregate.counted)
            if _cells_in(counted, sorts, linked.own.dimensions) is None or (
                clause.aggregate.kind != "len_" and coordinates_in(sorts[clause.aggregate.value])
            ):
                return Diagnostic(clause.place, "this takes a total of columns or rows")
    return None


def tells_cells_apart(linked: LinkedProgram, asked: str = "") -> Diagnostic | None:
    """Where the program can detect that two paths lead to the same cell; None if it cannot.

    It cannot if each clause links its cells into a tree, and never counts or groups them.
    """
    dimensions = linked.own.dimensions
    for clause, sorts in _clauses(linked, asked or linked.goal):
        if _counts_cells(clause, sorts, dimensions) or _has_a_loop(clause, sorts, dimensions):
            return Diagnostic(clause.place, "this clause compares or counts cells")
    return None


def _clauses(linked: LinkedProgram, asked: str) -> Iterator[tuple[Clause, Mapping[Variable, Sort]]]:
    own = linked.own
    for clause in own.clauses_of(own.used_by([asked])):
        yield clause, own.scope_of(clause).sorts


def _cells_in(
    terms: tuple[Term, ...], sorts: Mapping[Variable, Sort], dimensions: int
) -> list[_Whole] | None:
    """The cells in some terms; None if a coordinate appears apart from the rest of its cell."""
    cells: list[_Whole] = []
    begun: _Whole = ()
    for leaf in _leaves(terms):
        count = coordinates_in(sorts[leaf]) if isinstance(leaf, Variable) else 0
        if count == 1 and isinstance(leaf, Variable) and not isinstance(sorts[leaf], tuple):
            begun = (*begun, leaf)
            if len(begun) == dimensions:
                cells.append(begun)
                begun = ()
        elif begun or count % dimensions:
            return None
        elif count and isinstance(leaf, Variable):
            cells.append((leaf,))
    return None if begun else cells


def _leaves(terms: tuple[Term, ...]) -> Iterator[Term]:
    for term in terms:
        yield from _leaves(parts(term)) if parts(term) else [term]


def _computes(goal: Goal, sorts: Mapping[Variable, Sort]) -> bool:
    """Whether a goal does more with coordinates than match whole cells."""
    if not isinstance(goal, Comparison):
        return False
    holds_coordinates = any(coordinates_in(sorts[variable]) for variable in variables(goal))
    sides = (goal.left, goal.right)
    are_whole = all(
        isinstance(side, tuple | str)
        or (isinstance(side, Variable) and isinstance(sorts[side], tuple))
        for side in sides
    )
    return holds_coordinates and not (goal.operator in ("==", "!=", "in", "not in") and are_whole)


def _counts_cells(clause: Clause, sorts: Mapping[Variable, Sort], dimensions: int) -> bool:
    if clause.aggregate is None:
        return False
    keys = sum(coordinates_in(sorts[variable]) for variable in variables(clause.head))
    return keys > dimensions or any(coordinates_in(sorts[v]) for v in clause.aggregate.counted)


def _has_a_loop(clause: Clause, sorts: Mapping[Variable, Sort], dimensions: int) -> bool:
    groups: dict[_Whole, set[_Whole]] = {}
    for goal in clause.body:
        tied = _cells_in(parts(goal), sorts, dimensions) or []
        if any(
            coordinates_in(sorts[cell[0]]) > dimensions for cell in tied
        ):  # a list of several cells
            return True
        if len(tied) > 1:
            apart = [groups.get(cell, {cell}) for cell in tied]
            joined = set().union(*apart)
            if len(joined) < sum(map(len, apart)):
                return True
            groups |= dict.fromkeys(joined, joined)
    return False
