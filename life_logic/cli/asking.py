"""life-logic query, explain and profile, which ask pyDatalog about a world."""

import json
from pathlib import Path
from typing import Any

import click

from life_logic.api import asking
from life_logic.cli.options import (
    CELL,
    NEGATIVE_ARGUMENTS,
    CommonOptions,
    common_options,
    count_option,
    engine_options,
    format_option,
    warn_of_the_wrong_grid,
)
from life_logic.cli.terminal import generations_bar, notify, show
from life_logic.language.built_in import open_program
from life_logic.language.terms import Value
from life_logic.render.layout import table
from life_logic.wording import counted
from life_logic.world import Cell


@click.command("query")
@click.argument("pattern")
@click.argument("question")
@count_option("Ask about the world so many generations on.", 0)
@click.option(
    "--with",
    "helpers",
    type=click.Path(path_type=Path),
    multiple=True,
    help="A file of more relations, beside the program's.",
)
@click.option("--rounds", is_flag=True, help="Show the facts that each round of a recursion adds.")
@format_option("text", "json")
@engine_options
@common_options()
def query(
    pattern: str,
    question: str,
    count: int,
    helpers: tuple[Path, ...],
    rounds: bool,
    form: str,
    common: CommonOptions,
    **engine: Any,
) -> None:
    """Ask any relation about a generation.

    The question is in pyDatalog's syntax or in Prolog's.

    \b
    life-logic query glider 'is_born(Cell)'
    life-logic query glider 'alive(Cell) & neighbour_count(Cell, N)' -n 2
    life-logic query glider 'alive(X, Y), \\+ next_alive(X, Y)'
    """
    world = common.world(pattern)
    with generations_bar(count):
        found = asking.query(
            world, question, count, helpers=helpers, program=common.program, **engine
        )
    if rounds and not found.rounds:
        notify("No recursion derived anything for this question, so there are no rounds to show.")
    if form == "json":
        with_rounds = {"rounds": found.rounds, "answers": found, "complete": found.complete}
        show(json.dumps(with_rounds if rounds else found))
        return
    for number, facts in enumerate(found.rounds if rounds else [], start=1):
        show(f"Round {number}: {counted(len(facts), 'new fact')}")
        show("".join(f"  {fact}\n" for fact in facts))
    names = found.variables
    if names:
        show(table([names, *([_plain(row[name]) for name in names] for row in found)]))
        closing = counted(len(found), "answer") if found.complete else "and perhaps more"
        click.echo(closing, err=True)
    else:
        show("true" if found else "false")


def _plain(value: Value) -> str:
    return f"[{','.join(map(_plain, value))}]" if isinstance(value, tuple) else str(value)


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
def explain(
    pattern: str,
    cell: Cell,
    count: int,
    depth: int,
    form: str,
    common: CommonOptions,
    **engine: Any,
) -> None:
    """Prove why the cell C,R is alive, or show why it is not. On the cube it is C,R,L."""
    world = common.world(pattern)
    with generations_bar(count):
        found = asking.explain(world, cell, count, depth=depth, program=common.program, **engine)
    show(json.dumps(found.as_json()) if form == "json" else str(found))


@click.command("profile")
@click.argument("pattern")
@count_option("Count the steps of so many generations.  [default: 1]", 1)
@click.option(
    "--program",
    "names",
    metavar="FILE",
    multiple=True,
    help="Your clauses, in place of life.dl. Several stand side by side.",
)
@format_option("text", "json")
@common_options("program")
def profile(
    pattern: str, count: int, names: tuple[str, ...], form: str, common: CommonOptions
) -> None:
    """Show what each clause costs on pyDatalog, the dearest first.

    \b
    life-logic profile glider
    life-logic profile acorn -n 20 --program life --program no_arithmetic
    """
    programs = [open_program(name) for name in names]
    world = common.world(pattern)
    for program in programs:
        warn_of_the_wrong_grid(program, world.rule)
        common.warn_of_unread_lists(program)
    with generations_bar(count):
        profiles = asking.profile(world, count, program=programs if programs else [None])
    if form == "json":
        for one in profiles:
            show(json.dumps(one.as_json()))
    else:
        show(str(profiles if len(profiles) > 1 else profiles[0]))
