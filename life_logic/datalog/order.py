"""Join ordering: orders a clause's goals for the mode in which it is called.

A relation has no direction, but pyDatalog runs goals from left to right. `neighbour` is asked both
from the cell and from its neighbour, and each way needs its own order to stay linear in the board.
The order changes the time taken, never the answers.
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache
from math import inf
from typing import NamedTuple

from life_logic.datalog.linking import Facts
from life_logic.datalog.nearness import implied_goals
from life_logic.language.check.relations import Relations
from life_logic.language.clauses import Atom, Clause, Comparison, Goal, atoms, subterms, variables
from life_logic.language.modes import awaited
from life_logic.language.sorts import coordinates_in
from life_logic.language.terms import DIVISIONS, Arithmetic, Between, Range, Term, Variable
from life_logic.language.vocabulary import RULE_LISTS

Mode = tuple[bool, ...]
"""Which arguments are bound when a relation is called."""

NEW = " (new)"
"""The suffix of a delta relation: the last round's new facts. They are few, so are joined first."""

_SHORT_TABLE = 26
_SAME_ON_ANY_BOARD = ("step", "lap_shift")  # they walk a wide grid's range, and not the board
_READ_FIRST = ("birth_config", "survival_config")  # however long, they spare a visit to empty space


class Visits(IntEnum):
    LIVE_CELLS = 0
    MAYBE_ALL_CELLS = 1
    ALL_CELLS = 2


class Cost(NamedTuple):
    degree: float = 0
    """The work grows as the board's area to this power; inf if the mode is not allowed."""
    visits: Visits = Visits.LIVE_CELLS


class Step(NamedTuple):
    goal: Goal
    cost: Cost
    mode: Mode = ()
    clauses: tuple[int, ...] = ()
    """The indices of the relation's clauses that can match the goal's constants."""


def mode_of(atom: Atom, bound: Set[Variable]) -> Mode:
    return tuple(bound >= set(variables(argument)) for argument in atom.arguments)


def bound_by(clause: Clause, mode: Mode) -> set[Variable]:
    """The variables that are bound on entry to a clause called in this mode."""
    return set(
        variables(*(a for a, known in zip(clause.head.arguments, mode, strict=False) if known))
    )


