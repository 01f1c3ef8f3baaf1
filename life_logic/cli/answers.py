"""Shows a search as it goes: its progress, its answers and its conclusion."""

import os
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import FrameType

import click

from life_logic.api.arguments import as_world_for
from life_logic.api.running import run
from life_logic.api.saving import check_frames, format_to_write
from life_logic.cli.options import CommonOptions, refuse_together
from life_logic.cli.saving import Saver, takes_the_listing
from life_logic.cli.terminal import WorldPrinter, notify, progress
from life_logic.errors import LifeLogicError, printable
from life_logic.formats.writing import FORMATS, check_can_hold
from life_logic.progress import listening
from life_logic.search.questions import Question
from life_logic.search.search import Search
from life_logic.world import World

_SECONDS_DEAF = 5


def run_with_progress(search: Search, outlet: Callable[[World], None]) -> None:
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


class Outlet:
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
            self.saves_worlds = file_format in FORMATS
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
    if number == 1 or (Path(path).exists() and not Path(path).is_file()):
        return path
    unzipped = path[:-3] if path.lower().endswith(".gz") else path
    cut = len(unzipped) - len(Path(unzipped).suffix)
    return f"{path[:cut]}-{number}{path[cut:]}"
