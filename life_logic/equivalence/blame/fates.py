"""Compares what a program derives for one cell, in every world, with what its reference does."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import partial
from operator import sub
from typing import Any

from life_logic.automaton import Automaton
from life_logic.equivalence.counterexample import Counterexample
from life_logic.equivalence.starts import input_within
from life_logic.language.clauses import Atom, Clause, subterms
from life_logic.transition.bdd import Function, Manager
from life_logic.transition.boards import middle_of
from life_logic.transition.derivation import IsIn, fate_of, on_one_board
from life_logic.transition.diagram import Input
from life_logic.transition.evaluator import Call, Evaluator
from life_logic.transition.symbolic import Row
from life_logic.transition.transition import facts_round
from life_logic.wording import in_a_list, plural
from life_logic.world import PLANE, Board, Cell, cell_text, in_reading_order
from life_logic.world.bit_planes import ALIVE

Direction = str | Cell
"""A name, or on a wide grid an offset."""

_MOST_STEPS = 200_000
_MOST_STEPS_AFTER_AN_EDIT = 20_000  # which may leave a recursion with no end
_MOST_NAMED = 6
_MOST_TIMES = 4  # that a slip counts one cell; larger weights are meant, as in a sum of bits


@dataclass(frozen=True)
class _Case:
    """One cell of one board, in one world or in all."""

    cell: Cell
    is_in: IsIn
    evaluator: Evaluator[Function]
    given: list[Function]
    right: list[Function]


class Fates:
    def __init__(
        self, suspect: Automaton, reference: Automaton, example: Counterexample, manager: Manager
    ) -> None:
        self._sides, self.cell, self.manager = (suspect, reference), example.cell, manager
        self.steps = 0
        """How much work the edited programs have taken so far."""
        board, is_true = example.last.board, facts_round(example.last, suspect.rule.grid.origin)

        def in_the_example(cell: Cell, plane: str) -> Function:
            return manager.true if is_true(Input(cell, plane)) else manager.false

        in_any_world = partial(input_within, manager, min(suspect.states, reference.states))
        self._there = self._case(board, self.cell, in_any_world)
        # An edit is first tried in the one world, which is quick and rules most out.
        self._cases = [self._case(board, self.cell, in_the_example), self._there]
        # The board may be small, or the cell at its edge. An edit has to be right in the open too.
        if not board.is_plane and all(side.locality.reach for side in self._sides):
            self._cases.append(self._case(PLANE, self.cell, in_any_world))
        elif board.finite:
            self._cases.append(self._case(board, middle_of(board, suspect.rule.grid), in_any_world))
        self.linked = self._there.evaluator.linked
        self.lives, self.should_live = self._there.given[0], self._there.right[0]

    @property
    def should_count_neighbours(self) -> bool:
        """Whether the reference goes by the suspect's neighbours, each once, and by no others."""
        grid, reference = self.linked.rule.grid, self._sides[1]
        if grid != reference.rule.grid or (grid.is_wide and grid.stencil.is_weighted):
            return False
        return (reference.locality.reach or 1) <= grid.reach

    @property
    def tables(self) -> Mapping[Call, Mapping[Row, Function]]:
        """Each call that the cell's fate took, with the condition for each of its answers."""
        return self._there.evaluator.tables

    def neighbours(self) -> dict[Direction, Cell]:
        """The cell that each direction leads to."""
        rows = self._there.evaluator.table("neighbour", (self.cell, None, None))
        return {way: other for start, way, other in rows if start == self.cell}

    def holds_among(self, truth: Function, alive: Set[Cell]) -> bool:
        return self.manager.says(truth, lambda asked: asked.asks == ALIVE and asked.cell in alive)

    def are_right_with(self, old: Clause, new: Clause, affected: Set[str]) -> bool:
        """Whether the fates are the reference's with one flat clause replaced.

        `affected` holds the relations that depend on that clause.
        """
        own, name = self.linked.own, old.head.name
        clauses = tuple(new if one is old else one for one in own.flat[name])
        own = replace(own, flat={**own.flat, name: clauses})
        for case in self._cases:
            edited = replace(case.evaluator.linked, own=own)
            evaluator = on_one_board(edited, self.manager, case.is_in, _MOST_STEPS_AFTER_AN_EDIT)
            # What the edit cannot change is not worked out again.
            evaluator.ordering = case.evaluator.ordering
            known = case.evaluator.tables.items()
            evaluator.tables = {call: rows for call, rows in known if call[0] not in affected}
            try:
                planes, fault = fate_of(case.cell, evaluator)
            finally:
                self.steps += evaluator.steps
            if fault | self.manager.differing(planes, case.right) != self.manager.false:
                return False
        return True

    def _case(self, board: Board, cell: Cell, is_in: IsIn) -> _Case:
        ours, theirs = (
            on_one_board(side.on(board).linked, self.manager, is_in, _MOST_STEPS)
            for side in self._sides
        )
        return _Case(cell, is_in, ours, fate_of(cell, ours)[0], fate_of(cell, theirs)[0])


