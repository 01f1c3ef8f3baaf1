"""Makes a counterexample small."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def shrunk(items: Sequence[T], still_shows_it: Callable[[list[T]], bool]) -> list[T]:
    """A sublist that still shows the failure, and from which no single item can be removed."""
    kept, size = list(items), max(1, len(items) // 2)
    while True:
        before, start = len(kept), 0
        while start < len(kept):
            fewer = kept[:start] + kept[start + size :]
            if still_shows_it(fewer):
                kept = fewer
            else:
                start += size
        if size == 1 and len(kept) == before:
            return kept
        size = max(1, size // 2)
