"""The options that commands share, and the worlds and programs made from them."""

import functools
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import click

from life_logic import limits
from life_logic.api.arguments import as_grid, count_in, with_sample_mentioned
from life_logic.api.setup import Setup
from life_logic.api.worlds import placed
from life_logic.cli.terminal import notify
from life_logic.engines.choice import ENGINES
from life_logic.errors import LifeLogicError
from life_logic.files import read_text, stream_bytes
from life_logic.formats import FORMATS
from life_logic.formats.pattern import Source
from life_logic.formats.prolog_list import read_counts
from life_logic.formats.reading import open_pattern, read_file
from life_logic.formats.rule_files import carrying
from life_logic.language.built_in import open_program
from life_logic.language.own_names import OwnNames, own_names
from life_logic.language.program import Program, reads_lists
from life_logic.world import BOARD_KINDS, GRIDS, ProgramText, Rule, World

_DIGITS = rf"[0-9]{{1,{limits.GENERATION_DIGITS}}}"
_MEGABYTES = re.compile(r"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)\s*(?:([KMG])i?B?)?", re.IGNORECASE)

Command = Callable[..., Any]

# Lets an argument such as -1,4 through, which would otherwise be taken for an option.
NEGATIVE_ARGUMENTS = {"ignore_unknown_options": True}
SECONDS = click.FloatRange(0, min_open=True)


class Numbers(click.ParamType[tuple[int, ...]]):
    """Two whole numbers with a separator between them, or up to `most`."""

    def __init__(self, name: str, separators: str, example: str, most: int = 2) -> None:
        self.name, self._example, self._number = name, example, rf"[-+]?{_DIGITS}"
        more = rf"(?:\s*[{separators}]\s*{self._number}){{1,{most - 1}}}"
        self._form = rf"\[?\s*{self._number}{more}\s*\]?"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[int, ...]:
        if not re.fullmatch(self._form, str(value).strip()):
            self.fail(f"{value!r} is not {self.name}. Write it like {self._example}.", param, ctx)
        return tuple(map(int, re.findall(self._number, str(value))))


SIZE, CELL = Numbers("CxR", "xX", "30x20", most=3), Numbers("C,R", ",", "4,7", most=3)
SHIFT = Numbers("C,R", ",", "7,0")


