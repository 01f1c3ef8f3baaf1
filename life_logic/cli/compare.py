"""life-logic compare"""

import click

from life_logic.api.rules import compare_under
from life_logic.cli.options import CommonOptions, common_options
from life_logic.cli.terminal import show

_STATUS = {"equal": 0, "different": 1, "undecided": 3}


@click.command("compare")
@click.argument("a")
@click.argument("b")
@common_options("at", "program")
def command(a: str, b: str, common: CommonOptions) -> None:
    """Prove A and B the same rule, or show where they differ.

    Each is a program file or a rule string. Status 0: proven equal. 1: different. 3: no difference
    was found, but there is no proof.
    """
    found = compare_under(a, b, common.setup)
    show(str(found))
    click.get_current_context().exit(_STATUS[found.verdict])
