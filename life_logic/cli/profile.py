"""life-logic profile"""

import json
from dataclasses import replace

import click

from life_logic.api.profiling import profile
from life_logic.cli.options import CommonOptions, common_options, count_option, format_option
from life_logic.cli.terminal import generations_bar, notify, show
from life_logic.language.built_in import open_program
from life_logic.language.program import reads_lists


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
def command(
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
        replace(common, program=program).warn_of_the_wrong_grid(world.rule)
        if common.setup.names_a_rule and not reads_lists(program):
            cause = f"{program.source} never reads the birth and survival lists"
            notify(f"{cause}, so they have no effect.")
    with generations_bar(count):
        profiles = profile(world, count, program=programs if programs else [None])
    if form == "json":
        for one in profiles:
            show(json.dumps(one.as_json()))
    else:
        show(str(profiles if len(profiles) > 1 else profiles[0]))
