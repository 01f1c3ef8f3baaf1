"""The body of an RLE file, such as bo$2bo$3o!, read and written a slice at a time with NumPy."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

import numpy as np

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.formats.golly import BOUNDARY_STATE
from life_logic.formats.pattern import Source
from life_logic.world import Box, Cell
from life_logic.world.cells import check_coordinates
from life_logic.world.packed import Integers, Packer, check_population
from life_logic.world.packing import add_runs, runs

_SLICE = 2**17
_DEAD, _LIVE, _ROW = b"boz"  # all above the digits, which $ and . are not
_MOST_DIGITS = len(str(limits.COORDINATE))
_STATES = ".ABCDEFGHIJKLMNOPQRSTUVWX"
_PREFIXES = "pqrstuvwxy"  # each adds 24 to the state that follows it; alone, it is a live cell
_TWO_LETTERS = re.compile(rf"[{_PREFIXES}]\s*[A-X]")
_REMARK = re.compile(r"^[^\S\n]*#.*", re.MULTILINE)
_SLICE_END = re.compile(rf"[^0-9\s{_PREFIXES}]|\Z")
_SPLIT_COUNT = re.compile(r"[0-9][^\S\n]++[^\n]")
_LINE = re.compile(r".{0,69}[bo$!]")


class Body(NamedTuple):
    cells: Set[Cell]
    end: int | None
    """The offset after its !, if it has one."""
    rows: int
    has_boundary: bool


def read(source: Source, start: int, corner: Cell, last_state: int = 1) -> Body:
    """The body that starts here. Odd states are alive."""
    text = source.text
    if text.find("#", start, text.find("!", start) % (len(text) + 1) + 1) >= 0:
        text = _REMARK.sub(lambda remark: " " * len(remark[0]), text)
    bang = text.find("!", start)
    end = bang if bang >= 0 else len(text)
    packer, population, (x, y) = Packer(), 0, (0, corner[1])
    check_coordinates(*corner)
    has_boundary = text.find(_STATES[BOUNDARY_STATE], start, end) >= 0
    while start < end:
        boundary = _SLICE_END.search(text, min(start + _SLICE, end), end)
        stop = boundary.end() if boundary else end
        symbols, counts = _tokens(source, text[start:stop], start, last_state)
        start = stop
        if not len(symbols):
            continue
        is_row, live = symbols == _ROW, np.flatnonzero(symbols == _LIVE)
        rights = np.cumsum(np.where(is_row, 0, counts)) + x
        breaks = np.flatnonzero(is_row)
        line = np.cumsum(is_row, dtype=np.int32)[live]
        line_starts, line_rows = np.r_[0, rights[breaks]], np.r_[0, np.cumsum(counts[breaks])] + y
        lengths, rows = counts[live], line_rows[line]
        lefts = rights[live] - line_starts[line] - lengths + corner[0]
        x, y = int(rights[-1] - line_starts[-1]), int(line_rows[-1])
        check_population(population := population + int(lengths.sum()))
        check_coordinates(x + corner[0] - 1, y, int((lefts + lengths).max(initial=1)) - 1)
        add_runs(packer, lefts, rows, lengths)
    rows_begun = y - corner[1] + (1 if x else 0)
    return Body(packer.finish(), bang + 1 if bang >= 0 else None, rows_begun, has_boundary)


def _tokens(source: Source, text: str, offset: int, last_state: int) -> tuple[Integers, Integers]:
    """The symbols of a slice, each with its count."""
    states = _STATES[: last_state + 1]
    dead, live = "b" + states[::2], "o" + states[1::2] + _PREFIXES
    if any(prefix in text for prefix in _PREFIXES):
        text = _with_one_letter_a_cell(source, text, offset, last_state)
    table = bytes.maketrans(
        f"{dead}{live}$".encode(), bytes([_DEAD] * len(dead) + [_LIVE] * len(live) + [_ROW])
    )
    compact = "".join(text.split()).encode(errors="replace")
    if compact.translate(None, f"{dead}{live}$0123456789".encode()):
        _refuse(source, text, offset, rf"[^{dead}{live}$0-9\s]")
    if len(compact) + text.count("\n") < len(text) and _SPLIT_COUNT.search(text):
        _refuse(source, text, offset, _SPLIT_COUNT.pattern)
    if compact[-1:].isdigit():
        _refuse(source, text, offset, r"[0-9]\s*\Z")
    data = np.frombuffer(compact.translate(table), np.uint8)
    at = np.flatnonzero(data >= _DEAD)
    digits = np.diff(at, prepend=-1) - 1
    counts = np.ones(len(at), np.int64)
    counted = np.flatnonzero(digits)
    if digits.max(initial=0) > _MOST_DIGITS:
        long = re.search(rf"(?:[0-9]\s*){{{_MOST_DIGITS + 1}}}", text)
        place = source.place(offset + (long.start() if long else 0))
        raise LimitError(
            f"{place}:{place.column}: this count is beyond the limit of {limits.COORDINATE:,}."
        )
    if (data[at[counted] - digits[counted]] == ord("0")).any():
        _refuse(source, text, offset, r"(?:\A|[^0-9\s])\s*(0)")
    counts[counted], back = 0, 1
    while len(counted):
        counts[counted] += (data[at[counted] - back].astype(np.int64) - ord("0")) * 10 ** (back - 1)
        counted, back = counted[digits[counted] > back], back + 1
    return data[at].astype(np.int64), counts


def _with_one_letter_a_cell(source: Source, text: str, offset: int, last_state: int) -> str:
    def one_letter(found: re.Match[str]) -> str:
        state = 24 * (1 + _PREFIXES.index(found[0][0])) + _STATES.index(found[0][-1])
        if state > last_state:
            cause = f"{found[0]!r} is state {state}, which is out of range for this rule"
            mend = "Only two states are supported: b for dead and o for alive."
            raise source.error(offset + found.start(), cause, mend, len(found[0]))
        return "bo"[state % 2].ljust(len(found[0]))

    return _TWO_LETTERS.sub(one_letter, text)


def _refuse(source: Source, text: str, offset: int, culprit: str) -> None:
    match = re.search(culprit, text)
    at = match.start(match.lastindex or 0) if match else 0
    symbol = text[at]
    if match and match.lastindex:
        cause, mend = "a count cannot start with 0", "Remove the zero."
    elif symbol in "0123456789":
        cause, mend = (
            "this count has no symbol straight after it",
            "Write it like 3o, with no space.",
        )
    elif "B" <= symbol <= "X":
        cause = f"{symbol!r} is a state of a multi-state rule, or a stray letter"
        mend = "Only two states are supported: b for dead and o for alive."
    else:
        cause = f"{symbol!r} means nothing in RLE"
        mend = "Use b (dead), o (alive), $ (next row), counts, and ! at the end."
    raise source.error(offset + at, cause, mend)


def write(cells: Set[Cell], box: Box) -> Iterator[str]:
    """Lines of at most 70 characters, which never part a count from its symbol."""
    x, y, unfinished = box.left, box.top, ""
    for lefts, rows, lengths in runs(cells):
        drops = np.diff(rows, prepend=y)
        gaps = lefts - np.where(drops > 0, box.left, np.r_[x, (lefts + lengths)[:-1]])
        counts = np.stack([drops, gaps, lengths], axis=1).reshape(-1)
        symbols = np.tile(np.frombuffer(b"$bo", np.uint8), len(lefts))
        kept = np.flatnonzero(counts)
        *lines, unfinished = _LINE.findall(unfinished + _spelled(symbols[kept], counts[kept]))
        yield "".join(f"{line}\n" for line in lines)
        x, y = int(lefts[-1] + lengths[-1]), int(rows[-1])
    yield "".join(f"{line}\n" for line in _LINE.findall(unfinished + "!"))


def _spelled(symbols: "np.typing.NDArray[np.uint8]", counts: Integers) -> str:
    thresholds = np.array([2, *(10**power for power in range(1, _MOST_DIGITS + 1))])
    digits = np.searchsorted(thresholds, counts, side="right")
    at = np.cumsum(digits + 1) - 1
    text = np.empty(at[-1] + 1, np.uint8)
    text[at] = symbols
    counted, back = np.flatnonzero(digits), 1
    while len(counted):
        text[at[counted] - back] = counts[counted] // 10 ** (back - 1) % 10 + ord("0")
        counted, back = counted[digits[counted] > back], back + 1
    return text.tobytes().decode()
