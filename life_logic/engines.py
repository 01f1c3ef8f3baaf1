"""Picks the engine for a job."""

from collections.abc import Callable

from life_logic.driver import Engine
from life_logic.errors import LifeLogicError
from life_logic.logic.engine import DatalogEngine
from life_logic.logic.program import Program
from life_logic.world import World

ENGINES = ("auto", "datalog")


def engine_for(
    world: World,
    program: Program | None = None,
    choice: str = "auto",
    generations: int = 0,
    notify: Callable[[str], None] = lambda notice: None,
) -> Engine:
    """An engine for this world's board and rule, sure to be asked for so many generations."""
    if choice not in ENGINES:
        raise LifeLogicError(f"There is no engine called {choice!r}. Use {', '.join(ENGINES)}.")
    return DatalogEngine(world.board, world.rule, program)
