"""Questions about the unbounded plane, whose cells cannot all be listed.

Any cell that a question names or works out is on the plane, so most questions are answered exactly.
The trouble is a *walk*: a goal such as dead(Cell) that would go through every cell. It is not
needed where nothing holds in empty space, or where the question bounds the cell. Any other walk
lists only the cells near life, and the answer is not complete. One that would make an answer false
is refused.
"""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import replace
from functools import reduce
from graphlib import TopologicalSorter
from itertools import count, product
from math import inf, prod
from typing import Any, NamedTuple, cast

from life_logic import limits
from life_logic.datalog.database import Pattern, Row
from life_logic.datalog.effort import asks_for_wide_neighbours
from life_logic.datalog.linking import LinkedProgram
from life_logic.datalog.model import hand_over
from life_logic.datalog.order import Mode, Ordering, Visits
from life_logic.datalog.solver import Solver
from life_logic.errors import Diagnostic, LifeLogicError, LimitError
from life_logic.language.check.relations import Relations
from life_logic.language.clauses import Atom, Clause, Comparison, Goal, atoms, subterms, variables
from life_logic.language.modes import QUESTION, bound_on_entry
from life_logic.language.sorts import coordinates_in
from life_logic.language.terms import MADE_UP, Between, Term, Variable
from life_logic.progress import notify
from life_logic.queries.bounds import Bounds, Known, bound_on
from life_logic.queries.intervals import Bound, Impossible, Interval, hull, size_of
from life_logic.queries.local_relations import LocalRelations, Solution
from life_logic.transition.locality import locality
from life_logic.wording import give_a_size
from life_logic.world import Board, Cell, World
from life_logic.world.bit_planes import footprint

_SHORT_RANGE = 50
_NEVER = Comparison("==", 0, 1)


class _Walk(Exception):
    pass


class _Ranged(NamedTuple):
    relations: Relations
    """The linked relations with the ranges added. The query's answers are unchanged."""
    most_answers: Any
    """How many answers the question can have at most; infinity if that is not known."""
    walked: tuple[Bound, ...]
    """The bounds on each argument that a goal would have walked the plane for."""


def solved_on_the_plane(question: Clause, linked: LinkedProgram, world: World) -> Solution:
    margin = 2 * _reach_of_the_question(linked)
    listed = world.board.around({*footprint(world), *_cells_named(linked)}, margin)
    if exact := _without_a_walk(question, linked.relations, linked, world, listed):
        return exact

    ranged = _with_ranges(linked, world)
    listed |= world.board.around(_cells_at_the_bounds(ranged.walked, linked.own.dimensions), margin)
    local = LocalRelations(linked, world, listed)
    relations = local.as_tables()
    near = local.solved(question, _open_solver(relations, linked, world, listed, local.walk))
    if not local.has_walked:
        return near
    if exact := _without_a_walk(question, ranged.relations, linked, world, listed):
        return exact

    _Walks(relations, linked, local).refuse_if_counted(question)
    if len(near.rows) == ranged.most_answers:
        return near
    _refuse_if_misleading(near, ranged, world.board)
    notify(
        f"The {world.board.kind} has no end, and there may be no end to the answers. Listed are "
        f"those for the cells within {margin} columns and rows of a live cell, or of a place that "
        "the question names."
    )
    return near._replace(complete=False)


def _reach_of_the_question(linked: LinkedProgram) -> int:
    if linked.rule.grid.is_wide and not asks_for_wide_neighbours(linked, QUESTION):
        return 1
    return locality(linked.program, linked.rule).reach or linked.rule.grid.reach


def _refuse_if_misleading(near: Solution, ranged: _Ranged, board: Board) -> None:
    """Raise if a partial answer is empty, or the query is bounded but has too many candidates."""
    if limits.RANGE < ranged.most_answers < inf:
        raise LimitError(
            f"The bounds of this question leave {ranged.most_answers:,} answers to try, and the "
            f"limit is {limits.RANGE:,}. Narrow them."
        )
    if not near.rows:
        raise LifeLogicError(
            "No answer lies near life, and to find one further out this question would have to go "
            f"through every cell of the unbounded {board.kind}. Bound its columns and rows on both "
            f"sides. Or else: {give_a_size()}"
        )


def _without_a_walk(
    question: Clause, relations: Relations, linked: LinkedProgram, world: World, listed: Set[Cell]
) -> Solution | None:
    solver = _open_solver(relations, linked, world, listed, _refuse_to_walk)
    try:
        return Solution(solver.rows(question, ()), [solver])
    except _Walk:
        return None


def _refuse_to_walk() -> Iterable[Cell]:
    raise _Walk


