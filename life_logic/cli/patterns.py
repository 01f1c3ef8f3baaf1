"""life-logic patterns"""

import click

from life_logic.api.worlds import patterns
from life_logic.cli.terminal import show
from life_logic.render.layout import table


@click.command("patterns")
def command() -> None:
    """List the patterns that are built in."""
    rows = [["Name", "Rule", "Board", "Description"]]
    for name, world in patterns().items():
        rows.append([name, str(world.rule), str(world.board), " ".join(world.about.comments)])
    show(table(rows))
