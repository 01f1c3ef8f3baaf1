"""life-logic crosscheck"""

from dataclasses import replace

import click

from life_logic.api.crosschecking import GENERATIONS, TIMEOUT, crosscheck
from life_logic.cli.options import (
    CommonOptions,
    common_options,
    count_option,
    timeout_option,
)
from life_logic.cli.terminal import show
from life_logic.errors import LifeLogicError
from life_logic.formats.library import FIXTURES


@click.command("crosscheck")
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@count_option(f"Generations to compare.  [default: {GENERATIONS}, or all of a transcript]")
@click.option("--prolog", metavar="FILE.pl", help="Call this file's life/6.")
@click.option("--transcript", metavar="FILE", help="Read saved output, in any print format.")
@timeout_option(TIMEOUT, "For each run of swipl.")
@common_options()
def command(
    patterns: tuple[str, ...],
    count: int | None,
    prolog: str | None,
    transcript: str | None,
    timeout: float,
    common: CommonOptions,
) -> None:
    """Compare every cell of every generation with SWI-Prolog.

    With no PATTERN it checks the four fixtures.
    """
    if transcript and len(patterns) != 1:
        raise LifeLogicError(
            "Name the one pattern that the transcript is of: crosscheck glider --transcript FILE"
        )
    witness, differs = "", False
    for name in patterns or FIXTURES:
        found = crosscheck(
            common.world(name),
            count,
            prolog=prolog,
            transcript=transcript,
            program=common.program,
            timeout=timeout,
        )
        found = replace(found, name=name)
        show(found.finding() if found.witness == witness else str(found))
        witness, differs = found.witness, differs or found.verdict == "differs"
    click.get_current_context().exit(1 if differs else 0)
