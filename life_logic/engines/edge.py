"""Life at the edge of a walled board: when it gets there, and when the wall changes the run."""

from collections.abc import Iterator, Set
from dataclasses import replace
from functools import cached_property

from life_logic.automaton import Automaton
from life_logic.engines.compiled import CompiledEngine
from life_logic.engines.datalog import DatalogEngine
from life_logic.engines.driver import Engine
from life_logic.errors import LifeLogicError, LimitError
from life_logic.transition.transition import facts_round, spread_of
from life_logic.world import PLANE, Board, Cell, World
from life_logic.world.bit_planes import footprint, planes_of
from life_logic.world.cells import Box, around, within

_BAND = 32  # generations


def _touches_edge(world: World) -> bool:
    """Whether a live cell lies on the rim of a board with nothing beyond it."""
    return world.board.traits.walled and world.board.clearance(world.cells) == 0


class _StridesToTheEdge:
    """Chooses strides that never skip a generation in which life is at the edge."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._end_of_lap: int | None = None

    def have_done_a_lap(self, world: World) -> bool:
        """Whether the run has gone once round a cycle, so that nothing new can happen."""
        if self._end_of_lap is None and (period := self._engine.period_at(world)):
            self._end_of_lap = world.generation + period
        return self._end_of_lap is not None and world.generation >= self._end_of_lap

    def stride_from(self, world: World, most: int) -> int:
        if self.have_done_a_lap(world):
            return most
        if not (speed := self._engine.light_speed):
            return 1
        clearance = world.board.clearance(footprint(world))
        return most if clearance is None else min(most, max(1, clearance // speed))


class EdgeObserver:
    """Tracks whether life is at the edge, and never skips a generation in which it is."""

    def __init__(self, start: World, engine: Engine) -> None:
        self._strides = _StridesToTheEdge(engine)
        self.is_at_the_edge = _touches_edge(start)
        self.has_arrived = False
        """Whether life is at the edge now, and was not before the last stride."""

    def stride_from(self, world: World, most: int) -> int:
        return self._strides.stride_from(world, most)

    def observe(self, before: World, after: World) -> None:
        was_there, self.is_at_the_edge = self.is_at_the_edge, _touches_edge(after)
        self.has_arrived = self.is_at_the_edge and not was_there


class WallObserver:
    """Finds the first generation that differs from what the clauses give on the plane."""

    def __init__(self, start: World, engine: Engine, automaton: Automaton) -> None:
        self._board, self._engine, self._automaton = start.board, engine, automaton
        self._strides = _StridesToTheEdge(engine)
        self.acts_in: int | None = None
        """The first generation that the wall changes, or None until it is found."""
        self._bands_seen: set[tuple[tuple[str, bytes], ...]] = set()
        self._next_band = start.generation

    def stride_from(self, world: World, most: int) -> int:
        """The longest stride that cannot skip the first generation that the wall changes.

        A pattern may touch the wall for a long time without being changed by it. The next `_BAND`
        generations on the rim depend only on a band along it. So they need watching only the first
        time that the band has those contents.
        """
        if self._is_done(world):
            return most
        stride, generation = self._strides.stride_from(world, most), world.generation
        speed = self._engine.light_speed if world.rule.grid.is_flat else None
        if not speed or stride >= min(most, _BAND) or generation < self._next_band:
            return stride
        band = _digests_along_the_rim(world, (_BAND + 1) * speed - 1)
        if band in self._bands_seen:
            return min(most, _BAND)
        self._bands_seen.add(band)
        self._next_band = generation + _BAND
        return stride

    def observe(self, before: World, after: World) -> None:
        """Check one stride, which must be no longer than `stride_from` allows."""
        is_one_step = after.generation == before.generation + 1
        if is_one_step and not self._is_done(before) and self._changes(before, after):
            self.acts_in = after.generation

    def _is_done(self, world: World) -> bool:
        return self.acts_in is not None or self._is_harmless or self._strides.have_done_a_lap(world)

    @property
    def _is_harmless(self) -> bool:
        """Whether the wall is known never to act, as under a majority vote.

        It spares a wide rule from being run on the plane as well, a generation at a time.
        """
        is_compiled_wide = self._engine.light_speed is not None and self._automaton.looks_wide
        return is_compiled_wide and not self._may_stop_a_birth

    @cached_property
    def _may_stop_a_birth(self) -> bool:
        return spread_of(self._automaton.transition_with_counts) > 0

    def _changes(self, before: World, after: World) -> bool:
        if self._engine.light_speed and not self._automaton.looks_wide:
            return self._stops_a_birth(before)
        return self._differs_on_the_plane(before, after)

    def _stops_a_birth(self, world: World) -> bool:
        """Whether the wall prevents a birth beyond it: its only effect on a compiled program."""
        board, cells = self._board, footprint(world)
        if board.clearance(cells) != 0:
            return False
        on_the_plane = replace(world, board=PLANE)
        beyond = (cell for cell in around(_on_the_rim(cells, board), 1) if cell not in board)
        transition = self._automaton.transition
        return any(transition.next_state(facts_round(on_the_plane, cell)) for cell in beyond)

    def _differs_on_the_plane(self, before: World, after: World) -> bool:
        """Whether the same step gives a different result on the plane."""
        reach = self._automaton.locality.reach
        if reach is None:  # the program needs a board, so it cannot run on the plane
            return False
        # The wall matters only to a cell within reach of both life and the edge. Leaning rows
        # double that margin.
        margin = 2 * reach * (2 if self._board.traits.leans else 1)
        clearances = (self._board.clearance(footprint(world)) for world in (before, after))
        if all(clearance is None or clearance >= margin for clearance in clearances):
            return False
        if self._plane is None:
            return True
        try:
            return self._plane.advance(replace(before, board=PLANE)).states != after.states
        except LimitError:  # the plane has more cells in play, and pyDatalog could not tell
            return False
        except LifeLogicError:  # a cell beyond the wall would have two next states
            return True

    @cached_property
    def _plane(self) -> Engine | None:
        """An engine for the plane, or None if the program cannot run there, as under birth on 0."""
        is_compiled = self._engine.name == CompiledEngine.name
        try:
            return (CompiledEngine if is_compiled else DatalogEngine)(self._automaton.on(PLANE))
        except LifeLogicError:
            return None


def _strips(board: Board, depth: int) -> list[Box]:
    """Boxes that hold the rim of a flat board, and all cells within so many steps of it."""
    if board.traits.endless:
        whole = board.box
        if board.columns:
            walls = [whole._replace(left=column, width=1) for column in (1, board.columns)]
        else:
            walls = [whole._replace(top=row, height=1) for row in (1, board.rows)]
        return [wall.widened(depth) for wall in walls]
    width, height = board.box.width, board.rows
    side = 1 + board.indent(height)  # leaning rows start and end in different columns
    top, bottom = Box(1, 1, width, 1), Box(1, height, width, 1)
    left, right = Box(1, 1, side, height), Box(board.columns, 1, side, height)
    return [strip.widened(depth) for strip in (top, bottom, left, right)]


def _on_the_rim(cells: Set[Cell], board: Board) -> Iterator[Cell]:
    """The cells that are on the rim. On a board with leaning rows, some others too."""
    for strip in _strips(board, 0):
        yield from filter(strip.holds, within(cells, strip))


def _digests_along_the_rim(world: World, depth: int) -> tuple[tuple[str, bytes], ...]:
    from life_logic.world.packed import pack

    return tuple(
        (name, pack(cells).within(strip).digest())
        for name, cells in planes_of(world).items()
        for strip in _strips(world.board, depth)
    )
