"""Two formulations side by side on pyDatalog, and the worlds that tell them apart."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from life_logic.automaton import Automaton
from life_logic.datalog.model import Model
from life_logic.language.check.relations import depth_read
from life_logic.transition.confirmation import disagreement
from life_logic.transition.derivation import derived
from life_logic.transition.diagram import Input
from life_logic.transition.faults import WIDEST_DRAWING
from life_logic.transition.told_counts import model_for
from life_logic.transition.transition import Transition, world_where
from life_logic.world import Board, Cell, Grid, World, in_reading_order
from life_logic.world.bit_planes import footprint, next_world, planes_of
from life_logic.world.cells import around, extent_of
from life_logic.world.neighbourhood import Neighbourhood, all_neighbourhoods, one_of_each_kind
from life_logic.world.shrinking import shrunk
from life_logic.world.states import States, differing

_WIDEST_VIEW, _WIDEST_VIEW_OF_THE_CUBE = 24, 6
_MOST_DRAWN = 18

Sample = tuple[World, list[States]]
"""A world, and its next states under each formulation, as pyDatalog computes them."""


def judged_transition(side: Automaton) -> Transition:
    """The side's transition. A user's program is derived afresh; a built-in one may be cached."""
    if side.is_built_in:
        return side.transition_for_proofs
    return derived(side.program, side.rule, side.proofs_use_counts, is_exact_at_walls=True)


@dataclass(frozen=True)
class Counterexample:
    run: tuple[World, ...]
    """The generations on which both agree, from a start with no past."""
    cell: Cell
    """A cell whose next state, after `run`, differs between the two sides."""
    view: list[range]
    """The columns, the rows and any layers that are shown. Empty if it is too wide to draw."""
    results: tuple[States, States]
    """Each side's next states within the view."""
    is_of_one_cell: bool = False
    """Whether the results are only the cell's, because each fate takes long on pyDatalog."""

    @property
    def start(self) -> World:
        return self.run[0]

    @property
    def last(self) -> World:
        """The last world on which the sides agree, with the past that the run gave it."""
        return self.run[-1]

    @property
    def fates(self) -> tuple[int, int]:
        """The state that each gives the cell."""
        return self.results[0].get(self.cell, 0), self.results[1].get(self.cell, 0)


class Tabulation(NamedTuple):
    """The neighbourhoods on which two truth tables differ."""

    grid: Grid
    total: int
    """How many neighbourhoods can occur."""
    differing: tuple[tuple[Neighbourhood, bool], ...]
    """Each neighbourhood that differs, with whether the first side leaves the centre alive."""

    def smallest(self) -> list[tuple[Neighbourhood, bool]]:
        """The differing neighbourhoods with the fewest live cells, one of each kind."""
        fates = dict(self.differing)
        kinds = one_of_each_kind(list(fates), self.grid)
        drawn = (case for case in kinds[:_MOST_DRAWN] if case.population == kinds[0].population)
        return [(case, fates[case]) for case in drawn]


def tabulation_of(transitions: Sequence[Transition], missing: Iterable[int]) -> Tabulation:
    """Compares two truth tables. Each mask in `missing` holds the directions off the board."""
    one, other = transitions
    cases = sorted(case for ways in missing for case in all_neighbourhoods(one.grid, ways))
    differing = tuple(
        (case, one.says(case)) for case in cases if one.says(case) != other.says(case)
    )
    return Tabulation(one.grid, len(cases), differing)


class Trial:
    """Both formulations on one board."""

    def __init__(self, sides: tuple[Automaton, Automaton], board: Board) -> None:
        self.sides, self.board = sides, board
        self.rule = max((side.rule for side in sides), key=lambda rule: rule.states)
        self.states = min(side.states for side in sides)
        """The number of states that both sides have. A start uses no others."""
        self._is_slow = any(side.proofs_use_counts for side in sides)
        self._models = [model_of(side, board) for side in sides]
        self.programs = [model.linked for model in self._models]
        self.memory = max(depth_read(linked.own, [linked.goal]) for linked in self.programs)

    def world_of(self, facts: Iterable[Input]) -> World:
        """The world in which just these inputs, which name cells of the board, are true."""
        return world_where(facts, self.board, self.rule, self.states)

    def results(self, world: World) -> list[States]:
        return [model.next_states(world) for model in self._models]

    def counterexample(self, run: Sequence[World], cell: Cell) -> Counterexample:
        """Replays the last step on pyDatalog. Raises if the sides do not differ at the cell."""
        last, view = run[-1], self._view(run, cell)
        cells = [cell] if self._is_slow else [c for c in product(*view) if c in self.board]
        first, second = self.next_of(last, cells)
        if first.get(cell) == second.get(cell):
            raise disagreement(self.sides[0].program, last, cell)
        return Counterexample(tuple(run), cell, view, (first, second), self._is_slow)

    def first_difference(
        self, start: World, steps: int, samples: list[Sample] | None = None
    ) -> tuple[list[World], Cell] | None:
        """The run until the sides diverge, and a cell that differs. None if they never do.

        Each world that is tried is added to `samples`.
        """
        run = [start]
        for _ in range(steps):
            one, other = self.results(run[-1])
            if samples is not None:
                samples.append((run[-1], [one, other]))
            if one != other:
                return run, in_reading_order(differing(one, other))[0]
            run.append(next_world(run[-1], one, self.memory))
        return None

    def small_counterexample(self, run: Sequence[World], cell: Cell) -> Counterexample:
        """A counterexample whose start is shrunk to the cells that the difference needs."""
        if not self.memory:  # then any generation is as good a start as the first
            run = run[-1:]

        def parting(facts: list[Input]) -> tuple[list[World], Cell] | None:
            start = world_where(facts, self.board, run[0].rule)
            if len(run) > 1:
                return self.first_difference(start, len(run))
            first, second = self.next_of(start, [cell])
            return ([start], cell) if first != second else None

        planes = reversed(planes_of(run[0]).items())
        facts = [Input(c, plane) for plane, cells in planes for c in in_reading_order(cells)]
        found = parting(shrunk(facts, lambda fewer: parting(fewer) is not None))
        return self.counterexample(*(found or (run, cell)))

    def next_of(self, world: World, cells: list[Cell]) -> list[States]:
        """Each side's next states for just these cells."""
        for model in self._models:
            model.hand_over(world, set(cells))
        return [
            States.of({cell: model.next_state_of(cell, world) for cell in cells})
            for model in self._models
        ]

    def _view(self, run: Sequence[World], cell: Cell) -> list[range]:
        board, widest = self.board, _WIDEST_VIEW_OF_THE_CUBE if len(cell) == 3 else _WIDEST_VIEW
        if board.finite and max(board.size) <= widest:
            return extent_of(set(board.cells()))
        spans = extent_of({cell}.union(*map(footprint, run)))
        if self._is_slow and max(map(len, spans)) > WIDEST_DRAWING:
            return []  # a part would not show what is counted
        if not self._is_slow and max(map(len, spans)) > widest:
            spans = extent_of(around([cell], 1 if len(cell) == 3 else 3))
        widened = product(*(range(span.start - 1, span.stop + 1) for span in spans))
        return extent_of({one for one in widened if one in board})


def model_of(side: Automaton, board: Board) -> Model:
    """A model that is not refused on any board, unlike that of a run."""
    reach = None if board.finite else side.locality.reach
    return model_for(side.on(board).linked, reach or 0)
