"""All that one tab shows, as a value. Undo is going back to an earlier one."""

from collections.abc import Set
from dataclasses import dataclass, replace

from life_logic.language.program import Program
from life_logic.studio.law import Law, law_for
from life_logic.world import Cell, World
from life_logic.world.packed import pack

_MOST_RECENT = 200
_MOST_TILES = 20_000  # in all the recent moments together: 10 MB
_MOST_TRAIL_TILES = 100_000


@dataclass(frozen=True, eq=False)
class Moment:
    world: World
    before: Set[Cell] = frozenset()
    """The cells of one generation earlier."""
    trail: Set[Cell] = frozenset()
    """The cells of all the earlier generations that were looked at."""

    def then(self, later: World) -> "Moment":
        is_next = later.generation == self.world.generation + 1
        trail = self.trail if _tiles(self.trail) < _MOST_TRAIL_TILES else frozenset()
        return Moment(
            later,
            self.world.cells if is_next else frozenset(),
            pack(trail) | pack(self.world.cells),
        )


@dataclass(frozen=True)
class Scene:
    law: Law
    drawn: tuple[Moment, ...]
    """The start, and each later generation that was edited. The law derives all the others."""
    recent: tuple[Moment, ...]
    """The last few, up to the present, so that a step back need not run from the start."""

    @property
    def start(self) -> World:
        return self.drawn[0].world

    @property
    def now(self) -> World:
        return self.recent[-1].world

    @property
    def is_drawn(self) -> bool:
        """Whether the present was put there, and not derived from the generation before."""
        return self.now.generation == self.drawn[-1].world.generation

    def then(self, later: World) -> "Scene":
        moment = self.recent[-1].then(later)
        room = min(_MOST_RECENT, _MOST_TILES // (1 + _tiles(moment.trail)) + 1)
        return replace(self, recent=(*self.recent[-room:], moment))

    def edited(self, cells: Set[Cell]) -> "Scene":
        """With other cells in the present. At the start, that changes the start."""
        moment = replace(self.recent[-1], world=replace(self.now, cells=cells))
        earlier = self.drawn[:-1] if self.is_drawn else self.drawn
        return replace(self, drawn=(*earlier, moment), recent=(*self.recent[:-1], moment))

    def rewound(self, generation: int) -> "Scene":
        """At the latest moment at hand that is not after this generation."""
        drawn, recent = (
            tuple(moment for moment in moments if moment.world.generation <= generation)
            for moments in (self.drawn, self.recent)
        )
        return replace(self, drawn=drawn, recent=recent or drawn[-1:])


def scene_of(law: Law, start: World, *edited: World) -> Scene:
    """A scene with no past but what was drawn."""
    later = [world for world in edited if world.generation > start.generation]
    drawn = tuple(map(Moment, [start, *later]))
    return Scene(law, drawn, drawn[-1:])


def first_scene(start: World, program: Program | None, *edited: World) -> Scene:
    return scene_of(law_for(start, program), start, *edited)


def _tiles(cells: Set[Cell]) -> int:
    return len(pack(cells).keys)
