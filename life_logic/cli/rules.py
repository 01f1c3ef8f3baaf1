"""life-logic rules"""

import sys
from dataclasses import replace
from pathlib import PurePath

import click

from life_logic.api import rules
from life_logic.api.arguments import as_automaton, as_program, as_world_for, resolved
from life_logic.cli.options import CommonOptions, common_options
from life_logic.cli.saving import check_spares_inputs
from life_logic.cli.terminal import show
from life_logic.datalog.listing import listing_of
from life_logic.errors import LifeLogicError, printable
from life_logic.formats.notation import rule_name
from life_logic.formats.writing import write_file
from life_logic.language.warnings import warnings_of
from life_logic.progress import notify
from life_logic.render.layout import gallery
from life_logic.world import PLANE, Grid, World
from life_logic.world.neighbourhood import Neighbourhood, one_of_each_kind
from life_logic.world.shapes import letter_of


@click.group("rules")
def command() -> None:
    """Show, check, tabulate and export the clauses."""


@command.command("show")
@click.argument("pattern", required=False)
@common_options()
def show_rules(pattern: str | None, common: CommonOptions) -> None:
    """Print the clauses in force.

    They are those for PATTERN, or else for a bounded 10x10 board.
    """
    _, automaton = resolved(_world(pattern, common), common.program)
    show(listing_of(automaton.linked))


@command.command("check")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@common_options("at", "read_as", "program")
def check(files: tuple[str, ...], common: CommonOptions) -> None:
    """Report the faults of each program, and likely slips.

    Of a sound program, it says whether it is local, and which rotations and reflections it
    respects.
    """
    _world(None, common)  # a fault in the options is no fault of the files
    any_refused = False
    for file in files:
        try:
            program = common.opened(file)
            rule = _world(None, replace(common, program=program)).rule
            for warning in warnings_of(program, rule.grid):
                click.echo(f"Warning: {printable(str(warning))}", err=True)
            show(rules.check(program, rule))
        except LifeLogicError as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            any_refused = True
    click.get_current_context().exit(2 if any_refused else 0)


@command.command("table")
@click.argument("file", required=False)
@common_options("size", "board", "at", "read_as")
def tabulate(file: str | None, common: CommonOptions) -> None:
    """Name the rule that a program computes.

    It also draws the birth and survival neighbourhoods.
    """
    if file and common.program:
        raise click.UsageError("Give the program once: as FILE, or with --program.")
    rule = _world(None, common).rule
    automaton = as_automaton(
        PLANE, rule, as_program(common.opened(file) if file else common.program)
    )
    program, table = automaton.program, rules.table_of(automaton)
    show(f"{program.source} computes {rule_name(table)}{rules.given_lists(program, rule)}.")
    is_map = str(table).startswith("MAP")
    for title, alive, shapes in (
        ("Birth", False, table.birth_shapes),
        ("Survival", True, table.survival_shapes),
    ):
        cases = [Neighbourhood(alive, shape) for shape in sorted(shapes)]
        drawn = cases if is_map else one_of_each_kind(cases, table.grid)
        show(
            f"\n{title}: {len(cases)} neighbourhoods"
            + (", drawn without their rotations and reflections" if drawn != cases else "")
        )
        if drawn:
            show(gallery([_labelled(case, table.grid, is_map) for case in drawn]))


@command.command("export")
@click.argument("pattern", required=False)
@click.option("--to", type=click.Choice(rules.EXPORTS), default="prolog", show_default=True)
@click.option("-o", "--output", metavar="FILE", help="Write to a file, not to stdout.")
@common_options()
def export_rules(pattern: str | None, to: str, output: str | None, common: CommonOptions) -> None:
    """Translate the clauses for SWI-Prolog, clingo or Golly.

    PATTERN's cells go with them. A rule file for Golly takes its name from -o NAME.rule.
    """
    check_spares_inputs(output, common, pattern)
    name = PurePath(output).stem if to == "golly" and output and output != "-" else None
    text = rules.export(_world(pattern, common), to, program=common.program, name=name)
    if output in (None, "-"):
        sys.stdout.buffer.write(text.encode())
    else:
        write_file(str(output), [text])
        if name and PurePath(str(output)).suffix != ".rule":
            notify(f"Golly will find this rule only in a file called {name}.rule.")


def _labelled(case: Neighbourhood, grid: Grid, is_map: bool) -> str:
    letter = "" if is_map else letter_of(grid, case.shape)
    return f"{case.shape.bit_count()}{letter}\n{case.picture(grid)}"


def _world(pattern: str | None, common: CommonOptions) -> World:
    if pattern is None:
        world = rules.stand_in_world(rules.setup_for(common.program, common.setup))
    else:
        world = common.world(pattern)
    return as_world_for(world, common.program)
