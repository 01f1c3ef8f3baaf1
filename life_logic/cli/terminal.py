"""What goes to the terminal: results to stdout; notices and progress to stderr."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Protocol

import click

from life_logic.errors import printable
from life_logic.formats import json_world
from life_logic.logic.program import RULE_LISTS, Program, uses
from life_logic.world import Rule, World
from life_logic.world.text import heading

_SECONDS_BEFORE_A_BAR = 0.5


def notify(*notices: str) -> None:
    for notice in notices:
        click.echo(f"Note: {printable(notice)}", err=True)


def show(text: str) -> None:
    """Print a result. Its text may come from a user's file, so it cannot steer the terminal."""
    click.echo(printable(text.expandtabs()))


def table(rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns under a ruled heading."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in ruled)


def side_by_side(blocks: Iterable[str], gap: int = 4) -> str:
    """Blocks of text next to each other."""
    columns = [block.split("\n") for block in blocks]
    height = max(map(len, columns))
    padded = [
        [line.ljust(max(map(len, lines)) + gap) for line in lines + [""] * (height - len(lines))]
        for lines in columns
    ]
    return "\n".join("".join(parts).rstrip() for parts in zip(*padded, strict=True))


def gallery(blocks: Sequence[str], in_a_row: int = 9) -> str:
    """Small blocks of text in rows."""
    rows = (side_by_side(blocks[i : i + in_a_row]) for i in range(0, len(blocks), in_a_row))
    return "\n\n".join(rows)


def given_lists(program: Program, rule: Rule) -> str:
    """A reminder that what a program does depends on the lists, if it reads them."""
    return f", given the lists of {rule}" if uses(program) & RULE_LISTS else ""


class WorldPrinter:
    """Prints one world after another as text, json or csv."""

    def __init__(self, form: str) -> None:
        self._form, self._first = form, True

    def __call__(self, world: World) -> None:
        pieces: Iterable[str]
        if self._form == "json":
            pieces = json_world.line(world)
        elif self._form == "csv":
            pieces = [
                "generation,population\n" * self._first,
                f"{world.generation},{world.population}\n",
            ]
        else:
            title = heading(world.generation, world.cells, world.board)
            pieces = ["\n" * (not self._first), f"{title}\n{world}\n"]
        sys.stdout.writelines(pieces)
        sys.stdout.flush()
        self._first = False


class Report(Protocol):
    def __call__(self, done: int, label: str = ...) -> None: ...


@contextmanager
def progress(total: int | None, wanted: bool = True) -> Iterator[Report]:
    """A function to call with the work done. Slow work gets a bar, if stderr is a terminal."""
    due = time.monotonic() + _SECONDS_BEFORE_A_BAR
    update: Callable[[int, str], None] | None = None

    def report(done: int, label: str = "Generation") -> None:
        nonlocal update
        if update is None and wanted and time.monotonic() >= due and sys.stderr.isatty():
            update = _start_bar(stack, total)
        if update:
            update(done, label)

    with ExitStack() as stack:
        yield report


def _start_bar(stack: ExitStack, total: int | None) -> Callable[[int, str], None]:
    from rich import progress as bars
    from rich.console import Console

    counter = "{task.completed:,}" + (f" of {total:,}" if total else "")
    columns = (
        bars.TextColumn("{task.description} " + counter),
        bars.BarColumn(),
        bars.TimeElapsedColumn(),
    )
    bar = bars.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    )
    task = stack.enter_context(bar).add_task("", total=total)
    return lambda done, label: bar.update(task, completed=done, description=label)
