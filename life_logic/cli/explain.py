"""life-logic explain"""

import json

import click

from life_logic.api.asking import explain
from life_logic.cli.options import (
    CELL,
    NEGATIVE_ARGUMENTS,
    CommonOptions,
    common_options,
    count_option,
    engine_options,
    format_option,
)
from life_logic.cli.terminal import generations_bar, show
from life_logic.world import Cell


@click.command("explain", context_settings=NEGATIVE_ARGUMENTS)
@click.argument("pattern")
@click.argument("cell", type=CELL, metavar="C,R")
@count_option("Explain the world so many generations on.  [default: 1]", 1)
@click.option(
    "--depth",
    type=click.IntRange(0),
    default=0,
    metavar="D",
    help="Follow the facts D generations further back.",
)
@format_option("text", "json")
@engine_options
@common_options()
def command(
    pattern: str,
    cell: Cell,
    count: int,
    depth: int,
    form: str,
    engine: str,
    max_memory: float,
    common: CommonOptions,
) -> None:
    """Prove why the cell C,R is alive, or show why it is not. On the cube it is C,R,L."""
    world = common.world(pattern)
    with generations_bar(count):
        found = explain(
            world,
            cell,
            count,
            depth=depth,
            program=common.program,
            engine=engine,
            max_memory=max_memory,
        )
    show(json.dumps(found.as_json()) if form == "json" else str(found))
