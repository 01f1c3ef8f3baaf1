"""life-logic search"""

import functools
import os
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

import click

from life_logic.api.arguments import as_world_for
from life_logic.api.running import run
from life_logic.api.saving import check_frames, format_to_write
from life_logic.api.searching import rule_on_the_plane, search_for
from life_logic.cli.options import (
    SECONDS,
    Command,
    CommonOptions,
    Numbers,
    all_of,
    common_options,
    format_option,
    refuse_together,
)
from life_logic.cli.saving import Saver, check_spares_inputs, saving_options, takes_the_listing
from life_logic.cli.terminal import WorldPrinter, notify, progress, show
from life_logic.errors import LifeLogicError, printable
from life_logic.files import is_pipe_or_device
from life_logic.formats import WRITABLE
from life_logic.formats.writing import check_can_hold
from life_logic.progress import listening
from life_logic.search import questions
from life_logic.search.questions import Question
from life_logic.search.search import Search
from life_logic.world import World
from life_logic.world.grids import SYMMETRY_NAMES

_STATUS = {"found": 0, "impossible": 1, "undecided": 3}
_SECONDS_DEAF = 5

_search_options = all_of(
    click.option(
        "--symmetry",
        type=click.Choice(SYMMETRY_NAMES),
        metavar="NAME",
        multiple=True,
        help=f"About the centre of the bounds; may be repeated: {', '.join(SYMMETRY_NAMES)}.",
    ),
    click.option("--min-population", type=click.IntRange(0), help="At least so many live cells."),
    click.option("--max-population", type=click.IntRange(0), help="At most so many live cells."),
    click.option("--smallest", is_flag=True, help="The fewest live cells."),
    click.option("--densest", is_flag=True, help="The most live cells."),
    click.option("--count", type=click.IntRange(1), metavar="K", help="Up to K different answers."),
    click.option("--all", "every", is_flag=True, help="Every different answer."),
    click.option("--timeout", type=SECONDS, metavar="SECONDS", help="Stop solving after so long."),
    format_option("text", "json", "csv"),
    saving_options(),
    click.option("--emit", is_flag=True, help="Print the clingo program instead of solving it."),
)
_size = click.option(
    "--size",
    "box",
    type=Numbers("CxR", "xX", "30x20"),
    required=True,
    help="The bounds of every phase.",
)
_period = click.option(
    "--period", type=click.IntRange(1), metavar="P", required=True, help="Exactly."
)
_rule_options = common_options("size", "board", "at", "read_as")


@click.group("search")
def command() -> None:
    """Run the rules backwards, to find patterns.

    It finds parents, still lifes, oscillators and spaceships.

    Exit status: 0 found, 1 proved impossible within the bounds, 2 bad input, 3 undecided.
    With -o ship.rle, further answers go to ship-2.rle, ship-3.rle and so on, which must not
    exist yet.
    """


def _answered(ask: Callable[..., Question]) -> Command:
    """Makes a command of a function that gives a question."""

    @functools.wraps(ask)
    def answer(common: CommonOptions, count: int | None, every: bool, **given: Any) -> None:
        refuse_together(count=count, all=every)
        named = "symmetry", "min_population", "max_population", "smallest", "densest", "timeout"
        options = {name: given.pop(name) for name in named}
        emit, form, output, to = (given.pop(name) for name in ("emit", "form", "output", "to"))
        refuse_together(emit=emit, output=output)
        refuse_together(emit=emit, format=form != "text")
        refuse_together(emit=emit, to=to)
        question = ask(common, **given)
        most = None if every else count or 1
        outlet = _Outlet(question, common, form, output, to, most)
        check_spares_inputs(output, common, given.get("pattern"), outlet.saves_worlds)
        search = search_for(question, common.program, count=most, **options)
        if emit:
            show(search.text)
            return
        try:
            _run_with_progress(search, outlet)
        except KeyboardInterrupt:
            outlet.conclude(str(search.findings()), is_result=False)
            raise
        found = search.findings()
        outlet.conclude(str(found), is_result=not found.worlds)
        sys.exit(_STATUS[found.outcome])

    return _search_options(answer)


@command.command()
@click.argument("pattern")
@click.option(
    "-n", "--generations", type=click.IntRange(1), default=1, help="Steps back.  [default: 1]"
)
@click.option(
    "--margin",
    type=click.IntRange(0),
    help="Widen the pattern's box by so many cells.  [default: one more than -n; 0 with --orphan]",
)
@click.option("--orphan", is_flag=True, help="Only the box must match; its surroundings are free.")
@common_options()
@_answered
def predecessor(
    common: CommonOptions, pattern: str, generations: int, margin: int | None, orphan: bool
) -> Question:
    """A world that becomes exactly PATTERN."""
    world = common.world(pattern)
    if margin is not None and world.board.finite and not orphan:
        notify(f"All of the {world.board} board is searched. For --margin, add --board plane.")
    return questions.Predecessor(world, generations, margin, orphan)


@command.command("still-life")
@_size
@_rule_options
@_answered
def still_life(common: CommonOptions, box: tuple[int, int]) -> Question:
    """A pattern that never changes."""
    return questions.Periodic(rule_on_the_plane(common.setup), box)


@command.command()
@_size
@_period
@_rule_options
@_answered
def oscillator(common: CommonOptions, box: tuple[int, int], period: int) -> Question:
    """A pattern that comes back in the same place."""
    return questions.oscillator(rule_on_the_plane(common.setup), box, period)


