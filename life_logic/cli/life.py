"""life-logic life"""

import click

from life_logic.cli.options import NEGATIVE_ARGUMENTS, Count, Shared, format_option, shared_options
from life_logic.cli.run import play
from life_logic.cli.terminal import WorldPrinter
from life_logic.formats.pattern import Source
from life_logic.formats.prolog_list import read_cells, read_counts
from life_logic.world import Board, Rule, World


@click.command("life", context_settings=NEGATIVE_ARGUMENTS)
@click.argument("columns", type=Count(1))
@click.argument("rows", type=Count(1))
@click.argument("cells")
@click.argument("generations", type=Count())
@click.argument("birth_list", metavar="BIRTH")
@click.argument("survival_list", metavar="SURVIVAL")
@format_option("text", "json", "csv")
@shared_options("size", "board", "at", "grid", "rule", "birth", "survival")
def command(
    columns: int,
    rows: int,
    cells: str,
    generations: int,
    birth_list: str,
    survival_list: str,
    form: str,
    shared: Shared,
) -> None:
    """Call the Prolog's life/6, with its arguments and lists.

    \b
    life-logic life 5 5 "[[2,3],[3,3],[4,3]]" 2 "[3]" "[2,3]"
    """
    rule = Rule.from_counts(
        read_counts(Source(birth_list, "BIRTH")), read_counts(Source(survival_list, "SURVIVAL"))
    )
    world = World(
        Board("bounded", columns, rows), rule, frozenset(read_cells(Source(cells, "CELLS")))
    )
    play(world, shared.engine(world, "auto", generations), generations, 1, [WorldPrinter(form)])
