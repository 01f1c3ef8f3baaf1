"""Hands batches to workers, a few at a time, and takes each one's tally exactly once."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from itertools import islice
from typing import Protocol

from life_logic import resources
from life_logic.census.batch import Batch, Tally
from life_logic.census.edition import check_worker, our_edition
from life_logic.errors import LifeLogicError
from life_logic.memory_tuning import keeping_freed_memory
from life_logic.progress import heartbeat

_BATCHES_A_WORKER = 2  # so that no worker waits for its next batch
_SECONDS_OF_WAITING = 0.1
_MOST_LOSSES = 3


class Workers(Protocol):
    def count(self) -> int:
        """How many batches the workers can run at once, at present."""

    def submit(self, batch: Batch) -> Future[str]:
        """Have a worker call `work` on the batch."""

    def is_a_loss(self, error: BaseException) -> bool:
        """Whether this error means that the batch's worker was lost."""


def work(batch: str, edition: str) -> str:
    """A worker's entry point: takes a batch as JSON, and returns its tally as JSON."""
    check_worker(edition)
    resources.require_extra("A worker", "llvmlite")
    from life_logic.census.tallying import tally_of

    with keeping_freed_memory():
        tally = tally_of(Batch.read(batch))
    check_worker(edition)  # again, since the batch may have loaded more modules and rule files
    return tally.written()


def tallies_from(workers: Workers, batches: Iterator[Batch]) -> Iterator[tuple[Batch, Tally]]:
    """Yields each batch with its tally, in order of completion. Lost batches are resubmitted."""
    under_way: dict[Future[str], tuple[Batch, int]] = {}
    while True:
        room = _BATCHES_A_WORKER * max(1, workers.count()) - len(under_way)
        under_way |= {workers.submit(one): (one, 0) for one in islice(batches, max(0, room))}
        if not under_way:
            return
        heartbeat()
        finished, _ = wait(under_way, _SECONDS_OF_WAITING, FIRST_COMPLETED)
        for future in finished:
            batch, losses = under_way.pop(future)
            try:
                written = future.result()
            except Exception as error:
                if not workers.is_a_loss(error):
                    raise
                if losses == _MOST_LOSSES:
                    raise _keeps_dying(batch) from None
                under_way[workers.submit(batch)] = batch, losses + 1
            else:
                yield batch, Tally.read(written)


def _keeps_dying(batch: Batch) -> LifeLogicError:
    return LifeLogicError(
        f"Workers keep dying on the batch from soup {batch.specification.seed_of(batch.first)} of "
        f"{batch.rule}, perhaps for lack of memory. Use fewer workers on a machine."
    )


class LocalWorkers:
    """Workers on this machine."""

    def __init__(self, count: int) -> None:
        from life_logic.processes import ProcessPool  # a census of one batch needs no loky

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
