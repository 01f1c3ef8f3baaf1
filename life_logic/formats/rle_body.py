"""The body of an RLE file, such as bo$2bo$3o!, read a slice at a time with NumPy."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.formats.golly import BOUNDARY_STATE, states_mend
from life_logic.formats.pattern import Source
from life_logic.formats.rle_pen import ROW, Pen
from life_logic.world import Cell
from life_logic.world.cells import check_coordinates
from life_logic.world.packed import Integers
from life_logic.world.states import States

_Letters = NDArray[np.uint8]
_SLICE = 2**18
_TWO_LETTER_STATE = 25
_ZERO = 64  # while it is read, a symbol is this much above its state, and so above the digits
_MOST_DIGITS = len(str(limits.COORDINATE))
_STATES = ".ABCDEFGHIJKLMNOPQRSTUVWX"
_PREFIXES = "pqrstuvwxy"  # each adds 24 to the state that follows it; alone, it is a live cell
_PREFIXED = re.compile(rf"([{_PREFIXES}])(?:\s*([A-X]))?")
_REMARK = re.compile(r"^[^\S\n]*#.*", re.MULTILINE)
_SLICE_END = re.compile(rf"[^0-9\s{_PREFIXES}]|\Z")
_SPLIT_COUNT = re.compile(r"[0-9][^\S\n]++[^\n]")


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
    check_coordinates(*corner)
    has_boundary = is_marked and text.find(_STATES[BOUNDARY_STATE], start, end) >= 0
    pen = Pen(corner, last_state, is_marked)
    while start < end:
        boundary = _SLICE_END.search(text, min(start + _SLICE, end), end)
        stop = boundary.end() if boundary else end
        piece = text[start:stop]
        data, prefixed = _characters(source, piece, start, last_state)
        tokens = None if prefixed else _short_tokens(data)
        pen.draw(*(tokens or _tokens(source, piece, start, data, prefixed)))
        start = stop
    return Body(pen.states(), bang + 1 if bang >= 0 else None, pen.rows_begun, has_boundary)


def _characters(
    source: Source, text: str, offset: int, last_state: int
) -> tuple[_Letters, list[int]]:
    """A slice's digits and symbols, with one for each cell; and the states that had two letters."""
    prefixed: list[int] = []
    if any(prefix in text for prefix in _PREFIXES):
        text, prefixed = _with_one_letter_a_cell(source, text, offset, last_state)
    meanings = {letter: state for state, letter in enumerate(_STATES[: last_state + 1])}
    meanings |= {"b": 0, "o": 1, "$": ROW, _PREFIXES[0]: _TWO_LETTER_STATE}
    table = bytearray(256)  # 0 for all that has no meaning
    table[ord("0") : ord("9") + 1] = b"0123456789"
    for letter, state in meanings.items():
        table[ord(letter)] = _ZERO + state
    compact = text.encode(errors="replace").translate(table, b"\n")
    if b"\0" in compact:
        compact = "".join(text.split()).encode(errors="replace").translate(table)
        if b"\0" in compact:
            _refuse(source, text, offset, rf"[^{''.join(meanings)}0-9\s]", last_state)
        if _SPLIT_COUNT.search(text):
            _refuse(source, text, offset, _SPLIT_COUNT.pattern)
    if compact[-1:].isdigit():
        _refuse(source, text, offset, r"[0-9]\s*\Z")
    return np.frombuffer(compact, np.uint8), prefixed


def _short_tokens(data: _Letters) -> tuple[NDArray[np.int8], _Letters] | None:
    """As `_tokens`, if every count is from 1 to 99, as in a soup. It is much faster, for it works
    on bytes and picks nothing out: each digit stays in its place, as a run of no cells."""
    padded = np.concatenate([np.full(2, _ZERO, np.uint8), data])
    is_digit = padded <= ord("9")
    is_symbol, has_units = ~is_digit[2:], is_digit[1:-1]
    has_tens = has_units & is_digit[:-2]
    if (has_tens & is_digit[2:]).any() or ((data == ord("0")) & ~has_units).any():
        return None  # a third digit, or a count that starts with 0
    digits = padded - np.uint8(ord("0"))
    counts = digits[:-2] * np.uint8(10) * has_tens + digits[1:-1] * has_units + ~has_units
    return (data.view(np.int8) - _ZERO) * is_symbol, counts * is_symbol


def _tokens(
    source: Source, text: str, offset: int, data: _Letters, prefixed: list[int]
) -> tuple[NDArray[np.int16], Integers]:
    """The states in a slice, with ROW for each $, and their counts."""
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
    symbols = data[at].astype(np.int16) - _ZERO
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
