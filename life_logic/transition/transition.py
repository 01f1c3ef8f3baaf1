"""A transition: what a program computes, with nothing left of how."""

from dataclasses import dataclass

from life_logic.world import Rule
from life_logic.world.neighbourhood import Neighbourhood, all_neighbourhoods


@dataclass(frozen=True)
class Transition:
    grid: str
    lit: frozenset[Neighbourhood]
    """The whole neighbourhoods whose centre is alive in the next generation."""

    def says(self, case: Neighbourhood) -> bool:
        """Whether the centre is alive next, if a missing neighbour counts as a dead one."""
        return Neighbourhood(case.alive, case.shape) in self.lit

    @property
    def births_from_nothing(self) -> bool:
        return self.says(Neighbourhood(False, 0))

    def as_rule(self) -> Rule:
        """Its name in rule notation."""
        birth = frozenset(case.shape for case in self.lit if not case.alive)
        return Rule(self.grid, birth, frozenset(case.shape for case in self.lit if case.alive))

    @staticmethod
    def named(rule: Rule) -> "Transition":
        lists = {False: rule.birth_shapes, True: rule.survival_shapes}
        cases = all_neighbourhoods(rule.grid)
        return Transition(rule.grid, frozenset(c for c in cases if c.shape in lists[c.alive]))
