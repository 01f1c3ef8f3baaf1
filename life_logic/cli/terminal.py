"""What goes to the terminal: results to stdout; notices and progress to stderr."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Protocol

import click

from life_logic.errors import printable
from life_logic.progress import listening
from life_logic.world import World
from life_logic.world.text import heading

_SECONDS_BEFORE_A_BAR = 0.5


def notify(*notices: str) -> None:
    for notice in notices:
        click.echo(f"Note: {printable(notice)}", err=True)


def show(text: str) -> None:
    """Print a result. Its text may come from a user's file, so it cannot steer the terminal."""
    click.echo(printable(text.expandtabs()))


def show_csv(rows: Iterable[Sequence[str | float | None]]) -> None:
    """Print rows for a spreadsheet, in which text stays text."""
    import csv

    csv.writer(sys.stdout, lineterminator="\n").writerows(
        [_as_spreadsheet_text(printable(cell)) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )


def _as_spreadsheet_text(text: str) -> str:
    """A spreadsheet would run =1+1.dl as a formula, and turn a file called 007 into a number."""
    could_be_more = text.lstrip().startswith(("=", "+", "-", "@")) or not any(
        character.isalpha() and character not in "eE" for character in text
    )
    return f"'{text}" if text and could_be_more else text


def lines_of(world: World, form: str, is_first: bool) -> Iterator[str]:
    """A world as text, json or csv, where it is one of several."""
    if form == "json":
        from life_logic.formats import json_world

        yield from json_world.line(world)
    elif form == "csv":
        if is_first:
            yield "generation,population\n"
        yield f"{world.generation},{world.population}\n"
    else:
        block = f"{heading(world.generation, world.cells, world.board)}\n{world}\n"
        yield block if is_first else f"\n{block}"


class WorldPrinter:
    """Prints one world after another."""

    def __init__(self, form: str) -> None:
        self._form, self._is_first = form, True

    def __call__(self, world: World) -> None:
        sys.stdout.writelines(lines_of(world, self._form, self._is_first))
        sys.stdout.flush()
        self._is_first = False


class Report(Protocol):
    def __call__(self, done: int, label: str = ...) -> None: ...


@contextmanager
def progress(total: int | None, wanted: bool = True) -> Iterator[Report]:
    """A function to call with the work done. Slow work gets a bar, if stderr is a terminal."""
    due, wanted = time.monotonic() + _SECONDS_BEFORE_A_BAR, wanted and sys.stderr.isatty()
    update: Callable[[int, str], None] | None = None

    def report(done: int, label: str = "Generation") -> None:
        nonlocal update
        if update is None and wanted and time.monotonic() >= due:
            update = _start_bar(stack, total)
        if update:
            update(done, label)

    with ExitStack() as stack:
        yield report


@contextmanager
def generations_bar(total: int, wanted: bool = True) -> Iterator[None]:
    """Shows how far the runs inside have got."""
    reached = 0

    def on_generation(done: int) -> None:
        nonlocal reached
        reached = done
        report(done)

    # One of HashLife's strides can be long, so the bar may also come up in the middle of it.
    with (
        progress(total, wanted) as report,
        listening(on_generation=on_generation, on_heartbeat=lambda: report(reached)),
    ):
        yield


def _start_bar(stack: ExitStack, total: int | None) -> Callable[[int, str], None]:
    from rich import progress as bars
    from rich.console import Console

    columns = (bars.TextColumn("{task.description}"), bars.BarColumn(), bars.TimeElapsedColumn())
    bar = bars.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    )
    task = stack.enter_context(bar).add_task("", total=1 if total else None)

    def update(done: int, label: str) -> None:
        words = f"{label} {_short(done)}" + (f" of {_short(total)}" if total else "")
        bar.update(task, completed=done / total if total else 0, description=words)

    return update


def _short(number: int) -> str:
    return f"{number:,}" if number < 10**18 else f"about 2^{number.bit_length() - 1}"
