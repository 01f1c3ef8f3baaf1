"""What the clauses in force say of one world: hand over its cells as facts, then ask."""

from collections.abc import Iterable, Set
from typing import cast

from life_logic import limits
from life_logic.datalog.rulebook import Rulebook
from life_logic.datalog.solver import Bindings, Solver
from life_logic.errors import LimitError
from life_logic.language.clauses import Atom, Goal, Variable
from life_logic.language.names import GOAL
from life_logic.world import Cell, World
from life_logic.world.cells import around

NEXT_ALIVE = Atom(GOAL, (Variable("Cell"),))


class Model:
    def __init__(self, rulebook: Rulebook, reach: int = 0) -> None:
        """On the plane, `reach` is how many steps away the program can look."""
        self.rulebook, self.reach = rulebook, reach
        self.solver = Solver(rulebook.relations, rulebook.facts)

    def next_alive(self, world: World) -> frozenset[Cell]:
        """The cells of the generation after this world's."""
        self.hand_over(world)
        cells = {cast(Cell, row["Cell"]) for row in self.solve((NEXT_ALIVE,))}
        if not world.board.finite:
            # Farther out, a cell sees past the part of the plane that is in play.
            cells &= around(world.cells | world.previous, self.reach)
        return frozenset(cell for cell in cells if cell in world.board)

    def hand_over(self, world: World, of_interest: Set[Cell] = frozenset()) -> None:
        """Make this world the one that questions are about."""
        check_population(world)
        self._set_cells("alive", world.cells)
        self._set_cells("was_alive", world.previous)
        if world.board.finite:
            self.solver.cells_in_play = world.board.columns * world.board.rows
        else:
            near = around({*world.cells, *world.previous, *of_interest}, 2 * self.reach)
            self._set_cells(self.rulebook.own_name("near_life"), near)
            self.solver.cells_in_play = len(near)

    def solve(self, goals: tuple[Goal, ...], given: Bindings | None = None) -> list[Bindings]:
        """Every way to bind the goals' other variables so that they all hold."""
        return self.solver.solve(goals, given)

    def _set_cells(self, relation: str, cells: Iterable[Cell]) -> None:
        self.solver.set_facts(relation, ((cell,) for cell in cells))


def check_population(world: World) -> None:
    if world.population > limits.DATALOG_CELLS:
        raise LimitError(
            f"{world.population:,} live cells are too many for pyDatalog: the limit is "
            f"{limits.DATALOG_CELLS:,}. The compiled engine runs larger worlds."
        )
