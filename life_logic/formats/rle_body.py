"""The body of an RLE file, such as bo$2bo$3o!, read and written a slice at a time with NumPy."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.formats.golly import states_mend
from life_logic.formats.pattern import Source
from life_logic.world import Box, Cell
from life_logic.world.cells import check_coordinates
from life_logic.world.packed import WIDTH, Integers, Packer, check_population
from life_logic.world.packing import add_runs, runs, words_of
from life_logic.world.states import States, bits_for

_ROW = -1
"""A pseudo-state that marks the end of a row."""

_GOES_ON = -2  # in place of a state: a cell that belongs to the run before it
_MOST_CELLS_A_RUN = 32  # in a block; with more, going run by run is faster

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

_LINE = re.compile(r".{0,69}[bo$/!.A-X]")
_NUMERALS = np.array([b"", b"", *(b"%d" % count for count in range(2, 1000))])


class _Pen:
    """Draws runs of cells, in reading order, into packed bit planes."""

    def __init__(self, corner: Cell, last_state: int) -> None:
        self._left, self._top = corner
        self._x, self._y, self._population = 0, self._top, 0
        self._packers = [Packer() for _ in range(1 + bits_for(last_state + 1))]

    @property
    def rows_begun(self) -> int:
        return self._y - self._top + (1 if self._x else 0)

    def states(self) -> States:
        cells, *bits = (packer.finish() for packer in self._packers)
        return States(cells, bits)

    def draw(self, states: NDArray[Any], counts: NDArray[Any]) -> None:
        """Draws `counts[i]` cells of `states[i]` (row ends for _ROW). A dead run may be empty."""
        if len(states) and not self._draw_as_a_block(states, counts):
            self._draw_run_by_run(states, counts.astype(np.int64))

    def _draw_as_a_block(self, states: NDArray[Any], counts: NDArray[Any]) -> bool:
        """The fast path for dense runs. Returns False, drawing nothing, if they do not suit."""
        breaks = np.flatnonzero(states == _ROW)
        drops = counts[breaks].astype(np.int64)
        # The pen's moves along the block's rows, laid end to end: to its start, then past each run.
        moves = np.empty(1 + len(counts), np.int64)
        moves[0], moves[1:] = self._x, counts
        moves[1 + breaks] = 0
        lengths = np.add.reduceat(moves, np.r_[0, 1 + breaks])
        skipped = self._left % WIDTH  # so that the block starts where a tile does
        width, height = skipped + int(lengths.max()), 1 + int(drops.sum())
        if not width or max(width, WIDTH) * height > _MOST_CELLS_A_RUN * len(states):
            return False
        if self._left + width > limits.COORDINATE:  # only the runs tell if a live cell is too far
            return False
        moves[0] += skipped
        moves[1 + breaks] = drops * width - lengths[:-1]
        starts = np.cumsum(moves, out=moves)
        marks = np.full(height * width + 1, _GOES_ON, states.dtype)
        marks[starts[:-1]] = states  # the last for a place wins, so an empty run leaves no mark
        marks[starts[-1]] = 0
        goes_on = marks == _GOES_ON
        planes = [_whole_runs(firsts, goes_on)[:-1] for firsts in self._planes_of(marks)]
        top = self._y
        self._move(int(lengths[-1]), top + height - 1, int(np.count_nonzero(planes[0])))
        for packer, plane in zip(self._packers, planes, strict=True):
            packer.add_block(self._left // WIDTH, top, words_of(plane.reshape(height, width)))
        return True

    def _draw_run_by_run(self, states: NDArray[Any], counts: Integers) -> None:
        is_row, (lit, *bits) = states == _ROW, self._planes_of(states)
        live, breaks = np.flatnonzero(lit), np.flatnonzero(is_row)
        rights = np.cumsum(np.where(is_row, 0, counts)) + self._x
        line = np.cumsum(is_row, dtype=np.int32)[live]
        line_starts = np.r_[0, rights[breaks]]
        line_rows = np.r_[0, np.cumsum(counts[breaks])] + self._y
        lengths, rows = counts[live], line_rows[line]
        lefts = rights[live] - line_starts[line] - lengths + self._left
        self._move(int(rights[-1] - line_starts[-1]), int(line_rows[-1]), int(lengths.sum()))
        check_coordinates(int((lefts + lengths).max(initial=1)) - 1)
        add_runs(self._packers[0], lefts, rows, lengths)
        for packer, has_the_bit in zip(self._packers[1:], bits, strict=True):
            chosen = np.flatnonzero(has_the_bit[live])
            add_runs(packer, lefts[chosen], rows[chosen], lengths[chosen])

    def _planes_of(self, states: NDArray[Any]) -> list[NDArray[np.bool_]]:
        """A mask of the non-empty cells, then a mask for each further bit of their states."""
        lit = states > 0
        return [lit, *(lit & (states - 1 >> i & 1 == 1) for i in range(len(self._packers) - 1))]

    def _move(self, x: int, y: int, drawn: int) -> None:
        self._x, self._y, self._population = x, y, self._population + drawn
        check_population(self._population)
        check_coordinates(x + self._left - 1, y)


def _whole_runs(firsts: NDArray[np.bool_], goes_on: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Extends each run from its first cell, in `firsts`, through its cells in `goes_on`.

    Each array is taken as the bits of one long number. Adding 1 just after a first cell carries
    through the rest of its run, and so changes just those bits of `goes_on`.
    """
    first, rest = (
        int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")
        for bits in (firsts, goes_on)
    )
    runs = first | (rest & ~(rest + (first << 1)))
    octets = np.frombuffer(runs.to_bytes(len(firsts) // 8 + 1, "little"), np.uint8)
    return np.unpackbits(octets, count=len(firsts), bitorder="little").view(np.bool_)


class Body(NamedTuple):
    states: States
    end: int | None
    """The offset after the closing !, or None if there is none."""
    rows: int


def read(source: Source, start: int, corner: Cell, last_state: int = 1) -> Body:
    """Reads the body at `start`."""
    text = without_remarks(source.text, start)
    bang = text.find("!", start)
    end = bang if bang >= 0 else len(text)
    check_coordinates(*corner)
    pen = _Pen(corner, last_state)
    while start < end:
        boundary = _SLICE_END.search(text, min(start + _SLICE, end), end)
        stop = boundary.end() if boundary else end
        piece = text[start:stop]
        data, prefixed = _characters(source, piece, start, last_state)
        tokens = None if prefixed else _short_tokens(data)
        pen.draw(*(tokens or _tokens(source, piece, start, data, prefixed)))
        start = stop
    return Body(pen.states(), bang + 1 if bang >= 0 else None, pen.rows_begun)


def without_remarks(text: str, start: int) -> str:
    """The text with its # lines blanked out, if the body at `start` has any."""
    if text.find("#", start, text.find("!", start) % (len(text) + 1) + 1) < 0:
        return text
    return _REMARK.sub(lambda remark: " " * len(remark[0]), text)


def _characters(
    source: Source, text: str, offset: int, last_state: int
) -> tuple[_Letters, list[int]]:
    """Returns a slice as one byte for each digit or symbol, and the states that had a prefix."""
    prefixed: list[int] = []
    if any(prefix in text for prefix in _PREFIXES):
        text, prefixed = _with_one_letter_a_cell(source, text, offset, last_state)
    meanings = {letter: state for state, letter in enumerate(_STATES[: last_state + 1])}
    meanings |= {"b": 0, "o": 1, "$": _ROW, _PREFIXES[0]: _TWO_LETTER_STATE}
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
    """A fast `_tokens` for counts from 1 to 99, as in a soup. Returns None for other counts.

    The speed comes from working on the bytes in place: each digit stays, as a run of no cells.
    """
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
    """The states in a slice, with _ROW for each $, and their counts."""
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
    """Returns the text with each prefixed state replaced by "p", and those states in order."""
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


def in_lines(pieces: Iterable[str]) -> Iterator[str]:
    """Yields lines of at most 70 characters, never splitting a count from its symbol, and a !."""
    unfinished = ""
    for piece in pieces:
        *lines, unfinished = _LINE.findall(unfinished + piece)
        yield "\n".join([*lines, ""])
    yield "\n".join([*_LINE.findall(unfinished + "!"), ""])


def encoded(states: States, box: Box, has_states: bool) -> Iterator[str]:
    """Yields the runs from the box's corner on, in pieces that each end with a symbol."""
    x, y = box.left, box.top
    for lefts, rows, lengths, numbers in runs(states):
        drops = np.diff(rows, prepend=y)
        gaps = lefts - np.where(drops > 0, box.left, np.r_[x, (lefts + lengths)[:-1]])
        letters: list[np.uint8 | _Letters] = [np.uint8(ord("o"))]
        if has_states:
            prefixes = np.where(numbers > 24, ord("o") + (numbers - 1) // 24, 0)
            letters = [prefixes.astype(np.uint8), (ord("A") + (numbers - 1) % 24).astype(np.uint8)]
        columns = [
            *_spelled(drops, [np.uint8(ord("$"))]),
            *_spelled(gaps, [np.uint8(ord("." if has_states else "b"))]),
            *_spelled(lengths, letters),
        ]
        yield np.stack(columns, axis=1).tobytes().translate(None, b"\0").decode()
        x, y = int(lefts[-1] + lengths[-1]), int(rows[-1])


def _spelled(counts: Integers, letters: list[np.uint8 | _Letters]) -> list[_Letters]:
    """Each count and its symbol, as columns of characters with 0 where there is none."""
    width = len(str(counts.max()))
    numerals = _NUMERALS.astype(f"S{width}").take(counts, mode="clip")
    (large,) = np.nonzero(counts >= len(_NUMERALS))
    numerals[large] = counts[large]
    digits = numerals.view(np.uint8).reshape(-1, width).T
    return [*digits, *(letter * (counts > 0) for letter in letters)]