def _open_solver(
    relations: Relations,
    linked: LinkedProgram,
    world: World,
    listed: Set[Cell],
    walk: Callable[[], Iterable[Cell]],
) -> Solver:
    def cells_like(pattern: Pattern) -> Iterable[Row]:
        return [(cell,) for cell in walk()] if pattern[0] is None else [cast(Row, pattern)]

    solver = Solver(relations, linked.facts)
    solver.cells_in_play = len(listed)
    hand_over(world, linked, solver)
    solver.supply("near_life", cells_like)
    return solver


def _cells_named(linked: LinkedProgram) -> set[Cell]:
    terms = (term for goal in linked.own.flat[QUESTION][0].body for term in subterms(goal))
    return {
        cast(Cell, term)
        for term in terms
        if isinstance(term, tuple)
        and [type(item) for item in term] == [int] * linked.own.dimensions
    }


def _cells_at_the_bounds(walked: Sequence[Bound], dimensions: int) -> set[Cell]:
    """Cells where a walk's bounds begin and end, since those may be far from life."""
    cells: set[Cell] = set()
    for bound in walked:
        if isinstance(bound, tuple) and len(bound) == dimensions:
            numbers = list(map(_numbers_to_try, bound))
            if any(numbers):
                cells.update(product(*(some or [0] for some in numbers)))
    return cells


def _numbers_to_try(bound: Bound) -> Sequence[int]:
    if not isinstance(bound, Interval):
        return []
    if size_of(bound) <= _SHORT_RANGE:
        return range(bound.least, bound.most + 1)
    return [end for end in bound.ends if abs(end) < inf]


class _Walks:
    """Follows the order in which goals are asked, to find where the walks are."""

    def __init__(self, relations: Relations, linked: LinkedProgram, local: LocalRelations) -> None:
        self._relations, self._local, self._kind = relations, local, linked.board.kind
        self._ordering = Ordering(relations, linked.facts)
        self._known: dict[tuple[str, Mode, tuple[int, ...]], bool] = {}

    def refuse_if_counted(self, clause: Clause, mode: Mode = ()) -> bool:
        """Return whether a clause walks. Raises if it walks under an aggregate or a negation."""
        walks = False
        for step in self._ordering.plan(clause, mode):
            goal = step.goal
            if isinstance(goal, Atom) and self._walks(goal, step.mode, step.clauses):
                walks = True
                if goal.negated or clause.aggregate:
                    cause = (
                        f"this would have to go through every cell of the unbounded {self._kind}"
                    )
                    raise LifeLogicError(str(Diagnostic(goal.place, cause, give_a_size())))
        return walks

    def _walks(self, atom: Atom, mode: Mode, fitting: tuple[int, ...]) -> bool:
        name = atom.name
        if name == "near_life":
            return not mode[0]
        if name in self._local.names:
            return name in self._local.walked and not self._local.is_anchored(name, mode)
        clauses = self._relations.flat.get(name, ())
        if name in self._relations.stratum_of:  # a recursion is derived whole, whatever is asked
            inputs = self._relations.inputs.get(name, ())
            mode = tuple(position in inputs for position in range(len(mode)))
            fitting = tuple(range(len(clauses)))
        if (name, mode, fitting) not in self._known:
            self._known[name, mode, fitting] = False
            found = [self.refuse_if_counted(clauses[number], mode) for number in fitting]
            self._known[name, mode, fitting] = any(found)
        return self._known[name, mode, fitting]


# Ranges in place of walks. `dead([C, 0]) & (C >= 0) & (C < 10)` would go through every cell. With
# the goal `C in 0..9` added it has the same answers, and asks about ten cells.


def _with_ranges(linked: LinkedProgram, world: World) -> _Ranged:
    """Add ranges from the query downwards, so that each relation gets its callers' bounds."""
    relations, bounds = linked.relations, Bounds(linked, world)
    planner, flat, most_answers = _Planner(linked), dict(relations.flat), 0
    called_with: dict[str, Bound] = {QUESTION: None}
    for name in _callers_first(linked.own):
        if name in relations.stratum_of:  # a recursion is derived whole
            called_with[name] = None
        clauses = []
        for clause in relations.flat[name]:
            known = _known_in(clause, called_with, bounds)
            clauses.append(planner.with_ranges(clause, known))
            if known is None:
                continue
            if name == QUESTION:
                most_answers = size_of(bound_on(clause.head.arguments, known))
            for atom in atoms(clause.body):
                keys = atom.arguments[:-1] if relations.is_aggregate(atom.name) else atom.arguments
                here = bound_on(keys, known)
                called_with[atom.name] = hull(called_with.get(atom.name, here), here)
        flat[name] = tuple(clauses)
        if len(clauses) > 1 and name not in relations.stratum_of:
            flat[name] = _with_ranges_apart(flat[name], bounds)
    return _Ranged(replace(relations, flat=flat), most_answers, tuple(planner.walked))


