"""A transition: what a program does to a cell, with nothing left of how."""

from collections.abc import Callable
from dataclasses import dataclass

from life_logic.transition.diagram import NEVER, Diagram, Input
from life_logic.world import Cell, Rule, World
from life_logic.world.grids import BITS, steps_of
from life_logic.world.neighbourhood import Neighbourhood, all_neighbourhoods


@dataclass(frozen=True)
class Transition:
    """Each diagram tells, from inputs at offsets from a cell, whether it is alive next."""

    grid: str
    anywhere: Diagram
    inland: Diagram
    """Where every cell that it looks at is on the board."""
    edge_effect: Diagram = NEVER
    """Where a cell beyond the edge does not have the effect of a dead one."""

    def says(self, case: Neighbourhood) -> bool:
        """For a transition that needs only the immediate neighbours."""
        steps = steps_of(self.grid)
        alive = {steps[way] for way in steps if case.shape & BITS[way]}
        if case.alive:
            alive.add((0, 0))
        beyond = {steps[way] for way in steps if case.missing & BITS[way]}
        return self.anywhere.says(
            lambda asked: asked.cell not in beyond if asked.asks == "cell" else asked.cell in alive
        )

    @property
    def births_from_nothing(self) -> bool:
        return self.inland.says(lambda asked: False)

    def as_rule(self) -> Rule | None:
        """Its name in rule notation; None if it needs more than the immediate neighbours now."""
        near = {(0, 0), *steps_of(self.grid).values()}
        if any(one.asks != "alive" or one.cell not in near for one in self.inland.inputs):
            return None
        lit = list(filter(self.says, all_neighbourhoods(self.grid)))
        birth = frozenset(case.shape for case in lit if not case.alive)
        return Rule(self.grid, birth, frozenset(case.shape for case in lit if case.alive))

    @property
    def rule(self) -> Rule:
        """The same, for the transition of a local program."""
        rule = self.as_rule()
        assert rule is not None
        return rule


def facts_round(world: World, centre: Cell) -> Callable[[Input], bool]:
    """What a world says to each input, at an offset from one of its cells."""

    def is_true(asked: Input) -> bool:
        cell = centre[0] + asked.column, centre[1] + asked.row
        if asked.asks == "cell":
            return cell in world.board
        return cell in (world.cells if asked.asks == "alive" else world.previous)

    return is_true
