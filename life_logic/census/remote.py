"""Workers on a Dask cluster. Dask assigns the batches, and reruns those of a lost worker."""

import time
from concurrent.futures import CancelledError, Future
from importlib.metadata import version

from distributed import Client, KilledWorker

from life_logic.census.batch import Batch
from life_logic.census.edition import DISTRIBUTION, another_version, our_edition
from life_logic.census.workers import work
from life_logic.errors import LifeLogicError
from life_logic.progress import notify

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_COUNTS = 2


class DaskWorkers:
    def __init__(self, address: str) -> None:
        self._address, self._version = address, version(DISTRIBUTION)
        self._edition = our_edition()
        try:
            self._client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise LifeLogicError(
                f"Cannot reach a Dask scheduler at {address}: {error}. Give the address that "
                "`dask scheduler` printed, such as tcp://127.0.0.1:8786."
            ) from None
        self._executor = self._client.get_executor(pure=False)
        self._threads: dict[str, int] = {}
        self._count_again_at = 0.0

    def check_scheduler(self) -> None:
        """Check the scheduler's version of life-logic, which it imports to unpack each task."""
        try:
            theirs = self._client.run_on_scheduler(version, DISTRIBUTION)
        except ImportError:
            theirs = None
        except OSError:
            raise self._lost() from None
        if theirs != self._version:
            raise another_version(f"The scheduler at {self._address}", theirs, self._version)

    def count(self) -> int:
        """The number of worker threads. Also checks the version of each worker that has joined."""
        if time.monotonic() >= self._count_again_at:
            self._check_connection()
            try:
                threads = self._client.nthreads()
                if new := sorted(threads.keys() - self._threads.keys()):
                    self._check_versions(new)
            except OSError:
                raise self._lost() from None
            if not threads and (self._threads or not self._count_again_at):
                notify(f"The scheduler at {self._address} has no workers. Waiting for some.")
            self._threads = threads
            self._count_again_at = time.monotonic() + _SECONDS_BETWEEN_COUNTS
        return sum(self._threads.values())

    def submit(self, batch: Batch) -> Future[str]:
        self._check_connection()
        future: Future[str] = self._executor.submit(work, batch.written(), self._edition)
        return future

    def is_a_loss(self, error: BaseException) -> bool:
        if isinstance(error, ImportError):  # from a worker that joined since the last count
            self._check_versions(list(self._client.nthreads()))
        return isinstance(error, KilledWorker | CancelledError)

    def close(self) -> None:
        """Disconnect. The scheduler then drops this client's batches."""
        self._client.close()

    def _check_versions(self, workers: list[str]) -> None:
        # `version` is from the standard library, so any worker can run it. Each batch also checks
        # that the worker runs the code it has installed.
        answers = self._client.run(version, DISTRIBUTION, workers=workers, on_error="return")
        for worker, answer in answers.items():
            if answer != self._version and not isinstance(answer, OSError):  # or it has just left
                theirs = answer if isinstance(answer, str) else None
                raise another_version(f"The worker {worker}", theirs, self._version)

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> LifeLogicError:
        return LifeLogicError(
            f"The scheduler at {self._address} has gone. Start it again, and repeat the command: "
            "with a store, it goes on from here."
        )
