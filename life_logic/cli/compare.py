"""life-logic compare and crosscheck, which judge someone's program."""

import functools
import json
import re
import shlex
from collections.abc import Callable
from contextlib import closing
from typing import Any

import click

from life_logic.api import comparing, crosschecking
from life_logic.api.crosschecking import Files, Request, crosscheck_all
from life_logic.api.setup import Setup
from life_logic.api.submissions import Mark, judged, marks
from life_logic.cli.options import (
    NAME_OPTIONS,
    Command,
    CommonOptions,
    all_of,
    common_options,
    count_option,
    format_option,
    timeout_option,
)
from life_logic.cli.terminal import progress, show, show_csv, show_tally
from life_logic.crosscheck.crosscheck import GENERATIONS, GENERATIONS_OF_A_SOUP
from life_logic.crosscheck.foreign.interface import Stated
from life_logic.progress import listening
from life_logic.render.layout import table

_STATUS = {"different": 1, "refused": 2, "undecided": 3, "agrees": 0, "equal": 0}
"""With several files, the first of these that any has."""

_COLUMNS = ("file", "verdict", "rule", "detail")
_LONGEST_RULE = 12
_PLAIN_RULE = r"B\d*/S\d*(/C\d+)?[HV]?|3D.*|WireWorld|R\d+,C.{1,24}"

_INTERFACE = {
    "goal": click.option(
        "--goal",
        metavar="GOAL",
        help="What to call, such as 'step(Cells, Next)'. Cells, Grid or List goes in, with "
        "Columns, Rows, Birth, Survival and Generations. Next, NextGrid or NextList comes out, or "
        "else what it prints is read.  [default: found by experiment]",
    ),
    "cell_term": click.option(
        "--cell-term", metavar="TERM", help="[C,R], C-R, cell(C,R) and so on."
    ),
    "symbols": click.option("--symbols", metavar="ALIVE,DEAD", help="In place of 1,0."),
    **NAME_OPTIONS,
    "origin": click.option(
        "--origin", type=click.IntRange(0, 1), metavar="0|1", help="Its first column and row."
    ),
    "trust": click.option("--trust", is_flag=True, help="Run it unconfined, with your rights."),
}


def _interface_options(command: Command) -> Command:
    """Adds the options that state a program's interface, and passes them on as one `stated`."""

    @functools.wraps(command)
    def with_options(**arguments: Any) -> Any:
        # Beside --program alone, --alive and --next are about those clauses.
        has_only_clauses = arguments.get("program") and not (
            arguments["prolog"] or arguments["clingo"]
        )
        ours = [name for name in _INTERFACE if not (has_only_clauses and name in NAME_OPTIONS)]
        given = {name: arguments.pop(name) for name in ours}
        return command(stated=Stated.of(**given), **arguments)

    return all_of(*_INTERFACE.values())(with_options)


@click.command("compare")
@click.argument("files", nargs=-1, required=True, metavar="A...")
@click.argument("reference", metavar="B")
@format_option("text", "json", "csv")
@timeout_option(comparing.TIMEOUT, "For each A.")
@_interface_options
@common_options("at", "read_as", "program", "alive", "next")
def compare(
    files: tuple[str, ...],
    reference: str,
    form: str,
    timeout: float,
    stated: Stated,
    common: CommonOptions,
) -> None:
    """Prove A and B the same rule, or show where they differ.

    Each is a program file or a rule string, and A may be anyone's Prolog or ASP. With several A,
    each gets a row. Status 0: proven equal, or it agrees in tests. 1: different. 2: refused.
    3: undecided.
    """
    if len(files) == 1 and form == "text":
        found = judged(files[0], reference, common.setup, stated, timeout)
        show(str(found))
        click.get_current_context().exit(_STATUS[found.verdict])
    try:
        rows = _marked(files, reference, common.setup, stated, timeout, form)
    except KeyboardInterrupt:
        click.get_current_context().exit(130)  # a tidy exit, which frees what the workers shared
    verdicts = [mark["verdict"] for mark in rows]
    if form == "text":
        show(table([list(_COLUMNS), *map(_cells, rows)]))
        show_tally(verdicts, _STATUS)
    click.get_current_context().exit(next(_STATUS[one] for one in _STATUS if one in verdicts))


