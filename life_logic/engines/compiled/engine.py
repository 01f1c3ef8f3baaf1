"""The compiled engine: the same cells as pyDatalog gives, from the program's transition."""

from typing import TYPE_CHECKING

from life_logic import limits, resources
from life_logic.errors import LimitError, NotLocalError
from life_logic.language.program import Program
from life_logic.transition.memory import memory_of
from life_logic.transition.states import rule_for
from life_logic.world import CUBE, Board, Rule, World
from life_logic.world.planes import footprint, memory_planes, planes_of, state_planes, with_planes
from life_logic.world.state import OutgrownError
from life_logic.world.text import view_of

if TYPE_CHECKING:
    from life_logic.engines.compiled.emit import Processor


class CompiledEngine:
    """Advances worlds of one board and rule. The program must be local on that board."""

    name = "compiled"
    description = "as compiled machine code"
    seconds_a_cell = 2.5e-7

    def __init__(
        self,
        board: Board,
        rule: Rule,
        program: Program | None = None,
        processor: "Processor | None" = None,
    ) -> None:
        # Imported late, so that asking what this engine costs needs neither NumPy nor llvmlite.
        from life_logic.transition.usable import transition_on

        if rule.grid == CUBE:
            raise NotLocalError("It steps flat grids, and this is the cube.")
        resources.require_extra("The much faster compiled engine", "llvmlite")
        transition, board = transition_on(board, rule, program)

        from life_logic.engines.compiled.space import space_for

        self.keeps_light_speed = not transition.births_from_nothing
        self.memory, self._rule = memory_of(program, rule), rule_for(program, rule)
        self._planes = state_planes(transition.states) + memory_planes(self.memory)
        self._space = space_for(transition, self.memory, board, processor)
        self._held: World | None = None

    def advance(self, world: World, generations: int = 1) -> World:
        """The world so many generations later."""
        goal = world.generation + generations
        try:
            return self._stride(world, generations)
        except OutgrownError:
            raise
        except LimitError:
            # Life crossed the limit of the coordinates on the way. Go again, never further than
            # light could without crossing, to find the last generation that was within it.
            while world.generation < goal:
                try:
                    world = self._stride(world, min(_room(world), goal - world.generation))
                except LimitError as error:
                    raise OutgrownError(str(error), world) from None
            return world

    def _stride(self, world: World, generations: int) -> World:
        if not generations:
            return world
        # Going on from the last answer needs no loading, and lets sleeping tiles sleep on.
        held, self._held = self._held, None
        if world is not held:
            planes = planes_of(world)
            self._space.load([planes.get(name, frozenset()) for name in self._planes])
        done = self._space.step(generations)
        planes = dict(zip(self._planes, self._space.planes(), strict=True))
        later = with_planes(world, planes, rule=self._rule, generation=world.generation + done)
        if done < generations:
            raise OutgrownError(
                f"In generation {later.generation:,} the pattern has grown to the memory limit of "
                f"{limits.TILES // len(planes):,} tiles. Stop earlier, or use a finite board.",
                later,
            )
        self._held = later
        return later

    @classmethod
    def cost(cls, world: World, program: Program | None) -> float:
        """Roughly the seconds for one generation of this world."""
        return world.population * cls.seconds_a_cell


def _room(world: World) -> int:
    """The steps from the live cells to the limit of the coordinates; at least 1."""
    box = view_of(footprint(world), world.board)
    return max(1, limits.COORDINATE - max(-box.left, -box.top, box.right, box.bottom))
