"""RLE that holds its live cells under any rule, as life-logic wrote it before it followed Golly."""

from life_logic.formats import rle
from life_logic.formats.pattern import Pattern, Source


def read(source: Source) -> Pattern:
    return rle.read(source, is_literal=True)
