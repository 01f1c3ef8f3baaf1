"""life-logic census"""

import json
from typing import TYPE_CHECKING, Any

import click

from life_logic import limits
from life_logic.api.census import SoupOptions, census_job, census_of_a_pattern, check_one_subject
from life_logic.cli.options import CommonOptions, common_options
from life_logic.cli.saving import check_spares_inputs
from life_logic.cli.soups import check_page, soup_options, take, write_page
from life_logic.cli.terminal import generations_bar, notify, show, show_csv
from life_logic.errors import LifeLogicError

if TYPE_CHECKING:
    from life_logic.census.results import Census

_COLUMNS = ("apgcode", "name", "count", "share", "soup", "replay")


@click.command("census")
@click.argument("pattern", required=False)
@soup_options(None, "So many random soups, in place of PATTERN: 16x16, or of --size.")
@common_options()
def command(
    pattern: str | None,
    soups: int | None,
    count: int | None,
    form: str,
    output: str | None,
    common: CommonOptions,
    **for_soups: Any,
) -> None:
    """Count the objects that PATTERN or random soups leave.

    They are counted once everything has settled.
    """
    check_one_subject(pattern is not None, soups, for_soups)
    check_page(output, for_soups["store"])
    check_spares_inputs(output, common, pattern)
    if pattern is not None:
        world = common.world(pattern)
        with generations_bar(count or limits.CENSUS_GENERATIONS):
            census = census_of_a_pattern(world, count, common.program)
        _present(census, form, output)
        return
    if common.setup.at or common.read_as:
        raise LifeLogicError("--at and --from are for a PATTERN, and soups have none. Drop that.")
    options = SoupOptions(soups, count, common.setup.size, **for_soups)
    job = census_job(common.setup, common.program, options)
    common.warn_of_the_wrong_grid(job.automata[0].rule)
    take(job, lambda censuses: _present(censuses[0], form, output))


def _present(census: "Census", form: str, output: str | None) -> None:
    from life_logic.census.results import census_page, summary_of

    try:
        if output is not None:
            write_page(output, census_page(census))
    finally:  # hours of work are not lost to a full disk
        if form == "json":
            show(json.dumps(census.as_json()))
        elif form == "csv":
            rows = ([one[column] for column in _COLUMNS] for one in census.as_json()["objects"])
            show_csv([_COLUMNS, *rows])
            if census.unsettled or census.held:  # the rows alone would hide them
                notify(" ".join(summary_of(census)))
        else:
            show(str(census))
