"""Running worlds."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from life_logic import limits
from life_logic.api.arguments import ProgramLike, as_choice, as_generations, resolved
from life_logic.engines.choice import engine_for
from life_logic.engines.driver import Engine
from life_logic.engines.edge import WallObserver
from life_logic.engines.watch import STOPS, check_stops, watched
from life_logic.errors import LifeLogicError
from life_logic.wording import front_end
from life_logic.world import Board, Rule, World
from life_logic.world.cells import as_cells
from life_logic.world.checks import at_least, listed
from life_logic.world.grids import usual_grid

if TYPE_CHECKING:
    from life_logic.identify.identify import Identity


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
    """The Prolog's life/6: yields the starting world, then `generations` more.

    With `layers` it is on the cube.
    """
    size = (columns, rows) if layers is None else (columns, rows, layers)
    return run(life_world(size, cells, birth, survival), generations, program=program)


def life_world(
    size: tuple[int, ...], cells: object, birth: Iterable[int], survival: Iterable[int]
) -> World:
    board = Board("bounded", *size)
    rule = Rule.from_counts(birth, survival, usual_grid(len(size)))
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
    """Yields the world, each `every`-th generation, and the last. Endless without `generations`."""
    count = None if generations is None else as_generations(generations)
    at_least(1, every, "every")
    stops = _as_stops(stop_on)
    world, automaton = resolved(world, program)
    sure_count = 0 if stops or count is None else count
    chosen = engine_for(world, automaton, as_choice(engine, max_memory), sure_count)
    check_stops(stops, world.board)
    # Only the command line warns of reaching the wall, and not if the run stops at the edge.
    minds_the_wall = front_end() == "command line" and "edge" not in stops
    wall = None
    if minds_the_wall and world.board.traits.walled:
        wall = WallObserver(world, chosen, automaton)
    return watched(world, chosen, count, every, stops, wall)


def _as_stops(stop_on: object) -> list[str]:
    stops = [stop_on] if isinstance(stop_on, str) else listed(stop_on, "stop_on")
    for stop in stops:
        if not isinstance(stop, str) or stop not in STOPS:
            raise LifeLogicError(f"A run cannot stop on {stop!r}. Use {' or '.join(STOPS)}.")
    return list(map(str, stops))


def advance(
    world: World,
    generations: int = 1,
    *,
    program: ProgramLike = None,
    engine: str = "auto",
    max_memory: float = limits.HASHLIFE_MB,
) -> World:
    """The world after `generations` steps."""
    count = as_generations(generations)
    world, automaton = resolved(world, program)
    chosen = engine_for(world, automaton, as_choice(engine, max_memory), count)
    return advanced(world, chosen, count)


def advanced(world: World, engine: Engine, count: int) -> World:
    return deque(watched(world, engine, count, max(1, count)), maxlen=1)[0]


def identify(
    world: World,
    generations: int | None = None,
    *,
    program: ProgramLike = None,
    engine: str = "auto",
    max_memory: float = limits.HASHLIFE_MB,
) -> "Identity":
    """Classifies what the world settles into, looking at most `generations` steps ahead."""
    from life_logic.identify.identify import identify as watch_for_cycle

    count = None if generations is None else as_generations(generations)
    world, automaton = resolved(world, program)
    # Patience goes by the engine's speed, so a large world must not start on pyDatalog.
    chosen = engine_for(world, automaton, as_choice(engine, max_memory), 0 if count == 0 else 1)
    return watch_for_cycle(world, chosen, automaton, count)
