"""The Datalog engine: each generation, asserts the world's facts and queries the next states."""

import time
from math import inf
from typing import TYPE_CHECKING, Protocol

from life_logic.engines.driver import Tally
from life_logic.errors import LimitError
from life_logic.world import World
from life_logic.world.bit_planes import next_world
from life_logic.world.world import OutgrownError

if TYPE_CHECKING:
    from life_logic.datalog.model import Model


class Clauses(Protocol):
    """The part of an `Automaton` that this engine may see.

    The transition is left out, so that this engine is an independent check on it.
    """

    @property
    def memory(self) -> int: ...

    def model(self) -> "Model": ...


class DatalogEngine:
    """Advances worlds of one board and rule."""

    name = "datalog"
    description = "on pyDatalog"
    seconds_a_cell = 1e-3
    light_speed: int | None = None

    def __init__(self, clauses: Clauses) -> None:
        self._model, self.memory = clauses.model(), clauses.memory

    def period_at(self, world: World) -> int | None:
        return None

    def advance(
        self, world: World, generations: int = 1, seconds: float = inf, tally: Tally = None
    ) -> World:
        deadline = time.monotonic() + seconds
        for _ in range(generations):
            try:
                self._model.check_effort(world)
                world = next_world(world, self._model.next_states(world), self.memory)
            except LimitError as error:
                raise OutgrownError(str(error), world) from None
            if tally is not None:
                tally.append(world.population)
            if time.monotonic() > deadline:
                break
        return world
