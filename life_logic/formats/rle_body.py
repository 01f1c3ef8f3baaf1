"""The body of an RLE file, such as bo$2bo$3o!, read and written a slice at a time with NumPy."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.formats.golly import BOUNDARY_STATE, states_mend
from life_logic.formats.pattern import Source
from life_logic.world import Box, Cell
from life_logic.world.cells import check_coordinates
from life_logic.world.packed import Integers, Packer, check_population
from life_logic.world.packing import add_runs, runs
from life_logic.world.states import States, bits_for

_Letters = NDArray[np.uint8]
_SLICE = 2**17
_ROW, _TWO_LETTER_STATE = -1, 25
_ZERO = 64  # while it is read, a symbol is this much above its state, and so above the digits
_MOST_DIGITS = len(str(limits.COORDINATE))
_STATES = ".ABCDEFGHIJKLMNOPQRSTUVWX"
_PREFIXES = "pqrstuvwxy"  # each adds 24 to the state that follows it; alone, it is a live cell
_PREFIXED = re.compile(rf"([{_PREFIXES}])(?:\s*([A-X]))?")
_REMARK = re.compile(r"^[^\S\n]*#.*", re.MULTILINE)
_SLICE_END = re.compile(rf"[^0-9\s{_PREFIXES}]|\Z")
_SPLIT_COUNT = re.compile(r"[0-9][^\S\n]++[^\n]")
_LINE = re.compile(r".{0,69}[bo$!.A-X]")


class Body(NamedTuple):
    states: States
    end: int | None
    """The offset after its !, if it has one."""
    rows: int
    has_boundary: bool


def read(
    source: Source, start: int, corner: Cell, last_state: int = 1, is_marked: bool = False
) -> Body:
    """The body that starts here. In one that is marked, odd states are alive and others dead."""
    text = source.text
    if text.find("#", start, text.find("!", start) % (len(text) + 1) + 1) >= 0:
        text = _REMARK.sub(lambda remark: " " * len(remark[0]), text)
    bang = text.find("!", start)
    end = bang if bang >= 0 else len(text)
    packer, population, (x, y) = Packer(), 0, (0, corner[1])
    bits = [Packer() for _ in range(0 if is_marked else bits_for(last_state + 1))]
    check_coordinates(*corner)
    has_boundary = is_marked and text.find(_STATES[BOUNDARY_STATE], start, end) >= 0
    while start < end:
        boundary = _SLICE_END.search(text, min(start + _SLICE, end), end)
        stop = boundary.end() if boundary else end
        symbols, counts = _tokens(source, text[start:stop], start, last_state)
        start = stop
        if not len(symbols):
            continue
        is_row = symbols == _ROW
        live = np.flatnonzero((symbols > 0) & (symbols % 2 == 1) if is_marked else symbols > 0)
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
        for place, of_the_bit in enumerate(bits):
            chosen = np.flatnonzero(symbols[live] - 1 >> place & 1)
            add_runs(of_the_bit, lefts[chosen], rows[chosen], lengths[chosen])
    rows_begun = y - corner[1] + (1 if x else 0)
    states = States(packer.finish(), (of_the_bit.finish() for of_the_bit in bits))
    return Body(states, bang + 1 if bang >= 0 else None, rows_begun, has_boundary)


def _tokens(source: Source, text: str, offset: int, last_state: int) -> tuple[Integers, Integers]:
    """The states in a slice, with _ROW for each $, and their counts."""
    prefixed: list[int] = []
    if any(prefix in text for prefix in _PREFIXES):
        text, prefixed = _with_one_letter_a_cell(source, text, offset, last_state)
    meanings = {letter: state for state, letter in enumerate(_STATES[: last_state + 1])}
    meanings |= {"b": 0, "o": 1, "$": _ROW, _PREFIXES[0]: _TWO_LETTER_STATE}
    known = "".join(meanings)
    table = bytes.maketrans(known.encode(), bytes(_ZERO + state for state in meanings.values()))
    compact = "".join(text.split()).encode(errors="replace")
    if compact.translate(None, f"{known}0123456789".encode()):
        _refuse(source, text, offset, rf"[^{known}0-9\s]", last_state)
    if len(compact) + text.count("\n") < len(text) and _SPLIT_COUNT.search(text):
        _refuse(source, text, offset, _SPLIT_COUNT.pattern)
    if compact[-1:].isdigit():
        _refuse(source, text, offset, r"[0-9]\s*\Z")
    data = np.frombuffer(compact.translate(table), np.uint8)
    at = np.flatnonzero(data > ord("9"))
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
    symbols = data[at].astype(np.int64) - _ZERO
    if prefixed:
        symbols[symbols == _TWO_LETTER_STATE] = prefixed
    return symbols, counts


def _with_one_letter_a_cell(
    source: Source, text: str, offset: int, last_state: int
) -> tuple[str, list[int]]:
    """The text with the first prefix in place of each state that has one, and those states."""
    states = []

    def one_letter(found: re.Match[str]) -> str:
        state = 24 * (1 + _PREFIXES.index(found[1])) + _STATES.index(found[2]) if found[2] else 1
        if state > last_state:
            cause = f"{found[0]!r} is state {state}, which is out of range for this rule"
            raise source.error(
                offset + found.start(), cause, states_mend(last_state), len(found[0])
            )
        states.append(state)
        return _PREFIXES[0].ljust(len(found[0]))

    return _PREFIXED.sub(one_letter, text), states


def _refuse(source: Source, text: str, offset: int, culprit: str, last_state: int = 1) -> None:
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
        cause = f"{symbol!r} is state {_STATES.index(symbol)}, or a stray letter"
        mend = states_mend(last_state)
    else:
        cause = f"{symbol!r} means nothing in RLE"
        mend = "Use b (dead), o (alive), $ (next row), counts, and ! at the end."
    raise source.error(offset + at, cause, mend)


def write(states: States, box: Box, has_states: bool) -> Iterator[str]:
    """Lines of at most 70 characters, which never part a count from its symbol."""
    x, y, unfinished = box.left, box.top, ""
    for lefts, rows, lengths, numbers in runs(states):
        drops = np.diff(rows, prepend=y)
        gaps = lefts - np.where(drops > 0, box.left, np.r_[x, (lefts + lengths)[:-1]])
        counts = np.stack([drops, gaps, lengths], axis=1).reshape(-1)
        symbols = np.tile(np.frombuffer(b"$.A" if has_states else b"$bo", np.uint8), len(lefts))
        prefixes = np.zeros_like(symbols)
        if has_states:
            symbols[2::3] = ord("A") + (numbers - 1) % 24
            prefixes[2::3] = np.where(numbers > 24, ord("o") + (numbers - 1) // 24, 0)
        kept = np.flatnonzero(counts)
        text = _spelled(counts[kept], prefixes[kept], symbols[kept])
        *lines, unfinished = _LINE.findall(unfinished + text)
        yield "".join(f"{line}\n" for line in lines)
        x, y = int(lefts[-1] + lengths[-1]), int(rows[-1])
    yield "".join(f"{line}\n" for line in _LINE.findall(unfinished + "!"))


def _spelled(counts: Integers, prefixes: _Letters, symbols: _Letters) -> str:
    """A prefix of 0 is none."""
    thresholds = np.array([2, *(10**power for power in range(1, _MOST_DIGITS + 1))])
    digits = np.searchsorted(thresholds, counts, side="right")
    has_prefix = prefixes > 0
    at = np.cumsum(digits + has_prefix + 1) - 1
    text = np.empty(at[-1] + 1, np.uint8)
    text[at] = symbols
    at -= has_prefix
    text[at[has_prefix]] = prefixes[has_prefix]
    counted, back = np.flatnonzero(digits), 1
    while len(counted):
        text[at[counted] - back] = counts[counted] // 10 ** (back - 1) % 10 + ord("0")
        counted, back = counted[digits[counted] > back], back + 1
    return text.tobytes().decode()
