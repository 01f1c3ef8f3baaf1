"""Looks for a difference by trying worlds. Sampling can show a difference, but never equality."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from random import Random

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.equivalence.by_cells import difference_at
from life_logic.equivalence.counterexample import Sample, Trial
from life_logic.equivalence.verdict import Verdict
from life_logic.errors import LimitError, TimeLimitError
from life_logic.formats.reading import FIXTURES, built_in_pattern
from life_logic.language.clauses import subterms
from life_logic.language.program import relations_of
from life_logic.progress import time_limit
from life_logic.transition.diagram import Input
from life_logic.transition.locality import brings_own_geometry
from life_logic.transition.walls import stops_at_a_join
from life_logic.wording import counted
from life_logic.world import PLANE, Board, World
from life_logic.world.bit_planes import state_planes
from life_logic.world.board import board_kind

_SIZES = ((3, 3), (4, 5), (6, 5), (7, 8), (11, 10))
_CUBE_SIZES = ((3, 3, 3), (4, 5, 3))
_PATCH = (8, 7, 3)  # of the plane, for a soup
_DENSITIES = (0.0, 0.15, 0.3, 0.5, 0.8)
_SOUP_GENERATIONS, _FIXTURE_GENERATIONS = 2, 6
_MOST_SOUP_CELLS = 4_000
_SECONDS_TO_PROBE = 3


class Sampler:
    def __init__(self, sides: tuple[Automaton, Automaton]) -> None:
        self._sides, self._dimensions = sides, sides[0].rule.grid.dimensions
        self.samples: list[Sample] = []

    def undecided(self, obstacle: str) -> Verdict:
        tried = ""
        if boards := [world.board for world, _ in self.samples]:
            columns, rows = max(one.columns for one in boards), max(one.rows for one in boards)
            tried = (
                f"in {counted(len(boards), 'world')}, on boards of up to {columns} columns and up "
                f"to {rows} rows"
            )
        return Verdict("undecided", agreement=tried, obstacle=obstacle, method="tests")

    def on_one_board(self, trial: Trial) -> Verdict | None:
        is_large = trial.board.area > _MOST_SOUP_CELLS
        for start in _soups(trial, (0.3,) if is_large else _DENSITIES):
            if found := self._run(trial, start, 1 if is_large else _SOUP_GENERATIONS):
                return found
        return None

    def on_many_boards(self, kind: str | None) -> Verdict | None:
        """Tries small boards, the fixtures, and boards larger than any number in either program."""
        if kind == "plane":
            return self.on_one_board(Trial(self._sides, PLANE))
        kinds = [kind] if kind else self._kinds()
        for size, each in product(_SIZES if self._dimensions == 2 else _CUBE_SIZES, kinds):
            if found := self.on_one_board(self._trial(each, *size)):
                return found
        for name, each in product(FIXTURES if self._dimensions == 2 else (), kinds):
            pattern = built_in_pattern(name)
            assert pattern.board
            trial = self._trial(each, pattern.board.columns, pattern.board.rows)
            cells = {cell for cell in pattern.cells if cell in trial.board}
            start = World(trial.board, trial.rule, cells)
            if found := self._run(trial, start, _FIXTURE_GENERATIONS):
                return found
        return next(filter(None, map(self._beyond_the_numbers, kinds)), None)

    def _kinds(self) -> list[str]:
        """The board kinds to try. The torus is left out if either program does not cross joins."""
        torus = Board("torus", *_PATCH[: self._dimensions])
        for side in self._sides:
            if brings_own_geometry(side.program, side.rule) or stops_at_a_join(
                side.program, side.rule, torus
            ):
                return ["bounded"]
        return ["bounded", "torus"]

    def _trial(self, kind: str, *size: int) -> Trial:
        if board_kind(kind).is_square:
            size = max(size), max(size)
        return Trial(self._sides, Board(kind, *size))

    def _beyond_the_numbers(self, kind: str) -> Verdict | None:
        numbers = sorted(n for side in self._sides for n in _numbers_in(side))
        side = min(max([*numbers, max(map(max, _SIZES))]) + 3, limits.BOARD_SIDE)
        axes = range(self._dimensions)
        sizes = [tuple(side if axis == long else 3 for axis in axes) for long in axes]
        if self._dimensions == 2 and side**2 <= _MOST_SOUP_CELLS:
            sizes = [(side, side)]
        for trial in (self._trial(kind, *size) for size in sizes):
            is_in_reach = trial.board.area <= 4 * _MOST_SOUP_CELLS
            with suppress(LimitError):
                for start in _soups(trial, (0.5,) if is_in_reach else ()):
                    if found := self._run(trial, start, 1):
                        return found
        # A soup may miss what happens at one cell only. A diagram for that cell cannot.
        lines = sorted({2, *(n + step for n in numbers for step in (-1, 0, 1))})
        trial = self._trial(kind, *(side for _ in axes))
        cells = [cell for cell in product(lines, repeat=len(axes)) if cell in trial.board]
        with suppress(LimitError, TimeLimitError), time_limit(_SECONDS_TO_PROBE):
            return difference_at(trial, cells, ())
        return None

    def _run(self, trial: Trial, start: World, generations: int) -> Verdict | None:
        steps = trial.memory + generations  # a start has no past, so the run makes one
        if parting := trial.first_difference(start, steps, self.samples):
            example = trial.small_counterexample(*parting)
            return Verdict("different", counterexample=example, method="tests")
        return None


def _soups(trial: Trial, densities: tuple[float, ...]) -> Iterator[World]:
    random, planes = Random(str(trial.board)), state_planes(trial.states)
    patch = Board("bounded", *_PATCH[: trial.rule.grid.dimensions])
    for density in densities:
        cells = (trial.board if trial.board.finite else patch).cells()
        cells = [cell for cell in cells if cell in trial.board]
        yield trial.world_of(
            [Input(c, p) for p in planes for c in cells if random.random() < density]
        )


def _numbers_in(side: Automaton) -> set[int]:
    clauses = (clause for group in relations_of(side.program).flat.values() for clause in group)
    goals = (goal for clause in clauses for goal in (clause.head, *clause.body))
    return {abs(term) for goal in goals for term in subterms(goal) if isinstance(term, int)}
