"""Workers on this machine: a pool of processes that loky looks after."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker

import loky

from life_logic.censuses.edition import our_edition
from life_logic.censuses.recipe import Batch
from life_logic.censuses.workers import work

_SECONDS_BETWEEN_LOOKS = 0.2


class LocalWorkers:
    def __init__(self, count: int) -> None:
        self._count, self._edition = count, our_edition()
        self._pool = self._new_pool()

    def count(self) -> int:
        return self._count

    def submit(self, batch: Batch) -> Future[str]:
        while True:
            with suppress(BrokenExecutor), _deaf_to_ctrl_c():
                future: Future[str] = self._pool.submit(work, batch.written(), self._edition)
                return future
            self.close()  # one lost worker breaks the whole pool
            self._pool = self._new_pool()

    def is_a_loss(self, error: BaseException) -> bool:
        return isinstance(error, BrokenExecutor)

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
