"""The program that a world's file carried."""

from functools import lru_cache

from life_logic.language.program import Program
from life_logic.world import ProgramText, World


@lru_cache(maxsize=16)
def checked_program(recorded: ProgramText) -> Program:
    return Program(recorded.text, recorded.source)


def carried_by(world: World) -> Program | None:
    """The program that the world's file carried, if it did."""
    return checked_program(world.program) if world.program and world.program.is_carried else None
