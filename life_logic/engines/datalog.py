"""The Datalog engine: for each generation, hand over the facts and ask for the next."""

import time
from math import inf

from life_logic import limits
from life_logic.driver import Tally
from life_logic.errors import LimitError
from life_logic.language.program import Program
from life_logic.transition.memory import memory_of
from life_logic.transition.plane import model_for
from life_logic.world import Board, Rule, World
from life_logic.world.planes import after
from life_logic.world.state import OutgrownError


class DatalogEngine:
    """Advances worlds of one board and rule."""

    name = "datalog"
    description = "on pyDatalog"
    seconds_a_cell = 1e-3
    keeps_light_speed = False

    def __init__(self, board: Board, rule: Rule, program: Program | None = None) -> None:
        self._model = model_for(board, rule, program)
        self.memory = memory_of(program, rule)

    def period_at(self, world: World) -> int | None:
        return None

    def advance(
        self, world: World, generations: int = 1, seconds: float = inf, tally: Tally = None
    ) -> World:
        deadline = time.monotonic() + seconds
        for _ in range(generations):
            try:
                world = after(world, self._model.next_states(world), self.memory)
            except LimitError as error:
                raise OutgrownError(str(error), world) from None
            if tally is not None:
                tally.append(world.population)
            if time.monotonic() > deadline:
                break
        return world

    @classmethod
    def cost(cls, world: World, program: Program | None) -> float:
        """Roughly the seconds for one generation of this world."""
        rule, board, cells = world.rule, world.board, max(1, min(world.population, limits.CELLS))
        if program or 0 in rule.birth | rule.survival:  # then it may visit every cell
            cells = max(cells, board.area // 3)
        return cells * cls.seconds_a_cell
