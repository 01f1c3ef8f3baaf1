"""A static check that a program treats all places alike, and of how far it looks.

The clauses are evaluated round a centre that could be anywhere, with "maybe" for every fact about a
cell. That meets each cell that the centre's fate can depend on, in any world. It never samples, and
where it cannot tell it says no.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from life_logic import limits
from life_logic.datalog.rulebook import Rulebook, rulebook
from life_logic.errors import Fault, LimitError, Place
from life_logic.language.clauses import Aggregate
from life_logic.language.names import GOAL
from life_logic.language.program import Program
from life_logic.transition.bindings import Row
from life_logic.transition.coordinates import ANY_NUMBER, CENTRE, PlaceMatters, kind_of, offset_of
from life_logic.transition.evaluator import Evaluator, TooManyTotals
from life_logic.transition.geometry import ignores_joins, own_geometry, tells_cells_apart
from life_logic.transition.truth import MAYBE, YES, Possibility
from life_logic.wording import counted
from life_logic.world import PLANE, Cell, Rule
from life_logic.world.grids import distance_on, steps_of


@dataclass(frozen=True)
class Sight:
    """What one question about the centre looks at."""

    cells: Mapping[Cell, Place]
    """Each cell's offset from the centre, with the goal that first looks at it."""
    memory: Place | None
    looks_back: Place | None
    """Where it asks for the neighbours of some other cell than the centre."""
    may_hold: bool

    @property
    def reach(self) -> int:
        return max((max(abs(across), abs(down)) for across, down in self.cells), default=0)


@dataclass(frozen=True)
class Locality:
    reach: int | None
    """How many columns or rows away the program can look; None if places may differ for it."""
    reason: Fault | None
    """Why its fate does not follow from a cell's immediate neighbours now; None if it does."""
    own_geometry: Fault | None = None
    """Where it finds cells by their coordinates, which know nothing of a board's joins."""
    tells_cells_apart: Fault | None = None
    """Where it can notice that two directions lead to one cell, as they do on a tiny torus."""
    looks_back: Fault | None = None
    """Where it asks who sees a cell, which on a twisted board is not whom the cell sees."""


@lru_cache(maxsize=256)
def locality(program: Program, rule: Rule) -> Locality:
    """How far a program looks, given this rule's grid and lists."""
    book = rulebook(PLANE, rule, program)
    sight = sight_of(book, GOAL, (CENTRE,))
    if isinstance(sight, Fault):
        return Locality(None, sight)
    reason = looks_back = None
    farthest = max(sight.cells, key=partial(distance_on, rule.grid), default=(0, 0))
    if farthest not in ((0, 0), *steps_of(rule.grid).values()):
        steps = counted(distance_on(rule.grid, farthest), "step")
        reason = _not_local(sight.cells[farthest], f"looks at cells {steps} away")
    elif sight.memory:
        reason = _not_local(sight.memory, "uses was_alive, so it depends on an earlier generation")
    if sight.looks_back:
        looks_back = Fault(sight.looks_back, "this asks for the neighbours of another cell")
    return Locality(
        max(1, sight.reach), reason, own_geometry(book), tells_cells_apart(book), looks_back
    )


def brings_own_geometry(program: Program, rule: Rule) -> bool:
    """Whether it finds cells by arithmetic alone, local or not."""
    return ignores_joins(program) and own_geometry(rulebook(PLANE, rule, program)) is not None


def sight_of(
    book: Rulebook, name: str, pattern: Row, in_empty_space: bool = False
) -> Sight | Fault:
    """What a question about the centre looks at on the plane, or why that depends on the place."""
    survey = _Survey(book, in_empty_space)
    try:
        try:
            return survey.sight(name, pattern)
        except TooManyTotals:
            survey = _CoarseSurvey(book, in_empty_space)
            return survey.sight(name, pattern)
    except PlaceMatters as finding:
        return _not_local(survey.place, str(finding))
    except (LimitError, RecursionError):
        return _not_local(survey.place, "takes too long to follow, or has no end")


def _not_local(place: Place, what: str) -> Fault:
    return Fault(place, f"not local: this {what}")


def cell_relations(book: Rulebook) -> dict[str, str]:
    """The given relations about cells on the plane, each with what it asks of a cell."""
    return {book.own_name("near_life"): "cell", "alive": "alive", "was_alive": "was_alive"}


class _Survey(Evaluator[Possibility]):
    def __init__(self, book: Rulebook, in_empty_space: bool) -> None:
        given: dict[str, Callable[[Row], Mapping[Row, Possibility]]] = {
            name: partial(self._look, asks) for name, asks in cell_relations(book).items()
        }
        given |= {book.own_name(name): _refuse_size for name in ("size", "board_size")}
        super().__init__(book, YES, given, limits.LOCALITY_STEPS)
        self._in_empty_space = in_empty_space
        self._cells: dict[Cell, Place] = {}
        self._memory: Place | None = None

    def sight(self, name: str, pattern: Row) -> Sight:
        rows = self.table(name, pattern)
        may_hold = any(_fits(row, pattern) for row in rows)
        looks_back = (
            place
            for (called, arguments), place in self.first_callers.items()
            if called == "neighbour" and arguments[0] != CENTRE
        )
        return Sight(self._cells, self._memory, next(looks_back, None), may_hold)

    def _look(self, asks: str, pattern: Row) -> Mapping[Row, Possibility]:
        if pattern[0] is None:
            raise PlaceMatters("looks at a cell that can be anywhere on the board")
        offset = offset_of(pattern[0])
        if max(map(abs, offset)) > limits.REACH:
            raise PlaceMatters(f"looks at cells more than {limits.REACH} steps away")
        self._cells.setdefault(offset, self.place)
        if asks == "was_alive":
            self._memory = self._memory or self.place
        if self._in_empty_space:
            return {pattern: YES} if asks == "cell" else {}
        return {pattern: MAYBE}


class _CoarseSurvey(_Survey):
    """For a program whose totals are too many to list. It takes every negation to pass."""

    def _negated(self, truth: Possibility) -> Possibility:
        return MAYBE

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
