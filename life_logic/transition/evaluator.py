"""Evaluates clauses over any algebra of truth values, such as decision diagrams.

A body is a conjunction, a relation's clauses are a disjunction, and an aggregate has a truth value
for each possible total. Evaluation is top down, so it visits only the facts that the query can
depend on. pyDatalog remains the reference: what is derived here is confirmed against it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Generic, Protocol, Self, TypeVar
from weakref import WeakKeyDictionary

from life_logic import limits
from life_logic.datalog.linking import LinkedProgram
from life_logic.datalog.order import Mode, Ordering, Step
from life_logic.errors import LimitError, Place
from life_logic.language.check.relations import depth_read
from life_logic.language.clauses import Aggregate, Atom, Clause, Comparison, Goal, variables
from life_logic.language.sorts import Number
from life_logic.language.terms import NOWHERE, UNBOUND, numbers_between
from life_logic.progress import heartbeat
from life_logic.transition.diagram import ON_BOARD
from life_logic.transition.symbolic import (
    Bindings,
    PlaceMatters,
    Row,
    Stretch,
    TooManyTotals,
    kind_of,
    matched,
    value_of,
    ways_of,
    worked_out,
)
from life_logic.transition.transition import states_of
from life_logic.world.bit_planes import ALIVE, ago, planes_of_state, state_planes

Call = tuple[str, Row]
"""A relation's name and its arguments, with None for each unbound one."""

_STEPS_BETWEEN_HEARTBEATS = 2_000
_DEEPEST_CALLS = 24  # of one recursive relation, before it is asked for all its facts instead
_LISTS = ("birth_config", "survival_config")
_WORTH_MERGING = 32  # partial solutions
_FOLDS = {"len_": "+", "sum_": "+", "min_": "min", "max_": "max"}

_orderings = WeakKeyDictionary[LinkedProgram, Ordering]()


class Truth(Protocol):
    """A truth value: any type with and, or and not."""

    def __and__(self, other: Self, /) -> Self: ...

    def __or__(self, other: Self, /) -> Self: ...

    def __invert__(self) -> Self: ...


T = TypeVar("T", bound=Truth)
LookUp = Callable[[Row], Mapping[Row, T]]
"""Gives the facts of a relation about cells, such as alive, that match a pattern."""


