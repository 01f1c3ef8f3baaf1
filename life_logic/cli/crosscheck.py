"""life-logic crosscheck"""

from collections.abc import Set

import click

from life_logic.cli.options import SECONDS, Shared, count_option, refuse_together, shared_options
from life_logic.cli.terminal import notify, show, side_by_side
from life_logic.errors import LifeLogicError
from life_logic.formats.files import read_text
from life_logic.formats.library import FIXTURES
from life_logic.formats.reading import names_built_in
from life_logic.formats.setup import Setup
from life_logic.prolog import crosscheck, swipl
from life_logic.prolog.crosscheck import Verdict
from life_logic.world import Cell, World, cell_text, in_reading_order
from life_logic.world.text import text_grid, view_of

_GENERATIONS = 32
_CELLS_NAMED = 12


@click.command("crosscheck")
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@count_option(f"Generations to compare.  [default: {_GENERATIONS}, or all of a transcript]")
@click.option("--prolog", metavar="FILE.pl", help="Call this file's life/6.")
@click.option("--transcript", metavar="FILE", help="Read saved output, in any print format.")
@click.option(
    "--timeout",
    type=SECONDS,
    default=60,
    metavar="SECONDS",
    show_default=True,
    help="For each run of swipl.",
)
@shared_options()
def command(
    patterns: tuple[str, ...],
    count: int | None,
    prolog: str | None,
    transcript: str | None,
    timeout: float,
    shared: Shared,
) -> None:
    """Compare every cell of every generation with SWI-Prolog.

    With no PATTERN it checks the four fixtures.
    """
    refuse_together(prolog=prolog, transcript=transcript)
    if transcript and len(patterns) != 1:
        raise LifeLogicError(
            "Name the one pattern that the transcript is of: crosscheck glider --transcript FILE"
        )
    generations = _GENERATIONS if count is None else count
    witness, differs = "", False
    for name in patterns or FIXTURES:
        world, program = shared.world(name), shared.program
        if transcript:
            verdict = crosscheck.against_transcript(
                world, count, read_text(transcript), transcript, program
            )
        elif prolog:
            verdict = crosscheck.against_prolog_file(world, generations, prolog, timeout, program)
        elif (
            not swipl.available()
            and names_built_in(name) in FIXTURES
            and shared == Shared(Setup(), None)
        ):
            notify(
                *[f"swipl is missing, so recorded transcripts stand in. {swipl.INSTALL}"]
                * (not witness)
            )
            verdict = crosscheck.against_recording(world, generations, str(names_built_in(name)))
        elif program is None and crosscheck.within_reach_of_life_6(world):
            verdict = crosscheck.against_reconstruction(world, generations, timeout)
        else:
            verdict = crosscheck.against_export(world, generations, timeout, program)
        if verdict.witness != witness:
            show(f"Against {(witness := verdict.witness)}:")
        show(_report(name, verdict))
        differs |= verdict.difference is not None
    click.get_current_context().exit(int(differs))


def _report(name: str, verdict: Verdict) -> str:
    reading = f"{name}: read as {verdict.reading}\n" if verdict.reading else ""
    if verdict.difference is None:
        span = verdict.generations
        return f"{reading}{name}: agrees on every cell of generations {span[0]} to {span[-1]}"
    ours, theirs = verdict.difference
    wrong = in_reading_order(ours.cells ^ theirs)
    named = " ".join(map(cell_text, wrong[:_CELLS_NAMED])) + " ..." * (len(wrong) > _CELLS_NAMED)
    grids = (
        f"Datalog\n{_marked(ours, ours.cells, theirs)}",
        f"Prolog\n{_marked(ours, theirs, ours.cells)}",
    )
    return (
        f"{reading}{name}: differs in generation {ours.generation}, at "
        f"{named}\n\n{side_by_side(grids)}\n\n"
        "X is alive on this side only; _ is dead on this side only."
    )


def _marked(world: World, cells: Set[Cell], others: Set[Cell]) -> str:
    view = view_of(cells | others, world.board)
    marks = {cell: "X" if cell in cells else "_" for cell in cells ^ others if view.holds(cell)}
    return text_grid(cells, world.board, world.rule.grid, view, marks)
