"""What kind of thing a pattern is."""

from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from math import inf
from typing import Any

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.census.names import name_of
from life_logic.engines.driver import Engine
from life_logic.engines.repeats import Repeat, run_to_a_repeat
from life_logic.identify.growth import Growth, growth_in
from life_logic.world import Cell, Grid, World
from life_logic.world.cells import plus
from life_logic.world.torus import shortest_alike

GENERATIONS = 10_000
# Unless told how far to look, give up on a growing pattern at this cost, by the engine's estimate.
_SECONDS_OF_PATIENCE = 50
_LONGEST_POPULATION_PERIOD = 120


@dataclass(frozen=True)
class Identity:
    """What `identify` found. A field that does not apply to the kind is None."""

    kind: str
    """still life, oscillator, spaceship, extinct or unsettled."""
    period: int | None
    displacement: Cell | None
    speed: str | None
    settles_at: int | None
    population: tuple[int, int]
    """The least and greatest population: over the cycle, or over the run if unsettled."""
    generations_run: int
    population_settles_at: int | None = None
    """If unsettled: from when the population has been periodic, as when only gliders still fly."""
    apgcode: str | None = None
    """The whole pattern's code, if it is periodic, has two states and is the same on the plane."""
    name: str | None = None
    growth: Growth | None = None
    """If unsettled: the steady growth that was seen."""

    def as_json(self) -> dict[str, Any]:
        """The fields as a dict, without `apgcode`, `name` and `growth` where they do not apply."""
        fields = asdict(self)
        if self.apgcode is None:
            del fields["apgcode"], fields["name"]
        if self.growth is None:
            del fields["growth"]
        return fields


def identify(
    world: World,
    engine: Engine,
    automaton: Automaton,
    generations: int | None,
) -> Identity:
    """Run until a generation repeats or the limit is reached, and classify the pattern."""
    uniform = automaton.treats_places_alike
    count, seconds = (
        (GENERATIONS, _SECONDS_OF_PATIENCE) if generations is None else (generations, inf)
    )
    repeat, populations = run_to_a_repeat(world, engine, uniform, count, seconds)
    if repeat and not _is_within_reach(repeat, automaton):
        lap, repeat = repeat.period, _slow_enough(repeat, world, engine, automaton)
        populations = (populations + populations[-lap:] * (repeat.period // lap - 1))[: count + 1]
        repeat = repeat if repeat.shows_at <= world.generation + count else None
    done = len(populations) - 1
    if repeat:
        cycle = populations[-repeat.period :]
        period, shift = (None, None) if repeat.extinct else (repeat.period, repeat.displacement)
        speed = speed_of(repeat.displacement, repeat.period, world.rule.grid)
        span = min(cycle), max(cycle)
        code = _apgcode(world, repeat, sum(cycle), engine, automaton)
        name = name_of(code, world.rule.grid) if code else None
        return Identity(
            repeat.kind, period, shift, speed, repeat.first, span, done, None, code, name
        )
    calm = _periodic_from(populations)
    span = min(populations), max(populations)
    return Identity(
        "unsettled",
        None,
        None,
        None,
        None,
        span,
        done,
        None if calm is None else world.generation + calm,
        growth=_growth(world, populations, engine, automaton),
    )


def _is_within_reach(repeat: Repeat, automaton: Automaton) -> bool:
    """Whether the program looks far enough to carry a pattern so far in one period."""
    if not any(repeat.displacement):
        return True
    grid = automaton.rule.grid
    found = None if automaton.is_built_in and not grid.is_wide else automaton.locality
    if found and found.reason and found.reach:  # it looks beyond the cells that touch
        return max(map(abs, repeat.displacement)) <= found.reach * repeat.period
    return grid.distance(repeat.displacement) <= repeat.period


def _slow_enough(seen: Repeat, start: World, engine: Engine, automaton: Automaton) -> Repeat:
    """The first multiple of a repeat whose displacement is within the program's reach.

    A pattern on a torus can seem to move too fast when its parts take on each other's shapes.
    Nothing has travelled then, and the true cycle is longer.
    """
    world, repeat = engine.advance(start, seen.shows_at - start.generation), seen
    while not _is_within_reach(repeat, automaton):
        shift = shortest_alike(plus(repeat.displacement, seen.displacement), world)
        repeat = replace(repeat, period=repeat.period + seen.period, displacement=shift)
    return repeat


def _can_have_codes(world: World) -> bool:
    """A code stands for all of a pattern's turns, which a wide grid need not treat alike."""
    return world.rule.states == 2 and world.rule.grid.has_shapes


def _apgcode(
    world: World, repeat: Repeat, cells: int, engine: Engine, automaton: Automaton
) -> str | None:
    """The cycle's apgcode, or None. `cells` is the total population of all its phases."""
    if not (_can_have_codes(world) and 0 < cells <= limits.OBJECT_CELLS):
        return None
    from life_logic.identify.apgcodes import apgcode_in

    return apgcode_in(world, repeat, cells, engine, automaton)


def _growth(
    world: World, populations: list[int], engine: Engine, automaton: Automaton
) -> Growth | None:
    growth = None if world.board.finite else growth_in(populations, world.generation)
    if growth is None or not (world.board.is_plane and _can_have_codes(world)):
        return growth
    from life_logic.identify.apgcodes import with_objects

    return with_objects(growth, world, populations, engine, automaton)


def speed_of(displacement: Cell, period: int, grid: Grid) -> str | None:
    """A speed as Life's literature writes it, such as c/4 diagonal. c is a cell a generation."""
    axes = (*displacement, displacement[0] - displacement[1]) if grid.has_hexagons else displacement
    long, short, *_ = lengths = sorted(map(abs, axes), reverse=True)
    if not long:
        return None
    if grid.has_hexagons and (0 in axes or long == 2 * short):
        way = "orthogonal" if 0 in axes else "diagonal"
    elif not grid.has_hexagons and set(lengths) <= {0, long}:
        way = ("orthogonal", "diagonal", "space diagonal")[lengths.count(long) - 1]
    else:
        parts = lengths[:2] if grid.has_hexagons else lengths
        return f"({','.join(map(str, parts))})c/{period} oblique"
    speed = Fraction(long, period)
    cells = "c" if speed.numerator == 1 else f"{speed.numerator}c"
    return f"{cells}/{speed.denominator} {way}" if speed.denominator > 1 else f"{cells} {way}"


def _periodic_from(counts: list[int]) -> int | None:
    """The index from which the counts are periodic, or None if they have not been for long."""
    for period in range(1, _LONGEST_POPULATION_PERIOD + 1):
        start = len(counts) - period
        while start > 0 and counts[start - 1] == counts[start - 1 + period]:
            start -= 1
        if len(counts) - start >= max(100, 10 * period):
            return start
    return None
