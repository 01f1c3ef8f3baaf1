"""life-logic life"""

import click

from life_logic.api.running import life_world, watched_run
from life_logic.cli.options import (
    NEGATIVE_ARGUMENTS,
    CommonOptions,
    common_options,
    format_option,
)
from life_logic.cli.terminal import WorldPrinter
from life_logic.formats.pattern import Source
from life_logic.formats.prolog_list import read_cells, read_counts


@click.command("life", context_settings=NEGATIVE_ARGUMENTS)
@click.argument("columns", type=click.IntRange(1))
@click.argument("rows", type=click.IntRange(1))
@click.argument("cells")
@click.argument("generations", type=click.IntRange(0))
@click.argument("birth_list", metavar="BIRTH")
@click.argument("survival_list", metavar="SURVIVAL")
@format_option("text", "json", "csv")
@common_options("size", "board", "at", "read_as", "grid", "rule", "birth", "survival")
def command(
    columns: int,
    rows: int,
    cells: str,
    generations: int,
    birth_list: str,
    survival_list: str,
    form: str,
    common: CommonOptions,
) -> None:
    """Call the Prolog's life/6, with its arguments and lists.

    \b
    life-logic life 5 5 "[[2,3],[3,3],[4,3]]" 2 "[3]" "[2,3]"
    """
    birth = read_counts(Source(birth_list, "BIRTH"))
    survival = read_counts(Source(survival_list, "SURVIVAL"))
    world = life_world(columns, rows, read_cells(Source(cells, "CELLS")), birth, survival)
    print_world = WorldPrinter(form)
    for each in watched_run(world, generations, 1, (), common.program, "auto", mention_edge=True):
        print_world(each)
