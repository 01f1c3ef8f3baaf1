"""Picks the engine for a job. Every choice gives the same cells."""

from collections.abc import Callable

from life_logic import resources
from life_logic.driver import Engine
from life_logic.errors import LifeLogicError
from life_logic.logic.engine import DatalogEngine
from life_logic.logic.program import Program
from life_logic.logic.rulebook import program_for
from life_logic.logic.table import why_not_local
from life_logic.world import World

ENGINES = ("auto", "datalog", "compiled")

_COMPILER = ("llvmlite", "platformdirs")
_SMALL_JOB = 2_500  # cells stepped: two or three seconds of pyDatalog

Notify = Callable[[str], None]


def engine_for(
    world: World,
    program: Program | None = None,
    choice: str = "auto",
    generations: int = 0,
    notify: Notify = lambda notice: None,
) -> Engine:
    """An engine for this world's board and rule, sure to be asked for so many generations."""
    if choice not in ENGINES:
        raise LifeLogicError(f"There is no engine called {choice!r}. Use {', '.join(ENGINES)}.")
    if choice == "datalog":
        return DatalogEngine(world.board, world.rule, program)
    if choice == "auto":
        return _AutoEngine(world, program, generations, notify)
    resources.require_extra("The compiled engine", *_COMPILER)
    if obstacle := why_not_compiled(world, program):
        raise LifeLogicError(
            f"The compiled engine cannot run this; use --engine datalog. {obstacle}"
        )
    return _compiled(world, program)


def why_not_compiled(world: World, program: Program | None) -> str | None:
    """Why the compiled engine cannot take this world; None if it can."""
    clauses = program_for(world.rule, program)
    if reason := why_not_local(clauses, world.rule, world.board):
        return f"{clauses.source} is not local here.\n{reason}"
    if not resources.installed(*_COMPILER):
        return f"The much faster compiled engine is not installed. {resources.INSTALL_EXTRA}"
    return None


def _compiled(world: World, program: Program | None) -> Engine:
    from life_logic.compiled.engine import CompiledEngine

    return CompiledEngine(world.board, world.rule, program_for(world.rule, program))


class _AutoEngine:
    """Starts on pyDatalog, and moves to the compiled engine once the job is seen to be large."""

    def __init__(
        self, world: World, program: Program | None, generations: int, notify: Notify
    ) -> None:
        self._program, self._notify = program, notify
        self._work, self._decided = 0, False
        self._engine = self._for_a_large_job(world, generations) or DatalogEngine(
            world.board, world.rule, program
        )

    @property
    def name(self) -> str:
        return self._engine.name

    @property
    def keeps_light_speed(self) -> bool:
        return self._engine.keeps_light_speed

    def advance(self, world: World, generations: int = 1) -> World:
        while generations and not self._decided:
            self._engine = self._for_a_large_job(world, generations) or self._engine
            if not self._decided:
                self._work += self._cost(world)
                world, generations = self._engine.advance(world), generations - 1
        return self._engine.advance(world, generations)

    def _cost(self, world: World) -> int:
        """Roughly how many cells pyDatalog visits in a generation."""
        rule, board = world.rule, world.board
        visits_all = self._program or 0 in rule.birth | rule.survival
        return max(1, world.population, board.columns * board.rows // 3 if visits_all else 0)

    def _for_a_large_job(self, world: World, generations: int) -> Engine | None:
        if self._work + generations * self._cost(world) <= _SMALL_JOB:
            return None
        self._decided = True
        if obstacle := why_not_compiled(world, self._program):
            self._notify(f"This long job stays on pyDatalog. {obstacle}")
            return None
        return _compiled(world, self._program)
