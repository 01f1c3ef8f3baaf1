"""The file formats. Each has a module, which is imported when needed, as some import NumPy."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from life_logic.world import PLANE, Board

_EVERYTHING = frozenset(
    {"rule", "clauses", "board", "position", "generation", "memory", "name and comments"}
)


class Saved(NamedTuple):
    """What the files are like that a format's `write(world)` makes."""

    suffixes: tuple[str, ...]
    keeps: frozenset[str]
    implied_board: Board = PLANE
    has_states: bool = False
    dimensions: tuple[int, ...] = (2,)


class Format(NamedTuple):
    module: str
    saved: Saved | None = None
    """None for a format that is only read."""
    reader: str = "read"
    """The module's function that takes a `Source` and returns a `Pattern`."""
    signature: str | None = None
    """A regular expression for what each file starts with."""
    has_comments: bool = True
    reads_words_below: bool = False
    """Whether prose below the pattern is left for the reader. Otherwise it is blanked out."""

    def function(self, name: str) -> Callable[..., Any]:
        found: Callable[..., Any] = getattr(import_module(f"{__name__}.{self.module}"), name)
        return found


FORMATS = {
    "rle": Format(
        "rle", Saved((".rle",), _EVERYTHING - {"memory"}, has_states=True), reads_words_below=True
    ),
    "rle-literal": Format("rle", reader="read_literally", reads_words_below=True),
    "rle3": Format(
        "rle3",
        Saved((".rle3",), _EVERYTHING - {"memory"}, dimensions=(3,)),
        signature=r"3D(?:\s|\Z)",
        reads_words_below=True,
    ),
    "macrocell": Format(
        "macrocell", Saved((".mc",), _EVERYTHING - {"memory"}, has_states=True), signature=r"\[M2\]"
    ),
    "cells": Format("plaintext", Saved((".cells",), frozenset({"name and comments"}))),
    "life105": Format("lif", reader="read_105", signature=r"#Life 1\.05"),
    "life106": Format(
        "lif",
        Saved((".lif", ".life"), frozenset({"position"})),
        reader="read_106",
        signature=r"#Life 1\.06",
    ),
    "mcell": Format(
        "mcell", signature=r"#MCell|#GAME\b|#RULE\b[\s\S]*^#L\b", reads_words_below=True
    ),
    "facts": Format(
        "facts",
        Saved((".dl", ".facts"), _EVERYTHING, has_states=True, dimensions=(2, 3)),
        reads_words_below=True,
    ),
    "json": Format(
        "json_world",
        Saved((".json",), _EVERYTHING, has_states=True, dimensions=(2, 3)),
        has_comments=False,
    ),
    "csv": Format("csv_cells"),
    "prolog": Format("prolog_cells"),
    "matrix": Format("matrix"),
    "drawing": Format("drawing", has_comments=False),
    "sheet": Format("drawing", reader="read_sheet", has_comments=False),
    "grid": Format("plaintext", reader="read_printed", has_comments=False),
    "editor": Format(
        "editor",
        Saved((), frozenset(), Board("bounded", 110, 110)),
        has_comments=False,
        reads_words_below=True,
    ),
    "apgcode": Format("apgcode", has_comments=False),
}
WRITABLE = {name: known.saved for name, known in FORMATS.items() if known.saved}