@command.command()
@_size
@_period
@click.option(
    "--shift",
    type=Numbers("DX,DY", ",", "1,1"),
    required=True,
    help="Right and down, in one period.",
)
@_rule_options
@_answered
def spaceship(
    common: CommonOptions, box: tuple[int, int], period: int, shift: tuple[int, int]
) -> Question:
    """A pattern that comes back in another place."""
    return questions.spaceship(rule_on_the_plane(common.setup), box, period, shift)


# Shows a search as it goes: its progress, its answers and its conclusion.


def _run_with_progress(search: Search, outlet: Callable[[World], None]) -> None:
    """Run with a progress bar, which makes way for each answer."""
    with _patient_ctrl_c(), ExitStack() as bar:
        report = bar.enter_context(progress(None))

        def beat() -> None:
            if search.best:
                report(len(search.best[0]), "Searching. Best population so far:")
            else:
                report(len(search.found), "Searching. Answers so far:")

        def on_found(world: World) -> None:
            nonlocal report
            if sys.stdout.isatty() or search.best:
                bar.close()
                report = bar.enter_context(progress(None))
            outlet(world)

        with listening(on_heartbeat=beat):
            search.run(on_found)


@contextmanager
def _patient_ctrl_c() -> Iterator[None]:
    """A second Ctrl-C straight after the first would lose the answer that is being saved."""
    deaf_until = 0.0

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal deaf_until
        if time.monotonic() < deaf_until:
            os.write(2, b"\nStopping, once the best answer so far is confirmed.\n")
        elif callable(handler := usual[number]):
            deaf_until = time.monotonic() + _SECONDS_DEAF
            handler(number, frame)

    usual = {int(n): signal.signal(n, interrupt) for n in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, signal.SIG_IGN if deaf_until else handler)


class _Outlet:
    """Prints or saves each answer as it comes, so that none is lost if the search is stopped."""

    def __init__(
        self,
        question: Question,
        common: CommonOptions,
        form: str,
        output: str | None,
        to: str | None,
        most_answers: int | None,
    ) -> None:
        self._steps, self._program, self._to = question.steps, common.program, to
        self._path = None if output in (None, "-", "/dev/stdout") else str(output)
        self._listing = None
        if takes_the_listing(output, to, form):
            self._listing, self._path, output = Saver(output, to, form), None, None
        self._saves = output is not None or to is not None
        refuse_together(to=self._saves and not self._path, format=form != "text")
        self._printer: Callable[[World], None] | None = self._listing
        if not self._listing and (form != "text" or not self._saves):
            self._printer = WorldPrinter(form)
        self._stdout_is_prose = form == "text" and (bool(self._path) or not self._saves)
        self._saved: list[str | None] = []
        self.saves_worlds = False
        if self._saves:
            file_format = format_to_write(self._path, to)
            check_frames(file_format, question.steps + 1)
            check_can_hold(as_world_for(question.blank, common.program), file_format)
            self.saves_worlds = file_format in WRITABLE
        if self._path:
            _check_numbers_are_free(self._path, most_answers)

    def __call__(self, world: World) -> None:
        if self._saves:
            path = self._path and _numbered(self._path, len(self._saved) + 1)
            if path and path != self._path:
                _check_is_free(path)  # it may have been made since the search began
            self._saved.append(path)
            saver = Saver(path, self._to, "text")
            is_film = saver.takes_every_world
            for frame in run(world, self._steps, program=self._program) if is_film else [world]:
                saver(frame)
            saver.save(quietly=len(self._saved) > 1)
        if self._printer:
            self._printer(world)

    def conclude(self, conclusion: str, is_result: bool) -> None:
        if self._listing and self._listing.last:
            self._listing.save()
        if self._path and len(set(self._saved)) > 1:
            last = " to ".join(dict.fromkeys(map(str, (self._saved[1], self._saved[-1]))))
            notify(f"The answers are in {self._path} and {last}.")
        if self._path and Path(stale := _numbered(self._path, len(self._saved) + 1)).is_file():
            notify(f"{stale} and any later ones were there before; they are not from this search.")
        click.echo(printable(conclusion), err=not (is_result and self._stdout_is_prose))


def _check_numbers_are_free(path: str, most_answers: int | None) -> None:
    """The user named only the first file, so no further answer may replace one."""
    if most_answers == 1 or _numbered(path, 2) == path:
        return
    names = os.listdir(Path(path).parent)
    numbers = {int(number) for name in names for number in re.findall(r"-([0-9]+)", name)}
    for number in sorted(numbers):
        if number >= 2 and (most_answers is None or number <= most_answers):
            _check_is_free(_numbered(path, number))


def _check_is_free(path: str) -> None:
    if os.path.lexists(path):
        raise LifeLogicError(
            f"A further answer would go to {path}, which is there already. Move or delete it, "
            "or give -o another name."
        )


def _numbered(path: str, number: int) -> str:
    """ship.rle, then ship-2.rle, and so on. A pipe or a device takes them all."""
    if number == 1 or is_pipe_or_device(path):
        return path
    unzipped = path[:-3] if path.lower().endswith(".gz") else path
    cut = len(unzipped) - len(Path(unzipped).suffix)
    return f"{path[:cut]}-{number}{path[cut:]}"
