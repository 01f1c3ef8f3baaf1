"""Tells what kind of thing a pattern is."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import partial
from math import inf
from typing import Any

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.census.arena import arena_of, envelope_of
from life_logic.census.boards import cycle_off_the_board
from life_logic.census.clusters import REACH, clusters_of, size_of
from life_logic.census.objects import OVERSIZED, apgcode_of, contents_of, name_of
from life_logic.census.stepper import Stepper, stepper_for, stepper_of
from life_logic.engines.driver import Engine
from life_logic.engines.repeats import Repeat, run_to_a_repeat
from life_logic.errors import LimitError, NotLocalError
from life_logic.world import Cell, Grid, World
from life_logic.world.cells import plus
from life_logic.world.torus import shortest_alike

# Unless told how far to look, give up on a growing pattern at this cost, by the engine's estimate.
_SECONDS_OF_PATIENCE = 50
_LONGEST_POPULATION_PERIOD = 120

_LEAST_PERIODS, _LEAST_GENERATIONS = 4, 100
"""Growth must be steady for this long, and for a quarter of the run, to be reported."""

_WINDOW = 4  # generations in which the pieces of a common object show that they belong together
_LONGEST_PERIOD_MADE, _MOST_CELLS_MADE = 120, 500  # of one cluster
_MULTIPLES_TRIED, _CYCLES_TRIED = 4, 12


@dataclass(frozen=True)
class Made:
    """One kind of object that a pattern makes."""

    apgcode: str
    name: str | None
    count: int


@dataclass(frozen=True)
class Growth:
    """The same gain in each period. It is seen, not proved."""

    period: int
    cells: int
    """The cells gained in each period; the least gain, if it depends on the phase."""
    since: int
    """The generation from which it has been steady."""
    objects: tuple[Made, ...] | None = None
    """The objects added in each period. None if they are not separate, as in a growing wick."""
    evidence: str = "observed, not proved"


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
    world: World, engine: Engine, automaton: Automaton, generations: int | None
) -> Identity:
    """Run until a generation repeats or the limit is reached, and classify the pattern."""
    uniform = automaton.treats_places_alike
    count = limits.IDENTIFY_GENERATIONS if generations is None else generations
    seconds = _SECONDS_OF_PATIENCE if generations is None else inf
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
    start: World, repeat: Repeat, cells: int, engine: Engine, automaton: Automaton
) -> str | None:
    """The cycle's apgcode, or None if it is too large or no two-state object of the plane.

    `cells` is the total population of all its phases.
    """
    if not (_can_have_codes(start) and 0 < cells <= limits.OBJECT_CELLS):
        return None
    board = automaton.effective_board
    if board.is_shifted or board.traits.endless:
        return None
    try:
        transition = automaton.local_transition() if board.finite else automaton.transition
    except (NotLocalError, LimitError):
        return None
    if board.traits.twisted or transition.births_from_nothing or transition.states > 2:
        return None
    stepper = stepper_of(transition, automaton.memory)
    world = engine.advance(start, repeat.first - start.generation)
    # A moved copy on a torus may be only a part of the period on the plane.
    most = min(limits.OBJECT_CELLS, _CYCLES_TRIED * cells)
    cycle = cycle_off_the_board(stepper.moment_in(world), board, stepper, most, most)
    code = None if cycle is None else apgcode_of(cycle, stepper)
    return None if code is None or code.startswith(OVERSIZED) else code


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


# Steady growth, as of a gun or a puffer.


def _growth(
    world: World, populations: list[int], engine: Engine, automaton: Automaton
) -> Growth | None:
    growth = None if world.board.finite else _growth_in(populations, world.generation)
    if growth is None or not (world.board.is_plane and _can_have_codes(world)):
        return growth
    return _with_objects(growth, world, populations, engine, automaton)


def _growth_in(populations: Sequence[int], first_generation: int) -> Growth | None:
    """The steady growth with the shortest period at the end of the run, or None."""

    def is_steady(at: int, period: int) -> bool:
        first, second, third = (populations[at + turn * period] for turn in range(3))
        return third - second == second - first > 0

    for period in range(1, len(populations) // _LEAST_PERIODS + 1):
        start = len(populations) - 2 * period
        while start > 0 and is_steady(start - 1, period):
            start -= 1
        needed = max(_LEAST_PERIODS * period, _LEAST_GENERATIONS, len(populations) // 4)
        if len(populations) - start >= needed:
            return Growth(period, _least_gain(populations, period), first_generation + start)
    return None


def _least_gain(populations: Sequence[int], period: int) -> int:
    """The least gain in population over `period` generations, at the end of the run."""
    ends = range(max(period, len(populations) - period), len(populations))
    return min(populations[end] - populations[end - period] for end in ends)


def _with_objects(
    growth: Growth,
    start: World,
    populations: Sequence[int],
    engine: Engine,
    automaton: Automaton,
) -> Growth:
    """`growth` with the objects that the pattern emits, and the emitter's period, if found.

    That period can differ from the population's. It is twice as long for a gun that fires two ways
    in turn, and shorter for one whose ships' populations vary with another period.
    """
    try:
        stepper = stepper_for(automaton)
    except (NotLocalError, LimitError):
        return growth
    divisors = (period for period in range(1, growth.period) if growth.period % period == 0)
    periods = [period for period in divisors if _least_gain(populations, period) > 0]
    periods += [growth.period * times for times in range(1, _MULTIPLES_TRIED + 1)]
    world = engine.advance(start, growth.since + growth.period - start.generation)
    with suppress(LimitError):
        first, before = world.generation, _outlines(world, engine, stepper)
        for period in periods:
            if period >= len(populations):
                break
            world = engine.advance(world, first + period - world.generation)
            tries = map(partial(_made, stepper=stepper), before, _outlines(world, engine, stepper))
            if made := next(filter(None, tries), None):
                objects = (Made(code, name_of(code, stepper.grid), count) for code, count in made)
                cells = _least_gain(populations, period)
                return replace(growth, period=period, cells=cells, objects=tuple(objects))
    return growth


def _outlines(world: World, engine: Engine, stepper: Stepper) -> list[Counter[bytes]]:
    """The clusters' outlines at reach 2, and at reach 1, which parts a puffer from its trail."""
    arena = arena_of(world, _WINDOW, stepper.memory)
    envelope = envelope_of(arena.frames(engine, _WINDOW))
    cuts = (clusters_of(envelope, reach) for reach in (REACH, 1))
    return [Counter(clusters.among(arena.planes).outlines()) for clusters in cuts]


def _made(before: Counter[bytes], after: Counter[bytes], stepper: Stepper) -> list[tuple[str, int]]:
    """The objects gained, the commonest first. Empty unless everything else is unchanged."""
    if any(size_of(outline) > _MOST_CELLS_MADE for outline in before.keys() ^ after.keys()):
        return []
    gained, lost = Counter[str](), Counter[str]()
    for codes, outlines in (gained, after - before), (lost, before - after):
        for outline, count in outlines.items():
            contents = contents_of(outline, stepper, _LONGEST_PERIOD_MADE)
            if contents is None:
                return []
            codes.update(contents.apgcodes * count)
    net = [] if lost - gained else (gained - lost).items()
    return sorted(net, key=lambda item: (-item[1], item[0]))
