"""Two formulations side by side on pyDatalog, and the worlds that tell them apart."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from life_logic.datalog.model import NEXT_ALIVE, Model
from life_logic.datalog.rulebook import rulebook
from life_logic.language.program import Program, uses
from life_logic.transition.cache import transition_of
from life_logic.transition.confirmation import disagreement
from life_logic.transition.derivation import derived
from life_logic.transition.diagram import Input
from life_logic.transition.locality import locality
from life_logic.transition.transition import Transition
from life_logic.world import Board, Box, Cell, Rule, World, in_reading_order
from life_logic.world.cells import bounding_box
from life_logic.world.shrinking import shrunk

_WIDEST_VIEW = 24


@dataclass(frozen=True)
class Formulation:
    program: Program
    rule: Rule
    """The grid, and the lists that the program may read."""
    name: str
    is_a_rule_string: bool = False

    def transition(self) -> Transition:
        """A program that is being judged is derived afresh. A rule string's may be in the cache."""
        return (transition_of if self.is_a_rule_string else derived)(self.program, self.rule)


@dataclass(frozen=True)
class Counterexample:
    start: World
    cell: Cell
    """One to which the two give different fates."""
    view: Box
    """The part of the board that is shown."""
    results: tuple[frozenset[Cell], frozenset[Cell]]
    """What each makes of that part."""


class Trial:
    """Both formulations on one board."""

    def __init__(self, sides: tuple[Formulation, Formulation], board: Board) -> None:
        self.sides, self.board = sides, board
        self.remembers = any("was_alive" in uses(side.program) for side in sides)
        self._models = [_model(side, board) for side in sides]

    def world_of(self, facts: Iterable[Input]) -> World:
        """The world in which just these inputs, which name cells of the board, are true."""
        layers: dict[str, set[Cell]] = {"alive": set(), "was_alive": set()}
        for fact in facts:
            layers[fact.asks].add(fact.cell)
        return World(self.board, self.sides[0].rule, layers["alive"], previous=layers["was_alive"])

    def results(self, world: World) -> list[frozenset[Cell]]:
        return [model.next_alive(world) for model in self._models]

    def counterexample(self, start: World, cell: Cell) -> Counterexample:
        """It is pyDatalog that shows the difference, whatever found it."""
        view = self._view(start, cell)
        first, second = self._alive_next(start, [c for c in view.cells() if c in self.board])
        if (cell in first) == (cell in second):
            raise disagreement(self.sides[0].program, start, cell)
        return Counterexample(replace(start, generation=0), cell, view, (first, second))

    def small_counterexample(self, start: World, cell: Cell) -> Counterexample:
        """The same, without the facts that the difference does not need."""

        def differs(facts: list[Input]) -> bool:
            first, second = self._alive_next(self.world_of(facts), [cell])
            return first != second

        layers = ("was_alive", start.previous), ("alive", start.cells)
        facts = [Input(r, c, asks) for asks, cells in layers for c, r in in_reading_order(cells)]
        return self.counterexample(self.world_of(shrunk(facts, differs)), cell)

    def _alive_next(self, world: World, cells: list[Cell]) -> list[frozenset[Cell]]:
        for model in self._models:
            model.hand_over(world, set(cells))
        return [
            frozenset(cell for cell in cells if model.solve((NEXT_ALIVE,), {"Cell": cell}))
            for model in self._models
        ]

    def _view(self, start: World, cell: Cell) -> Box:
        board = self.board
        if board.finite and max(board.columns, board.rows) <= _WIDEST_VIEW:
            return board.box
        box = bounding_box({cell, *start.cells, *start.previous})
        if box is None or max(box.width, box.height) > _WIDEST_VIEW:
            box = Box(*cell, 1, 1).widened(3)
        return bounding_box({one for one in box.widened(1).cells() if one in board}) or box


def _model(side: Formulation, board: Board) -> Model:
    reach = None if board.finite else locality(side.program, side.rule).reach
    return Model(rulebook(board, side.rule, side.program), reach or 0)