class Count(click.IntRange):
    """A number of generations, which may be written as a power: 2^40, 10^9 or 5e6."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            value = count_in(str(value))
        except LifeLogicError as error:
            self.fail(str(error), param, ctx)
        count: int = super().convert(value, param, ctx)
        return count


class Megabytes(click.ParamType[float]):
    name = "MB"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        found = _MEGABYTES.fullmatch(str(value).strip())
        if not found:
            self.fail(f"{value!r} is not an amount of memory. Write it like 500 or 8G.", param, ctx)
        return float(found[1]) * {"K": 1 / 1024, "M": 1, "G": 1024}[(found[2] or "M").upper()]


@dataclass(frozen=True)
class CommonOptions:
    setup: Setup
    program: Program | None
    read_as: str | None
    names: OwnNames | None = None

    def opened(self, file: str) -> Program:
        """A program file, with the names that --alive and --next give it."""
        if self.names:
            return Program.with_own_names(read_text(file), file, self.names)
        return open_program(file)

    def world(self, name: str) -> World:
        """A built-in pattern, a file, or with - the standard input."""
        how = self.read_as, self.setup.asks_for_the_cube
        if name == "-":
            pattern = read_file(stream_bytes(sys.stdin.buffer, "stdin"), "stdin", *how)
        else:
            pattern = open_pattern(name, *how)
        world = placed(pattern, self.setup)
        warn_of_the_wrong_grid(self.program, world.rule)
        return world

    def warn_of_unread_lists(self, program: Program) -> None:
        if self.setup.names_a_rule and not reads_lists(program):
            cause = f"{program.source} never reads the birth and survival lists"
            notify(f"{cause}, so they have no effect.")


def warn_of_the_wrong_grid(program: Program | None, rule: Rule) -> None:
    if program:
        from life_logic.language.warnings import meant_for_hexagons

        if fault := meant_for_hexagons(program, rule.grid):
            notify(f"{fault.place}: {fault.cause}. {fault.mend}")


NAME_OPTIONS = {
    "alive": click.option(
        "--alive", metavar="TEMPLATE", help="Its own relation for the world, such as 'lit(C,R)'."
    ),
    "next": click.option(
        "--next", metavar="TEMPLATE", help="The one for the next, if it is another."
    ),
}

_COMMON = {
    "size": click.option(
        "--size", type=SIZE, help="A finite board of so many columns and rows; CxRxL with layers."
    ),
    "board": click.option(
        "--board",
        type=click.Choice(list(BOARD_KINDS)),
        metavar="KIND",
        help=f"{', '.join(BOARD_KINDS)}.",
    ),
    "edge_shift": click.option(
        "--edge-shift",
        type=SHIFT,
        help="Slide a torus's or Klein bottle's top and bottom by C, or its sides by R.",
    ),
    "at": click.option(
        "--at", type=CELL, help="Where the pattern's top-left corner goes; C,R,L on the cube."
    ),
    "read_as": click.option(
        "--from",
        "read_as",
        type=click.Choice(list(FORMATS)),
        metavar="FORMAT",
        help=f"Read the pattern as {', '.join(FORMATS)}.  [default: by its content]",
    ),
    "grid": click.option("--grid", type=click.Choice(GRIDS), help="Which cells are neighbours."),
    "rule": click.option(
        "--rule", metavar="RULE", help="Such as B36/S23, B2/S34H, 345/2/4, 3D4,5/5 or HighLife."
    ),
    "birth": click.option("--birth", metavar="LIST", help="Counts for birth, such as 3."),
    "survival": click.option(
        "--survival", metavar="LIST", help="Counts for survival, such as 2,3."
    ),
    "program": click.option(
        "--program", metavar="FILE", help="Your clauses or rule table, in place of life.dl."
    ),
    **NAME_OPTIONS,
}


def common_options(*without: str) -> Callable[[Command], Command]:
    """Adds the common options, and passes them to the command as one `common` argument."""
    if "board" in without:
        without = (*without, "edge_shift")

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_options(**arguments: Any) -> Any:
            ours = [name for name in _COMMON if name not in without or name in NAME_OPTIONS]
            given = dict.fromkeys(_COMMON) | {name: arguments.pop(name, None) for name in ours}
            if (given["alive"] or given["next"]) and not (given["program"] or "program" in without):
                raise click.UsageError(
                    "--alive and --next are about clauses. Give those with --program."
                )
            common = _common(**given)
            program = common.program
            # A rule file that is given as the program answers to its name in patterns and --rule.
            with carrying(ProgramText(program.text, program.source) if program else None):
                return command(common=common, **arguments)

        return all_of(*(one for name, one in _COMMON.items() if name not in without))(with_options)

    return decorate


def all_of(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """One decorator for several options, which --help then lists in this order."""

    def decorate(command: Command) -> Command:
        for one in reversed(options):
            command = one(command)
        return command

    return decorate


def _common(
    program: str | None, read_as: str | None, alive: str | None, next: str | None, **given: Any
) -> CommonOptions:
    for side in ("birth", "survival"):
        if given[side] is not None:
            given[side] = read_counts(Source(given[side], f"--{side}"))
    if given["edge_shift"] is None:
        del given["edge_shift"]
    elif not (given["board"] and given["size"]):
        raise click.UsageError("--edge-shift is part of a board. Give --board and --size with it.")
    given["grid"] = as_grid(given["grid"])
    common = CommonOptions(Setup(**given), None, read_as, own_names(alive, next))
    if program is None:
        return common
    clauses = with_sample_mentioned(common.opened(program))
    common.warn_of_unread_lists(clauses)
    return replace(common, program=clauses)


def count_option(help_text: str, default: int | None = None) -> Callable[[Command], Command]:
    return click.option(
        "-n",
        "--generations",
        "count",
        type=Count(0),
        metavar="N",
        default=default,
        help=help_text,
    )


def format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option(
        "--format", "form", type=click.Choice(formats), default="text", show_default=True
    )


def timeout_option(default: float, help_text: str) -> Callable[[Command], Command]:
    return click.option(
        "--timeout",
        type=SECONDS,
        default=default,
        metavar="SECONDS",
        show_default=True,
        help=help_text,
    )


engine_options = all_of(
    click.option("--engine", type=click.Choice(ENGINES), default="auto", show_default=True),
    click.option(
        "--max-memory",
        type=Megabytes(),
        default=limits.HASHLIFE_MB,
        show_default=True,
        help="The most that HashLife may keep: megabytes, or such as 8G.",
    ),
)


def refuse_together(**options: object) -> None:
    """Refuse options that contradict each other."""
    given = [f"--{name.replace('_', '-')}" for name, value in options.items() if value]
    if len(given) > 1:
        raise LifeLogicError(f"{' and '.join(given)} contradict each other. Give only one of them.")