@dataclass(frozen=True)
class OwnCount:
    """An aggregate that is meant to count a cell's live neighbours."""

    clause: Clause
    keys: Row
    slip: str
    """How it goes wrong, such as "misses the neighbour to the ne"; empty if it is right."""
    too_heavy: Mapping[Cell, int]
    """The cells that it counts too often, each with the total if that cell alone is alive."""
    is_constant: bool = False
    """Whether it never asks what is alive."""

    def goal(self, total: int) -> Atom:
        return Atom(self.clause.head.name, (*self.keys, total), lookup=True)


def counts_in(fates: Fates) -> Iterator[OwnCount]:
    """The program's counts for the cell. A total of something else is left out."""
    own, calls = fates.linked.own, []
    if not fates.should_count_neighbours:
        return
    for (name, pattern), rows in fates.tables.items():
        aggregate = own.flat[name][0].aggregate if name in own.flat else None
        if aggregate and aggregate.kind in ("len_", "sum_") and _is_about(pattern, fates.cell):
            calls.append((own.flat[name][0], pattern[:-1], rows))
    ways = fates.neighbours()
    expected = Counter(ways.values())
    for clause, keys, rows in calls:
        totals = [row[-1] for row, truth in rows.items() if truth == fates.manager.true]
        if len(calls) == 1 and totals == [len(ways)]:
            yield OwnCount(
                clause, keys, "counts every neighbour, alive or not", {}, is_constant=True
            )
        weights = _weights(rows, fates)
        if weights is None or not all(0 < times <= _MOST_TIMES for times in weights.values()):
            continue
        # One of several totals may be meant for a part of the neighbourhood.
        if len(calls) > 1 and 2 * len(expected.keys() & weights.keys()) <= len(expected):
            continue
        if weights[fates.cell] == expected[fates.cell] + 1 and not _is_one_too_high(fates, ways):
            weights[fates.cell] -= 1  # it is meant as a total of the whole block
        too_heavy = {cell: weights[cell] for cell in in_reading_order(set(weights - expected))}
        yield OwnCount(clause, keys, _slip(weights, ways, fates.cell), too_heavy)


def _is_about(pattern: Row, cell: Cell) -> bool:
    keys: Any = pattern[:-1]
    numbers = [term for term in subterms(keys) if not isinstance(term, tuple)]
    starts = range(len(numbers))
    return None not in keys and any(tuple(numbers[i : i + len(cell)]) == cell for i in starts)


def _weights(rows: Mapping[Row, Function], fates: Fates) -> Counter[Cell] | None:
    """What each cell adds to the total when it alone is alive; None unless empty space gives 0."""

    def total(alive: set[Cell]) -> int:
        return next((row[-1] for row in rows if fates.holds_among(rows[row], alive)), 0)

    if total(set()):
        return None
    seen = {cell for truth in rows.values() for cell, _ in fates.manager.diagram_of(truth).inputs}
    return Counter({cell: total({cell}) for cell in seen if total({cell})})


def _is_one_too_high(fates: Fates, ways: Mapping[Direction, Cell]) -> bool:
    """Whether a live cell fares as the reference's would with one more neighbour."""
    others = list(ways.values())
    return all(
        fates.holds_among(fates.lives, {fates.cell, *others[:count]})
        == fates.holds_among(fates.should_live, {fates.cell, *others[: count + 1]})
        for count in range(len(others))
    )


def _slip(weights: Counter[Cell], ways: Mapping[Direction, Cell], centre: Cell) -> str:
    expected, slips = Counter(ways.values()), []
    if missed := [way for way, cell in ways.items() if weights[cell] < expected[cell]]:
        slips.append(f"misses {_neighbours(missed)}")
    for times in range(2, _MOST_TIMES + 1):
        if again := [way for way, cell in ways.items() if weights[cell] == times > expected[cell]]:
            slips.append(
                f"counts {_neighbours(again)} {'twice' if times == 2 else f'{times} times'}"
            )
    if weights[centre] and centre not in expected:
        slips.append("counts the cell itself, which is no neighbour")
    if foreign := in_reading_order(set(+weights).difference(expected, [centre])):
        offsets = _some([cell_text(tuple(map(sub, cell, centre))) for cell in foreign])
        are_not = "is no neighbour" if len(foreign) == 1 else "are no neighbours"
        cells, at = plural("cell", len(foreign)), plural("offset", len(foreign))
        slips.append(f"counts the {cells} at the {at} {offsets}, which {are_not}")
    return ", and ".join(slips)


def _neighbours(ways: list[Direction]) -> str:
    which = f"the {plural('neighbour', len(ways))}"
    if offsets := [cell_text(way) for way in ways if isinstance(way, tuple)]:
        return f"{which} at {_some(offsets)}"
    return f"{which} to the {in_a_list(list(map(str, ways)))}"


def _some(words: list[str]) -> str:
    more = [f"{len(words) - _MOST_NAMED} more"] if len(words) > _MOST_NAMED else []
    return in_a_list(words[:_MOST_NAMED] + more)
