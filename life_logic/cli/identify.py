"""life-logic identify"""

import json
from typing import TYPE_CHECKING, Any

import click

from life_logic.api.running import identify
from life_logic.api.setup import carried_by
from life_logic.cli.options import (
    CommonOptions,
    common_options,
    count_option,
    engine_options,
    format_option,
)
from life_logic.cli.terminal import generations_bar, show
from life_logic.limits import IDENTIFY_GENERATIONS
from life_logic.wording import counted, in_a_list
from life_logic.world import World

if TYPE_CHECKING:
    from life_logic.identify import Growth, Identity, Made


@click.command("identify")
@click.argument("pattern")
@count_option(
    f"Look at most so far.  [default: {IDENTIFY_GENERATIONS:,}, or fewer if it keeps growing]"
)
@format_option("text", "json")
@engine_options
@common_options()
def command(
    pattern: str, count: int | None, form: str, common: CommonOptions, **engine: Any
) -> None:
    """Tell what PATTERN settles into.

    That is its kind, period, speed and apgcode, or its steady growth.
    """
    world = common.world(pattern)
    with generations_bar(count or IDENTIFY_GENERATIONS):
        found = identify(world, count, program=common.program, **engine)
    show(json.dumps(found.as_json()) if form == "json" else _described(found, world, common))


def _described(found: "Identity", world: World, common: CommonOptions) -> str:
    program = common.program or carried_by(world)
    least, most = found.population
    calm = found.population_settles_at
    facts = {
        "Kind": found.kind
        + (f" after {found.generations_run:,} generations" if found.kind == "unsettled" else ""),
        "Period": found.period,
        "Displacement": f"({','.join(map(str, found.displacement))})"
        if found.speed and found.displacement
        else None,
        "Speed": found.speed,
        "Population": (f"{least:,}" if least == most else f"{least:,} to {most:,}")
        + ("" if calm is None else f", periodic since generation {calm:,}"),
        "Settles at": None if found.settles_at is None else f"generation {found.settles_at:,}",
        "apgcode": found.apgcode,
        "Name": found.name,
        "Growth": _growth_text(found.growth) if found.growth else None,
        "Evidence": f"{found.growth.evidence}: steady since generation {found.growth.since:,}"
        if found.growth
        else None,
        "Under": f"{program.source if program else world.rule}, {world.board}",
    }
    return "\n".join(f"{label:<14}{value}" for label, value in facts.items() if value is not None)


def _growth_text(growth: "Growth") -> str:
    gain = counted(growth.cells, "cell")
    if growth.objects:
        made = list(map(_made_text, growth.objects))
        gain = f"{in_a_list(made)}, {gain}"
    return f"period {growth.period:,}; each period adds {gain}"


def _made_text(made: "Made") -> str:
    what = f"{made.name} ({made.apgcode})" if made.name else made.apgcode
    return f"1 {what}" if made.count == 1 else f"{made.count:,} x {what}"
