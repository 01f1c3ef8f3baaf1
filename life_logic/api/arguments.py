"""A caller's arguments as the values that the core takes, or a refusal with the mend."""

from os import PathLike, fspath

from life_logic.errors import LifeLogicError
from life_logic.formats.setup import Setup
from life_logic.logic.program import Program, open_program
from life_logic.world import Board, Rule, World
from life_logic.world.cells import as_cell

ProgramLike = Program | str | PathLike[str] | None


def as_world(world: object) -> World:
    if not isinstance(world, World):
        raise LifeLogicError(f"{world!r:.60} is not a World. Make one with load() or loads().")
    return world


def as_program(program: ProgramLike) -> Program | None:
    """A name or a path is read as --program reads it."""
    if program is None or isinstance(program, Program):
        return program
    if not isinstance(program, str | PathLike) or "<=" in fspath(program):
        raise LifeLogicError(
            f"{program!r:.60} is not a Program, a path or an example's name. "
            "For clauses in a text, pass Program(text)."
        )
    return open_program(fspath(program))


def as_pair(value: object, what: str) -> tuple[int, int]:
    try:
        return as_cell(value)
    except LifeLogicError:
        raise LifeLogicError(
            f"The {what} must be two whole numbers, like (30, 20), not {value!r}."
        ) from None


def as_setup(
    size: object = None,
    board: Board | str | None = None,
    at: object = None,
    grid: str | None = None,
    rule: Rule | str | None = None,
) -> Setup:
    if isinstance(board, Board):
        if size is not None:
            raise LifeLogicError("A Board has its own size. Drop size, or give the board's kind.")
        size, board = (board.columns, board.rows) if board.finite else None, board.kind
    return Setup(
        None if size is None else as_pair(size, "size"),
        board,
        None if at is None else as_cell(at),
        grid,
        None if rule is None else str(rule),
    )
