"""life-logic query"""

import json

import click

from life_logic.cli.options import (
    Shared,
    count_option,
    engine_option,
    format_option,
    shared_options,
)
from life_logic.cli.terminal import show, table
from life_logic.logic.query import answers, variables_of
from life_logic.syntax.clauses import Value


@click.command("query")
@click.argument("pattern")
@click.argument("question")
@count_option("Ask about the world so many generations on.", 0)
@format_option("text", "json")
@engine_option
@shared_options()
def command(
    pattern: str, question: str, count: int, form: str, engine: str, shared: Shared
) -> None:
    """Ask any relation about a generation.

    \b
    life-logic query glider 'is_born(Cell)'
    life-logic query glider 'alive(Cell) & neighbour_count(Cell, N)' -n 2
    """
    names = variables_of(question)
    found = answers(shared.world_after(pattern, count, engine), question, shared.program)
    if form == "json":
        show(json.dumps(found))
    elif not names:
        show("true" if found else "false")
    else:
        show(table([names, *([_plain(row[name]) for name in names] for row in found)]))
        click.echo(f"{len(found)} answer{'s' * (len(found) != 1)}", err=True)


def _plain(value: Value) -> str:
    return f"[{','.join(map(_plain, value))}]" if isinstance(value, tuple) else str(value)
