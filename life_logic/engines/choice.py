"""Picks the engine for a job. Every choice gives the same cells."""

from life_logic.driver import Engine
from life_logic.engines.compiled.engine import CompiledEngine
from life_logic.engines.datalog import DatalogEngine
from life_logic.errors import LifeLogicError, MissingToolError, NotLocalError
from life_logic.language.program import Program
from life_logic.progress import notify
from life_logic.wording import worded
from life_logic.world import CUBE, World

# Making an engine refuses what it cannot run. pyDatalog gives the clauses their meaning, so it
# runs all that can be run, and a job that takes it only a few seconds stays with it.
_KINDS: tuple[type[DatalogEngine | CompiledEngine], ...] = (DatalogEngine, CompiledEngine)
_SECONDS_OF_A_SMALL_JOB = 2.5

ENGINES = ("auto", *(kind.name for kind in _KINDS))


def engine_for(
    world: World, program: Program | None = None, choice: str = "auto", generations: int = 0
) -> Engine:
    """An engine for this world's board and rule, sure to be asked for so many generations."""
    if not isinstance(choice, str) or choice not in ENGINES:
        raise LifeLogicError(f"There is no engine called {choice!r}. Use {', '.join(ENGINES)}.")
    if choice == "auto":
        return _AutoEngine(world, program, generations)
    kind = next(kind for kind in _KINDS if kind.name == choice)
    try:
        return kind(world.board, world.rule, program)
    except NotLocalError as obstacle:
        other = worded(cli="--engine auto", python='engine="auto"')
        raise LifeLogicError(
            f"The {choice} engine cannot run this; use {other}. {obstacle}"
        ) from None


def fastest_engine(world: World, program: Program | None) -> tuple[Engine, str | None]:
    """The cheapest engine for a long run, and what stands in the way of a cheaper one."""
    *faster, slowest = sorted(_KINDS, key=lambda kind: kind.cost(world, program))
    obstacle = None
    for kind in faster:
        try:
            return kind(world.board, world.rule, program), obstacle
        except (NotLocalError, MissingToolError) as refusal:
            obstacle = str(refusal)
    return slowest(world.board, world.rule, program), obstacle


class _AutoEngine:
    """Starts on pyDatalog, and moves to the fastest engine once the job is seen to be large."""

    def __init__(self, world: World, program: Program | None, generations: int) -> None:
        self._program, self._seconds_spent = program, 0.0
        self._settled = self._is_large(world, generations)
        self._engine: Engine
        if self._settled:
            self._engine = self._fastest(world)
        else:
            self._engine = DatalogEngine(world.board, world.rule, program)

    @property
    def name(self) -> str:
        return self._engine.name

    @property
    def description(self) -> str:
        return self._engine.description

    @property
    def seconds_a_cell(self) -> float:
        return self._engine.seconds_a_cell

    @property
    def keeps_light_speed(self) -> bool:
        return self._engine.keeps_light_speed

    @property
    def memory(self) -> int:
        return self._engine.memory

    def advance(self, world: World, generations: int = 1) -> World:
        while generations and not self._settled:
            if self._is_large(world, generations):
                self._engine, self._settled = self._fastest(world), True
            else:
                self._seconds_spent += DatalogEngine.cost(world, self._program)
                world, generations = self._engine.advance(world), generations - 1
        return self._engine.advance(world, generations)

    def _is_large(self, world: World, generations: int) -> bool:
        seconds_left = _SECONDS_OF_A_SMALL_JOB - self._seconds_spent
        return generations > seconds_left / DatalogEngine.cost(world, self._program)

    def _fastest(self, world: World) -> Engine:
        engine, obstacle = fastest_engine(world, self._program)
        if obstacle and world.rule.grid != CUBE:  # there nothing else was to be expected
            notify(f"This long job stays {engine.description}. {obstacle}")
        return engine
