"""-o and --to: a pattern file, a picture, or the listing that would have been printed."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress

import click

from life_logic.api.saving import check_frames, check_spares_clauses, contents, format_to_write
from life_logic.cli.options import Command, CommonOptions, all_of
from life_logic.cli.terminal import lines_of, notify
from life_logic.errors import LifeLogicError
from life_logic.files import check_not_replacing, check_writable, is_zip, read_bytes, split_at_zip
from life_logic.formats import WRITABLE, writing
from life_logic.formats.pattern import LeftOut
from life_logic.formats.reading import built_in_patterns, names_built_in, open_pattern
from life_logic.world import World


def saving_options(
    help_text: str = "Save the last world; the suffix names the format.",
) -> Callable[[Command], Command]:
    formats = (*WRITABLE, *writing.PICTURES)
    return all_of(
        click.option("-o", "--output", metavar="FILE", help=help_text),
        click.option(
            "--to",
            type=click.Choice(formats),
            metavar="FORMAT",
            help=f"Save as {', '.join(formats)}; to stdout without -o.",
        ),
    )


def check_spares_inputs(
    output: str | None, common: CommonOptions, pattern: str | None, is_a_world: bool = False
) -> None:
    """Refuse an -o that names a file which the command reads.

    A world may replace its pattern, unless the file holds more than that.
    """
    if output is None or output == "-":
        return
    check_spares_clauses(output, common.program.source if common.program else None)
    if pattern is None:
        return
    if is_a_world:
        _check_holds_only_a_pattern(output, common, pattern)
        return
    if pattern == "-":
        with suppress(OSError):  # the stream may have no file behind it
            check_not_replacing(output, sys.stdin.fileno(), "the pattern on standard input")
    else:
        built_in = names_built_in(pattern)
        file = built_in_patterns()[built_in] if built_in else split_at_zip(pattern)[0]
        check_not_replacing(output, file, f"the pattern {pattern}")


def _check_holds_only_a_pattern(output: str, common: CommonOptions, pattern: str) -> None:
    file, _ = split_at_zip(pattern)
    if os.path.isfile(output) and os.path.isfile(file) and os.path.samefile(output, file):
        if is_zip(read_bytes(file)):
            check_not_replacing(output, file, f"the zip {file}")
        read = open_pattern(pattern, common.read_as, common.setup.asks_for_the_cube)
        for notice in read.notices:
            if isinstance(notice, LeftOut):
                raise LifeLogicError(
                    f"Saving over {output} would lose what is not part of its pattern. {notice} "
                    "Give -o another name."
                )


class Saver:
    """Keeps what a file needs of the worlds that it is given. Making one checks the file."""

    def __init__(self, output: str | None, to: str | None, form: str) -> None:
        self.path = None if output == "-" else output
        self._form = form
        self._worlds: list[World] = []
        self._lines: list[str] = []
        self.takes_the_listing = takes_the_listing(output, to, form)
        if self.takes_the_listing:
            self.format = form
            if self.path is not None:
                check_writable(self.path)
        else:
            self.format = format_to_write(self.path, to)

    @property
    def takes_every_world(self) -> bool:
        return self.takes_the_listing or self.format == "gif"

    @property
    def saves_a_world(self) -> bool:
        return not self.takes_the_listing and self.format in WRITABLE

    @property
    def last(self) -> World | None:
        return self._worlds[-1] if self._worlds else None

    def __call__(self, world: World) -> None:
        if self.takes_the_listing:
            self._lines += lines_of(world, self._form, is_first=not self._lines)
        if self.format == "gif":
            check_frames(self.format, len(self._worlds) + 1)
            self._worlds.append(world)
        else:
            self._worlds = [world]

    def save(self, quietly: bool = False) -> None:
        if self.takes_the_listing:
            pieces, notices = writing.encoded(self._lines), list[str]()
        else:
            pieces, notices = contents(self._worlds, self.format)
        if self.path is None:
            sys.stdout.buffer.writelines(pieces)
        else:
            writing.write_file(self.path, pieces)
        if not quietly:
            notify(*notices)


def takes_the_listing(output: str | None, to: str | None, form: str) -> bool:
    """Whether -o is for what --format would print, as in --format csv -o pop.csv."""
    return form != "text" and not to and output is not None and not writing.format_by_suffix(output)
