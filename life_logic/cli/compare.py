"""life-logic compare"""

import json
import re
from contextlib import closing

import click

from life_logic.api.comparing import TIMEOUT
from life_logic.api.setup import Setup
from life_logic.api.submissions import Mark, judged, marks
from life_logic.cli.interface_options import interface_options
from life_logic.cli.options import CommonOptions, common_options, format_option, timeout_option
from life_logic.cli.terminal import progress, show, show_csv
from life_logic.crosscheck.foreign.interface import Stated
from life_logic.render.layout import table
from life_logic.wording import in_a_list

_STATUS = {"different": 1, "refused": 2, "undecided": 3, "agrees": 0, "equal": 0}
"""With several files, the first of these that any has."""

_COLUMNS = ("file", "verdict", "rule", "detail")
_LONGEST_RULE = 12
_PLAIN_RULE = r"B\d*/S\d*(/C\d+)?[HV]?|3D.*|WireWorld|R\d+,C.{1,24}"


@click.command("compare")
@click.argument("files", nargs=-1, required=True, metavar="A...")
@click.argument("reference", metavar="B")
@format_option("text", "json", "csv")
@timeout_option(TIMEOUT, "For each A.")
@interface_options
@common_options("at", "read_as", "program", "alive", "next")
def command(
    files: tuple[str, ...],
    reference: str,
    form: str,
    timeout: float,
    stated: Stated,
    common: CommonOptions,
) -> None:
    """Prove A and B the same rule, or show where they differ.

    Each is a program file or a rule string, and A may be anyone's Prolog or ASP. With several A,
    each gets a row. Status 0: proven equal, or it agrees in tests. 1: different. 2: refused.
    3: undecided.
    """
    if len(files) == 1 and form == "text":
        found = judged(files[0], reference, common.setup, stated, timeout)
        show(str(found))
        click.get_current_context().exit(_STATUS[found.verdict])
    try:
        rows = _marked(files, reference, common.setup, stated, timeout, form)
    except KeyboardInterrupt:
        click.get_current_context().exit(130)  # a tidy exit, which frees what the workers shared
    verdicts = [mark["verdict"] for mark in rows]
    if form == "text":
        show(table([list(_COLUMNS), *map(_cells, rows)]))
        tally = [f"{verdicts.count(one)} {one}" for one in _STATUS if one in verdicts]
        click.echo(in_a_list(tally), err=True)
    click.get_current_context().exit(next(_STATUS[one] for one in _STATUS if one in verdicts))


def _marked(
    files: tuple[str, ...], reference: str, setup: Setup, stated: Stated, timeout: float, form: str
) -> list[Mark]:
    """JSON and CSV are printed as they come."""
    rows: list[Mark] = []
    with (
        closing(marks(files, reference, setup, stated, timeout)) as each,
        progress(len(files), wanted=form == "text") as report,
    ):
        for mark in each:
            rows.append(mark)
            report(len(rows), "Compared")
            if form == "json":
                show(json.dumps(mark))
            elif form == "csv":
                row = [mark[column] for column in _COLUMNS]
                show_csv([_COLUMNS, row] if len(rows) == 1 else [row])
    return rows


def _cells(mark: Mark) -> list[str]:
    name = mark["file"].replace("\n", " ")
    # A MAP string, or a long one with letters, would widen the table and tell a reader nothing.
    is_plain = re.fullmatch(_PLAIN_RULE, mark["rule"] or "")
    rule = mark["rule"] if is_plain or 0 < len(mark["rule"] or "") <= _LONGEST_RULE else "-"
    return [name, mark["verdict"], rule, mark["detail"].partition("\n")[0]]
