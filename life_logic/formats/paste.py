"""Strips what surrounds a pasted pattern: fences, quoting, prose and headings."""

import re
from typing import NamedTuple

from life_logic.formats.pattern import Source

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


class Trimmed(NamedTuple):
    source: Source
    notices: list[str]


def unfenced(source: Source) -> Source:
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


def without_words_above(source: Source) -> Trimmed:
    lines = [line for _, line in zip(range(_MOST_LINES), source.lines(), strict=False)]
    dropped = []
    for (offset, line), (_, below) in zip(lines, [*lines[1:], (0, "")], strict=False):
        if _is_prose(line) or _is_the_size_of(line, below):
            dropped.append((offset, line))
        elif not line.startswith("#") or re.fullmatch(r"[#. ]+", line):
            break
    return _without(source, dropped)


def without_words_below(source: Source) -> Trimmed:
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


def last_generation(source: Source) -> Trimmed:
    """Keeps only the last grid, if several stand under headings such as "Generation 2:"."""
    headings = list(_GENERATION.finditer(source.text))
    if len(headings) < 2:
        return Trimmed(source, [])
    notice = f"The text holds {len(headings)} generations; the last was read."
    return Trimmed(source.without(0, headings[-1].start()), [notice])


def _is_prose(line: str) -> bool:
    return bool(_WORDS.search(line)) and not _PART_OF_A_PATTERN.match(line)


def _is_the_size_of(line: str, row: str) -> bool:
    if line == "1,1":  # a spreadsheet's row of two live cells
        return False
    size, cells = _SIZE.fullmatch(line), re.sub(r"[\s,]", "", row)
    is_a_row = len(_SYMBOLS.findall(cells)) == len(cells)
    is_a_pair = re.fullmatch(r"[-+]?[0-9]+[\s,]+[-+]?[0-9]+", row)
    return bool(size and is_a_row and not is_a_pair and str(len(cells)) in size.groups())


def _without(source: Source, lines: list[tuple[int, str]]) -> Trimmed:
    notices = [source.left_out(offset, "it is not part of the pattern") for offset, _ in lines]
    for offset, line in lines:
        source = source.without(offset, offset + len(line))
    return Trimmed(source, notices)
