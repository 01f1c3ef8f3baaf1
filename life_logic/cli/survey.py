"""life-logic survey"""

import json
from typing import TYPE_CHECKING, Any

import click

from life_logic.api.census import SURVEY_SOUPS, SoupOptions, survey_job
from life_logic.census.batch import OUTCOMES
from life_logic.cli.options import SIZE, CommonOptions, common_options
from life_logic.cli.saving import check_spares_inputs
from life_logic.cli.soups import check_page, soup_options, take, write_page
from life_logic.cli.terminal import show, show_csv
from life_logic.render.layout import table

if TYPE_CHECKING:
    from life_logic.census.results import Census


@click.command("survey")
@click.argument("min_rule")
@click.argument("max_rule")
@soup_options(SURVEY_SOUPS, f"Soups for each rule.  [default: {SURVEY_SOUPS}]")
@click.option("--size", "soup_size", type=SIZE, help="Of a soup.  [default: 16x16]")
@common_options("size", "board", "at", "read_as", "rule", "birth", "survival")
def command(
    min_rule: str,
    max_rule: str,
    soups: int,
    count: int | None,
    soup_size: tuple[int, ...] | None,
    form: str,
    output: str | None,
    common: CommonOptions,
    **for_soups: Any,
) -> None:
    """Take a small census of every rule from MIN_RULE to MAX_RULE.

    Those are the rules with all the births and survivals of the first, and none that the second
    lacks. Try: life-logic survey B3/S23 B38/S238
    """
    check_page(output, for_soups["store"])
    check_spares_inputs(output, common, None)
    options = SoupOptions(soups, count, soup_size, **for_soups)
    job = survey_job(min_rule, max_rule, common.setup.grid, common.program, options)
    take(job, lambda censuses: _present(censuses, form, output))


def _present(censuses: list["Census"], form: str, output: str | None) -> None:
    from life_logic.census.results import SURVEY_COLUMNS, survey_page, survey_row

    try:
        if output is not None:
            write_page(output, survey_page(censuses))
    finally:  # hours of work are not lost to a full disk
        if form == "json":
            for census in censuses:
                show(json.dumps(census.as_json()))
        elif form == "csv":
            show_csv([SURVEY_COLUMNS, *map(_whole_row, censuses)])
        else:
            show(table([SURVEY_COLUMNS, *map(survey_row, censuses)]))


def _whole_row(census: "Census") -> list[str | float | None]:

    kinds = census.oscillators, census.spaceships
    return [
        str(census.rule),
        census.verdict,
        *map(census.tally.count_of, OUTCOMES),
        census.lifespan,
        *(" ".join(one.apgcode for one in some) for some in kinds),
    ]
