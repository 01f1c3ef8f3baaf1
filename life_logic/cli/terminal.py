"""What goes to the terminal: results to stdout; notices and progress to stderr."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Protocol

import click

from life_logic.errors import printable
from life_logic.progress import listening
from life_logic.wording import in_a_list
from life_logic.world import Box, World, bounding_box
from life_logic.world.cells import within
from life_logic.world.text import heading, state_marks, text_grid

_SECONDS_BEFORE_A_BAR = 0.5
_SECONDS_A_FRAME = 0.08
_LAYERS_ABREAST = 6  # on the cube, room is left for at least so many


def notify(*notices: str) -> None:
    for notice in notices:
        click.echo(f"Note: {printable(notice)}", err=True)


def show(text: str) -> None:
    """Print a result. Its text may come from a user's file, so it cannot steer the terminal."""
    click.echo(printable(text.expandtabs()))


def show_tally(verdicts: Sequence[str], order: Iterable[str]) -> None:
    """Print how many there are of each verdict, such as "1 different and 2 equal"."""
    tally = [f"{verdicts.count(one)} {one}" for one in order if one in verdicts]
    click.echo(in_a_list(tally), err=True)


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


# Progress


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


# --animate: a run played in place


@contextmanager
def animation() -> Iterator[Callable[[World], None]]:
    """A function that draws each world over the one before."""
    from rich.live import Live
    from rich.text import Text

    view: Box | None = None
    due = 0.0

    def draw(world: World) -> None:
        nonlocal view, due
        width = live.console.width // (_LAYERS_ABREAST if world.layers else 1)
        view = _view(world, view, width, live.console.height - 3)
        whole = world.board.finite and view == world.board.box
        where = "" if whole else f", top left [{view.left},{view.top}]"
        grid = _grid(world, view)
        frame = Text(
            f"Generation {world.generation}, population {world.population}{where}\n{grid}",
            no_wrap=True,
            overflow="crop",
        )
        frame.highlight_regex("O+", "bold")
        frame.highlight_regex(r"\.+", "dim")
        time.sleep(max(0, due - time.monotonic()))
        live.update(frame, refresh=True)
        due = time.monotonic() + _SECONDS_A_FRAME

    with Live(auto_refresh=False) as live:
        yield draw


def _grid(world: World, view: Box) -> str:
    from life_logic.render.layout import side_by_side

    seen = world.states.changed(lambda cells: within(cells, view))
    text = text_grid(seen.cells, world.board, world.rule.grid, view, state_marks(seen))
    return side_by_side(re.split(r"\n(?=Layer)", text), gap=2) if world.layers else text


def _view(world: World, before: Box | None, width: int, height: int) -> Box:
    """As much as the terminal holds. It stays put until the pattern's middle nears its rim."""
    if world.board.finite:
        whole = world.board.box
        return Box(1, 1, min(whole.width, width + height), min(whole.height, max(1, height)))
    height = max(1, height)
    width = max(1, (width - height) // 2 if world.rule.grid.has_hexagons else width)
    box = bounding_box(world.cells) or before or Box(0, 0, 1, 1)
    middle = box.left + box.width // 2, box.top + box.height // 2
    if before and before[2:] == (width, height) and before.widened(-2).holds(middle):
        return before
    return Box(middle[0] - width // 2, middle[1] - height // 2, width, height)
