"""Writes the body of an RLE file, a batch of runs at a time."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from life_logic.world import Box
from life_logic.world.packed import Integers
from life_logic.world.packing import runs
from life_logic.world.states import States

_Letters = NDArray[np.uint8]
_LINE = re.compile(r".{0,69}[bo$!.A-X]")
_NUMERALS = np.array([b"", b"", *(b"%d" % count for count in range(2, 1000))])


def write(states: States, box: Box, has_states: bool) -> Iterator[str]:
    """Yields lines of at most 70 characters, never splitting a count from its symbol."""
    x, y, unfinished = box.left, box.top, ""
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
        text = np.stack(columns, axis=1).tobytes().translate(None, b"\0").decode()
        *lines, unfinished = _LINE.findall(unfinished + text)
        yield "\n".join([*lines, ""])
        x, y = int(lefts[-1] + lengths[-1]), int(rows[-1])
    yield "\n".join([*_LINE.findall(unfinished + "!"), ""])


def _spelled(counts: Integers, letters: list[np.uint8 | _Letters]) -> list[_Letters]:
    """Each count and its symbol, as columns of characters with 0 where there is none."""
    width = len(str(counts.max()))
    numerals = _NUMERALS.astype(f"S{width}").take(counts, mode="clip")
    (large,) = np.nonzero(counts >= len(_NUMERALS))
    numerals[large] = counts[large]
    digits = numerals.view(np.uint8).reshape(-1, width).T
    return [*digits, *(letter * (counts > 0) for letter in letters)]
