"""The compiled engine: the same cells as pyDatalog gives, from the program's truth table."""

from collections.abc import Callable, Set
from dataclasses import replace

from life_logic import limits
from life_logic.compiled.board import FiniteBoard
from life_logic.compiled.emit import Processor, host
from life_logic.compiled.minimise import circuit_for
from life_logic.compiled.plane import Plane
from life_logic.logic.engine import birth_from_nothing
from life_logic.logic.joins import joins_of
from life_logic.logic.program import Program
from life_logic.logic.table_cache import cached_table
from life_logic.world import Board, Cell, Rule, World
from life_logic.world.packed import HEIGHT, WIDTH
from life_logic.world.packing import pack
from life_logic.world.state import OutgrownError


class CompiledEngine:
    """Advances worlds of one board and rule. The program must be local on that board."""

    name = "compiled"

    def __init__(
        self,
        board: Board,
        rule: Rule,
        program: Program,
        processor: Processor | None = None,
        tabulate: Callable[[Program, Rule], Rule] = cached_table,
    ) -> None:
        table = tabulate(program, rule)
        self.keeps_light_speed = 0 not in table.birth
        if not (board.finite or self.keeps_light_speed):
            raise birth_from_nothing(program, rule)
        code = circuit_for(table), processor or host()
        self._space = (
            FiniteBoard(*code, board, joins_of(board, rule)) if board.finite else Plane(*code)
        )
        self._held: Set[Cell] | None = None

    def advance(self, world: World, generations: int = 1) -> World:
        """The world so many generations later."""
        if not generations:
            return world
        # Going on from the last answer needs no loading, and lets sleeping tiles sleep on.
        held, self._held = self._held, None
        if world.cells is not held:
            self._space.load(pack(world.cells))
        done = self._space.step(generations)
        later = replace(
            world,
            cells=self._space.cells(),
            previous=frozenset(),
            generation=world.generation + done,
        )
        if done < generations:
            raise OutgrownError(
                f"In generation {later.generation:,} the pattern has grown to the memory limit of "
                f"{limits.TILES:,} tiles of {WIDTH}x{HEIGHT} cells. Stop earlier, or use a "
                "finite board.",
                later,
            )
        self._held = later.cells
        return later
