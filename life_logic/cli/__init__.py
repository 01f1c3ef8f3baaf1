"""The command line."""

import io
import os
import signal
import sys
from functools import cache
from importlib import import_module
from typing import Any, cast

import click

from life_logic import address_space
from life_logic.cli.terminal import notify
from life_logic.errors import LifeLogicError, TimeLimitError, did_you_mean, printable
from life_logic.memory_tuning import skip_existing_objects, skip_last_collection
from life_logic.progress import listening
from life_logic.wording import speaking_for

# Each command, as module:function. Its module is imported only when it is wanted.
_COMMANDS = {
    "run": "run:command",
    "life": "life:command",
    "patterns": "patterns:command",
    "identify": "identify:command",
    "census": "census:census",
    "survey": "census:survey",
    "query": "asking:query",
    "explain": "asking:explain",
    "compare": "compare:compare",
    "prove": "prove:command",
    "profile": "asking:profile",
    "rules": "rules:command",
    "crosscheck": "compare:crosscheck",
    "search": "search:command",
    "studio": "studio:command",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            ctx.fail(f"No such command {cmd_name!r}. {did_you_mean(cmd_name, _COMMANDS)}")
        module, function = _COMMANDS[cmd_name].split(":")
        return cast(click.Command, getattr(import_module(f"life_logic.cli.{module}"), function))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                # The cache has each notice told once, however often it comes up.
                with speaking_for("command line"), listening(on_notice=cache(notify)):
                    return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except LifeLogicError as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            ctx.exit(3 if isinstance(error, TimeLimitError) else 2)
        except KeyboardInterrupt:
            os._exit(130)  # all is flushed and closed; a tidy exit would only free memory
        except (OSError, ImportError, MemoryError) as error:
            if address_space.is_a_shortage(error):
                mend = address_space.mend()
                click.echo(f"Error: this machine ran out of memory. {mend}", err=True)
                ctx.exit(2)
            if isinstance(error, ImportError):
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
            if isinstance(error, BrokenPipeError):
                ctx.exit(0)
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)


def _stop_at_once(number: int, frame: object) -> None:
    skip_existing_objects()
    raise KeyboardInterrupt


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="life-logic")
def main() -> None:
    """Conway's Game of Life as a declarative rules engine. Try: life-logic run glider

    Exit status: 0 done, 1 a definite no, 2 bad input or a missing tool, 3 undecided.
    """
    # NumPy's linear algebra is never used, and its idle threads would spin on the engine's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    skip_last_collection()
    for number in signal.SIGINT, signal.SIGTERM:
        if signal.getsignal(number) in (signal.default_int_handler, signal.SIG_DFL):
            signal.signal(number, _stop_at_once)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
