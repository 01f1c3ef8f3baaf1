"""What `census` and `survey` share: their options, the run with its bar, and the page."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import click

from life_logic import limits
from life_logic.cli.options import Command, Count, all_of, count_option, format_option
from life_logic.cli.terminal import notify, progress
from life_logic.errors import LifeLogicError
from life_logic.files import check_not_replacing, check_writable, whole_file
from life_logic.progress import listening

if TYPE_CHECKING:
    from life_logic.census.results import Census
    from life_logic.census.soups import Job, Totals


def soup_options(soups: int | None, soups_help: str) -> Callable[[Command], Command]:
    options: list[Callable[[Command], Command]] = [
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
    ]
    return all_of(options)


def take(job: "Job", present: Callable[[list["Census"]], None]) -> None:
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


def check_page(path: str | None, store: str | None) -> None:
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


def write_page(path: str, page: str) -> None:
    with whole_file(path) as file:
        file.write(page.encode(errors="replace"))
