"""Keeps Python's garbage collector from going through the imports over and over."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def starting_up() -> Iterator[None]:
    """For work that makes many lasting objects and little garbage."""
    gc.disable()
    try:
        yield
    finally:
        # This moves them to the oldest generation, which is seldom looked at, at no cost.
        gc.freeze()
        gc.unfreeze()
        gc.enable()
