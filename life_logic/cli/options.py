"""The options that commands share, and the worlds and programs made from them."""

import functools
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import click

from life_logic.cli.terminal import notify, progress
from life_logic.driver import Engine
from life_logic.engines import ENGINES, engine_for
from life_logic.errors import LifeLogicError
from life_logic.formats.files import stream_text
from life_logic.formats.pattern import Pattern, Source
from life_logic.formats.prolog_list import read_counts
from life_logic.formats.reading import open_pattern, read_pattern
from life_logic.formats.setup import Setup, world_of
from life_logic.logic.program import RULE_LISTS, Program, open_program, uses
from life_logic.world import BOARD_KINDS, GRIDS, World

Command = Callable[..., Any]

# Lets an argument such as -1,4 through, which would otherwise be taken for an option.
NEGATIVE_ARGUMENTS = {"ignore_unknown_options": True}


class Pair(click.ParamType[tuple[int, int]]):
    """Two whole numbers with a separator between them."""

    def __init__(self, name: str, separators: str, example: str) -> None:
        self.name, self._example = name, example
        self._form = rf"\[?\s*([-+]?[0-9]{{1,18}})\s*[{separators}]\s*([-+]?[0-9]{{1,18}})\s*\]?"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[int, int]:
        match = re.fullmatch(self._form, str(value).strip())
        if not match:
            self.fail(f"{value!r} is not {self.name}. Write it like {self._example}.", param, ctx)
        return int(match[1]), int(match[2])


class Count(click.ParamType[int]):
    """A whole number with a least value."""

    name = "N"

    def __init__(self, least: int = 0) -> None:
        self._least = least

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if re.fullmatch(r"[0-9]{19,}", str(value)):
            self.fail("the number is too large: the limit is 18 digits.", param, ctx)
        if not re.fullmatch(r"[0-9]+", str(value)) or int(value) < self._least:
            self.fail(f"{value} is not a whole number of {self._least} or more.", param, ctx)
        return int(value)


SIZE, CELL = Pair("CxR", "xX", "30x20"), Pair("C,R", ",", "4,7")
SECONDS = click.FloatRange(0, min_open=True)


@dataclass(frozen=True)
class Shared:
    setup: Setup
    program: Program | None

    def pattern(self, name: str) -> Pattern:
        """A built-in pattern, a file, or with - the standard input."""
        if name == "-":
            found = read_pattern(stream_text(sys.stdin.buffer, "stdin"), "stdin")
        else:
            found = open_pattern(name)
        notify(*found.notices)
        return found

    def world(self, name: str) -> World:
        return world_of(self.pattern(name), self.setup)

    def engine(self, world: World, choice: str, generations: int) -> Engine:
        return engine_for(world, self.program, choice, generations, notify)

    def world_after(self, name: str, count: int, choice: str) -> World:
        """The world so many generations on, remembering the one before it for was_alive."""
        world = self.world(name)
        if count:
            engine = self.engine(world, choice, count)
            before = advanced(world, engine, count - 1)
            world = replace(engine.advance(before), previous=before.cells)
        return world


def advanced(world: World, engine: Engine, count: int) -> World:
    """The world so many generations on, with a progress bar if that takes long."""
    from life_logic.analysis.watch import watch

    with progress(count) as report:
        for moment in watch(world, engine, count, max(1, count)):
            report(moment.world.generation - world.generation)
    return moment.world


_SHARED = {
    "size": click.option("--size", type=SIZE, help="A finite board of so many columns and rows."),
    "board": click.option(
        "--board", type=click.Choice(BOARD_KINDS), metavar="KIND", help=f"{', '.join(BOARD_KINDS)}."
    ),
    "at": click.option("--at", type=CELL, help="Where the pattern's top-left corner goes."),
    "grid": click.option("--grid", type=click.Choice(GRIDS), help="Which cells are neighbours."),
    "rule": click.option(
        "--rule", metavar="RULE", help="Such as B36/S23, 23/3, B2/S34H or HighLife."
    ),
    "birth": click.option("--birth", metavar="LIST", help="Counts for birth, such as 3."),
    "survival": click.option(
        "--survival", metavar="LIST", help="Counts for survival, such as 2,3."
    ),
    "program": click.option(
        "--program", metavar="FILE.dl", help="Your clauses, in place of life.dl."
    ),
}


def shared_options(*without: str) -> Callable[[Command], Command]:
    """Adds the shared options, and passes them to the command as one `shared` argument."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_shared(**arguments: Any) -> Any:
            given = {name: arguments.pop(name, None) for name in _SHARED}
            return command(shared=_shared(**given), **arguments)

        decorated: Command = with_shared
        for name, option in reversed(_SHARED.items()):
            decorated = decorated if name in without else option(decorated)
        return decorated

    return decorate


def _shared(program: str | None, **given: Any) -> Shared:
    for side in ("birth", "survival"):
        if given[side] is not None:
            given[side] = read_counts(Source(given[side], f"--{side}"))
    clauses = None if program is None else open_program(program)
    lists_given = any(given[name] is not None for name in ("rule", "birth", "survival"))
    if clauses and lists_given and not uses(clauses) & RULE_LISTS:
        notify(
            f"{clauses.source} never reads the birth and survival lists, so they have no effect."
        )
    return Shared(Setup(**given), clauses)


def count_option(help_text: str, default: int | None = None) -> Callable[[Command], Command]:
    return click.option(
        "-n", "--generations", "count", type=Count(), default=default, help=help_text
    )


def format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option(
        "--format", "form", type=click.Choice(formats), default="text", show_default=True
    )


engine_option = click.option(
    "--engine", type=click.Choice(ENGINES), default="auto", show_default=True
)


def refuse_together(**options: object) -> None:
    """Refuse options that contradict each other."""
    given = [f"--{name.replace('_', '-')}" for name, value in options.items() if value]
    if len(given) > 1:
        raise LifeLogicError(f"{' and '.join(given)} contradict each other. Give only one of them.")
