"""Checks a caller's arguments and converts them to the types that the core takes."""

import re
from contextlib import suppress
from dataclasses import replace
from math import log10
from numbers import Real
from os import PathLike
from typing import cast

from life_logic import limits
from life_logic.api.setup import Setup, carried_by
from life_logic.automaton import Automaton
from life_logic.engines.choice import Choice
from life_logic.errors import LifeLogicError, LimitError
from life_logic.files import as_path
from life_logic.language.built_in import open_program
from life_logic.language.program import Program, rule_file_of, sample_left_in
from life_logic.progress import notify
from life_logic.transition.states import check_states_known
from life_logic.wording import option
from life_logic.world import SQUARE, Board, Grid, Rule, World
from life_logic.world.board import NO_SHIFT, board_kind
from life_logic.world.cells import as_cell
from life_logic.world.checks import as_text, at_least, whole_number
from life_logic.world.grids import grid_named

ProgramLike = Program | str | PathLike[str] | None

_LEAST_MEGABYTES, _MOST_MEGABYTES = 0.1, 1_000_000
_WHOLE = re.compile(rf"[-+]?[0-9](_?[0-9]){{0,{2 * limits.GENERATION_DIGITS}}}")
_POWER = re.compile(rf"([0-9]{{1,{limits.GENERATION_DIGITS}}})\s*(\^|\*\*|[eE])\s*([0-9]{{1,9}})")


def as_world(world: object) -> World:
    if not isinstance(world, World):
        raise LifeLogicError(f"{world!r:.60} is not a World. Make one with load() or loads().")
    return world


def as_automaton(board: Board, rule: Rule, program: Program | None) -> Automaton:
    """The automaton that runs the program, or the rule's built-in one if `program` is None."""
    if program is None:
        return Automaton.built_in(board, rule)
    return Automaton.of(board, rule, program)


def resolved(world: object, program: ProgramLike) -> tuple[World, Automaton]:
    """Returns the starting world and its automaton.

    The world records the program, and its rule has as many states as the program needs.
    """
    return start_under(as_world(world), as_program(program))


def start_under(world: World, program: Program | None) -> tuple[World, Automaton]:
    """Like `resolved`, for arguments that are already checked."""
    program = program or carried_by(world)
    if program:
        check_states_known(world, program)
    automaton = as_automaton(world.board, world.rule, program)
    start = automaton.recorded_in(world)
    if start.rule.grid not in (automaton.rule.grid, SQUARE):  # squares are only the default
        source, grid = automaton.program.source, automaton.rule.grid
        notify(f"{source} is for the {grid} grid, which takes the place of {start.rule.grid}.")
    if automaton.rule != start.rule:
        start = replace(start, rule=automaton.rule)
    return start, automaton


def as_world_for(world: object, program: Program | None) -> World:
    """The starting world that `start_under` returns, without its automaton."""
    return start_under(as_world(world), program)[0]


def as_program(program: ProgramLike) -> Program | None:
    """A Program, or the one that a path or an example's name stands for."""
    if program is None:
        return None
    if isinstance(program, Program):
        return with_sample_mentioned(program)
    if not isinstance(program, str | PathLike) or "<=" in as_path(program):
        raise LifeLogicError(
            f"{program!r:.60} is not a Program, a path or an example's name. "
            "For clauses in a text, pass Program(text)."
        )
    return with_sample_mentioned(open_program(as_path(program)))


def with_sample_mentioned(program: Program) -> Program:
    """Returns the program, after a notice of a sample start or other lines that were ignored."""
    if file := rule_file_of(program):
        notify(*file.notices)
    if sample := sample_left_in(program):
        notify(f"{sample.place}: {sample.cause}.")
    return program


def as_size(value: object) -> tuple[int, ...]:
    with suppress(LifeLogicError):
        return as_cell(value)
    raise LifeLogicError(
        f"The size must be two whole numbers, like (30, 20), or three for the cube, not {value!r}."
    )


def as_pair(value: object, what: str) -> tuple[int, int]:
    with suppress(LifeLogicError, ValueError):
        first, second = as_cell(value)
        return first, second
    raise LifeLogicError(f"The {what} must be two whole numbers, like (30, 20), not {value!r}.")


def as_setup(
    size: object = None,
    board: Board | str | None = None,
    at: object = None,
    grid: str | None = None,
    rule: Rule | str | None = None,
) -> Setup:
    shift = board.shift if isinstance(board, Board) else NO_SHIFT
    if isinstance(board, Board):
        if size is not None:
            raise LifeLogicError("A Board has its own size. Drop size, or give the board's kind.")
        size, board = None if board.is_plane else board.size, board.kind
    if board is not None:
        board_kind(board)
    return Setup(
        None if size is None else as_size(size),
        board,
        None if at is None else as_cell(at),
        as_grid(grid),
        None if rule is None else as_rule_text(rule),
        edge_shift=shift,
    )


def as_grid(name: str | None) -> Grid | None:
    return None if name is None else grid_named(name)


def as_rule_text(rule: object) -> str:
    return str(rule) if isinstance(rule, Rule) else as_text(rule, "A rule")


def as_choice(engine: str, max_memory: object) -> Choice:
    is_number = isinstance(max_memory, Real) and not isinstance(max_memory, bool)
    if not (is_number and _LEAST_MEGABYTES <= cast(float, max_memory) <= _MOST_MEGABYTES):
        raise LifeLogicError(
            f"{option('max_memory')} takes megabytes, from {_LEAST_MEGABYTES} to "
            f"{_MOST_MEGABYTES:,}, not {max_memory!r:.60}."
        )
    return Choice(engine, float(cast(float, max_memory)))


def as_generations(count: object) -> int:
    at_least(0, count, "The number of generations")
    return whole_number(count, "The number of generations")


def as_density(density: object) -> float:
    if not (isinstance(density, Real) and 0 <= float(density) <= 1):
        raise LifeLogicError(f"A density lies between 0 and 1, not {density}. For 35%, write 0.35.")
    return float(density)


def count_in(typed: str) -> int:
    """A number of generations, which may be written as a power: 2^40, 10^9 or 5e6."""
    text = typed.strip()
    if _WHOLE.fullmatch(text):
        return int(text)
    if not (power := _POWER.fullmatch(text)):
        raise LifeLogicError(
            f"{text!r:.60} is not a whole number. Write it like 100, 2^40 or 10^9."
        )
    first, exponent = int(power[1]), int(power[3])
    factor, base = (first, 10) if power[2] in "eE" else (1, first)
    if log10(factor or 1) + exponent * log10(base or 1) > limits.GENERATION_DIGITS:
        raise LimitError(f"{text} is beyond the limit of 10^{limits.GENERATION_DIGITS}.")
    count: int = factor * base**exponent
    return count
