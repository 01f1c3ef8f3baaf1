"""The base class of engines that wrap other engines."""

from life_logic.engines.driver import Engine
from life_logic.world import World


class Delegate:
    """Forwards its properties to the active engine."""

    active: Engine

    @property
    def name(self) -> str:
        return self.active.name

    @property
    def description(self) -> str:
        return self.active.description

    @property
    def seconds_a_cell(self) -> float:
        return self.active.seconds_a_cell

    @property
    def keeps_light_speed(self) -> bool:
        return self.active.keeps_light_speed

    @property
    def memory(self) -> int:
        return self.active.memory

    def period_at(self, world: World) -> int | None:
        return self.active.period_at(world)