class Ordering:
    """A greedy planner: picks the cheapest goal that can run next, or on a tie the first."""

    def __init__(self, relations: Relations, facts: Facts, long_table_degree: float = 1) -> None:
        """`long_table_degree` is the cost degree of scanning a long table of facts."""
        self._relations, self._facts, self._long_table_degree = relations, facts, long_table_degree
        self._costs: dict[tuple[str, Mode, tuple[int, ...]], Cost] = {}
        self._plans: dict[tuple[int, frozenset[Variable]], tuple[Clause, list[Step]]] = {}
        self._delicate: dict[str, bool] = {}
        self._library = relations.library and _ordering_of(relations.library, long_table_degree)

    def plan(self, clause: Clause, mode: Mode) -> list[Step]:
        """The ordered steps of a flat clause in this mode, including any implied goals."""
        if self._library and self._library._has(clause):
            return self._library.plan(clause, mode)
        known = frozenset(bound_by(clause, mode))
        if (id(clause), known) not in self._plans:
            implied = implied_goals(clause, self._relations) if self._has(clause) else ()
            self._plans[id(clause), known] = clause, self.ordered(clause.body + implied, known)
        return self._plans[id(clause), known][1]

    def ordered(self, goals: tuple[Goal, ...], known: Set[Variable]) -> list[Step]:
        waiting, bound, order = list(goals), set(known), list[Step]()
        possible: dict[Term, Set[Term]] = {}
        while waiting:
            choices = list(self._choices(waiting, bound, possible))
            if not choices:
                return [*order, Step(waiting[0], Cost(inf))]
            _, position, step = min(choices, key=lambda choice: choice[:2])
            del waiting[position]
            order.append(step)
            bound.update(variables(step.goal))
            possible |= self._values_after(step.goal)
        return order

    def readable(self, goals: tuple[Goal, ...], known: Set[Variable]) -> tuple[Goal, ...]:
        """The goals as written, or reordered if that order would scan the board or cannot run."""
        if any(
            self._step(goal, {*known, *variables(*goals[:i])}, {}).cost.degree
            or awaited(goal, {*known, *variables(*goals[:i])}, {})
            for i, goal in enumerate(goals)
        ):
            return tuple(step.goal for step in self.ordered(goals, known))
        return goals

    def cost(self, name: str, mode: Mode) -> Cost:
        return self._relation_cost(name, mode, tuple(range(len(self._clauses(name)))))

    def _clauses(self, name: str) -> Sequence[Clause]:
        return self._relations.flat.get(name, ())

    def _has(self, clause: Clause) -> bool:
        return any(clause is one for one in self._clauses(clause.head.name))

    def _choices(
        self, waiting: list[Goal], bound: Set[Variable], possible: Mapping[Term, Set[Term]]
    ) -> Iterator[tuple[tuple[float, ...], int, Step]]:
        for position, written in enumerate(waiting):
            goal = _solved(written, bound)
            if awaited(goal, bound, {}) or (position and self._needs_its_guards(goal, bound)):
                continue
            step = self._step(goal, bound, possible)
            is_equation = isinstance(goal, Comparison) and goal.operator == "=="
            if step.cost.degree == inf:
                continue
            if self._is_an_empty_list(goal):
                rank = (-1, Visits.LIVE_CELLS, 0)
            elif is_equation or bound >= set(variables(goal)):
                rank = (0, step.cost.visits, 0 if isinstance(goal, Comparison) else 1)
            elif isinstance(goal, Atom) and goal.name.endswith(NEW):
                rank = (1, Visits.LIVE_CELLS, 1)
            elif self._picks_out_new_facts(goal, waiting):
                rank = (1, Visits.LIVE_CELLS, 0)
            else:
                rank = (2, step.cost.visits, -sum(step.mode))
            yield (step.cost.degree, *rank), position, step

    def _is_an_empty_list(self, goal: Goal) -> bool:
        """Whether a goal reads one of the rule's lists that is empty, and so ends the body."""
        match goal:
            case Atom(name, negated=False) if name in RULE_LISTS and name in self._facts:
                return not self._facts[name]
        return False

    def _picks_out_new_facts(self, goal: Goal, waiting: list[Goal]) -> bool:
        """Whether a goal is a short table, like then(Last, Next), best read before the delta."""
        clauses = self._clauses(goal.name) if isinstance(goal, Atom) else ()
        new = variables(*(atom for atom in atoms(waiting) if atom.name.endswith(NEW)))
        is_short = 0 < len(clauses) <= _SHORT_TABLE and all(one.is_fact for one in clauses)
        return is_short and not set(new).isdisjoint(variables(goal))

    def _step(self, goal: Goal, bound: Set[Variable], possible: Mapping[Term, Set[Term]]) -> Step:
        if isinstance(goal, Comparison):
            walks = isinstance(goal.right, Range | Between) and variables(goal.right)
            is_test = bound >= set(variables(goal.left))
            return Step(goal, Cost(0.5, Visits.ALL_CELLS) if walks and not is_test else Cost())
        mode = mode_of(goal, bound)
        fitting = tuple(
            number
            for number, clause in enumerate(self._clauses(goal.name))
            if all(
                variables(ours) or ours in possible.get(theirs, {theirs})
                for ours, theirs in zip(clause.head.arguments, goal.arguments, strict=False)
                if theirs in possible or not variables(theirs)
            )
        )
        return Step(goal, self._relation_cost(goal.name, mode, fitting), mode, fitting)

    def _values_after(self, goal: Goal) -> dict[Term, Set[Term]]:
        """The values left for a variable by a goal on facts, such as birth_config(N).

        If the list lacks 0, later goals need not visit empty space.
        """
        match goal:
            case Atom(name, (Variable() as variable,), negated=False) if name in self._facts:
                return {variable: {row[0] for row in self._facts[name]}}
        return {}

    def _relation_cost(self, name: str, mode: Mode, fitting: tuple[int, ...]) -> Cost:
        if self._library and self._library._clauses(name):
            return self._library._relation_cost(name, mode, fitting)
        if (name, mode, fitting) not in self._costs:
            self._costs[name, mode, fitting] = self._new_cost(name, mode, fitting)
        return self._costs[name, mode, fitting]

    def _new_cost(self, name: str, mode: Mode, fitting: tuple[int, ...]) -> Cost:
        relations, clauses = self._relations, self._clauses(name)
        if name in _SAME_ON_ANY_BOARD:
            return Cost()
        has_inputs = all(mode[position] for position in relations.inputs.get(name, ()))
        counts_to_zero = any(c.aggregate and c.aggregate.may_be_zero for c in clauses)
        if not has_inputs and (not clauses or counts_to_zero or self._is_delicate(name)):
            return Cost(inf)
        if name in relations.stratum_of or all(clause.is_fact for clause in clauses):
            return self._table_cost(name, mode)
        costs = [self._clause_cost(clauses[number], mode) for number in fitting]
        if not has_inputs and any(self._clause_cost(c, mode).degree == inf for c in clauses):
            return Cost(inf)
        degree = max((cost.degree for cost in costs), default=0)
        visits = {cost.visits for cost in costs if cost.degree == degree} or {Visits.LIVE_CELLS}
        return Cost(degree, visits.pop() if len(visits) == 1 else Visits.MAYBE_ALL_CELLS)

    def _clause_cost(self, clause: Clause, mode: Mode) -> Cost:
        bound = {*bound_by(clause, mode), *variables(*clause.body)}
        if not bound >= set(variables(clause.head)):
            return Cost(inf)
        costs = [step.cost for step in self.plan(clause, mode)]
        visits = max((cost.visits for cost in costs), default=Visits.LIVE_CELLS)
        return Cost(sum(cost.degree for cost in costs), visits)

    def _table_cost(self, name: str, mode: Mode) -> Cost:
        """The cost of calling a relation whose facts are all stored."""
        coordinates = list(map(coordinates_in, self._relations.signatures[name]))
        known = sum(count for count, is_known in zip(coordinates, mode, strict=True) if is_known)
        if name.endswith(NEW) or known >= min(self._relations.dimensions, sum(coordinates)) > 0:
            return Cost()
        if sum(coordinates):
            is_the_board = name.rstrip("_") in ("cell", "near_life")
            return Cost(1, Visits.ALL_CELLS if is_the_board else Visits.LIVE_CELLS)
        # A table of directions is short, though the cube has 26 of them.
        directions = 3**self._relations.dimensions - 1
        is_long = len(self._clauses(name) or self._facts.get(name, ())) > 2 * directions
        if is_long and name not in _READ_FIRST and not (mode[0] or mode[-1]):
            return Cost(self._long_table_degree, Visits.ALL_CELLS)
        return Cost()

    def _needs_its_guards(self, goal: Goal, bound: Set[Variable]) -> bool:
        """Whether a goal must wait for those written before it, which may bound its numbers."""
        if isinstance(goal, Atom):
            return self._is_delicate(goal.name)
        is_range = isinstance(goal.right, Range | Between) and variables(goal.right)
        return _may_fail(goal) or bool(is_range and not bound >= set(variables(goal)))

    def _is_delicate(self, name: str) -> bool:
        """Whether a bad input could make the relation raise an error or never end."""
        if name not in self._relations.inputs:
            return False
        if name not in self._delicate:
            goals = [goal for clause in self._clauses(name) for goal in clause.body]
            self._delicate[name] = (
                name in self._relations.stratum_of
                or not self._clauses(name)
                or any(map(_may_fail, goals))
                or any(self._is_delicate(atom.name) for atom in atoms(goals))
            )
        return self._delicate[name]


