"""-o and --to: a pattern file, or a picture."""

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from life_logic import limits
from life_logic.cli.options import Command
from life_logic.cli.terminal import notify
from life_logic.errors import LifeLogicError, LimitError
from life_logic.formats import writing
from life_logic.logic.program import Program
from life_logic.world import World


def saving_options(command: Command) -> Command:
    formats = (*writing.FORMATS, *writing.PICTURES)
    options: list[Callable[[Command], Command]] = [
        click.option(
            "--to",
            type=click.Choice(formats),
            metavar="FORMAT",
            help=f"Save as {', '.join(formats)}; to stdout without -o.",
        ),
        click.option(
            "-o",
            "--output",
            metavar="FILE",
            help="Save the last world; the suffix names the format.",
        ),
    ]
    for option in options:
        command = option(command)
    return command


class Saver:
    """Keeps the worlds that a file needs. Making one checks that the file can be written."""

    def __init__(self, output: str | None, to: str | None, program: Program | None) -> None:
        self._path = None if output in (None, "-") else str(output)
        self.format = writing.format_for(self._path, to) if self._path else to or "rle"
        self._program = program
        self._worlds: list[World] = []
        if self._path:
            folder = Path(self._path).parent
            if Path(self._path).is_dir() or not folder.is_dir():
                cause = "it is a folder" if folder.is_dir() else f"there is no folder {folder}"
                raise LifeLogicError(f"Cannot write {self._path}: {cause}.")
            if not os.access(self._path if Path(self._path).exists() else folder, os.W_OK):
                raise LifeLogicError(f"Cannot write {self._path}: permission denied.")
        if self.format in writing.PICTURES:
            from life_logic.render import check_picture

            check_picture(self.format)

    def check_frames(self, count: int) -> None:
        if self.format == "gif" and count > limits.GIF_FRAMES + 1:
            raise LimitError(
                f"A GIF can have {limits.GIF_FRAMES:,} frames after the first, and this run "
                "has more. "
                "Lower -n, or use --every."
            )

    def __call__(self, world: World) -> None:
        self.check_frames(len(self._worlds) + 1)
        self._worlds = [*self._worlds, world] if self.format == "gif" else [world]

    def save(self, quietly: bool = False) -> None:
        last = self._worlds[-1]
        pieces: Iterable[str | bytes]
        if self.format in writing.PICTURES:
            from life_logic.render import picture

            pieces, notices = [picture(self._worlds, self.format)], []
        else:
            pieces, notices = writing.written(last, self.format), writing.losses(last, self.format)
            if self._program:
                notices.append(
                    f"A pattern file holds no program. Give --program {self._program.source} "
                    "again to go on from it."
                )
        if self._path:
            writing.write_file(self._path, pieces)
        else:
            sys.stdout.buffer.writelines(writing.encoded(pieces))
        if not quietly:
            notify(*notices)
