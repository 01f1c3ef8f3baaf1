"""The engines that run a program's transition as machine code. They give pyDatalog's cells."""

import time
from collections.abc import Sequence, Set
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Protocol

from life_logic import limits, resources
from life_logic.automaton import Automaton
from life_logic.engines.driver import Tally
from life_logic.errors import LimitError, NotLocalError
from life_logic.progress import heartbeat
from life_logic.transition.transition import Transition
from life_logic.world import Board, Cell, World
from life_logic.world.bit_planes import (
    footprint,
    memory_planes,
    planes_of,
    state_planes,
    with_planes,
)
from life_logic.world.cells import extent_of
from life_logic.world.world import OutgrownError

if TYPE_CHECKING:
    from life_logic.engines.circuit.machine import Processor


class Space(Protocol):
    """Holds a world's bit planes, and steps them with machine code."""

    shortage: str | None
    """If a limit was hit, the end of the error message: which limit, and what to do."""

    def load(self, planes: Sequence[Set[Cell]]) -> None: ...

    def step(self, generations: int, deadline: float) -> int:
        """Do some of the generations, and return how many: 0 only at a shortage or the deadline.

        It returns within hundredths of a second, or else calls `heartbeat` and minds the deadline.
        """

    def planes(self) -> Sequence[Set[Cell]]: ...

    def population(self, planes: int) -> int:
        """How many cells are set in any of the first `planes` bit planes."""


class CompiledEngine:
    """Advances worlds of one board and rule. The program must be local on that board.

    A program that looks only at its immediate neighbours on a flat grid runs as a circuit, on a bit
    a cell (tiles/). Any other runs on a byte a cell, with running sums for its counts (counts/).
    """

    name = "compiled"
    description = "as compiled machine code"
    seconds_a_cell = 2.5e-7

    def __init__(self, automaton: Automaton, processor: "Processor | None" = None) -> None:
        resources.require_extra("The much faster compiled engine", "llvmlite")
        self._is_wide = automaton.looks_wide
        transition = automaton.wide_transition() if self._is_wide else automaton.local_transition()
        self.light_speed = None if transition.births_from_nothing else transition.reach
        self._reach = transition.reach
        self.memory, self._rule = automaton.memory, automaton.rule
        self._planes = state_planes(transition.states) + memory_planes(self.memory)
        self._space = self._space_for(transition, automaton.effective_board, processor)
        self._held: World | None = None

    def _space_for(
        self, transition: Transition, board: Board, processor: "Processor | None"
    ) -> Space:
        # Imported late, so that naming this engine needs neither NumPy nor llvmlite.
        from life_logic.engines.circuit.machine import host

        processor = processor or host()
        if self._is_wide:
            from life_logic.engines.counts.space import CountingSpace

            return CountingSpace(transition, self.memory, board, processor)
        from life_logic.engines.circuit.synthesis import circuit_for

        circuit = circuit_for(transition, self.memory, processor.has_ternary)
        if board.is_plane:
            from life_logic.engines.tiles.unbounded import TiledPlane

            return TiledPlane(circuit, processor)
        from life_logic.engines.tiles.endless import EndlessBoard
        from life_logic.engines.tiles.finite import FiniteBoard
        from life_logic.transition.joins import joins_of

        if board.traits.endless:
            joins_along = partial(joins_of, board, transition.grid)
            return EndlessBoard(circuit, processor, board, joins_along)
        size, joins = (board.columns, board.rows), joins_of(board, transition.grid)
        if board.traits.leans:
            indents = [board.indent(row) for row in range(board.rows + 1)]
            return FiniteBoard(circuit, processor, size, joins, indents)
        return FiniteBoard(circuit, processor, size, joins)

    def period_at(self, world: World) -> int | None:
        return None

    def advance(
        self, world: World, generations: int = 1, seconds: float = inf, tally: Tally = None
    ) -> World:
        goal = world.generation + generations
        try:
            return self._stride(world, generations, time.monotonic() + seconds, tally)
        except OutgrownError:
            raise
        except LimitError:
            # Life crossed the coordinate limit on the way. Repeat the run in strides too short to
            # cross it at light speed, to find the last generation within the limit.
            while world.generation < goal:
                try:
                    stride = max(1, _room(world) // self._reach)
                    world = self._stride(world, min(stride, goal - world.generation))
                except LimitError as error:
                    raise OutgrownError(str(error), world) from None
            return world

    def _stride(
        self, world: World, generations: int, deadline: float = inf, tally: Tally = None
    ) -> World:
        if not generations:
            return world
        # Continuing from the last world returned needs no loading, and keeps tiles asleep.
        held, self._held = self._held, None
        if world is not held:
            planes = planes_of(world)
            self._space.load([planes.get(name, frozenset()) for name in self._planes])
        if done := self._step(generations, deadline, tally):
            planes = dict(zip(self._planes, self._space.planes(), strict=True))
            world = with_planes(world, planes, rule=self._rule, generation=world.generation + done)
        if self._space.shortage and done < generations:
            raise OutgrownError(f"In generation {world.generation:,} {self._space.shortage}", world)
        self._held = world
        return world

    def _step(self, generations: int, deadline: float, tally: Tally) -> int:
        done, space = 0, self._space
        while done < generations and not space.shortage:
            heartbeat()
            if tally is None:
                done += space.step(generations - done, deadline)
            elif space.step(1, inf):
                tally.append(space.population(len(self._planes) - self.memory))
                done += 1
            if time.monotonic() > deadline:
                break
        return done


class HashLifeEngine(CompiledEngine):
    """Advances worlds on the plane as a quadtree, in long jumps where they are regular."""

    name = "hashlife"
    description = "as compiled machine code, by HashLife"

    def __init__(
        self,
        automaton: Automaton,
        processor: "Processor | None" = None,
        megabytes: float = limits.HASHLIFE_MB,
    ) -> None:
        if automaton.rule.grid.has_layers:
            raise NotLocalError("It steps flat grids, and this is the cube.")
        if automaton.looks_wide:
            raise NotLocalError(
                f"It sees only the immediate neighbours.\n{automaton.why_not_local}"
            )
        self._megabytes = megabytes
        super().__init__(automaton, processor)

    @staticmethod
    def suits(automaton: Automaton) -> bool:
        """Whether HashLife can run this automaton, provided that its program compiles."""
        return automaton.board.is_plane and not automaton.looks_wide

    def _space_for(
        self, transition: Transition, board: Board, processor: "Processor | None"
    ) -> Space:
        if not board.is_plane:
            raise NotLocalError(f"It steps the unbounded plane, and this is a {board} board.")

        from life_logic.engines.circuit.decision_tree import decision_tree
        from life_logic.engines.circuit.machine import host
        from life_logic.engines.circuit.synthesis import circuit_for
        from life_logic.engines.hashlife.leaves import PlaneLeaves, SmallLeaves
        from life_logic.engines.hashlife.universe import Universe

        processor = processor or host()
        if transition.reads_neighbours_states and not self.memory:
            leaves = SmallLeaves(decision_tree(transition), processor)
            return Universe(leaves, processor, self._megabytes)
        circuit = circuit_for(transition, self.memory, processor.has_ternary)
        return Universe(PlaneLeaves(circuit, processor), processor, self._megabytes)


def _room(world: World) -> int:
    """The steps from the live cells to the limit of the coordinates."""
    ends = (abs(end) for span in extent_of(footprint(world)) for end in (span[0], span[-1]))
    return limits.COORDINATE - max(ends, default=0)