class Evaluator(Generic[T]):
    def __init__(
        self,
        linked: LinkedProgram,
        true: T,
        given: Mapping[str, LookUp[T]],
        most_steps: float = float("inf"),
    ) -> None:
        self.tables: dict[Call, dict[Row, T]] = {}
        self.place: Place = NOWHERE
        """The position of the goal being evaluated, in the program and not the rule files."""
        self.first_callers: dict[Call, Place] = {}
        self.linked, self._relations, self._facts = linked, linked.relations, linked.facts
        self.true, self.false, self._given = true, ~true, given
        self.ordering = _ordering_for(linked)
        self.steps, self._most_steps = 0, most_steps
        self._unfinished: dict[Call, dict[Row, T]] = {}
        self._visited: set[Call] | None = None
        self._has_grown = False
        self._indexes: dict[tuple[str, tuple[int, ...]], dict[Row, list[Row]]] = {}
        self._depths: Counter[str] = Counter()

    def truth_of(self, name: str, *arguments: Any) -> T:
        return self.table(name, arguments).get(arguments, self.false)

    def table(self, name: str, pattern: Row) -> Mapping[Row, T]:
        """The facts that match a pattern, each with its truth value. May include other facts."""
        call = name, pattern
        if call not in self.tables:
            self.first_callers.setdefault(call, self.place)
            if name in self._given:
                self.tables[call] = dict(self._given[name](pattern))
            elif name in self._relations.stratum_of:
                return self._recursive_table(name, pattern)
            elif name in self._relations.flat:
                self.tables[call] = self._apart(self._derived, name, pattern)
            else:
                self.tables[call] = dict.fromkeys(self._stated(name, pattern), self.true)
        return self.tables[call]

    def _stated(self, name: str, pattern: Row) -> Iterable[Row]:
        """The given facts that have the pattern's numbers. An index spares a walk through them."""
        rule, asked = self.linked.rule, pattern[0] if len(pattern) == 1 else None
        if rule.grid.is_wide and name in _LISTS and isinstance(asked, int | Stretch):
            listed = rule.birth if name == "birth_config" else rule.survival  # up to a million
            is_listed = asked in listed if isinstance(asked, int) else asked.is_among(listed)
            return [pattern] if is_listed else []
        if isinstance(asked, Stretch):
            numbers = (row[0] for row in self._facts.get(name, ()) if isinstance(row[0], int))
            return [pattern] if asked.is_among(frozenset(numbers)) else []
        places = tuple(i for i, value in enumerate(pattern) if type(value) is int)
        if (name, places) not in self._indexes:
            index = self._indexes[name, places] = {}
            for row in self._facts.get(name, ()):
                index.setdefault(tuple(row[i] for i in places), []).append(row)
        return self._indexes[name, places].get(tuple(pattern[i] for i in places), ())

    def _apart(self, work: Callable[[str, Row], Any], name: str, pattern: Row) -> Any:
        """Run `work` outside any recursion in progress, so that its result is final."""
        outer, self._visited = (self._visited, self._has_grown), None
        try:
            return work(name, pattern)
        finally:
            self._visited, self._has_grown = outer

    def _recursive_table(self, name: str, pattern: Row) -> Mapping[Row, T]:
        signature, clock = (
            self._relations.signatures[name],
            self._relations.stratum_of[name].clocks.get(name),
        )
        for value, sort in zip(pattern, signature, strict=True):
            if type(value) is int and isinstance(sort, Number) and not sort.admits(value):
                return {}  # this ends a recursion through earlier and earlier times
        if clock and pattern[clock.position] is None:
            return self._at_all_times(name, pattern, clock.position)
        if self._depths[name] >= _DEEPEST_CALLS:
            kept = {*self._relations.inputs.get(name, ()), clock and clock.position}
            pattern = tuple(value if i in kept else None for i, value in enumerate(pattern))
        call = name, pattern
        if call in self.tables:
            return self.tables[call]
        if self._visited is not None:
            return self._grown(call)
        self._has_grown = True
        while self._has_grown:  # until no truth changes
            self._visited, self._has_grown = set(), False
            self._grown(call)
        self.tables |= {done: self._unfinished[done] for done in self._visited or ()}
        self._visited = None
        return self.tables[call]

    def _grown(self, call: Call) -> Mapping[Row, T]:
        """A recursive call's facts so far, after one more pass through its clauses."""
        assert self._visited is not None
        if call not in self._visited:
            self._visited.add(call)
            before = self._unfinished.setdefault(call, {})
            self._depths[call[0]] += 1
            self._unfinished[call] = self._derived(*call)
            self._depths[call[0]] -= 1
            self._has_grown = self._has_grown or self._unfinished[call] != before
        return self._unfinished[call]

    def _at_all_times(self, name: str, pattern: Row, position: int) -> dict[Row, T]:
        sort = self._relations.signatures[name][position]
        assert isinstance(sort, Number)
        table: dict[Row, T] = {}
        for time in numbers_between(sort.least, sort.most):
            table |= self.table(name, (*pattern[:position], time, *pattern[position + 1 :]))
        return table

    def _derived(self, name: str, pattern: Row) -> dict[Row, T]:
        table: dict[Row, T] = {}
        caller = self.place
        for clause in self._relations.flat[name]:
            if clause.aggregate:
                table = self._aggregated(clause, clause.aggregate, pattern[:-1])
                break
            for bindings, truth in self._solutions(clause, pattern):
                row = value_of(clause.head.arguments, bindings)
                table[row] = table[row] | truth if row in table else truth
        self.place = caller
        return table

    def _solutions(self, clause: Clause, pattern: Row) -> Sequence[tuple[Bindings, T]]:
        is_own = clause.head.name in self.linked.own.flat
        if is_own:
            self.place = clause.place
        start = matched(clause.head.arguments, pattern, {})
        if start is None:
            return []
        partial = [(start, self.true)]
        plan = self._plan(clause, tuple(value is not None for value in pattern))
        for done, step in enumerate(plan):
            if len(partial) > _WORTH_MERGING:
                partial = _merged(partial, clause, plan[done:])
            if is_own and step.goal.place.line:
                self.place = step.goal.place
            needs_all = clause.aggregate is not None
            partial = [
                (further, both)
                for bindings, so_far in partial
                for further, truth in self._ways(step.goal, step.mode, bindings, needs_all)
                if (both := so_far & truth) != self.false
            ]
        return partial

    def _plan(self, clause: Clause, mode: Mode) -> list[Step]:
        return self.ordering.plan(clause, mode)

    def _ways(
        self, goal: Goal, mode: tuple[bool, ...], bindings: Bindings, needs_all: bool
    ) -> Iterator[tuple[Bindings, T]]:
        """Each extension of the bindings that satisfies one goal, with its truth value."""
        self._count_steps(1)
        if isinstance(goal, Comparison):
            ways = ways_of(goal, bindings)
            self._count_steps(len(ways))
            yield from ((further, self.true) for further in ways)
            return
        pattern = tuple(
            value_of(argument, bindings) if is_known else None
            for argument, is_known in zip(goal.arguments, mode, strict=True)
        )
        if goal.lookup:
            pattern = (*pattern[:-1], None)
        if needs_all or goal.negated or not self._is_within_the_recursion(goal):
            table = self._apart(self.table, goal.name, pattern)
        else:
            table = self.table(goal.name, pattern)
        self._count_steps(len(table))
        fitting = (
            (further, truth)
            for row, truth in table.items()
            if (further := matched(goal.arguments, row, bindings)) is not None
        )
        if not goal.negated:
            yield from fitting
            return
        some = self.false
        for _, truth in fitting:
            some = some | truth
        yield bindings, self._negated(some)

    def _is_within_the_recursion(self, goal: Atom) -> bool:
        stratum = self._relations.stratum_of.get(goal.name)
        return stratum is not None and any(self._depths[name] for name in stratum.names)

    def _negated(self, truth: T) -> T:
        return ~truth

    def _aggregated(self, clause: Clause, aggregate: Aggregate, keys: Row) -> dict[Row, T]:
        groups: dict[Row, dict[Row, T]] = {keys: {}} if aggregate.may_be_zero else {}
        for bindings, truth in self._solutions(clause, keys):
            group = groups.setdefault(value_of(clause.head.arguments, bindings), {})
            item = value_of(tuple(aggregate.counted), bindings)
            group[item] = group[item] | truth if item in group else truth
        if clause.head.name in self.linked.own.flat:
            self.place = clause.place
        _check_one_kind([(key, item) for key, group in groups.items() for item in group])
        return {
            (*key, total): truth
            for key, group in groups.items()
            for total, truth in self._totals(aggregate, group).items()
            if total is not None
        }

    def _totals(self, aggregate: Aggregate, items: Mapping[Row, T]) -> dict[Any, T]:
        """Each possible total with its condition. The key None means that there is no total."""
        totals: dict[Any, T] = {0 if aggregate.may_be_zero else None: self.true}
        for item, is_in in items.items():
            amount, is_out = 1 if aggregate.kind == "len_" else item[0], ~is_in
            after: dict[Any, T] = {}
            for total, truth in totals.items():
                more = (
                    amount if total is None else worked_out(_FOLDS[aggregate.kind], total, amount)
                )
                for value, when in (total, truth & is_out), (more, truth & is_in):
                    if when != self.false:
                        after[value] = after[value] | when if value in after else when
            totals = after
            self._count_steps(len(totals))
            if len(totals) > limits.TOTALS:
                raise TooManyTotals(f"An aggregate can have more than {limits.TOTALS:,} totals.")
        return totals

    def _count_steps(self, steps: int) -> None:
        before, self.steps = self.steps, self.steps + steps
        if before // _STEPS_BETWEEN_HEARTBEATS != self.steps // _STEPS_BETWEEN_HEARTBEATS:
            heartbeat()
            if self.steps > self._most_steps:
                raise LimitError(f"It takes more than {self._most_steps:,} steps.")


