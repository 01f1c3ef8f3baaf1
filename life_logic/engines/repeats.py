"""Finds the first generation that repeats an earlier one, in place or moved."""

from collections.abc import Callable, Set
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import islice
from operator import neg, sub

from life_logic.engines.driver import Engine, generations_of
from life_logic.errors import LimitError
from life_logic.progress import report_generations
from life_logic.world import Board, Cell, World
from life_logic.world.bit_planes import footprint, planes_of
from life_logic.world.cells import extent_of, shifted
from life_logic.world.packed_cube import pack_in
from life_logic.world.torus import cut_open, shortest_alike
from life_logic.world.tree_cells import TreeCells

_LEAP = 64
_SECONDS_OF_A_FINGERPRINT = 1e-5  # per cell; on a slower engine every generation gets one


@dataclass(frozen=True)
class Repeat:
    first: int
    """The first generation of the cycle."""
    period: int
    displacement: Cell
    extinct: bool

    @property
    def shows_at(self) -> int:
        """The first generation in which the repeat can be detected."""
        return self.first if self.extinct else self.first + self.period

    @property
    def kind(self) -> str:
        if self.extinct:
            return "extinct"
        if any(self.displacement):
            return "spaceship"
        return "still life" if self.period == 1 else "oscillator"

    def __str__(self) -> str:
        if self.period == 1 and self.kind != "spaceship":
            return f"{'extinct' if self.extinct else 'a still life'} from generation {self.first}"
        article = "a" if self.kind == "spaceship" else "an"
        return f"{article} {self.kind} of period {self.period} from generation {self.first}"


class History:
    """Fingerprints of the generations seen. A program's memory counts as part of each."""

    def __init__(self, engine: Engine, moved_too: bool = False, most: int | None = None) -> None:
        """Beyond `most` generations the oldest are forgotten, and longer cycles go unnoticed."""
        self._engine, self._moved_too, self._most = engine, moved_too, most
        self._seen: dict[bytes, tuple[int, Cell]] = {}

    def add(self, world: World) -> Repeat | None:
        """Record a generation. Returns the repeat if it closes a cycle, else None."""
        if len(world.past) > self._engine.memory:
            world = replace(world, past=world.past[: self._engine.memory])
        origin, occupied = world.rule.grid.origin, footprint(world)
        # An empty board is not the end under a rule with birth on 0, so the clauses are asked.
        if not (occupied or self._engine.advance(world).cells):
            return Repeat(world.generation, 1, origin, extinct=True)
        if not (self._moved_too and occupied):
            corner, fingerprint = origin, _fingerprint(world, origin)
        elif world.board.finite:
            corner, fingerprint = cut_open(world)
        else:
            corner = _centre(occupied, world.board)
            fingerprint = _fingerprint(world, corner)
        first, before = self._seen.setdefault(fingerprint, (world.generation, corner))
        if self._most and len(self._seen) > self._most:
            del self._seen[next(iter(self._seen))]
        if first == world.generation:
            return None
        shift = tuple(map(sub, corner, before))
        if world.board.finite and any(shift):
            shift = shortest_alike(shift, world)
        return Repeat(first, world.generation - first, shift, extinct=False)


def _centre(cells: Set[Cell], board: Board) -> Cell:
    """The centre of the bounding box. No cell's offset from it exceeds the coordinate limit.

    Across a tube or a strip it is 0, so that only a move along the board counts as one.
    """
    centre = [(span[0] + span[-1]) // 2 for span in extent_of(cells)]
    if board.traits.endless:
        centre[0 if board.columns else 1] = 0
    return tuple(centre)


def _fingerprint(world: World, origin: Cell) -> bytes:
    digest = blake2b(digest_size=16)
    for name, cells in planes_of(world).items():
        seen = shifted(cells, *map(neg, origin)) if any(origin) else cells
        digest.update(name.encode())
        digest.update(_digest_of(seen, len(origin)))
    return digest.digest()


def _digest_of(cells: Set[Cell], dimensions: int) -> bytes:
    """A digest that depends only on the cells, not on how they are stored."""
    try:
        return pack_in(dimensions, cells).digest()
    except LimitError:
        if isinstance(cells, TreeCells):  # no other form can hold these cells
            return cells.digest()
        raise


class _Sampler:
    """An observer that now and then asks to see `_LEAP` consecutive generations."""

    def __init__(self, start: World, engine: Engine) -> None:
        self._first, self._engine = start.generation, engine

    def stride_from(self, world: World, most: int) -> int:
        leaps = (world.generation - self._first) // _LEAP
        is_in_a_row = leaps == 0 or leaps == 4 ** (leaps.bit_length() // 2)
        is_slow = self._engine.seconds_a_cell > _SECONDS_OF_A_FINGERPRINT
        return 1 if is_in_a_row or is_slow else most

    def observe(self, before: World, after: World) -> None:
        """The fingerprints are taken by `run_to_a_repeat`."""


def run_to_a_repeat(
    start: World, engine: Engine, moved_too: bool, count: int, seconds: float
) -> tuple[Repeat | None, list[int]]:
    """Returns the first repeat within `count` generations, or None, and the populations so far.

    The run also ends once its estimated cost exceeds `seconds`.

    A fingerprint costs far more than a compiled step. So only every 64th generation gets one, and
    now and then 64 in a row. If there is a cycle by then, whatever its period, one of those 64
    repeats an earlier fingerprint. Binary search then finds where the cycle began.
    """

    def new_history() -> History:
        return History(engine, moved_too)

    history, populations = new_history(), [start.population]
    seen = counted = cells = 0
    for world in generations_of(
        start, engine, count, _LEAP, [_Sampler(start, engine)], tally=populations
    ):
        report_generations(world.generation - start.generation)
        seen, counted, cells = seen + 1, len(populations), cells + sum(populations[counted:])
        repeat = history.add(world)
        if repeat or cells > seconds / engine.seconds_a_cell:
            break
    if seen == len(populations):
        return repeat, populations

    if not repeat and populations[-1] in populations[:-1]:
        in_a_row = islice(generations_of(world, engine, _LEAP), 1, None)
        repeat = next(filter(None, map(history.add, in_a_row)), None)
    if repeat:
        repeat = _earliest(repeat, start, engine, new_history)
        if repeat.shows_at <= world.generation:
            return repeat, populations[: repeat.shows_at - start.generation + 1]
    return None, populations


def _earliest(
    seen: Repeat, start: World, engine: Engine, new_history: Callable[[], History]
) -> Repeat:
    """The cycle's true start and period. The sampled repeat may be a late multiple of it."""
    world, latest = start, seen.first
    while world.generation < latest:
        middle, history = engine.advance(world, (latest - world.generation) // 2), new_history()
        repeat = history.add(middle) or history.add(engine.advance(middle, seen.period))
        if repeat and repeat.first == middle.generation:
            latest = middle.generation
        else:
            world = engine.advance(middle)
    return next(filter(None, map(new_history().add, generations_of(world, engine, seen.period))))
