"""Runs a scene forward, detects its cycle, and re-derives its earlier generations."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from life_logic.engines.choice import engine_for
from life_logic.engines.driver import Engine, Observer, generations_of
from life_logic.engines.edge import EdgeObserver, WallObserver
from life_logic.engines.repeats import History, Repeat
from life_logic.errors import LifeLogicError
from life_logic.progress import heartbeat
from life_logic.studio.scene import Past, Scene, depth_kept
from life_logic.studio.simulation import Simulation, simulation_for
from life_logic.wording import counted
from life_logic.world import World
from life_logic.world.bit_planes import changed, footprint
from life_logic.world.cells import expanded, is_far_out
from life_logic.world.tree_cells import TreeCells

_LONGEST_PERIOD = 2_000
_SMALL = 20_000  # live cells; a larger pattern is not tested for being a spaceship
_CELLS_WATCHED = 200_000  # a step that costs less looks at each of its generations
_LONG_JUMP = 10_000  # generations, from which HashLife is worth a try
_MOST_LEAVES_PACKED = 100_000
_SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_LOOKS_IF_SMALL = 0.2, 0.03


class _SingleSteps(NamedTuple):
    """An observer that makes the run go one step at a time from generation `first` on."""

    first: int

    def stride_from(self, world: World, most: int) -> int:
        return min(most, max(1, self.first - world.generation))

    def observe(self, before: World, after: World) -> None:
        """Does nothing: the scene records the generations."""


class Run:
    """Runs a simulation forward, and tracks its cycle and its contact with the edge."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._history: History | None = None
        self._engine_for_jumps: Engine | None = None
        self._wall: WallObserver | None = None
        self._has_cycled = False
        self.repeat: Repeat | None = None
        self.has_reached_the_edge = False

    @property
    def wall_acts_in(self) -> int | None:
        """The first generation of this run that the edge has changed."""
        return self._wall.acts_in if self._wall else None

    def looks(self, now: World, goal: int, minds_the_edge: bool) -> Iterator[World]:
        """Yields some generations up to `goal`. With `minds_the_edge`, stops at the edge."""
        count = goal - now.generation
        engine = self._engine_for(now, count)
        is_cheap = count * (now.population + 1_000) <= _CELLS_WATCHED
        # Take the last few steps singly, so that the generations before the goal are known.
        singly_from = now.generation if is_cheap else goal - depth_kept(now)
        is_small = now.population < _SMALL and engine is self._simulation.engine
        seconds = _SECONDS_BETWEEN_LOOKS_IF_SMALL if is_small else _SECONDS_BETWEEN_LOOKS
        if now.board.traits.walled and self._wall is None:
            self._wall = WallObserver(now, engine, self._simulation.automaton)
        edge = EdgeObserver(now, engine) if self._wall and minds_the_edge else None
        observers: list[Observer] = [_SingleSteps(singly_from)]
        observers += [one for one in (edge, self._wall) if one]
        if self._history is None:
            self._watch_for_a_cycle(now)
        next_look = time.monotonic() + seconds
        run = generations_of(now, engine, count, max(1, count), observers, seconds)
        for world in islice(run, 1, None):
            self.has_reached_the_edge = bool(edge and edge.has_arrived)
            is_due = self.has_reached_the_edge or world.generation >= singly_from
            if is_due or time.monotonic() > next_look:
                is_last = self.has_reached_the_edge or world.generation == goal
                yield in_tiles_if_modest(world) if is_last else world
                self._watch_for_a_cycle(world)
                next_look = time.monotonic() + seconds
            if self.has_reached_the_edge:
                return
            heartbeat()

    def _engine_for(self, world: World, count: int) -> Engine:
        is_long = count >= _LONG_JUMP or isinstance(world.cells, TreeCells)
        if not world.board.is_plane or self._simulation.obstacle or not is_long:
            return self._simulation.engine
        if self._engine_for_jumps is None:
            self._engine_for_jumps = engine_for(
                world, self._simulation.automaton, generations=max(count, _LONG_JUMP)
            )
        return self._engine_for_jumps

    def _watch_for_a_cycle(self, world: World) -> None:
        if self._has_cycled or isinstance(world.cells, TreeCells):
            return
        self._history = self._history or self._new_history(world)
        if found := self._history.add(world):
            self.repeat, self._has_cycled = self._shortest(found, world), True

    def _new_history(self, world: World) -> History:
        can_fly = not world.board.finite and world.population < _SMALL
        return History(self._simulation.engine, can_fly, most=_LONGEST_PERIOD + 1)

    def _shortest(self, repeat: Repeat, world: World) -> Repeat | None:
        """The shortest cycle. If generations were skipped, `repeat` may have a multiple of it."""
        if repeat.period == 1:
            return repeat
        run = generations_of(world, self._simulation.engine, min(repeat.period, _LONGEST_PERIOD))
        return next(filter(None, map(self._new_history(world).add, run)), None)


def in_tiles_if_modest(world: World) -> World:
    """Converts a quadtree world to tiles, which are quicker, unless it is too big or far out."""
    cells = world.cells
    if not isinstance(cells, TreeCells) or cells.leaves_in_use > _MOST_LEAVES_PACKED:
        return world
    return world if is_far_out(footprint(world)) else changed(world, expanded)


# Earlier generations, for a proof or for clauses that look back


def scene_at(scene: Scene, generation: int) -> Scene:
    """The scene at an earlier generation, which is re-derived if it is no longer stored."""
    return _run_to(scene.rewound(generation), generation)


def generations_before(scene: Scene, depth: int) -> Past:
    """At least `depth` past generations, or all since the start. Raises if they are not known."""
    known, generation = scene.recent[-1].past, scene.now.generation
    wanted = min(depth, generation - scene.start.generation)
    if len(known) < min(wanted, depth_kept(scene.now)):
        first = max(generation - wanted, scene.drawn[-1].world.generation)
        known = _run_to(scene.rewound(first), generation).recent[-1].past
    if len(known) < wanted:
        raise LifeLogicError(
            f"This looks {counted(depth, 'generation')} back, and not all of those are known here. "
            "To have them, Reset and run again, under clauses that look as far back."
        )
    return known


def _run_to(scene: Scene, generation: int) -> Scene:
    if generation > scene.now.generation:
        # Use a new engine, since the tab's may be busy in another thread.
        run = Run(simulation_for(scene.now, scene.simulation.program))
        for world in run.looks(scene.now, generation, minds_the_edge=False):
            scene = scene.then(world)
    return scene
