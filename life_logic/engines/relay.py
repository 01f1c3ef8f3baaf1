"""An engine that hands the work to others."""

from life_logic.driver import Engine
from life_logic.world import World


class Relay:
    """It answers for itself as the engine at work does."""

    at_work: Engine

    @property
    def name(self) -> str:
        return self.at_work.name

    @property
    def description(self) -> str:
        return self.at_work.description

    @property
    def seconds_a_cell(self) -> float:
        return self.at_work.seconds_a_cell

    @property
    def keeps_light_speed(self) -> bool:
        return self.at_work.keeps_light_speed

    @property
    def memory(self) -> int:
        return self.at_work.memory

    def period_at(self, world: World) -> int | None:
        return self.at_work.period_at(world)