def _with_ranges_apart(clauses: tuple[Clause, ...], bounds: Bounds) -> tuple[Clause, ...]:
    """Give each clause its own ranges, if one range over all the clauses would be too large.

    These bounds do not depend on the callers, so the relation's meaning is unchanged.
    """
    ranged, heads = [], []
    for clause in clauses:
        known = _known_in(clause, {clause.head.name: None}, bounds) or {}
        finite = {v: known[v] for v in variables(clause.head) if size_of(known.get(v)) < inf}
        if size_of(tuple(finite.values())) > limits.RANGE:
            return clauses
        ranges = (goal for one in finite.items() for goal in _goals_that_list(*one))
        ranged.append(replace(clause, body=(*clause.body, *ranges)))
        heads.append(bound_on(clause.head.arguments, known))
    sizes = map(size_of, cast(tuple[Bound, ...], reduce(hull, heads)))
    return tuple(ranged) if prod(size for size in sizes if size < inf) > limits.RANGE else clauses


def _known_in(clause: Clause, called_with: dict[str, Bound], bounds: Bounds) -> Known | None:
    """Bounds on a clause's variables; None if the clause cannot contribute to an answer."""
    if clause.head.name not in called_with:
        return None
    try:
        return bounds.in_clause(clause, called_with[clause.head.name])
    except Impossible:
        return None


def _callers_first(own: Relations) -> list[str]:
    names = sorted(own.used_by([QUESTION]) & own.flat.keys())
    callers: dict[str, set[str]] = {name: set() for name in names}
    for name in names:
        for called in own.calls[name]:
            if called in callers and called not in own.stratum_of:
                callers[called].add(name)
    return list(TopologicalSorter(callers).static_order())


class _Planner:
    def __init__(self, linked: LinkedProgram) -> None:
        self._relations, self._ordering = linked.relations, Ordering(linked.relations, linked.facts)
        self.walked: list[Bound] = []

    def with_ranges(self, clause: Clause, known: Known | None) -> Clause:
        """The clause with a range for each bounded variable that it would walk the plane for.

        A relation's arguments get their ranges from its callers, which know as much. A range in
        the clause itself would make it false outside that range, and so its negation true.
        """
        name = clause.head.name
        is_asked_whole = name == QUESTION or name in self._relations.stratum_of
        inputs = bound_on_entry(clause, self._relations.inputs)
        given = inputs if is_asked_whole else set(variables(clause.head))
        ranges, tries = list[Goal](), 1
        while arguments := self._walked_for(clause.body, given):
            if known is None:
                return replace(clause, body=(_NEVER, *clause.body))
            self.walked += [bound_on(argument, known) for argument in arguments]
            open_ones = [variable for variable in variables(*arguments) if variable not in given]
            fitting = [v for v in open_ones if tries * size_of(known.get(v)) <= limits.RANGE]
            if not fitting:
                break
            variable = fitting[0]
            ranges += _goals_that_list(variable, known[variable])
            given, tries = {*given, variable}, tries * size_of(known[variable])
        return replace(clause, body=(*clause.body, *ranges))

    def _walked_for(self, goals: tuple[Goal, ...], given: set[Variable]) -> list[Term]:
        """The unknown cells, columns and rows of the first goal that may walk the plane."""
        for step in self._ordering.ordered(goals, given):
            goal = step.goal
            if isinstance(goal, Atom) and step.cost.visits != Visits.LIVE_CELLS:
                sorts = self._relations.signatures[goal.name]
                unknown = [
                    argument
                    for argument, sort, is_known in zip(
                        goal.arguments, sorts, step.mode, strict=True
                    )
                    if coordinates_in(sort) and not is_known
                ]
                if unknown:
                    return unknown
        return []


def _goals_that_list(variable: Variable, bound: Bound) -> list[Goal]:
    """Goals that give the variable each value within a finite bound."""
    goals: list[Goal] = []
    names = (Variable(f"{variable.name}{MADE_UP}part{number}") for number in count())

    def pattern(part: Bound) -> Term:
        if isinstance(part, tuple):
            return tuple(map(pattern, part))
        if isinstance(part, Interval):
            goals.append(Comparison("in", name := next(names), Between(*part.ends)))
            return name
        return str(part)

    whole = pattern(bound)
    return [*goals, Comparison("==", variable, whole)]
