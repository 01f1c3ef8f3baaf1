"""Finds the pattern in a text and tells its format, whatever its file is called."""

import re
from itertools import islice
from typing import NamedTuple, NoReturn

from life_logic.errors import LifeLogicError
from life_logic.formats import FORMATS
from life_logic.formats.csv_cells import ROW_OF_NUMBERS, names_its_columns
from life_logic.formats.drawing import is_drawing, is_sheet
from life_logic.formats.matrix import is_matrix
from life_logic.formats.pattern import Source
from life_logic.formats.prolog_cells import is_prolog
from life_logic.wording import from_option

_HEAD = 20_000

_SIGNATURES = {known.signature: name for name, known in FORMATS.items() if known.signature}
_EDITORS_LINE = r"(?i:true|false)\s*\n"
# A text with no signature is told by its first line that is not a # comment, and failing that by
# any line near the top. The first match names the format.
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
    _EDITORS_LINE: "editor",
    r"[-+]?[0-9]+ +[-+]?[0-9]+\s*$": "life106",
}
_ANY_LINES = {r"(?i:x\s*=\s*[0-9])": "rle", r"\+\s*alive\(": "facts"}

_GRIDS_OF_SYMBOLS = ("cells", "drawing", "sheet", "matrix")

# What may surround a pasted pattern: fences, quoting, prose and headings.
_FENCE = re.compile(r"(?m)^[ \t]*```\w*[ \t]*$")
_FORUM_CODE = re.compile(r"(?mis)^[ \t]*(\[code\]).*?(\[/code\])")
_QUOTING = re.compile(r"(?m)^[ \t]*(?:> ?)+")
_WORDS = re.compile(r"[^\W\d_A-Zbox][^\W\d_A-Z]|[box][^\W\d_A-Zbox]|[A-Z][a-z]:|[A-Z]{3}[ :]")
_PART_OF_A_PATTERN = re.compile(
    r"""[-+\[\](){}"'%#!:/]"""  # a fact, a list or a comment
    r"|[a-z_][\w.]*\(|[\w.\[\] ]+=\s*[\w.]*[\[({]|.*[\[{]\s*[\[{(]?\s*-?[0-9]+\s*[-, ]"  # a term
    r"|3D version|x\s*=\s*[0-9]|\S*\$\S*$|(?-i:[0-9bo.]+!)"  # RLE
    r"|Generation [0-9]+, population|(?:true|false)\b(?!\.)"
    r"|[-.0-9]+[,;\t]|.*[,;\t][01](?:[,;\t][01]|$)",  # a row of a table
    re.IGNORECASE,
)
_GENERATION = re.compile(r"(?mi)^[ \t]*(?:generation|gen|step) *#? *[0-9]+ *:? *$")
_SIZE = re.compile(r"([1-9][0-9]{0,8})(?: *[,x] *| +)([1-9][0-9]{0,8})")
_SYMBOLS = re.compile(r"[^\w\s,]|[01OoXx_]")
_MOST_LINES = 40


def recognised(whole: Source, read_as: str | None) -> tuple[str, Source, list[str]]:
    """A text's format, the text with all but the pattern blanked out, and notices of that.

    Prose round the pattern is skipped if the rest is in a known format.
    """
    whole = _unfenced(whole)
    body, above = _without_words_above(whole)
    if read_as == "csv" or (read_as is None and above and names_its_columns(_head(whole))):
        return "csv", whole, []  # which knows titles and headers itself
    if above:
        last, earlier = _last_generation(whole)
        last, heading = _without_words_above(last)
        if earlier and (read_as or _format_of(last)) in _GRIDS_OF_SYMBOLS:
            body, above = last, earlier + heading
    bare, below = _without_words_below(body)
    form = read_as or _format_of(bare) or _format_of(body)
    if read_as in ("drawing", "matrix") and is_sheet(bare):
        form = "sheet"  # which is a kind of either
    if form is None or form == "csv":
        return _format_of(whole) or _refuse(whole), whole, []
    if FORMATS[form].reads_words_below:
        return form, body, above
    return form, bare, above + below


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
    if not re.match(_EDITORS_LINE, body) and is_matrix(head):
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


def _refuse(source: Source) -> NoReturn:
    start = _start_of_body(source)
    if start == len(source.text):
        raise LifeLogicError(f"{source.name} holds no pattern: it is empty, or all comments.")
    mend = (
        "Known are RLE, RLE3, .cells, Life 1.05 and 1.06, macrocell, MCell, facts, JSON, CSV, "
        f"Prolog, drawn grids and matrices. Name the format, as with {from_option('rle')}."
    )
    raise source.error(start, "this is not a pattern in any known format", mend)


class _Trimmed(NamedTuple):
    source: Source
    notices: list[str]


def _unfenced(source: Source) -> Source:
    """The source without the code fences and quoting of a chat, a forum or a mail."""
    text = source.text
    if "`" in text:
        text = _FENCE.sub("", text)
    if ">" in text and 2 * len(_QUOTING.findall(text)) > text.strip().count("\n"):
        text = _QUOTING.sub(lambda mark: " " * len(mark[0]), text)
    source = Source(text, source.name)
    if "[" in text and (code := _FORUM_CODE.search(text)):
        return source.without(*code.span(1)).without(*code.span(2))
    return source


def _without_words_above(source: Source) -> _Trimmed:
    lines = list(islice(source.lines(), _MOST_LINES))
    dropped = []
    for (offset, line), (_, below) in zip(lines, [*lines[1:], (0, "")], strict=False):
        if _is_prose(line) or _is_the_size_of(line, below):
            dropped.append((offset, line))
        elif not line.startswith("#") or re.fullmatch(r"[#. ]+", line):
            break
    return _without(source, dropped)


def _without_words_below(source: Source) -> _Trimmed:
    dropped, end = list[tuple[int, str]](), len(source.text)
    while end > 0 and len(dropped) < _MOST_LINES:
        start = source.text.rfind("\n", 0, end) + 1
        line = source.text[start:end]
        if _is_prose(line.strip()):
            dropped.insert(0, (start, line))
        elif line.strip():
            break
        end = start - 1
    return _without(source, dropped)


def _last_generation(source: Source) -> _Trimmed:
    """Keeps only the last grid, if several stand under headings such as "Generation 2:"."""
    headings = list(_GENERATION.finditer(source.text))
    if len(headings) < 2:
        return _Trimmed(source, [])
    notice = f"The text holds {len(headings)} generations; the last was read."
    return _Trimmed(source.without(0, headings[-1].start()), [notice])


def _is_prose(line: str) -> bool:
    return bool(_WORDS.search(line)) and not _PART_OF_A_PATTERN.match(line)


def _is_the_size_of(line: str, row: str) -> bool:
    size = _SIZE.fullmatch(line)
    if not size or line == "1,1":  # which is a spreadsheet's row of two live cells
        return False
    cells = re.sub(r"[\s,]", "", row)
    is_a_row = len(_SYMBOLS.findall(cells)) == len(cells)
    is_a_pair = re.fullmatch(r"[-+]?[0-9]+[\s,]+[-+]?[0-9]+", row)
    return is_a_row and not is_a_pair and str(len(cells)) in size.groups()


def _without(source: Source, lines: list[tuple[int, str]]) -> _Trimmed:
    notices = [source.left_out(offset, "it is not part of the pattern") for offset, _ in lines]
    for offset, line in lines:
        source = source.without(offset, offset + len(line))
    return _Trimmed(source, notices)
