"""Running worlds."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from life_logic import limits
from life_logic.analysis.edge import Wall
from life_logic.analysis.watch import STOPS, Watch
from life_logic.api.arguments import (
    ProgramLike,
    as_choice,
    as_generations,
    as_program,
    as_world,
    resolved,
)
from life_logic.driver import Engine
from life_logic.engines.choice import Choice, engine_for
from life_logic.errors import LifeLogicError
from life_logic.language.program import Program
from life_logic.progress import notify, report_generations
from life_logic.world import CUBE, Board, Rule, World
from life_logic.world.cells import as_cells, at_least, listed

if TYPE_CHECKING:
    from life_logic.analysis.identify import Identity


def life(
    columns: int,
    rows: int,
    cells: Iterable[Sequence[int]],
    generations: int | None,
    birth: Iterable[int],
    survival: Iterable[int],
    *,
    layers: int | None = None,
    program: ProgramLike = None,
) -> Iterator[World]:
    """The Prolog's life/6: the starting world, then each of so many generations.

    With `layers` it is on the cube.
    """
    size = (columns, rows) if layers is None else (columns, rows, layers)
    return run(life_world(size, cells, birth, survival), generations, program=program)


def life_world(
    size: tuple[int, ...], cells: object, birth: Iterable[int], survival: Iterable[int]
) -> World:
    board = Board("bounded", *size)
    rule = Rule.from_counts(birth, survival, CUBE if len(size) == 3 else "square")
    return World(board, rule, as_cells(cells))


def run(
    world: World,
    generations: int | None = None,
    *,
    every: int = 1,
    stop_on: str | Iterable[str] = (),
    program: ProgramLike = None,
    engine: str = "auto",
    max_memory: float = limits.HASHLIFE_MB,
) -> Iterator[World]:
    """The world, each `every`-th generation after it, and the last. Endless with no count."""
    count = None if generations is None else as_generations(generations)
    at_least(1, every, "every")
    stops = [stop_on] if isinstance(stop_on, str) else listed(stop_on, "stop_on")
    for stop in stops:
        if not isinstance(stop, str) or stop not in STOPS:
            raise LifeLogicError(f"A run cannot stop on {stop!r}. Use {' or '.join(STOPS)}.")
    choice = as_choice(engine, max_memory)
    return watched_run(
        as_world(world), count, every, list(map(str, stops)), as_program(program), choice
    )


def watched_run(
    world: World,
    count: int | None,
    every: int,
    stop_on: Collection[str],
    program: Program | None,
    choice: Choice,
    mention_edge: bool = False,
) -> Iterator[World]:
    """`run`, for arguments that are known to be sound. What cannot run is refused at the call."""
    world, automaton = resolved(world, program)
    sure_count = 0 if stop_on or count is None else count
    chosen = engine_for(world, automaton, choice, sure_count)
    # A run that stops at the edge says so itself.
    minds_the_wall = mention_edge and world.board.traits.walled and "edge" not in stop_on
    wall = Wall(world, chosen, automaton) if minds_the_wall else None
    return _due(world, Watch(world, chosen, count, every, stop_on, wall))


def advance(
    world: World,
    generations: int = 1,
    *,
    program: ProgramLike = None,
    engine: str = "auto",
    max_memory: float = limits.HASHLIFE_MB,
) -> World:
    """The world so many generations later."""
    count = as_generations(generations)
    world, automaton = resolved(world, program)
    chosen = engine_for(world, automaton, as_choice(engine, max_memory), count)
    return advanced(world, chosen, count)


def advanced(world: World, engine: Engine, count: int) -> World:
    return deque(_due(world, Watch(world, engine, count, max(1, count))), maxlen=1)[0]


def identify(
    world: World,
    generations: int | None = None,
    *,
    program: ProgramLike = None,
    engine: str = "auto",
    max_memory: float = limits.HASHLIFE_MB,
) -> "Identity":
    """What kind of thing the world settles into, looking at most so many generations ahead."""
    from life_logic.analysis.identify import identify as watch_for_cycle

    count = None if generations is None else as_generations(generations)
    world, automaton = resolved(world, program)
    chosen = engine_for(world, automaton, as_choice(engine, max_memory))
    return watch_for_cycle(world, chosen, automaton, count)


def _due(start: World, watch: Watch) -> Iterator[World]:
    for checkpoint in watch:
        report_generations(checkpoint.world.generation - start.generation)
        notify(*checkpoint.notices)
        if checkpoint.is_due:
            yield checkpoint.world
