"""The Datalog engine: hand over the facts, ask next_alive."""

from collections.abc import Iterable, Set
from dataclasses import replace
from typing import cast

from life_logic import limits
from life_logic.errors import LifeLogicError
from life_logic.logic.locality import locality
from life_logic.logic.program import GOAL, RULE_LISTS, Program, uses
from life_logic.logic.rulebook import rulebook
from life_logic.logic.solver import Solver
from life_logic.syntax.clauses import Atom, Variable
from life_logic.world import Board, Cell, Rule, World
from life_logic.world.state import OutgrownError

_CELL = Variable("Cell")
NEXT_ALIVE = Atom(GOAL, (_CELL,))


class DatalogEngine:
    """Advances worlds of one board and rule."""

    name = "datalog"
    keeps_light_speed = False

    def __init__(self, board: Board, rule: Rule, program: Program | None = None) -> None:
        self.rulebook = rulebook(board, rule, program)
        self.solver = Solver(self.rulebook.relations, self.rulebook.facts)
        self._remembers = "was_alive" in uses(self.rulebook.program)
        self._reach = 0 if board.finite else self._reach_on_the_plane(rule)

    def advance(self, world: World, generations: int = 1) -> World:
        """The world so many generations later."""
        for _ in range(generations):
            self.hand_over(world)
            cells = {cast(Cell, row["Cell"]) for row in self.solver.solve((NEXT_ALIVE,))}
            if not world.board.finite:
                # Farther out, a cell sees past the part of the plane that is in play.
                cells &= _around(world.cells | world.previous, self._reach)
            world = replace(
                world,
                cells=frozenset(cell for cell in cells if cell in world.board),
                previous=world.cells if self._remembers else frozenset(),
                generation=world.generation + 1,
            )
        return world

    def hand_over(self, world: World, of_interest: Set[Cell] = frozenset()) -> None:
        """Make this world the one that questions are about."""
        if world.population > limits.DATALOG_CELLS:
            raise OutgrownError(
                f"{world.population:,} live cells are too many for pyDatalog: the limit is "
                f"{limits.DATALOG_CELLS:,}. The compiled engine runs larger worlds.",
                world,
            )
        self._set_cells("alive", world.cells)
        self._set_cells("was_alive", world.previous)
        self.solver.cells_in_play = world.board.columns * world.board.rows
        if not world.board.finite:
            self._put_in_play({*world.cells, *world.previous, *of_interest}, self._reach)

    def _put_in_play(self, cells: Iterable[Cell], reach: int) -> None:
        near = _around(cells, 2 * reach)
        self._set_cells(self.rulebook.own_name("near_life"), near)
        self.solver.cells_in_play = len(near)

    def _set_cells(self, relation: str, cells: Iterable[Cell]) -> None:
        self.solver.set_facts(relation, ((cell,) for cell in cells))

    def _reach_on_the_plane(self, rule: Rule) -> int:
        """How far the program looks. The plane needs that limited, and empty space left empty."""
        program = self.rulebook.program
        found = locality(program)
        if found.reach is None:
            raise LifeLogicError(
                f"{program.source} cannot run on the unbounded plane, where only the cells near "
                f"life are in play. Give it a board with --size.\n{found.reason}"
            )
        self._put_in_play([(0, 0)], found.reach)
        if self.solver.solve((NEXT_ALIVE,), {"Cell": (0, 0)}):
            raise birth_from_nothing(program, rule)
        return found.reach


def birth_from_nothing(
    program: Program, rule: Rule, can_have_a_board: bool = True
) -> LifeLogicError:
    """The refusal of a rule that would fill the plane."""
    culprit = rule if uses(program) & RULE_LISTS else program.source
    mend = "Give it a board with --size." if can_have_a_board else "Use a rule without it."
    return LifeLogicError(
        f"Under {culprit} a cell is born with no live neighbours (birth on 0), which would "
        f"fill the whole unbounded plane at once. {mend}"
    )


def _around(cells: Iterable[Cell], distance: int) -> set[Cell]:
    span = range(-distance, distance + 1)
    widened = {(column + step, row) for column, row in cells for step in span}
    return {(column, row + step) for column, row in widened for step in span}
