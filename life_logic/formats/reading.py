"""Recognises a pattern by its content, whatever its file is called."""

import os
import re
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import cast

from life_logic.errors import LifeLogicError, did_you_mean
from life_logic.files import read_text, tidied
from life_logic.formats.library import built_in_name, built_in_patterns
from life_logic.formats.pattern import Pattern, Source
from life_logic.wording import worded

_HEAD = 20_000
_FENCE = re.compile(r"^[ \t]*```\w*[ \t]*$", re.MULTILINE)  # around a pattern pasted from a chat

# What the first line starts with, comment or not; then the first line that is not a # comment;
# then any line near the top. The first match names the module that reads the file.
_SIGNATURES = {r"\[M2\]": "macrocell", r"#Life 1\.05": "life105", r"#Life 1\.06": "life106"}
_FIRST_LINES = {
    r"(?i)x\s*=": "rle",
    r"!\Z": "rle",
    r"!": "plaintext",
    r"\+\s*[a-z]|[a-z_]+\(": "facts",
    r"\{": "json_world",
    r"\[|%": "prolog_list",
    r"Generation [0-9]+, population|[.O](?: [.O])+$": "grid_text",
    r"(?i)(?:true|false)\s*\n": "editor",
    r"[-+]?[0-9]+ +[-+]?[0-9]+\s*$": "life106",
}
_ANY_LINES = {r"(?i)x\s*=\s*[0-9]": "rle", r"\+\s*alive\(": "facts"}


def read_pattern(text: str, name: str) -> Pattern:
    """The pattern in a text of any format that we read."""
    text = tidied(text)
    source = Source(_FENCE.sub("", text) if "```" in text else text, name)
    # Readers are imported when needed: some bring NumPy, which a small fact file can do without.
    return cast(Pattern, import_module(f"life_logic.formats.{_format_of(source)}").read(source))


def open_pattern(name: str | PathLike[str]) -> Pattern:
    """A built-in pattern, or the one in a file."""
    if built_in := names_built_in(name):
        return read_pattern(read_text(built_in_patterns()[built_in]), built_in)
    if (
        isinstance(name, str)
        and re.fullmatch(r"[\w -]{0,100}", name)
        and not Path(name or "?").exists()
    ):
        mend = did_you_mean(name.lower(), built_in_patterns()) or worded(
            cli="`life-logic patterns` lists them.", python="patterns() lists them."
        )
        raise LifeLogicError(f"There is no file or built-in pattern called {name!r}. {mend}")
    return read_pattern(read_text(name), str(name))


def names_built_in(name: str | PathLike[str]) -> str | None:
    """The built-in pattern that a name means. A file of that name comes first."""
    built_in = built_in_name(name) if isinstance(name, str) else None
    return built_in if built_in and not os.path.isfile(name) else None


def _format_of(source: Source) -> str:
    text = source.text
    first = re.search(r"^[^\S\n]*+([^#\s])", text, re.MULTILINE)
    start = first.start(1) if first else len(text)
    top, body = text[:start][:_HEAD] + text[start : start + 10], text[start : start + _HEAD].strip()
    if top.lstrip().startswith("#MCell"):
        raise LifeLogicError(
            f"{source.name} is an MCell file, which is not read. Save it as RLE in Golly."
        )
    for forms, part, lead in (
        (_SIGNATURES, top, r"\A\s*"),
        (_FIRST_LINES, body, r"\A"),
        (_ANY_LINES, body, r"^[^\S\n]*"),
    ):
        for form, module in forms.items():
            flags = re.MULTILINE | (re.IGNORECASE if form.startswith("(?i)") else 0)
            if re.search(f"{lead}(?:{form.removeprefix('(?i)')})", part, flags):
                return module
    if not body:
        raise LifeLogicError(f"{source.name} holds no pattern: it is empty, or all comments.")
    return _by_symbols(source, start, top, body)


def _by_symbols(source: Source, start: int, top: str, body: str) -> str:
    """The format of a file with no header, from the symbols that it is mostly made of."""
    from life_logic.formats.csv_cells import ROW_OF_NUMBERS

    if ROW_OF_NUMBERS.search(body) or re.match(r"(?i)\W*column\W+row", body):
        return "csv_cells"
    symbols = re.sub(r"(?m)^[^\S\n]*[#!].*|\s", "", body)
    code = re.sub(r"\s", "", re.split(r"[!\n]", body)[0])
    if not re.search(r"[$!0-9b]", symbols) and len(re.findall(r"[.Oo*]", symbols)) * 2 > len(
        symbols
    ):
        return "life105" if re.search(r"(?m)^\s*#P", top) else "plaintext"
    if len(re.findall(r"[$0-9bo]", code)) * 2 > len(code) or re.fullmatch(r"[$0-9.A]+", code):
        return "rle"
    if len(re.findall(r"[.O*]", symbols)) * 2 > len(symbols):
        return "plaintext"
    mend = (
        "Known are RLE, .cells, Life 1.05 and 1.06, macrocell, facts, JSON, CSV and Prolog lists."
    )
    raise source.error(start, "this is not a pattern in any known format", mend)
