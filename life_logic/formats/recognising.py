"""Tells a pattern's format from its content, whatever its file is called."""

import re
from typing import NamedTuple

from life_logic.errors import LifeLogicError
from life_logic.formats import paste
from life_logic.formats.csv_cells import ROW_OF_NUMBERS, names_its_columns
from life_logic.formats.drawing import is_drawing
from life_logic.formats.matrix import is_matrix
from life_logic.formats.pattern import Source
from life_logic.formats.prolog_cells import is_prolog
from life_logic.formats.sheet import is_sheet
from life_logic.wording import from_option

_HEAD = 20_000

# Tried in order: the start of the text (_SIGNATURES), the first line that is not a # comment
# (_FIRST_LINES), then any line near the top (_ANY_LINES). The first match names the format.
_SIGNATURES = {
    r"\[M2\]": "macrocell",
    r"3D(?:\s|\Z)": "rle3",
    r"#Life 1\.05": "life105",
    r"#Life 1\.06": "life106",
    r"#MCell|#GAME\b|#RULE\b[\s\S]*^#L\b": "mcell",
}
_FIRST_LINES = {
    r"x\s*=.*\sz\s*=": "rle3",
    r"(?i:x\s*=)": "rle",
    r"x[spq][0-9]+_\w*\Z": "apgcode",
    r"!\Z": "rle",
    r"!": "cells",
    r"\+\s*[a-z]|[a-z_]+\(": "facts",
    r"\{": "json",
    r"\[\s*\[(?:\s*[0-9]+\s*,){2}|[0-9]+(?: +[0-9]+){2,}$": "matrix",  # one with a stray number
    r"\[|%": "prolog",
    r"Generation [0-9]+, population|[.O](?: [.O])+$": "grid",
    r"(?i:true|false)\s*\n": "editor",
    r"[-+]?[0-9]+ +[-+]?[0-9]+\s*$": "life106",
}
_ANY_LINES = {r"(?i:x\s*=\s*[0-9])": "rle", r"\+\s*alive\(": "facts"}

_PICTURES = ("cells", "drawing", "sheet", "matrix")
_MIND_WHAT_FOLLOWS = ("rle", "rle-literal", "rle3", "facts", "editor", "mcell")


class Recognised(NamedTuple):
    form: str
    source: Source
    """The text, with whatever is not part of the pattern blanked out."""
    notices: list[str]


def recognised(whole: Source, read_as: str | None) -> Recognised:
    """Finds a text's format. Prose round the pattern is skipped if the rest is a known format."""
    whole = paste.unfenced(whole)
    body, above = paste.without_words_above(whole)
    if read_as == "csv" or (read_as is None and above and names_its_columns(_head(whole))):
        return Recognised("csv", whole, [])  # which knows titles and headers itself
    if above:
        last, earlier = paste.last_generation(whole)
        last, heading = paste.without_words_above(last)
        if earlier and (read_as or _format_of(last)) in _PICTURES:
            body, above = last, earlier + heading
    bare, below = paste.without_words_below(body)
    form = read_as or _format_of(bare) or _format_of(body)
    if read_as in ("drawing", "matrix") and is_sheet(bare):
        form = "sheet"  # which is a kind of either
    if form in (None, "csv"):
        return Recognised(_format_of(whole) or _refuse(whole), whole, [])
    assert form
    if form in _MIND_WHAT_FOLLOWS:
        return Recognised(form, body, above)
    return Recognised(form, bare, above + below)


def _head(source: Source) -> Source:
    """Some whole lines from the top, unless the very first is too long."""
    if len(source.text) <= _HEAD:
        return source
    first = re.search(r"\S", source.text)
    text = source.text[first.start() if first else 0 :][:_HEAD]
    return Source(text[: max(text.rfind("\n"), text.rfind("]") + 1) or _HEAD], source.name)


def _format_of(source: Source) -> str | None:
    text, start = source.text, _start_of_body(source)
    top = text[:start].lstrip()[:_HEAD] + text[start : start + 10]
    body = text[start : start + _HEAD].strip()
    if form := _first_match(_SIGNATURES, top, r"\A\s*"):
        return form
    if is_sheet(source):
        return "sheet"
    head = _head(source)
    if is_drawing(head):
        return "drawing"
    if is_matrix(head) and not re.match(r"(?i)(?:true|false)\s*\n", body):
        return "matrix"
    if is_prolog(body):
        return "prolog"
    form = _first_match(_FIRST_LINES, body, r"\A") or _first_match(_ANY_LINES, body, r"^[^\S\n]*")
    return form or (_by_symbols(top, body) if body else None)


def _start_of_body(source: Source) -> int:
    first = re.search(r"^[^\S\n]*+([^#\s])", source.text, re.MULTILINE)
    return first.start(1) if first else len(source.text)


def _first_match(forms: dict[str, str], text: str, lead: str) -> str | None:
    found = (form for mark, form in forms.items() if re.search(f"(?m){lead}(?:{mark})", text))
    return next(found, None)


def _by_symbols(top: str, body: str) -> str | None:
    """The format of a file with no header, from the symbols that it is mostly made of."""
    if ROW_OF_NUMBERS.search(body) or re.match(r"(?i)\W*column\W+row", body):
        return "csv"
    symbols = re.sub(r"(?m)^[^\S\n]*[#!].*|\s", "", body)
    code = re.sub(r"\s", "", re.split(r"[!\n]", body)[0])

    def mostly(characters: str, text: str) -> bool:
        return 2 * sum(map(text.count, characters)) > len(text)

    if not re.search(r"[$!0-9b]", symbols) and mostly(".Oo*", symbols) and "#" not in symbols:
        return "life105" if re.search(r"(?m)^[^\S\n]*#P", top) else "cells"
    if mostly("$0123456789bo", code) or re.fullmatch(r"(?:[$0-9.]|[p-y]?A)+", code):
        return "rle"
    if "$" in code and re.fullmatch(r"(?:[$0-9.]|[p-y]?[A-X])+", code):
        return "rle"
    if mostly(".O*", symbols) and "#" not in symbols:
        return "cells"
    return "drawing" if mostly(".#", symbols) else None


def _refuse(source: Source) -> str:
    start = _start_of_body(source)
    if start == len(source.text):
        raise LifeLogicError(f"{source.name} holds no pattern: it is empty, or all comments.")
    mend = (
        "Known are RLE, RLE3, .cells, Life 1.05 and 1.06, macrocell, MCell, facts, JSON, CSV, "
        f"Prolog, drawn grids and matrices. Name the format, as with {from_option('rle')}."
    )
    raise source.error(start, "this is not a pattern in any known format", mend)
