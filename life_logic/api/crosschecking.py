"""A second opinion from Prolog."""

from os import PathLike
from typing import TYPE_CHECKING

from life_logic.api.arguments import ProgramLike, as_generations, as_program, as_setup, as_world
from life_logic.api.setup import Setup
from life_logic.errors import LifeLogicError
from life_logic.files import as_path
from life_logic.world import Board, Rule, World
from life_logic.world.cells import as_text

if TYPE_CHECKING:
    from life_logic.prolog.report import Crosscheck

TIMEOUT = 60


def crosscheck(
    world: World | None = None,
    generations: int | None = None,
    *,
    prolog: str | PathLike[str] | None = None,
    goal: str | None = None,
    cell_term: str | None = None,
    origin: int | None = None,
    transcript: str | PathLike[str] | None = None,
    soups: int = 0,
    seed: int = 0,
    size: tuple[int, ...] | None = None,
    board: Board | str | None = None,
    rule: Rule | str | None = None,
    program: ProgramLike = None,
    timeout: float = TIMEOUT,
) -> "Crosscheck":
    """Compare every cell of every generation with SWI-Prolog, or with its saved output.

    With no world it checks the four fixtures, or a transcript from its own first grid. `size`,
    `board` and `rule` are for those.
    """
    from life_logic.api.witnesses import Request, crosscheck_all, name_of

    setup, named = as_setup(size, board, None, None, rule), []
    if world is not None:
        if setup != Setup():
            raise LifeLogicError("A world has its own size, board and rule. Give them to load().")
        named = [(name_of(as_world(world)), world)]
    request = Request(
        None if generations is None else as_generations(generations),
        None if prolog is None else as_path(prolog),
        None if goal is None else as_text(goal, "A goal"),
        cell_term,
        origin,
        None if transcript is None else as_path(transcript),
        soups,
        seed,
        as_program(program),
        timeout,
    )
    return crosscheck_all(named, setup, request)
