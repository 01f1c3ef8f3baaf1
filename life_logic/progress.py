"""How long work tells a front end what it is doing. The core itself never prints."""

import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from life_logic.errors import TimeLimitError


def _warn(notice: str) -> None:
    warnings.warn(notice, stacklevel=4)


class _Listener(NamedTuple):
    on_heartbeat: Callable[[], None] | None = None
    on_generation: Callable[[int], None] | None = None
    on_notice: Callable[[str], None] = _warn


_NOBODY = _Listener()
_listener = ContextVar("listener", default=_NOBODY)


@contextmanager
def listening(**callbacks: Callable[..., Any]) -> Iterator[None]:
    """Have on_heartbeat, on_generation or on_notice called. To cancel the work, raise in one."""
    token = _listener.set(_listener.get()._replace(**callbacks))
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Makes the first heartbeat after so long raise a TimeLimitError."""
    deadline, outer = time.monotonic() + seconds, _listener.get().on_heartbeat

    def check() -> None:
        if outer:
            outer()
        if time.monotonic() > deadline:
            raise TimeLimitError(f"The time limit of {seconds:g} s ran out.")

    with listening(on_heartbeat=check):
        yield


def heartbeat() -> None:
    """Long work calls this often."""
    if on_heartbeat := _listener.get().on_heartbeat:
        on_heartbeat()


def wants_generations() -> bool:
    """Whether anyone is waiting to hear how far a run has got."""
    return _listener.get().on_generation is not None


def report_generations(done: int) -> None:
    if on_generation := _listener.get().on_generation:
        on_generation(done)


def notify(*notices: str) -> None:
    """Tell the user something that is not a result. In Python it is a warning."""
    for notice in notices:
        _listener.get().on_notice(notice)
