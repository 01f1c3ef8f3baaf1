"""Recognises the lines of a text that are rows of a grid, in whatever style they are printed."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from life_logic.crosscheck.transcripts.transcript import BREAK, UnreadError, stand_in

LOOKS_ALIVE = "█■●▓#*@XxOo1+["
_LOOKS_DEAD = " ._-0·=~|"
_SAMPLE_LINES = 60
_MOST_INDENT, _MOST_EDGE = 16, 4
_MOST_CHARACTERS = 8  # different ones in a row: two cells of two characters, a gap and a frame
_WIDTHS_AND_GAPS = ((1, 0), (1, 1), (1, 2), (1, 3), (2, 0), (2, 1))

_RULING = re.compile(r"[-=+_*#~|./\\<>─-╿ ]+")
_ONE_NUMBER = re.compile(r"([^0-9]*)[0-9]{1,4}([^0-9]*)")
_COLUMN_NUMBERS = re.compile(r"0?12(?:3(?:4(?:5[0-9]*)?)?)?")
_PUNCTUATION = set("|[](),+ ")

LIVE_WORDS = frozenset(["alive", "live", "living", "on", "true", "yes", "full", "lit", "occupied"])
DEAD_WORDS = frozenset(["dead", "off", "false", "no", "empty", "blank", "none", "nil", "unlit"])
QUOTED = r"""'[^'\n]{1,20}'|"[^"\n]{1,20}\""""

_TOKEN = re.compile(rf"{QUOTED}|[^\s,|\[\]]+")
_FIRST_STAND_IN = 256  # those before it are for colours


class Style(NamedTuple):
    """A row is `before`, then its cells with `gap` between them, then `after`."""

    before: str
    gap: str
    after: str
    width: int
    """The characters in one cell."""
    columns: int

    def cells(self, line: str) -> tuple[str, ...] | None:
        """The symbol of each cell, or None if the line is not in this style."""
        before, gap, after, width, columns = self
        start, stride = len(before), width + len(gap)
        end = start + columns * stride - len(gap)
        if len(line) < end or not line.startswith(before) or line[end:].rstrip() != after:
            return None
        cells: Sequence[str] = line[start:end:stride]
        if width > 1:
            cells = [line[at : at + width] for at in range(start, end, stride)]
        return tuple(cells) if not gap or gap.join(cells) == line[start:end] else None

    @property
    def frame(self) -> str:
        return (self.before + self.after).replace(" ", "")

    def __str__(self) -> str:
        words = {"doubled": self.width > 1, "spaced": self.gap, "framed": self.frame}
        return " and ".join(word for word, holds in words.items() if holds) or "plain"


Styled = tuple[Style, frozenset[str]]
"""A style, with the one or two symbols that its cells show."""


def looks_alive(symbol: str) -> bool:
    return any(character in LOOKS_ALIVE for character in symbol)


def looks_dead(symbol: str) -> bool:
    """Whether people use it for a dead cell, or for a ruling."""
    return symbol[0] in _LOOKS_DEAD or "─" <= symbol[0] <= "╿"


