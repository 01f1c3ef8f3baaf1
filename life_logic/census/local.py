"""Workers on this machine."""

from concurrent.futures import BrokenExecutor, Future

from life_logic.census.edition import our_edition
from life_logic.census.specification import Batch
from life_logic.census.workers import work
from life_logic.processes import ProcessPool


class LocalWorkers:
    def __init__(self, count: int) -> None:
        self._count, self._edition = count, our_edition()
        self._pool = ProcessPool(count)

    def count(self) -> int:
        return self._count

    def submit(self, batch: Batch) -> Future[str]:
        return self._pool.submit(work, batch.written(), self._edition)

    def is_a_loss(self, error: BaseException) -> bool:
        return isinstance(error, BrokenExecutor)

    def close(self) -> None:
        self._pool.close()
