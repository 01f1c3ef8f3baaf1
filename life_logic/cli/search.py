"""life-logic search"""

import functools
import sys
from collections.abc import Callable
from typing import Any

import click

from life_logic.api.searching import rule_on_the_plane, search_for
from life_logic.cli.answers import Outlet, run_with_progress
from life_logic.cli.numbers import Numbers
from life_logic.cli.options import (
    SECONDS,
    Command,
    CommonOptions,
    all_of,
    common_options,
    format_option,
    refuse_together,
)
from life_logic.cli.saving import check_spares_inputs, saving_options
from life_logic.cli.terminal import notify, show
from life_logic.search import questions
from life_logic.world.symmetry import SYMMETRY_NAMES

_STATUS = {"found": 0, "impossible": 1, "undecided": 3}

_OPTIONS: list[Callable[[Command], Command]] = [
    click.option(
        "--symmetry",
        type=click.Choice(SYMMETRY_NAMES),
        metavar="NAME",
        multiple=True,
        help=f"About the centre of the bounds; may be repeated: {', '.join(SYMMETRY_NAMES)}.",
    ),
    click.option("--min-population", type=click.IntRange(0), help="At least so many live cells."),
    click.option("--max-population", type=click.IntRange(0), help="At most so many live cells."),
    click.option("--smallest", is_flag=True, help="The fewest live cells."),
    click.option("--densest", is_flag=True, help="The most live cells."),
    click.option("--count", type=click.IntRange(1), metavar="K", help="Up to K different answers."),
    click.option("--all", "every", is_flag=True, help="Every different answer."),
    click.option("--timeout", type=SECONDS, metavar="SECONDS", help="Stop solving after so long."),
    format_option("text", "json", "csv"),
    saving_options,
    click.option("--emit", is_flag=True, help="Print the clingo program instead of solving it."),
]
_size = click.option(
    "--size",
    "box",
    type=Numbers("CxR", "xX", "30x20"),
    required=True,
    help="The bounds of every phase.",
)
_period = click.option(
    "--period", type=click.IntRange(1), metavar="P", required=True, help="Exactly."
)
_rule_options = common_options("size", "board", "at", "read_as")


@click.group("search")
def command() -> None:
    """Run the rules backwards: find parents, still lifes, oscillators and spaceships.

    Exit status: 0 found, 1 proved impossible within the bounds, 2 bad input, 3 undecided.
    With -o ship.rle, further answers go to ship-2.rle, ship-3.rle and so on, which must not
    exist yet.
    """


def _answered(ask: Callable[..., questions.Question]) -> Command:
    """Makes a command of a function that gives a question."""

    @functools.wraps(ask)
    def answer(common: CommonOptions, count: int | None, every: bool, **given: Any) -> None:
        refuse_together(count=count, all=every)
        named = "symmetry", "min_population", "max_population", "smallest", "densest", "timeout"
        options = {name: given.pop(name) for name in named}
        emit, form, output, to = (given.pop(name) for name in ("emit", "form", "output", "to"))
        refuse_together(emit=emit, output=output)
        refuse_together(emit=emit, format=form != "text")
        refuse_together(emit=emit, to=to)
        question = ask(common, **given)
        most = None if every else count or 1
        outlet = Outlet(question, common, form, output, to, most)
        check_spares_inputs(output, common, given.get("pattern"), outlet.saves_worlds)
        search = search_for(question, common.program, count=most, **options)
        if emit:
            show(search.text)
            return
        try:
            run_with_progress(search, outlet)
        except KeyboardInterrupt:
            outlet.conclude(str(search.findings()), is_result=False)
            raise
        found = search.findings()
        outlet.conclude(str(found), is_result=not found.worlds)
        sys.exit(_STATUS[found.outcome])

    return all_of(_OPTIONS)(answer)


@command.command()
@click.argument("pattern")
@click.option(
    "-n", "--generations", type=click.IntRange(1), default=1, help="Steps back.  [default: 1]"
)
@click.option(
    "--margin",
    type=click.IntRange(0),
    help="Widen the pattern's box by so many cells.  [default: one more than -n; 0 with --orphan]",
)
@click.option("--orphan", is_flag=True, help="Only the box must match; its surroundings are free.")
@common_options()
@_answered
def predecessor(
    common: CommonOptions, pattern: str, generations: int, margin: int | None, orphan: bool
) -> questions.Question:
    """A world that becomes exactly PATTERN."""
    world = common.world(pattern)
    if margin is not None and world.board.finite and not orphan:
        notify(f"All of the {world.board} board is searched. For --margin, add --board plane.")
    return questions.Predecessor(world, generations, margin, orphan)


@command.command("still-life")
@_size
@_rule_options
@_answered
def still_life(common: CommonOptions, box: tuple[int, int]) -> questions.Question:
    """A pattern that never changes."""
    return questions.Periodic(rule_on_the_plane(common.setup), box)


@command.command()
@_size
@_period
@_rule_options
@_answered
def oscillator(common: CommonOptions, box: tuple[int, int], period: int) -> questions.Question:
    """A pattern that comes back in the same place."""
    return questions.oscillator(rule_on_the_plane(common.setup), box, period)


@command.command()
@_size
@_period
@click.option(
    "--shift",
    type=Numbers("DX,DY", ",", "1,1"),
    required=True,
    help="Right and down, in one period.",
)
@_rule_options
@_answered
def spaceship(
    common: CommonOptions, box: tuple[int, int], period: int, shift: tuple[int, int]
) -> questions.Question:
    """A pattern that comes back in another place."""
    return questions.spaceship(rule_on_the_plane(common.setup), box, period, shift)
