"""life-logic run"""

import sys
from collections.abc import Callable, Collection
from contextlib import ExitStack

import click

from life_logic.analysis.watch import STOPS, watch
from life_logic.cli.options import (
    Count,
    Shared,
    count_option,
    engine_option,
    format_option,
    refuse_together,
    shared_options,
)
from life_logic.cli.saving import Saver, saving_options
from life_logic.cli.terminal import WorldPrinter, notify, progress
from life_logic.driver import Engine
from life_logic.errors import LifeLogicError
from life_logic.world import World
from life_logic.world.state import OutgrownError

_GENERATIONS, _GENERATIONS_WHEN_WATCHING = 4, 10_000


@click.command("run")
@click.argument("pattern", required=False)
@count_option(
    f"Generations to advance.  [default: {_GENERATIONS}; {_GENERATIONS_WHEN_WATCHING:,} with "
    "--stop-on or --animate]"
)
@click.option(
    "--every", type=Count(1), metavar="K", help="Show every K-th generation, and the last."
)
@click.option("--last", is_flag=True, help="Show only the last generation.")
@format_option("text", "json", "csv")
@saving_options
@engine_option
@click.option(
    "--stop-on", type=click.Choice(STOPS), multiple=True, help="End early; may be repeated."
)
@click.option("--animate", is_flag=True, help="Play in the terminal, in place.")
@click.option(
    "--random", "density", type=float, metavar="DENSITY", help="A soup, in place of PATTERN."
)
@click.option("--seed", type=Count(), metavar="S", help="Which soup.")
@shared_options()
def command(
    pattern: str | None,
    count: int | None,
    every: int | None,
    last: bool,
    form: str,
    output: str | None,
    to: str | None,
    engine: str,
    stop_on: tuple[str, ...],
    animate: bool,
    density: float | None,
    seed: int | None,
    shared: Shared,
) -> None:
    """Print the generations of PATTERN: a built-in name, a file, or - for standard input."""
    refuse_together(every=every, last=last)
    refuse_together(animate=animate, last=last)
    refuse_together(animate=animate, format=form != "text")
    saver = Saver(output, to, shared.program) if output is not None or to else None
    to_stdout = saver is not None and output in (None, "-")
    refuse_together(to=to_stdout, format=form != "text", animate=animate)
    world = _starting_world(pattern, density, seed, shared)
    if count is None:
        count = _GENERATIONS_WHEN_WATCHING if stop_on or animate else _GENERATIONS
    prints = saver is None or form != "text"
    needs_frames = (
        animate or (prints and not last) or (saver and saver.format == "gif" and not last)
    )
    stride = (every or 1) if needs_frames else max(1, count)
    if saver and not stop_on:
        saver.check_frames(1 + -(-count // stride))
    chosen = shared.engine(world, engine, 0 if stop_on else count)
    with ExitStack() as stack:
        outlets: list[Callable[[World], None]] = [saver] if saver else []
        if animate and sys.stdout.isatty():
            from life_logic.cli.animation import animation

            outlets.append(stack.enter_context(animation()))
        elif prints:
            notify(
                *["--animate needs a terminal, so the generations are printed in turn."] * animate
            )
            outlets.append(WorldPrinter(form))
        quiet = not (sys.stdout.isatty() and (animate or (prints and not last)))
        try:
            play(
                world, chosen, count, stride, outlets, stop_on, with_start=not last, with_bar=quiet
            )
        except OutgrownError as error:
            if saver:
                saver(error.world)
                saver.save()
                notify(f"Generation {error.world.generation}, the last whole one, was saved.")
            raise
    if saver:
        saver.save()


def play(
    world: World,
    engine: Engine,
    count: int,
    every: int,
    outlets: list[Callable[[World], None]],
    stop_on: Collection[str] = (),
    with_start: bool = True,
    with_bar: bool = False,
) -> None:
    """Send each generation that is due to the outlets."""
    with progress(count, with_bar) as report:
        for moment in watch(world, engine, count, every, stop_on):
            report(moment.world.generation - world.generation)
            notify(*moment.notices)
            if moment.is_last or (moment.due and with_start):
                for outlet in outlets:
                    outlet(moment.world)


def _starting_world(
    pattern: str | None, density: float | None, seed: int | None, shared: Shared
) -> World:
    if (pattern is None) == (density is None):
        raise LifeLogicError("Give either a PATTERN, such as glider, or --random DENSITY.")
    if density is None:
        if seed is not None:
            raise LifeLogicError("--seed picks a soup, so it needs --random DENSITY.")
        return shared.world(str(pattern))
    import secrets

    from life_logic.formats.soup import soup

    chosen = secrets.randbelow(10**6) if seed is None else seed
    world = soup(density, chosen, shared.setup)
    notify(*[f"To get this soup again, add --seed {chosen}."] * (seed is None))
    return world