def _ordering_for(linked: LinkedProgram) -> Ordering:
    """One for all evaluators of a program, since planning can take longer than evaluating."""
    if (ordering := _orderings.get(linked)) is None:
        ordering = Ordering(linked.relations, linked.facts, long_table_degree=0.01)
        _orderings[linked] = ordering
    return ordering


def _merged(
    partial: Sequence[tuple[Bindings, T]], clause: Clause, to_come: Sequence[Step]
) -> list[tuple[Bindings, T]]:
    """The solutions so far, as one wherever they differ only in variables that are done with.

    Otherwise every total of one count would be tried with every total of the next.
    """
    counted = clause.aggregate.counted if clause.aggregate else []
    needed = [v.name for v in variables(clause.head, *counted, *(step.goal for step in to_come))]
    alike: dict[Row, tuple[Bindings, T]] = {}
    for bindings, truth in partial:
        key = tuple(bindings.get(name) for name in needed)
        alike[key] = (bindings, alike[key][1] | truth) if key in alike else (bindings, truth)
    return list(alike.values())


def _check_one_kind(values: Sequence[Any]) -> None:
    """Raise `PlaceMatters` if the values mix kinds, such as columns and rows.

    Whether such values are distinct, and so how many there are, depends on the centre's position.
    """
    values = [value for value in values if value != UNBOUND]
    if values and isinstance(values[0], tuple):
        for parts in zip(*values, strict=True):
            _check_one_kind(parts)
    elif len(set(map(kind_of, values))) > 1:
        raise PlaceMatters("counts columns together with rows or with fixed numbers")


