"""A second opinion from Prolog."""

from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

from life_logic.api.arguments import ProgramLike, as_generations, as_program, as_world
from life_logic.api.worlds import load
from life_logic.errors import LifeLogicError
from life_logic.files import as_path, read_text
from life_logic.formats.library import FIXTURES, built_in_patterns
from life_logic.progress import notify
from life_logic.wording import option
from life_logic.world import World
from life_logic.world.cells import check_timeout

if TYPE_CHECKING:
    from life_logic.prolog.report import Crosscheck

GENERATIONS = 32
TIMEOUT = 60


def crosscheck(
    world: World,
    generations: int | None = None,
    *,
    prolog: str | PathLike[str] | None = None,
    transcript: str | PathLike[str] | None = None,
    program: ProgramLike = None,
    timeout: float = TIMEOUT,
) -> "Crosscheck":
    """Compare every cell of every generation with SWI-Prolog, or with its saved output."""
    from life_logic.prolog import crosscheck as checking
    from life_logic.prolog import swipl

    if prolog is not None and transcript is not None:
        raise LifeLogicError(
            f"{option('prolog')} and {option('transcript')} contradict each other. "
            "Give only one of them."
        )
    check_timeout(timeout)
    asked = None if generations is None else as_generations(generations)
    count, clauses = GENERATIONS if asked is None else asked, as_program(program)
    fixture = _fixture_that_is(as_world(world))
    if transcript is not None:
        path = as_path(transcript)
        found = checking.against_transcript(world, asked, read_text(path), path, clauses)
    elif prolog is not None:
        found = checking.against_prolog_file(world, count, as_path(prolog), timeout, clauses)
    elif fixture and clauses is None and not swipl.available():
        notify(f"swipl is missing, so a recorded transcript stands in. {swipl.INSTALL}")
        found = checking.against_recording(world, count, fixture)
    elif clauses is None and checking.within_reach_of_life_6(world):
        found = checking.against_reconstruction(world, count, timeout)
    else:
        found = checking.against_export(world, count, timeout, clauses)
    return replace(found, name=fixture or world.about.name or "the world")


def _fixture_that_is(world: World) -> str | None:
    return next((name for name in FIXTURES if load(built_in_patterns()[name]) == world), None)
