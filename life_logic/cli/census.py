"""life-logic census and survey, which count what soups leave."""

import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

import click

from life_logic import limits
from life_logic.api.census import (
    SURVEY_SOUPS,
    SoupOptions,
    census_job,
    census_of_a_pattern,
    check_one_subject,
    survey_job,
)
from life_logic.census.batch import OUTCOMES
from life_logic.cli.options import (
    SIZE,
    Command,
    CommonOptions,
    Count,
    all_of,
    common_options,
    count_option,
    format_option,
    warn_of_the_wrong_grid,
)
from life_logic.cli.saving import check_spares_inputs
from life_logic.cli.terminal import generations_bar, notify, progress, show, show_csv
from life_logic.errors import LifeLogicError
from life_logic.files import check_not_replacing, check_writable, whole_file
from life_logic.progress import listening
from life_logic.render.layout import table

if TYPE_CHECKING:
    from life_logic.census.results import Census
    from life_logic.census.soups import Job, Totals

_COLUMNS = ("apgcode", "name", "count", "share", "soup", "replay")


def _soup_options(soups: int | None, soups_help: str) -> Callable[[Command], Command]:
    return all_of(
        click.option("--soups", type=Count(1), metavar="N", default=soups, help=soups_help),
        click.option("--seed", type=int, metavar="S", help="Picks the soups.  [default: 0]"),
        click.option("--density", type=float, help="A cell's chance of life.  [default: 0.5]"),
        count_option(f"Give up after so long.  [default: {limits.CENSUS_GENERATIONS:,}]"),
        format_option("text", "json", "csv"),
        click.option(
            "-o", "--output", metavar="FILE", help="Also write an HTML page, with pictures."
        ),
        click.option("--store", metavar="FILE", help="Keep finished batches here, and resume."),
        click.option("--workers", type=int, metavar="K", help="Processes.  [default: all cores]"),
        click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler."),
    )


@click.command("census")
@click.argument("pattern", required=False)
@_soup_options(None, "So many random soups, in place of PATTERN: 16x16, or of --size.")
@common_options()
def census(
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
    _check_page(output, for_soups["store"])
    check_spares_inputs(output, common, pattern)
    if pattern is not None:
        world = common.world(pattern)
        with generations_bar(count or limits.CENSUS_GENERATIONS):
            found = census_of_a_pattern(world, count, common.program)
        _present(found, form, output)
        return
    if common.setup.at or common.read_as:
        raise LifeLogicError("--at and --from are for a PATTERN, and soups have none. Drop that.")
    options = SoupOptions(soups, count, common.setup.size, **for_soups)
    job = census_job(common.setup, common.program, options)
    warn_of_the_wrong_grid(common.program, job.automata[0].rule)
    _run_job(job, lambda censuses: _present(censuses[0], form, output))


def _present(census: "Census", form: str, output: str | None) -> None:
    from life_logic.census.results import census_page, summary_of

    try:
        if output is not None:
            _write_page(output, census_page(census))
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


@click.command("survey")
@click.argument("min_rule")
@click.argument("max_rule")
@_soup_options(SURVEY_SOUPS, f"Soups for each rule.  [default: {SURVEY_SOUPS}]")
@click.option("--size", "soup_size", type=SIZE, help="Of a soup.  [default: 16x16]")
@common_options("size", "board", "at", "read_as", "rule", "birth", "survival")
def survey(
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
    _check_page(output, for_soups["store"])
    check_spares_inputs(output, common, None)
    options = SoupOptions(soups, count, soup_size, **for_soups)
    job = survey_job(min_rule, max_rule, common.setup.grid, common.program, options)
    _run_job(job, lambda censuses: _present_survey(censuses, form, output))


def _present_survey(censuses: list["Census"], form: str, output: str | None) -> None:
    from life_logic.census.results import SURVEY_COLUMNS, survey_page, survey_row

    try:
        if output is not None:
            _write_page(output, survey_page(censuses))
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


def _run_job(job: "Job", present: Callable[[list["Census"]], None]) -> None:
    """Run a job and present its censuses: all of them, or what there is when it is cut short."""
    from life_logic.census.soups import running_totals

    totals: Totals = {}
    done, wanted = 0, job.soups * len(job.automata)
    try:
        with (
            progress(wanted) as report,
            listening(on_heartbeat=lambda: report(done, "Soups")),
            _without_logs(),
            closing(running_totals(job)) as each,
        ):
            for totals, done in each:  # noqa: B007 (the last of them outlives the loop)
                report(done, "Soups")
    except (KeyboardInterrupt, LifeLogicError) as cause:
        if censuses := job.censuses(totals):
            done = sum(census.soups for census in censuses)
            more = " The store has them, and the same command goes on." if job.store else ""
            notify(f"Stopped after {done:,} of {wanted:,} soups.{more}")
            present(censuses)
        if isinstance(cause, LifeLogicError):
            raise
        if not censuses:
            notify("Stopped before any batch was finished.")
        click.get_current_context().exit(130)  # a tidy exit, which frees what the workers shared
    present(job.censuses(totals))


@contextmanager
def _without_logs() -> Iterator[None]:
    """Dask logs a traceback for each trouble, which we report in a sentence."""
    logging.disable(logging.ERROR)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def _check_page(path: str | None, store: str | None) -> None:
    if path is None:
        return
    if os.path.splitext(path)[1].lower() not in (".html", ".htm"):
        raise LifeLogicError(
            f"-o writes a web page, so {path} should end in .html. For a table in a file, use "
            "--format csv or json, and > FILE."
        )
    if store is not None:
        if os.path.realpath(store) == os.path.realpath(path):  # the store may not exist yet
            raise LifeLogicError(f"-o and --store both name {path}. Give each a file of its own.")
        check_not_replacing(path, store, f"the store {store}")
    check_writable(path)


def _write_page(path: str, page: str) -> None:
    with whole_file(path) as file:
        file.write(page.encode(errors="replace"))