def given_relations(
    linked: LinkedProgram,
    cells_like: Callable[[Any], Iterable[Any]],
    is_in: Callable[[Any, str], T],
) -> dict[str, LookUp[T]]:
    """Look-up functions for a world's input relations.

    `cells_like` lists the cells that match an argument. `is_in` gives the truth of a cell in a bit
    plane.
    """
    further_states, depth = range(2, states_of(linked)), depth_read(linked.own, linked.own.flat)

    def in_plane(plane: str, pattern: Row) -> dict[Row, T]:
        return {(cell,): is_in(cell, plane) for cell in cells_like(pattern[0])}

    def alive_ago(pattern: Row) -> dict[Row, T]:
        asked = _fitting(pattern[1], range(1, depth + 1))
        return {(cell, k): is_in(cell, ago(k)) for cell in cells_like(pattern[0]) for k in asked}

    def further_state(pattern: Row) -> dict[Row, T]:
        asked = _fitting(pattern[1], further_states)
        return {(cell, s): has_state(cell, s) for s in asked for cell in cells_like(pattern[0])}

    def has_state(cell: Any, state: int) -> T:
        alive, *bits = state_planes(states_of(linked))
        truth, lit = ~is_in(cell, alive), planes_of_state(state)
        for plane in bits:
            truth = truth & (is_in(cell, plane) if plane in lit else ~is_in(cell, plane))
        return truth

    return {
        "near_life": partial(in_plane, ON_BOARD),
        "alive": partial(in_plane, ALIVE),
        "was_alive": partial(in_plane, ago(1)),
        "alive_ago": alive_ago,
        "further_state": further_state,
    }


def _fitting(argument: object, numbers: range) -> Iterable[int]:
    if type(argument) is int:
        return [argument] if argument in numbers else []
    return numbers
