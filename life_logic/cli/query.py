"""life-logic query"""

import json

import click

from life_logic.analysis.query import variables_of
from life_logic.api.asking import query
from life_logic.cli.options import (
    CommonOptions,
    common_options,
    count_option,
    engine_option,
    format_option,
)
from life_logic.cli.terminal import generations_bar, show
from life_logic.language.clauses import Value
from life_logic.render.layout import table
from life_logic.wording import counted


@click.command("query")
@click.argument("pattern")
@click.argument("question")
@count_option("Ask about the world so many generations on.", 0)
@format_option("text", "json")
@engine_option
@common_options()
def command(
    pattern: str, question: str, count: int, form: str, engine: str, common: CommonOptions
) -> None:
    """Ask any relation about a generation.

    \b
    life-logic query glider 'is_born(Cell)'
    life-logic query glider 'alive(Cell) & neighbour_count(Cell, N)' -n 2
    """
    names = variables_of(question)
    world = common.world(pattern)
    with generations_bar(count):
        found = query(world, question, count, program=common.program, engine=engine)
    if form == "json":
        show(json.dumps(found))
    elif not names:
        show("true" if found else "false")
    else:
        show(table([names, *([_plain(row[name]) for name in names] for row in found)]))
        click.echo(counted(len(found), "answer"), err=True)


def _plain(value: Value) -> str:
    return f"[{','.join(map(_plain, value))}]" if isinstance(value, tuple) else str(value)
