"""life-logic crosscheck"""

import json

import click

from life_logic.api.crosschecking import (
    GENERATIONS,
    GENERATIONS_OF_A_SOUP,
    TIMEOUT,
    Request,
    crosscheck_all,
)
from life_logic.cli.options import (
    CommonOptions,
    common_options,
    count_option,
    format_option,
    timeout_option,
)
from life_logic.cli.terminal import progress, show
from life_logic.progress import listening


@click.command("crosscheck")
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@count_option(
    f"Generations to compare.  [default: {GENERATIONS}; {GENERATIONS_OF_A_SOUP} of a soup; all of "
    "a transcript]"
)
@click.option("--prolog", metavar="FILE.pl", help="Your own Prolog program.")
@click.option(
    "--goal",
    metavar="GOAL",
    help="What to call in it, such as 'step(Cells, Next)'. Columns, Rows, Birth, Survival, "
    "Generations, Cells and Grid go in; Next or NextGrid comes out, or else what it prints is "
    "read.  [default: life/6]",
)
@click.option("--cell-term", metavar="TERM", help="[C,R] by default; or C-R, cell(C,R) and so on.")
@click.option(
    "--origin",
    type=click.IntRange(0, 1),
    metavar="0|1",
    help="Its first column and row.  [default: both are tried]",
)
@click.option("--transcript", metavar="FILE", help="Read saved output, in any print format.")
@click.option(
    "--soups", type=click.IntRange(0), default=0, metavar="K", help="Add so many seeded soups."
)
@click.option("--seed", type=click.IntRange(0), default=0, help="For the soups.  [default: 0]")
@format_option("text", "json")
@timeout_option(TIMEOUT, "For each run of swipl.")
@common_options()
def command(
    patterns: tuple[str, ...],
    count: int | None,
    prolog: str | None,
    goal: str | None,
    cell_term: str | None,
    origin: int | None,
    transcript: str | None,
    soups: int,
    seed: int,
    form: str,
    timeout: float,
    common: CommonOptions,
) -> None:
    """Compare every cell of every generation with SWI-Prolog.

    With no PATTERN it checks the four fixtures, or a transcript from its own first grid. Status 0:
    it agrees. 1: it differs. 2: it could not be compared.
    """
    request = Request(
        count, prolog, goal, cell_term, origin, transcript, soups, seed, common.program, timeout
    )
    named = [(name, common.world(name)) for name in patterns]
    with progress(soups) as report, listening(on_generation=lambda done: report(done, "Soup")):
        found = crosscheck_all(named, common.setup, request)
    if form == "json":
        for one in found.each():
            show(json.dumps(one.as_json()))
    else:
        show(str(found))
    click.get_current_context().exit(1 if found.verdict == "differs" else 0)