def _marked(
    files: tuple[str, ...], reference: str, setup: Setup, stated: Stated, timeout: float, form: str
) -> list[Mark]:
    """JSON and CSV are printed as they come."""
    rows: list[Mark] = []
    with (
        closing(marks(files, reference, setup, stated, timeout)) as each,
        progress(len(files), wanted=form == "text") as report,
    ):
        for mark in each:
            rows.append(mark)
            report(len(rows), "Compared")
            if form == "json":
                show(json.dumps(mark))
            elif form == "csv":
                row = [mark[column] for column in _COLUMNS]
                show_csv([_COLUMNS, row] if len(rows) == 1 else [row])
    return rows


def _cells(mark: Mark) -> list[str]:
    name = mark["file"].replace("\n", " ")
    # A MAP string, or a long one with letters, would widen the table and tell a reader nothing.
    is_plain = re.fullmatch(_PLAIN_RULE, mark["rule"] or "")
    rule = mark["rule"] if is_plain or 0 < len(mark["rule"] or "") <= _LONGEST_RULE else "-"
    return [name, mark["verdict"], rule, mark["detail"].partition("\n")[0]]


def _file_option(name: str, help_text: str) -> Callable[[Command], Command]:
    return click.option(name, metavar="FILE", multiple=True, callback=_only_one, help=help_text)


def _only_one(_: click.Context, option: click.Parameter, files: tuple[str, ...]) -> str | None:
    if len(files) > 1:
        raise click.UsageError(
            f"{option.opts[0]} is given {len(files)} times, and crosscheck reports on one file. "
            f"For several programs, use: life-logic compare {shlex.join(files)} B3/S23"
        )
    return files[0] if files else None


@click.command("crosscheck")
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@count_option(
    f"Generations to compare.  [default: {GENERATIONS}; {GENERATIONS_OF_A_SOUP} of a soup; all of "
    "a transcript]"
)
@_file_option("--prolog", "Anyone's Prolog program.")
@_file_option("--clingo", "Anyone's answer set program.")
@_file_option("--transcript", "Read saved output, in any print format.")
@_interface_options
@click.option(
    "--soups",
    type=click.IntRange(0),
    metavar="K",
    help="Add so many seeded soups.  [default: none; but for a program with no PATTERN, enough to "
    "hold every neighbourhood]",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="For the soups.  [default: 0]")
@format_option("text", "json")
@timeout_option(crosschecking.TIMEOUT, "For each run of swipl or clingo.")
@common_options("alive", "next")
def crosscheck(
    patterns: tuple[str, ...],
    count: int | None,
    prolog: str | None,
    clingo: str | None,
    transcript: str | None,
    stated: Stated,
    soups: int | None,
    seed: int,
    form: str,
    timeout: float,
    common: CommonOptions,
) -> None:
    """Compare every cell of every generation with Prolog or clingo.

    With no PATTERN it checks the four fixtures, or a transcript from its own first grid. Status 0:
    it agrees. 1: it differs. 2: it could not be compared.
    """
    files = Files(prolog, clingo, transcript)
    request = Request(files, stated, count, soups, seed, common.program, timeout)
    named = [(name, common.world(name)) for name in patterns]
    with progress(soups or 0) as report, listening(on_generation=lambda done: report(done, "Soup")):
        found = crosscheck_all(named, common.setup, request)
    if form == "json":
        for one in found.each():
            show(json.dumps(one.as_json()))
    else:
        show(str(found))
    click.get_current_context().exit(1 if found.verdict == "differs" else 0)
