"""Reads RLE that holds its live cells under any rule, ignoring Golly's birth-on-0 convention."""

from life_logic.formats import rle
from life_logic.formats.pattern import Pattern, Source


def read(source: Source) -> Pattern:
    return rle.read(source, is_literal=True)
