"""A world's record of its program: the clauses that its file carried, or those that ran it."""

from dataclasses import replace
from functools import lru_cache

from life_logic.language.program import Program
from life_logic.world import ProgramText, World


@lru_cache(maxsize=16)
def checked_program(recorded: ProgramText) -> Program:
    return Program(recorded.text, recorded.source)


def program_in_force(world: World, given: Program | None) -> Program | None:
    """The given program, or else the one that the world's file carried."""
    if given is None and world.program and world.program.is_carried:
        return checked_program(world.program)
    return given


def run_by(world: World, program: Program | None) -> World:
    """The world with a record that this program runs it, so that a saved file can say so."""
    record = None if program is None else ProgramText(program.text, program.source)
    return world if record == world.program else replace(world, program=record)
