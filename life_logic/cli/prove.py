"""life-logic prove"""

import json
from pathlib import Path

import click

from life_logic.api.proving import TIMEOUT, prove_under
from life_logic.claims.finding import Findings
from life_logic.cli.options import CommonOptions, common_options, format_option, timeout_option
from life_logic.cli.saving import Saver, check_spares_inputs, saving_options
from life_logic.cli.terminal import notify, show, show_tally
from life_logic.files import check_not_replacing

_STATUS = {"proved": 0, "refuted": 1, "undecided": 3}
_FILE = click.Path(path_type=Path)


@click.command("prove")
@click.argument("claims", nargs=-1, metavar="CLAIM...")
@click.option("--claims", "files", type=_FILE, multiple=True, help="A file of claims.")
@click.option(
    "--with",
    "helpers",
    type=_FILE,
    multiple=True,
    help="A file of more relations, beside the program's.",
)
@format_option("text", "json")
@saving_options("Save the first counterexample; the suffix names the format.")
@timeout_option(TIMEOUT, "For each claim.")
@common_options("at", "read_as")
def command(
    claims: tuple[str, ...],
    files: tuple[Path, ...],
    helpers: tuple[Path, ...],
    form: str,
    output: str | None,
    to: str | None,
    timeout: float,
    common: CommonOptions,
) -> None:
    """Prove a claim for every world, or refute it.

    A claim is a clause in either syntax: whenever its body holds, so does its head. With no head,
    the body never holds. Status 0: all are proved. 1: one is refuted. 3: one is undecided.

    \b
    life-logic prove 'dead(C) <= is_born(C)'
    life-logic prove ':- is_born(C), survives(C).' 'N =< 8 :- neighbour_count(C, N).'
    life-logic prove --claims life.claims --rule B36/S23
    """
    check_spares_inputs(output, common, None)
    for file in map(str, (*claims, *files, *helpers)) if output else ():
        check_not_replacing(str(output), file, file)
    saver = Saver(output, to, "text") if output or to else None
    is_saved_to_stdout = saver is not None and saver.path is None

    findings = Findings()
    for finding in prove_under([*claims, *files], helpers, common.program, common.setup, timeout):
        report = json.dumps(finding.as_json()) if form == "json" else str(finding)
        if findings and form == "text":
            report = f"\n{report}"
        if is_saved_to_stdout:
            notify(report)
        else:
            show(report)
        findings.append(finding)
    if len(findings) > 1 and form == "text":
        show_tally([finding.verdict for finding in findings], _STATUS)
    if saver and findings.counterexample:
        saver(findings.counterexample.world)
        saver.save()
    elif saver:
        notify("No claim was refuted, so there is no world to save.")
    click.get_current_context().exit(_STATUS[findings.verdict])
