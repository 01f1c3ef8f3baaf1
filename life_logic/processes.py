"""A pool of worker processes on this machine. No other module imports loky."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from typing import TypeVar

import loky

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 0.2


class ProcessPool:
    """One lost worker breaks all of the pool's work. The next submission starts a new pool."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = self._new_pool()

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        while True:
            with suppress(BrokenExecutor), _deaf_to_ctrl_c():
                future: Future[T] = self._pool.submit(function, *arguments)
                return future
            self.restart()

    def restart(self) -> None:
        self.close()
        self._pool = self._new_pool()

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)

    def _new_pool(self) -> loky.ProcessPoolExecutor:
        return loky.ProcessPoolExecutor(
            self._count,
            initializer=_serve,
            initargs=(os.getpid(),),
            env={"OPENBLAS_NUM_THREADS": "1"},
        )


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes that start inside inherit this, and so print no traceback while they start up."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # or starting it would undo the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends if that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    # On Windows a process keeps its parent's number for good, and a launcher may stand between.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
