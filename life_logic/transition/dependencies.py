"""Finds the cells that a query about one cell depends on.

The clauses are evaluated round a centre that could be anywhere, with "maybe" for every fact about a
cell. That meets each cell that the answer can depend on, in any world.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from life_logic import limits
from life_logic.datalog.linking import LinkedProgram
from life_logic.errors import Diagnostic, LimitError, Place
from life_logic.language.clauses import Aggregate
from life_logic.language.program import rule_file_of
from life_logic.language.vocabulary import NEXT_STATE
from life_logic.transition.diagram import ON_BOARD
from life_logic.transition.evaluator import Evaluator, given_relations
from life_logic.transition.symbolic import (
    ANY_NUMBER,
    MAYBE,
    NO,
    YES,
    PlaceMatters,
    Possibility,
    Row,
    Stretches,
    TooManyTotals,
    centre_in,
    kind_of,
    offset_of,
    stepped,
)
from life_logic.world import Cell
from life_logic.world.bit_planes import ALIVE, memory_planes


@dataclass(frozen=True)
class Dependencies:
    """The dependencies of one query about the centre cell."""

    cells: Mapping[Cell, Place]
    """Each cell's offset from the centre, with the goal that first looks at it.

    For a wide grid's neighbour_count, the corners of its square stand for the cells within.
    """
    memory: Place | None
    looks_back: Place | None
    """The goal, if any, that asks for the neighbours of a cell other than the centre."""
    rows: tuple[Row, ...]
    """The query's possible answers."""

    @property
    def reach(self) -> int:
        return max((abs(part) for offset in self.cells for part in offset), default=0)


def dependencies_of_the_goal(linked: LinkedProgram) -> Dependencies | Diagnostic:
    _, *state = linked.own.signatures[linked.goal]
    return dependencies_of(
        linked, linked.goal, (centre_in(linked.own.dimensions), *(None for _ in state))
    )


def dependencies_of(
    linked: LinkedProgram,
    name: str,
    pattern: Row,
    in_empty_space: bool = False,
    near_walls: bool = False,
) -> Dependencies | Diagnostic:
    """A query's dependencies on the plane, or a diagnostic if they may vary with the position.

    With `near_walls`, any cell of the empty space may be missing.
    """
    stretches = Stretches(linked.rule.grid.counts)

    def surveyed(kind: type[_Survey]) -> Dependencies | Diagnostic:
        survey = kind(linked, in_empty_space, near_walls, stretches)
        try:
            return survey.dependencies(name, pattern)
        except PlaceMatters as finding:
            return not_local(survey.place, str(finding))
        except (LimitError, RecursionError) as error:
            if kind is _Survey and isinstance(error, TooManyTotals):
                raise
            return not_local(survey.place, "takes too long to follow, or has no end")

    try:
        return stretches.settled(lambda: surveyed(_Survey))
    except TooManyTotals:
        return surveyed(_CoarseSurvey)


def not_local(place: Place, what: str) -> Diagnostic:
    return Diagnostic(place, f"not local: this {what}")


def the_one_cell(argument: Any) -> list[Any]:
    if argument is None:
        raise PlaceMatters("looks at a cell that can be anywhere on the board")
    return [argument]


class _Survey(Evaluator[Possibility]):
    def __init__(
        self, linked: LinkedProgram, in_empty_space: bool, near_walls: bool, stretches: Stretches
    ) -> None:
        given = given_relations(linked, the_one_cell, self._look)
        given |= dict.fromkeys(("size", "board_size"), _refuse_size)
        if rule_file_of(linked.program) and not in_empty_space:
            given[NEXT_STATE] = self._by_a_rule_file
        if linked.rule.grid.is_wide:
            given["neighbour_count"] = self._on_a_wide_grid
        super().__init__(linked, YES, given, limits.LOCALITY_STEPS)
        self._stretches = stretches
        self._in_empty_space, self._near_walls = in_empty_space, near_walls
        self._cells: dict[Cell, Place] = {}
        self._memory: Place | None = None

    def dependencies(self, name: str, pattern: Row) -> Dependencies:
        rows = tuple(row for row in self.table(name, pattern) if _fits(row, pattern))
        looks_back = (
            place
            for (called, arguments), place in self.first_callers.items()
            if called == "neighbour" and arguments[0] != centre_in(self.linked.own.dimensions)
        )
        return Dependencies(self._cells, self._memory, next(looks_back, None), rows)

    def _by_a_rule_file(self, pattern: Row) -> dict[Row, Possibility]:
        """A rule file looks at a cell and its neighbours, so its lines need not be followed."""
        (cell,) = the_one_cell(pattern[0])
        neighbours = self._apart(self.table, "neighbour", (cell, None, None))
        for seen in cell, *(other for _, _, other in neighbours):
            self._look(seen, ALIVE)
        return {(cell, state): MAYBE for state in range(self.linked.rule.states)}

    def _on_a_wide_grid(self, pattern: Row) -> dict[Row, Possibility]:
        """The rows of neighbour_count. There may be a million directions, so none is followed."""
        (cell,), reach = the_one_cell(pattern[0]), self.linked.rule.grid.reach
        for step in product((-reach, reach), repeat=2):
            self._look(stepped(cell, step), ALIVE)
        is_there = self._look(cell, ON_BOARD)
        if self._in_empty_space:
            return {(cell, 0): is_there}
        totals = [pattern[1]] if type(pattern[1]) is int else self._totals_of_a_count(cell)
        return {(cell, total): MAYBE for total in totals}

    def _totals(
        self, aggregate: Aggregate, items: Mapping[Row, Possibility]
    ) -> dict[Any, Possibility]:
        """If every item may be in or out, any count may be the total, and none need be added up."""
        if aggregate.kind != "len_" or set(items.values()) != {MAYBE} or len(items) > limits.TOTALS:
            return super()._totals(aggregate, items)
        return dict.fromkeys(
            [0 if aggregate.may_be_zero else None, *range(1, len(items) + 1)], MAYBE
        )

    def _totals_of_a_count(self, cell: Any) -> Iterable[Any]:
        return self._stretches.of(offset_of(cell))

    def _look(self, cell: Any, asks: str) -> Possibility:
        offset, farthest = offset_of(cell), limits.REACH * self.linked.rule.grid.reach
        if max(map(abs, offset)) > farthest:
            raise PlaceMatters(f"looks at cells more than {farthest} steps away")
        self._cells.setdefault(offset, self.place)
        if asks in memory_planes(limits.MEMORY):
            self._memory = self._memory or self.place
        if self._in_empty_space:
            if asks != ON_BOARD:
                return NO
            return MAYBE if self._near_walls else YES
        return MAYBE


class _CoarseSurvey(_Survey):
    """A survey for aggregates with too many values to list. Every negation counts as "maybe"."""

    def _negated(self, truth: Possibility) -> Possibility:
        return MAYBE

    def _totals_of_a_count(self, cell: Any) -> Iterable[Any]:
        return [ANY_NUMBER]

    def _totals(
        self, aggregate: Aggregate, items: Mapping[Row, Possibility]
    ) -> dict[Any, Possibility]:
        if aggregate.kind != "len_" and any(kind_of(item[0]) for item in items):
            raise PlaceMatters("takes a total of columns or rows")
        return {ANY_NUMBER: MAYBE}


def _fits(row: Row, pattern: Row) -> bool:
    pairs = zip(row, pattern, strict=True)
    return all(asked is None or found is ANY_NUMBER or found == asked for found, asked in pairs)


def _refuse_size(pattern: Row) -> Mapping[Row, Possibility]:
    raise PlaceMatters("depends on the size of the board")
