"""Evaluates clauses with each count over fixed offsets as one input, and not one for each cell.

There are two sources of counts: the library's neighbour_count, and any aggregate of the program's
own that asks the same question of several cells.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from life_logic import limits
from life_logic.datalog.linking import LinkedProgram
from life_logic.language.clauses import Aggregate
from life_logic.transition.bdd import Function, Manager
from life_logic.transition.dependencies import the_one_cell
from life_logic.transition.diagram import ON_BOARD, Count, Diagram, Input
from life_logic.transition.evaluator import Evaluator, given_relations
from life_logic.transition.symbolic import Row, Stretches, TooManyTotals, offset_of
from life_logic.world import Cell
from life_logic.world.stencil import Stencil

_FEWEST_OFFSETS = 4  # fewer are cheaper one by one


class _Question(NamedTuple):
    """What makes an aggregate take in one cell, as a `Count` wants it."""

    diagram: Diagram
    is_negated: bool
    """Whether the cell is taken in where the diagram is false, as in a count of dead cells."""
    sees_walls: bool
    """Whether a cell beyond an edge is treated otherwise than an empty one."""


class CountingEvaluator(Evaluator[Function]):
    def __init__(
        self,
        linked: LinkedProgram,
        manager: Manager,
        is_in: Callable[[Any, str], Function],
        stretches: Stretches,
        is_exact_at_walls: bool = False,
    ) -> None:
        """`is_in` gives the truth of a cell in a bit plane.

        To be exact at walls, a count may take in the cells beyond them. No engine runs that.
        """
        given = given_relations(linked, the_one_cell, is_in)
        given["neighbour_count"] = self._neighbour_count
        super().__init__(linked, manager.true, given)
        self._manager, self._is_in, self._stretches = manager, is_in, stretches
        self._origin, self._is_exact_at_walls = linked.rule.grid.origin, is_exact_at_walls
        self.counts: set[Count] = set()
        self.has_own_counts = False
        """Whether any count is an aggregate of the program's own."""
        self.sees_walls = False
        """Whether some count tells a cell beyond an edge from an empty one."""

    def _neighbour_count(self, pattern: Row) -> dict[Row, Function]:
        (cell,), asked = the_one_cell(pattern[0]), pattern[1]
        offset, is_there = offset_of(cell), self._is_in(cell, ON_BOARD)
        count = Count.of_live_cells(self.linked.rule.grid.stencil.moved(offset))
        if type(asked) is not int:
            spans = self._stretches.of(offset)
        else:
            spans = {asked: range(asked, asked + 1)} if asked in count.totals else {}
        return {(cell, total): is_there & self._within(count, spans[total]) for total in spans}

    def _totals(self, aggregate: Aggregate, items: Mapping[Row, Function]) -> dict[Any, Function]:
        groups, others = self._grouped(aggregate, items)
        totals = super()._totals(aggregate, others)
        for question, weights in groups:
            totals = self._added(totals, self._totals_of(question, weights))
        return totals

    def _grouped(
        self, aggregate: Aggregate, items: Mapping[Row, Function]
    ) -> tuple[list[tuple[_Question, dict[Cell, int]]], dict[Row, Function]]:
        """The items that make up counts, as each count's question and weights; and the others.

        A count's weights have one sign, so that a total of 0 means that no item is in.
        """
        candidates: dict[tuple[_Question, bool], list[tuple[Row, Cell, int]]] = defaultdict(list)
        for item, truth in items.items() if aggregate.kind in ("len_", "sum_") else ():
            weight = 1 if aggregate.kind == "len_" else item[0]
            if type(weight) is int and weight and (found := self._about_one_cell(truth)):
                offset, question = found
                candidates[question, weight > 0].append((item, offset, weight))
        groups, others = [], dict(items)
        for (question, _), members in candidates.items():
            weights: dict[Cell, int] = defaultdict(int)
            for _, offset, weight in members:
                weights[offset] += weight
            if len(weights) >= _FEWEST_OFFSETS and abs(sum(weights.values())) < limits.TOTALS:
                groups.append((question, weights))
                for item, _, _ in members:
                    del others[item]
        return groups, others

    def _about_one_cell(self, truth: Function) -> tuple[Cell, _Question] | None:
        """The one cell, other than the centre, that a truth depends on, and what it asks of it."""
        manager, diagram = self._manager, self._manager.diagram_of(truth)
        offsets = {one.cell for one in diagram.inputs}
        if len(offsets) != 1 or self._origin in offsets:
            return None

        def at_the_centre(one: Input) -> Function:
            is_there = one.asks == ON_BOARD
            return manager.true if is_there else manager.input(Input(self._origin, one.asks))

        question = manager.function_of(diagram, at_the_centre)
        if question in (manager.true, manager.false):
            return None
        if_empty = diagram.says(lambda one: one.asks == ON_BOARD)
        if_missing = diagram.says(lambda one: False)
        asked, sees_walls = ~question if if_empty else question, if_empty != if_missing
        if sees_walls and self._is_exact_at_walls:
            asked |= ~manager.input(Input(self._origin, ON_BOARD))
        return offsets.pop(), _Question(manager.diagram_of(asked), if_empty, sees_walls)

    def _totals_of(self, question: _Question, weights: Mapping[Cell, int]) -> dict[int, Function]:
        self.has_own_counts = True
        self.sees_walls |= question.sees_walls
        count, whole = Count(Stencil.of(weights), question.diagram), sum(weights.values())
        truths = {total: self._within(count, range(total, total + 1)) for total in count.totals}
        return {whole - n: truth for n, truth in truths.items()} if question.is_negated else truths

    def _added(
        self, totals: Mapping[Any, Function], amounts: Mapping[int, Function]
    ) -> dict[Any, Function]:
        """The totals with a count added. The key None, for no total, stays while nothing is in."""
        self._count_steps(len(totals) * len(amounts))
        sums: dict[Any, Function] = {}
        for total, one in totals.items():
            for amount, other in amounts.items():
                value = (total or 0) + amount if amount else total
                sums[value] = sums.get(value, self.false) | (one & other)
        if len(sums) > limits.TOTALS:
            raise TooManyTotals(f"An aggregate can have more than {limits.TOTALS:,} totals.")
        return sums

    def _within(self, count: Count, span: range) -> Function:
        self.counts.add(count)
        return self._at_least(count, span.start) & ~self._at_least(count, span.stop)

    def _at_least(self, count: Count, total: int) -> Function:
        if total > count.totals[-1]:
            return self.false
        digits = [(self._manager.input(digit), digit) for digit in count.digits]
        ones, truth = count.digits_of(total), self.true
        for is_set, digit in reversed(digits):
            truth = is_set & truth if digit in ones else is_set | truth
        return truth