@lru_cache(maxsize=64)
def _ordering_of(library: Relations, long_table_degree: float) -> Ordering:
    """The library's ordering, cached because no program, rule or board size changes it."""
    return Ordering(library, {}, long_table_degree)


def _may_fail(goal: Goal) -> bool:
    return any(
        isinstance(term, Arithmetic)
        and term.operator in ("**", *DIVISIONS)
        and variables(term.right)
        for term in subterms(goal)
    )


def _solved(goal: Goal, bound: Set[Variable]) -> Goal:
    """An equation rearranged for its one unknown: (B == A + 1) gives (A == B - 1)."""
    if not (isinstance(goal, Comparison) and goal.operator == "==" and awaited(goal, bound, {})):
        return goal

    def is_open(term: Term) -> bool:
        return not bound >= set(variables(term))

    unknown, known = (goal.left, goal.right) if is_open(goal.left) else (goal.right, goal.left)
    while isinstance(unknown, Arithmetic) and unknown.operator in ("+", "-"):
        adds, first, second = unknown.operator == "+", unknown.left, unknown.right
        if is_open(first):
            unknown, known = first, Arithmetic("-" if adds else "+", known, second)
        else:
            unknown = second
            known = Arithmetic("-", known, first) if adds else Arithmetic("-", first, known)
    return replace(goal, left=unknown, right=known)
