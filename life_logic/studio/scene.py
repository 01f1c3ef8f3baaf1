"""The immutable state that one tab shows. Undo returns to an earlier scene."""

from collections.abc import Set
from dataclasses import dataclass, field, replace
from uuid import uuid4

from life_logic import limits
from life_logic.api.arguments import as_world_for
from life_logic.api.setup import carried_by
from life_logic.language.program import Program
from life_logic.studio.pieces import Selection
from life_logic.studio.simulation import Simulation, simulation_for
from life_logic.world import Cell, World
from life_logic.world.packed import pack
from life_logic.world.states import States
from life_logic.world.tree_cells import TreeCells

_MOST_RECENT = 200
_MOST_TILES = 20_000  # in all the recent moments together: 10 MB
_MOST_TRAIL_TILES = 100_000

Past = tuple[Set[Cell], ...]
"""The live cells of the generations just before some world, the latest first."""


def unique_name() -> str:
    return uuid4().hex


@dataclass(frozen=True)
class Work:
    """One piece of work, which the browser lists as one row. Opening a pattern begins another."""

    title: str = "Drawing"
    board_is_chosen: bool = False
    """Whether the user set the board, and it did not just come with a pattern."""
    is_edited: bool = False
    id: str = field(default_factory=unique_name)
    edition: str = field(default_factory=unique_name)
    """The id of this version. It changes with each edit."""


@dataclass(frozen=True, eq=False)
class Moment:
    world: World
    past: Past = ()
    """All the known past generations, kept in case clauses applied later look back."""
    trail: Set[Cell] = frozenset()
    """The cells of all the earlier generations that were looked at."""
    wall_acted_in: int | None = None
    """The first generation so far that the edge of the board changed."""

    def then(self, later: World, wall_acted_in: int | None) -> "Moment":
        world, trail = self.world, self.trail
        is_next = later.generation == world.generation + 1
        past = (world.states.alive, *self.past)[: depth_kept(later)] if is_next else ()
        if isinstance(world.cells, TreeCells) or _tiles(trail) > _MOST_TRAIL_TILES:
            trail = frozenset()
        else:
            trail = pack(trail) | pack(world.cells)
        first = self.wall_acted_in or wall_acted_in
        return Moment(later, max(past, later.past, key=len), trail, first)


@dataclass(frozen=True)
class Scene:
    simulation: Simulation
    work: Work
    drawn: tuple[Moment, ...]
    """The start, and each later generation that was edited. The clauses derive all the others."""
    recent: tuple[Moment, ...]
    """The last few moments up to the present, so that a step back need not run from the start."""
    selection: Selection | None = None

    @property
    def start(self) -> World:
        return self.drawn[0].world

    @property
    def now(self) -> World:
        return self.recent[-1].world

    @property
    def revision(self) -> str:
        """An id of the current generation of this version. Answers are valid until it changes."""
        return f"{self.work.edition}:{self.now.generation}"

    @property
    def is_drawn(self) -> bool:
        """Whether the present is the start or was edited, rather than derived by the clauses."""
        return self.now.generation == self.drawn[-1].world.generation

    @property
    def is_blank(self) -> bool:
        return not any(moment.world.cells for moment in self.drawn)

    def then(self, later: World, wall_acted_in: int | None = None) -> "Scene":
        moment = self.recent[-1].then(later, wall_acted_in)
        size = max(_tiles(moment.trail), _tiles(later.cells))
        room = min(_MOST_RECENT, _MOST_TILES // (1 + size) + 1)
        return replace(self, recent=(*self.recent[-room:], moment))

    def edited(self, states: States) -> "Scene":
        """The scene with the current generation's cells replaced.

        If nothing has been alive yet, the start is edited instead, so that Reset has a pattern to
        go back to.
        """
        has_lived = self.now.cells or not self.is_blank
        scene = self if has_lived else self.rewound(self.start.generation)
        world = replace(scene.now, cells=states.cells, states=states)
        moment = replace(scene.recent[-1], world=world)
        earlier = scene.drawn[:-1] if scene.is_drawn else scene.drawn
        return replace(scene, drawn=(*earlier, moment), recent=(*scene.recent[:-1], moment))

    def rewound(self, generation: int) -> "Scene":
        """The scene at the latest stored moment that is not after `generation`."""
        drawn, recent = (
            tuple(moment for moment in moments if moment.world.generation <= generation)
            for moments in (self.drawn, self.recent)
        )
        return replace(self, drawn=drawn, recent=recent or drawn[-1:])


def depth_kept(world: World) -> int:
    """How many generations a moment remembers, whether or not the clauses in force look back."""
    return limits.MEMORY if _tiles(world.cells) <= _MOST_TILES else 1


def first_scene(start: World, program: Program | None, work: Work | None = None) -> Scene:
    program = program or carried_by(start)
    start = as_world_for(start, program)
    return scene_of(simulation_for(start, program), start, work or Work())


def scene_of(simulation: Simulation, start: World, work: Work) -> Scene:
    """A scene with no past but what its start remembers."""
    moments = (Moment(start, start.past),)
    return Scene(simulation, work, moments, moments)


def _tiles(cells: Set[Cell]) -> int:
    """The number of tiles or quadtree leaves, as a rough measure of memory."""
    return len(cells.tree.leaves) if isinstance(cells, TreeCells) else len(pack(cells).keys)
