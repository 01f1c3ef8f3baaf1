"""life-logic explain"""

import json

import click

from life_logic.cli.options import (
    CELL,
    NEGATIVE_ARGUMENTS,
    Count,
    Shared,
    advanced,
    count_option,
    engine_option,
    format_option,
    shared_options,
)
from life_logic.cli.terminal import show
from life_logic.driver import generations_of
from life_logic.logic.explain import explain, steps_to_explain
from life_logic.world import Cell


@click.command("explain", context_settings=NEGATIVE_ARGUMENTS)
@click.argument("pattern")
@click.argument("cell", type=CELL, metavar="C,R")
@count_option("Explain the world so many generations on.  [default: 1]", 1)
@click.option(
    "--depth",
    type=Count(),
    default=0,
    metavar="D",
    help="Follow the facts D generations further back.",
)
@format_option("text", "json")
@engine_option
@shared_options()
def command(
    pattern: str, cell: Cell, count: int, depth: int, form: str, engine: str, shared: Shared
) -> None:
    """Prove why the cell C,R is alive, or show why it is not."""
    world, steps = shared.world(pattern), steps_to_explain(count, depth)
    chosen = shared.engine(world, engine, count)
    run = generations_of(advanced(world, chosen, count - steps), chosen, steps)
    found = explain(list(run), cell, shared.program)
    show(json.dumps(found.as_json()) if form == "json" else str(found))
