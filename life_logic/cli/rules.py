"""life-logic rules"""

from dataclasses import replace

import click

from life_logic.cli.options import Shared, shared_options
from life_logic.cli.terminal import show
from life_logic.formats.pattern import Pattern
from life_logic.formats.setup import world_of
from life_logic.logic.rulebook import rulebook
from life_logic.world import World


@click.group("rules")
def command() -> None:
    """Show, check, tabulate and export the clauses."""


@command.command("show")
@click.argument("pattern", required=False)
@shared_options()
def show_rules(pattern: str | None, shared: Shared) -> None:
    """Print the clauses in force, for PATTERN or else for a bounded 10x10 board."""
    world = _world(pattern, shared)
    show(rulebook(world.board, world.rule, shared.program).text())


def _world(pattern: str | None, shared: Shared) -> World:
    """The pattern's world, or an empty one that stands for the options' board and rule."""
    if pattern is not None:
        return shared.world(pattern)
    setup = shared.setup
    has_board = setup.size or setup.board == "plane" or ":" in (setup.rule or "")
    return world_of(
        Pattern(frozenset(), False), setup if has_board else replace(setup, size=(10, 10))
    )
