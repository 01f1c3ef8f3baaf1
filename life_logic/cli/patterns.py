"""life-logic patterns"""

import click

from life_logic.api.forward import load
from life_logic.cli.terminal import show, table
from life_logic.formats.library import built_in_patterns


@click.command("patterns")
def command() -> None:
    """List the patterns that are built in."""
    rows = [["Name", "Rule", "Board", "Description"]]
    for name, path in built_in_patterns().items():
        world = load(path)
        rows.append([name, str(world.rule), str(world.board), " ".join(world.about.comments)])
    show(table(rows))
