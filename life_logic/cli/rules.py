"""life-logic rules"""

import sys
from dataclasses import replace

import click

from life_logic.cli.options import Shared, shared_options
from life_logic.cli.terminal import gallery, given_lists, show
from life_logic.formats.notation import rule_name
from life_logic.formats.setup import empty_world
from life_logic.formats.writing import write_file
from life_logic.logic.locality import locality
from life_logic.logic.program import open_program
from life_logic.logic.rulebook import program_for, rulebook
from life_logic.logic.table import table_says, truth_table, why_not_local
from life_logic.prolog.export import export
from life_logic.world import BOARD_KINDS, Board, World
from life_logic.world.neighbourhood import Neighbourhood, all_neighbourhoods, one_of_each_kind
from life_logic.world.shapes import letter_of


@click.group("rules")
def command() -> None:
    """Show, check, tabulate and export the clauses."""


@command.command("show")
@click.argument("pattern", required=False)
@shared_options()
def show_rules(pattern: str | None, shared: Shared) -> None:
    """Print the clauses in force, for PATTERN or else for a bounded 10x10 board."""
    world = _world(pattern, shared)
    show(rulebook(world.board, world.rule, shared.program).text())


@command.command("check")
@click.argument("file")
@shared_options("at", "program")
def check(file: str, shared: Shared) -> None:
    """Report every fault of a program, or say whether it is local."""
    program, world = open_program(file), _world(None, shared)
    program_for(world.rule, program)
    if reason := locality(program).reason:
        show(f"{program.source} is sound, but not local: it runs on pyDatalog only.\n{reason}")
        return
    table = truth_table(program, world.rule)
    show(
        f"{program.source} is sound and local. It computes "
        f"{rule_name(table)}{given_lists(program, world.rule)}."
    )
    kinds = [
        kind
        for kind in BOARD_KINDS
        if kind != "plane" and (kind != "honeycomb" or table.grid == "hex")
    ]
    boards = [Board(kind, side, side) for kind in kinds for side in (10, 2)]
    exceptions: dict[str, str] = {}
    for board in boards:
        if why := why_not_local(program, world.rule, board):
            exceptions.setdefault(why.split("\n")[0], why)
    for why in exceptions.values():
        show(f"\nOn some boards it is not local, and runs on pyDatalog only:\n{why}")


@command.command("table")
@click.argument("file", required=False)
@shared_options("size", "board", "at")
def tabulate(file: str | None, shared: Shared) -> None:
    """Name what a program computes, and draw its birth and survival neighbourhoods."""
    if file and shared.program:
        raise click.UsageError("Give the program once: as FILE, or with --program.")
    rule = _world(None, shared).rule
    program = program_for(rule, open_program(file) if file else shared.program)
    table = truth_table(program, rule)
    show(f"{program.source} computes {rule_name(table)}{given_lists(program, rule)}.")
    is_map = str(table).startswith("MAP")
    for title, alive in (("Birth", False), ("Survival", True)):
        cases = [
            n for n in all_neighbourhoods(table.grid) if n.alive == alive and table_says(table, n)
        ]
        drawn = cases if is_map else one_of_each_kind(cases, table.grid)
        show(
            f"\n{title}: {len(cases)} neighbourhoods"
            + (", drawn without their rotations and reflections" if drawn != cases else "")
        )
        if drawn:
            show(
                gallery(
                    [
                        f"{_label(case, table.grid, is_map)}\n{case.picture(table.grid)}"
                        for case in drawn
                    ]
                )
            )


@command.command("export")
@click.argument("pattern", required=False)
@click.option("--to", type=click.Choice(["prolog"]), default="prolog", show_default=True)
@click.option("-o", "--output", metavar="FILE.pl", help="Write to a file, not to stdout.")
@shared_options()
def export_rules(pattern: str | None, to: str, output: str | None, shared: Shared) -> None:
    """Translate the clauses in force, and PATTERN's cells, for SWI-Prolog."""
    text = export(_world(pattern, shared), shared.program)
    if output in (None, "-"):
        sys.stdout.buffer.write(text.encode())
    else:
        write_file(str(output), [text])


def _label(case: Neighbourhood, grid: str, is_map: bool) -> str:
    return str(case.shape.bit_count()) + ("" if is_map else letter_of(grid, case.shape))


def _world(pattern: str | None, shared: Shared) -> World:
    """The pattern's world, or an empty one that stands for the options' board and rule."""
    if pattern is not None:
        return shared.world(pattern)
    setup = shared.setup
    has_board = setup.size or setup.board == "plane" or ":" in (setup.rule or "")
    return empty_world(setup if has_board else replace(setup, size=(10, 10)))
