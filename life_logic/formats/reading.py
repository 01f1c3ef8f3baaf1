"""Opens a pattern: a built-in one, or a file in the format that its content or the user names."""

import os
import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

from life_logic import resources
from life_logic.errors import LifeLogicError, did_you_mean
from life_logic.files import is_zip, read_bytes, split_at_zip, text_of, tidied
from life_logic.formats import FORMATS
from life_logic.formats.pattern import Pattern, Source
from life_logic.formats.rule_files import Nearby, carrying, looking, parted_from_its_rule
from life_logic.wording import worded

_APGCODE = re.compile(r"(?:x[spq][0-9]+|yl[0-9]+|ov|zz)_[^./\\]*")
FIXTURES = ("glider", "small_exploder", "exploder", "row")
_ALIASES = {"bigexploder": "exploder"}


def read_pattern(
    text: str,
    name: str,
    read_as: str | None = None,
    for_the_cube: bool = False,
    nearby: Nearby | None = None,
) -> Pattern:
    """The pattern in a text of any format that we read. Its rule file may be `nearby`."""
    from life_logic.formats.comments import program_in

    nearby = nearby or Nearby()
    source, rule_file = parted_from_its_rule(Source(tidied(text), name))
    with looking(replace(nearby, has_text=True)), carrying(rule_file or program_in(source)):
        pattern = _pattern_in(source, read_as, for_the_cube)
    return replace(pattern, rule_files=nearby.zipped, folder=nearby.folder)


def _pattern_in(whole: Source, read_as: str | None, for_the_cube: bool) -> Pattern:
    from life_logic.formats import comments, prolog_cells
    from life_logic.formats.recognising import recognised

    if read_as is not None and not (isinstance(read_as, str) and read_as in FORMATS):
        raise LifeLogicError(f"There is no format called {read_as!r}. Use {', '.join(FORMATS)}.")
    form, source, notices = recognised(whole, read_as)
    may_be_a_list = form == "prolog" or (form == "matrix" and read_as is None)
    if may_be_a_list and prolog_cells.lists_triples(source, for_the_cube):
        form, pattern = "prolog", prolog_cells.read(source, on_the_cube=True)
        if not for_the_cube:
            notices.append("Each three numbers were read as a cell of the cube grid.")
    else:
        pattern = _read(source, form)
    notices += pattern.notices
    if FORMATS[form].has_comments:
        notices += comments.notices_of(source, pattern, form)
    if not (pattern.cells or pattern.is_inverted):
        notices.append(f"{whole.name}, read as {form}, has no live cells.")
    return replace(pattern, notices=tuple(notices))


def read_file(
    data: bytes,
    name: str,
    read_as: str | None = None,
    for_the_cube: bool = False,
    inside: str | None = None,
    folder: Path | None = None,
) -> Pattern:
    """The pattern in a file's bytes. If they are a zip, `inside` names one of its files."""
    if not is_zip(data):
        if inside is not None:
            raise LifeLogicError(f"{name} is neither a folder nor a zip, so it has no {inside}.")
        return read_pattern(text_of(data, name), name, read_as, for_the_cube, Nearby(folder=folder))
    from life_logic.formats.archive import Archive

    archive = Archive(data, name)
    file = archive.chosen(inside)
    nearby = Nearby(zipped=archive.rule_files(file), folder=folder)
    return read_pattern(archive.text(file), archive.path_of(file), read_as, for_the_cube, nearby)


def open_pattern(
    name: str | PathLike[str], read_as: str | None = None, for_the_cube: bool = False
) -> Pattern:
    """Opens a file, a built-in pattern or an apgcode. An existing file takes precedence."""
    if built_in := names_built_in(name):
        if read_as is not None:
            raise LifeLogicError(f"{built_in} is built in, so it is not read as {read_as!r:.60}.")
        return built_in_pattern(built_in)
    if isinstance(name, str) and _APGCODE.fullmatch(name) and not os.path.isfile(name):
        if read_as not in (None, "apgcode"):
            raise LifeLogicError(f"{name:.60} is an apgcode, so it is not read as {read_as!r:.60}.")
        return _read(Source(name, "apgcode"), "apgcode")
    if (
        isinstance(name, str)
        and re.fullmatch(r"[\w -]{0,100}", name)
        and not Path(name or "?").exists()
    ):
        mend = did_you_mean(name.lower(), built_in_patterns()) or worded(
            cli="`life-logic patterns` lists them.", python="patterns() lists them."
        )
        raise LifeLogicError(f"There is no file or built-in pattern called {name!r}. {mend}")
    file, inside = split_at_zip(name)
    return read_file(read_bytes(file), file, read_as, for_the_cube, inside, Path(file).parent)


def built_in_patterns() -> dict[str, Path]:
    """Each built-in pattern's file: the original Prolog's four runs, then the gallery."""
    gallery = sorted((resources.FIXTURES / "gallery").glob("*.rle*"))
    return {name: resources.FIXTURES / f"{name}.dl" for name in FIXTURES} | {
        path.stem: path for path in gallery
    }


def built_in_pattern(name: str) -> Pattern:
    path = built_in_patterns()[name]
    source = Source(path.read_text(encoding="utf-8"), name)
    return _read(source, "facts" if path.suffix == ".dl" else path.suffix[1:])


def names_built_in(name: str | PathLike[str]) -> str | None:
    """The built-in pattern that `name` means. None if there is none, or a file has that name."""
    if not isinstance(name, str) or os.path.isfile(name):
        return None
    key = _key(name)
    return {_key(known): known for known in built_in_patterns()}.get(_ALIASES.get(key, key))


def _key(name: str) -> str:
    """What is left of a name without its case, hyphens, underscores and spaces."""
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


def _read(source: Source, form: str) -> Pattern:
    known = FORMATS[form]
    pattern: Pattern = known.function(known.reader)(source)
    return pattern
