"""apgcodes, the names that Catagolue gives to periodic patterns: xs4_33 is the block.

The prefix is xs and a still life's population, xp and an oscillator's period, or xq and a
spaceship's period. The shape is cut into strips of five rows, and each column of a strip is a digit
whose lowest bit is the top cell. Under a program with memory, a further shape follows for each
generation remembered.
"""

import re
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from string import ascii_lowercase, digits
from typing import TYPE_CHECKING

from life_logic import limits
from life_logic.formats.pattern import Pattern, Source, collected
from life_logic.world import About, Cell

if TYPE_CHECKING:
    from life_logic.world.packed import Integers

_DIGITS = digits + ascii_lowercase
_STRIP_ROWS = 5
_SHORT_GAPS = ("", "0", "w", "x")
"""The codes for up to three empty columns. Longer gaps are y and a digit: y0 is four."""
_LONGEST_GAP = len(_SHORT_GAPS) + len(_DIGITS) - 1

_PREFIX = re.compile(r"x([spq])([0-9]{1,30})(?=_)")
_TOKEN = re.compile(r"y[0-9a-z]|.", re.DOTALL)


def shapes_text(layers: "Sequence[Integers]") -> str:
    """The part of an apgcode after its prefix, for sets of cells with one top-left corner.

    Each layer is an array of two rows: the cells' columns, and their rows.
    """
    import numpy as np  # reading a code needs none

    corner = np.concatenate(layers, axis=1).min(axis=1, keepdims=True)
    return "_".join(_shape_text(cells - corner) if cells.size else "0" for cells in layers)


def _shape_text(cells: "Integers") -> str:
    import numpy as np

    width, (strips, lines) = cells[0].max() + 1, np.divmod(cells[1], _STRIP_ROWS)
    places, place_of = np.unique(strips * width + cells[0], return_inverse=True)
    bits = np.bincount(place_of, 1 << lines).astype(int)
    strips, columns = np.divmod(places, width)
    new_strips = np.diff(strips, prepend=0)
    gaps = np.where(new_strips, columns, np.diff(columns, prepend=-1) - 1)
    return "".join(map(_column_text, new_strips.tolist(), gaps.tolist(), bits.tolist()))


@lru_cache(maxsize=2**14)
def _column_text(new_strips: int, gap: int, bits: int) -> str:
    """The code for a non-empty column, after the strip breaks and the gap that precede it."""
    longest, rest = divmod(gap, _LONGEST_GAP)
    last = _SHORT_GAPS[rest] if rest < len(_SHORT_GAPS) else f"y{_DIGITS[rest - len(_SHORT_GAPS)]}"
    return "z" * new_strips + "yz" * longest + last + _DIGITS[bits]


def read(source: Source) -> Pattern:
    start, code = next(((at, line) for at, line in source.lines() if line[0] != "#"), (0, ""))
    prefix = _PREFIX.match(code)
    if not prefix:
        mend = "Only a code that starts with xs, xp or xq holds one, such as xq4_153."
        raise source.error(start, "this is not an apgcode with a shape", mend, len(code))
    layers: list[Set[Cell]] = []
    for shape in re.finditer(r"_([^_]*)", code):
        at = start + shape.start(1)
        if not shape[1]:
            raise source.error(at, "a shape is missing after _", "The block is xs4_33.")
        if len(layers) > limits.MEMORY:
            cause = f"a world can remember {limits.MEMORY} generations, and this is one more"
            raise source.error(at, cause, "Drop the further shapes.")
        layers.append(collected(_cells(source, at, shape[1])))
    cells, *past = layers
    if prefix[1] == "s" and int(prefix[2]) != len(cells):
        cause = f"this says {int(prefix[2]):,} cells, but the shape has {len(cells):,}"
        mend = "Check that the whole code was copied."
        raise source.error(start, cause, mend, prefix.end())
    notice = "The apgcode's further shapes were read as earlier generations, and not as states."
    return Pattern(
        cells,
        is_picture=True,
        past=tuple(past),
        about=About(code),
        notices=(notice,) if past else (),
    )


def _cells(source: Source, start: int, shape: str) -> Iterator[Cell]:
    column = top = 0
    for token in _TOKEN.finditer(shape):
        symbol = token[0]
        if len(symbol) == 2:
            column += len(_SHORT_GAPS) + _DIGITS.index(symbol[1])
        elif symbol in _SHORT_GAPS:
            column += _SHORT_GAPS.index(symbol)
        elif symbol == "z":
            column, top = 0, top + _STRIP_ROWS
        elif symbol in _DIGITS and symbol != "y":
            bits = _DIGITS.index(symbol)
            yield from ((column, top + line) for line in range(_STRIP_ROWS) if bits >> line & 1)
            column += 1
        else:
            cause = "y lacks its count" if symbol == "y" else f"{symbol!r} means nothing here"
            mend = "A shape is made of 0 to 9 and a to z, and y takes one of them after it."
            raise source.error(start + token.start(), cause, mend)