def likely_styles(lines: Sequence[str], columns: int | None) -> list[Styled]:
    """The styles that the lines may be in, the likeliest first."""
    counts = Counter(line for line in lines if line and len(set(line)) <= _MOST_CHARACTERS)
    sample = dict(counts.most_common(_SAMPLE_LINES // 2))
    sample |= {line: counts[line] for line in list(counts)[: _SAMPLE_LINES // 2]}

    @cache
    def lines_between(before: str, after: str) -> list[str]:
        return [one for one in counts if one.startswith(before) and one.rstrip().endswith(after)]

    ranked = []
    for style in dict.fromkeys(style for line in sample for style in _styles_of(line, columns)):
        shown: dict[frozenset[str], int] = defaultdict(int)
        for line in lines_between(style.before, style.after):
            if symbols := _symbols_in(line, style):
                shown[symbols] += counts[line]
        alone = [symbols for symbols in shown if len(symbols) == 1][:6]
        for symbols in {*shown, *(one | other for one in alone for other in alone)}:
            if _can_frame(style, symbols):
                rows = sum(count for some, count in shown.items() if some <= symbols)
                is_mixed = len(symbols) == 2 and symbols in shown
                has_blank = any(symbol.isspace() for symbol in symbols)
                rank = (is_mixed, rows, not has_blank, style.columns, -len(style.before))
                ranked.append((rank, sorted(symbols), style))
    ranked.sort(key=lambda entry: entry[:2], reverse=True)
    return [(style, frozenset(symbols)) for _, symbols, style in ranked]


@lru_cache(maxsize=1024)  # a program prints many a line again in its next run
def _styles_of(line: str, columns: int | None) -> list[Style]:
    """Each style under which this line is a row with at most two symbols."""
    styles, indent = [], len(line) - len(line.lstrip())
    starts = {*range(_MOST_EDGE + 1), *range(indent, indent + _MOST_EDGE + 1)}
    if columns:  # a blank may be a dead cell, and only the size tells where those begin
        starts |= set(range(min(indent, _MOST_INDENT)))
    for (width, gap), start in product(_WIDTHS_AND_GAPS, sorted(starts)):
        room = (len(line) - start + gap) // (width + gap)
        for count in [columns] if columns else range(room, room - _MOST_EDGE - 1, -1):
            end = start + count * (width + gap) - gap
            if not 1 <= count <= room or (count == 1 and (width, gap) != (1, 0)):
                continue
            between = line[start + width : start + width + gap]
            style = Style(line[:start], between, line[end:].rstrip(), width, count)
            if len(style.after) <= _MOST_EDGE and _symbols_in(line, style):
                styles.append(style)
    return styles


def _symbols_in(line: str, style: Style) -> frozenset[str]:
    """The one or two symbols of a row in this style. Empty if the line is no such row."""
    symbols = frozenset(style.cells(line) or ())
    return symbols if len(symbols) <= 2 else frozenset()


def _can_frame(style: Style, symbols: frozenset[str]) -> bool:
    """Whether the style's frame and gap are plausible with these cell symbols.

    A frame holds no words and no further cells, though it may be drawn with a cell's symbol.
    """
    drawn_with = set("".join(symbols)) - {" "}
    if not (drawn_with or style.frame) or drawn_with.intersection(style.gap):
        return False
    if style.width > 1 and not all(
        len(set(symbol)) == 1 or " " not in symbol for symbol in symbols
    ):
        return False  # that is one character and a gap
    if drawn_with.intersection(style.frame):
        sides = style.before.strip(), style.after.strip()
        return sides[0] == sides[1] and sides[0] in symbols and not style.gap.strip()
    return not any(character.isalnum() for character in style.frame + style.gap)


# Rows, as against prompts, headings and rulings


def first_grid_like(
    lines: Sequence[str], rows: Set[int], style: Style, symbols: frozenset[str], grids: int
) -> int | None:
    """The index of the first line that looks like a grid's row but is not in `rows`, or None."""
    drawn_with, first_row = set("".join(symbols)), min(rows)
    frame = set(style.frame + style.gap + " ") - drawn_with
    others = {index: line for index, line in enumerate(lines) if index not in rows}
    fresh = (line for index, line in others.items() if line != others.get(index - 1))
    repeats = Counter(map(whatever_its_number, fresh))

    def is_framed(line: str) -> bool:
        inside, left, right = line.strip(), style.before.strip(), style.after.strip()
        return len(inside) > len(style.frame) and inside.startswith(left) and inside.endswith(right)

    def is_decoration(index: int, line: str) -> bool:
        """Whether the line is a heading, a ruling, padding or a row of column numbers."""
        used = drawn_with.intersection(line) - {" "}
        is_regular = repeats[whatever_its_number(line)] >= max(2, grids - 1)
        if _COLUMN_NUMBERS.fullmatch(re.sub(r"[ |+]", "", line)):
            return True
        if _ONE_NUMBER.fullmatch(line):
            return is_regular and len(used - set("0123456789")) <= 1
        if set(line) <= {" ", *frame} and " " in line:  # padding, unless it can be an empty row
            return " " not in drawn_with and grids > 1 and is_regular
        if not _RULING.fullmatch(line) or len(used) > 1:
            return False
        is_a_banner = index < first_row - 1 and len(set(line.strip())) == 1
        is_a_plain_rule = not line.strip("-= ") and repeats[line] >= grids - 1
        return is_regular or is_a_banner or is_a_plain_rule or (not used and _is_even(line))

    def looks_like_a_row(line: str) -> bool:
        marks = [character for character in line if character not in frame]
        cells = [character for character in marks if character in drawn_with]
        if len({c for c in marks if c.isalpha()} - drawn_with) >= 2:
            return _holds_a_row(line, style, symbols)
        if style.frame and is_framed(line):
            return True
        if marks and marks == cells:
            return len(cells) >= min(2, style.columns)
        if " " not in drawn_with and len(cells) >= max(
            min(3, style.columns - 1), len(marks) / 2, 1
        ):
            return True
        others = [character for character in line if character not in _PUNCTUATION]
        return len(others) >= 3 and len(set(others)) <= 2

    for index, line in others.items():
        if _starts_a_block([others.get(index + below, "") for below in range(3)]):
            return index
        if line and looks_like_a_row(line) and not is_decoration(index, line):
            return index
    return None


def first_picture_line(lines: Sequence[str]) -> int | None:
    """The index of the first line that looks like a grid's row, where no grid is expected."""
    for index, line in enumerate(lines):
        marks = [character for character in line if character not in _PUNCTUATION]
        is_a_row = len(marks) >= 3 and len(set(marks)) == 2 and not _ONE_NUMBER.fullmatch(line)
        if is_a_row or (index + 3 <= len(lines) and _starts_a_block(lines[index : index + 3])):
            return index
    return None


def is_between_ragged_rows(line: str, symbol: str, repeats: Counter[str]) -> bool:
    """Whether a line is surely no row, where rows have this live symbol and any length."""
    if line == BREAK:
        return True
    if len({character for character in line if character.isalpha()} - {symbol}) >= 2:
        ends_in_a_row = line.rstrip().endswith(f" {symbol}") and not line.startswith(symbol)
        return symbol.isdigit() or not ends_in_a_row
    if _ONE_NUMBER.fullmatch(line):
        return symbol not in line or repeats[whatever_its_number(line)] > 1
    is_a_ruling = _RULING.fullmatch(line) and " " not in line and len(line) >= 3
    return bool(is_a_ruling) and symbol not in line and _is_even(line)


def whatever_its_number(line: str) -> str:
    numbered = _ONE_NUMBER.fullmatch(line)
    return f"{numbered[1].strip()}\0{numbered[2].strip()}" if numbered else line


def _is_even(line: str) -> bool:
    """Whether, but for its corners, a line repeats a few characters."""
    return re.fullmatch(r".?(.{1,4}?)\1*.{0,4}", line.strip()) is not None


def _holds_a_row(line: str, style: Style, symbols: frozenset[str]) -> bool:
    """Whether a line of words also has a stretch of live and dead cells."""
    cell = f"(?:{'|'.join(map(re.escape, symbols))})"
    stretch = f"{cell}(?:{re.escape(style.gap)}{cell}){{{max(4, style.columns - 2)},}}"
    has_a_blank = any(symbol.isspace() for symbol in symbols)
    return not has_a_blank and any(
        len(symbols) == 2 and all(symbol in found for symbol in symbols)
        for found in re.findall(stretch, line)
    )


def _starts_a_block(lines: Sequence[str]) -> bool:
    """Whether the lines have one length and no words, and so look like a grid in any symbols."""
    characters = set("".join(lines)) - _PUNCTUATION
    has_words = len({character for character in characters if character.isalpha()}) > 2
    is_even = len(set(map(len, lines))) == 1 and len(lines[0]) >= 2
    return is_even and not has_words and not "".join(lines).isspace()


# Rows whose cells are words or quoted atoms


def with_words_as_symbols(lines: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """Returns the lines with a character for each cell, and the word that each character is for.

    Raises `UnreadError` for a line that is nearly a row of those words, or is a row of others.
    """
    tokens = [_TOKEN.findall(re.sub(r"(?<=\]) ?[.;]\s*$", "", line)) for line in lines]
    rows = [row for row in tokens if len(row) >= 2 and len(set(row)) <= 2]
    if not any(_is_a_word(token) and row.count(token) > 1 for row in rows for token in set(row)):
        return list(lines), {}
    counts = Counter(token for row in rows for token in row if len(row) > 2)
    counts = counts or Counter(token for row in rows for token in row)
    words = sorted(word for word, _ in counts.most_common(2))
    if not any(map(_is_a_word, words)):
        return list(lines), {}
    symbols = {word: _symbol_for(word, place) for place, word in enumerate(words)}
    if len(set(symbols.values())) < len(words):
        symbols = {word: stand_in(_FIRST_STAND_IN + place) for place, word in enumerate(words)}
    rewritten = []
    for index, (line, row) in enumerate(zip(lines, tokens, strict=True)):
        known = sum(token in symbols for token in row)
        if known == len(row) >= 2:
            rewritten.append("".join(symbols[token] for token in row))
        elif known >= max(2, len(row) / 2) or _is_a_row_of_words(row):
            cause = f"this looks like part of a grid, but is not a row of {' and '.join(words)}"
            raise UnreadError(index, cause, "Correct it, or remove it if it is not of the run.")
        else:
            rewritten.append(line)
    return rewritten, {symbol: word.strip("'\"") for word, symbol in symbols.items()}


def is_mistaken(alive: str, dead: str) -> bool:
    """Whether these words would mean the opposite of what they say."""
    return alive.lower() in DEAD_WORDS or dead.lower() in LIVE_WORDS


def _is_a_word(token: str) -> bool:
    """A run of one letter is not: it is several cells, among blank ones."""
    is_letters = token.replace("_", "").isalpha() and len(set(token) - {"_"}) > 1
    return is_letters or re.fullmatch(QUOTED, token) is not None


def _is_a_row_of_words(row: list[str]) -> bool:
    return len(row) >= 3 and len(set(row)) <= 2 and all(map(_is_a_word, row))


def _symbol_for(token: str, place: int) -> str:
    """A symbol that looks as alive, or as dead, as the token does."""
    word = token.strip("'\"") or token
    if word.lower() in LIVE_WORDS:
        return "■"
    if word.lower() in DEAD_WORDS or word.isspace():
        return "·"
    return word if len(word) == 1 else stand_in(_FIRST_STAND_IN + place)
