"""life-logic run"""

import sys
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress

import click

from life_logic.api.arguments import as_world_for
from life_logic.api.running import run
from life_logic.api.saving import check_frames
from life_logic.api.worlds import soup_for
from life_logic.cli.options import (
    CommonOptions,
    Count,
    common_options,
    count_option,
    engine_options,
    format_option,
    refuse_together,
)
from life_logic.cli.saving import Saver, check_spares_inputs, saving_options
from life_logic.cli.terminal import WorldPrinter, animation, generations_bar, notify
from life_logic.engines.watch import STOPS
from life_logic.errors import LifeLogicError, LimitError
from life_logic.formats.writing import check_can_hold
from life_logic.world import World
from life_logic.world.text import check_printable
from life_logic.world.world import OutgrownError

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
@saving_options()
@engine_options
@click.option(
    "--stop-on", type=click.Choice(STOPS), multiple=True, help="End early; may be repeated."
)
@click.option("--animate", is_flag=True, help="Play in the terminal, in place.")
@click.option(
    "--random", "density", type=float, metavar="DENSITY", help="A soup, in place of PATTERN."
)
@click.option("--seed", type=click.IntRange(0), metavar="S", help="Which soup.")
@common_options()
def command(
    pattern: str | None,
    count: int | None,
    every: int | None,
    last: bool,
    form: str,
    output: str | None,
    to: str | None,
    engine: str,
    max_memory: float,
    stop_on: tuple[str, ...],
    animate: bool,
    density: float | None,
    seed: int | None,
    common: CommonOptions,
) -> None:
    """Print the generations of PATTERN.

    PATTERN is a built-in name, a file, or - for standard input.
    """
    refuse_together(every=every, last=last)
    refuse_together(animate=animate, last=last)
    refuse_together(animate=animate, format=form != "text")
    saver = None
    if output is not None or to:
        saver = Saver(output, to, form)
        check_spares_inputs(output, common, pattern, saver.saves_a_world)
        if saver.path is None and not saver.takes_the_listing:
            refuse_together(to=True, format=form != "text", animate=animate)
    world = as_world_for(_starting_world(pattern, density, seed, common), common.program)
    if saver and not saver.takes_the_listing:
        check_can_hold(world, saver.format)
    if count is None:
        count = _GENERATIONS_WHEN_WATCHING if stop_on or animate else _GENERATIONS
    animates = animate and sys.stdout.isatty()
    prints = not animates and (saver is None or (form != "text" and not saver.takes_the_listing))
    wants_each = not last and (animates or prints or (saver and saver.takes_every_world))
    stride = (every or 1) if wants_each else max(1, count)
    if saver and not stop_on:
        check_frames(saver.format, (count + stride - 1) // stride + 1)
    if prints and form == "text" and world.board.finite:
        check_printable(world.box, world.board.layers)
    if animate and prints:
        notify("--animate needs a terminal, so the generations are printed in turn.")

    worlds = run(
        world,
        count,
        every=stride,
        stop_on=stop_on,
        program=common.program,
        engine=engine,
        max_memory=max_memory,
    )
    with ExitStack() as stack:
        outlets: list[Callable[[World], None]] = [saver] if saver else []
        if animates:
            outlets.append(stack.enter_context(animation()))
        elif prints:
            outlets.append(WorldPrinter(form))
        uses_the_screen = sys.stdout.isatty() and (animates or (prints and not last))
        stack.enter_context(generations_bar(count, wanted=not uses_the_screen))
        try:
            for each in deque(worlds, maxlen=1) if last else worlds:
                for outlet in outlets:
                    outlet(each)
        except LimitError as error:
            if saver:
                _save_what_there_is(saver, error)
            raise
    if saver:
        saver.save()


def _save_what_there_is(saver: Saver, error: LimitError) -> None:
    if isinstance(error, OutgrownError) and error.world is not saver.last:
        with suppress(LimitError):  # a GIF may be full already
            saver(error.world)
    if saver.last:
        saver.save()
        notify(f"Generation {saver.last.generation}, the last whole one, was saved.")


def _starting_world(
    pattern: str | None, density: float | None, seed: int | None, common: CommonOptions
) -> World:
    if (pattern is None) == (density is None):
        raise LifeLogicError("Give either a PATTERN, such as glider, or --random DENSITY.")
    if density is None:
        if seed is not None:
            raise LifeLogicError("--seed picks a soup, so it needs --random DENSITY.")
        return common.world(str(pattern))
    import secrets

    chosen = secrets.randbelow(10**6) if seed is None else seed
    world = soup_for(density, chosen, common.setup)
    if seed is None:
        notify(f"To get this soup again, add --seed {chosen}.")
    return world
