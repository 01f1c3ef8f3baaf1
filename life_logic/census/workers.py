"""Hands batches to workers, a few at a time, and takes each one's tally exactly once.

Tallies may be added up only if they come from the same code, or *edition*. The version number is
not enough. It is read from the disk, while a process keeps the modules and rule files that it
loaded before an upgrade. Nor does it change with an edit.
"""

import socket
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Protocol

from life_logic import resources
from life_logic.census.batch import Batch, Tally
from life_logic.errors import LifeLogicError
from life_logic.memory_tuning import keeping_freed_memory
from life_logic.progress import heartbeat

_BATCHES_A_WORKER = 2  # so that no worker waits for its next batch
_SECONDS_OF_WAITING = 0.1
_MOST_LOSSES = 3

DISTRIBUTION = "life-logic"


class Workers(Protocol):
    def count(self) -> int:
        """How many batches the workers can run at once, at present."""

    def submit(self, batch: Batch) -> Future[str]:
        """Have a worker call `work` on the batch."""

    def is_a_loss(self, error: BaseException) -> bool:
        """Whether this error means that the batch's worker was lost."""


def work(batch: str, edition: str) -> str:
    """A worker's entry point: takes a batch as JSON, and returns its tally as JSON."""
    _check_worker(edition)
    resources.require_extra("A worker", "llvmlite")
    from life_logic.census.tallying import tally_of

    with keeping_freed_memory():
        tally = tally_of(Batch.read(batch))
    _check_worker(edition)  # again, since the batch may have loaded more modules and rule files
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


# Editions.


def our_edition() -> str:
    """The version, and a digest of the code and the rule files. Workers must have the same."""
    edition = _running_edition()
    if edition is None:
        raise LifeLogicError(
            "The files of life-logic have changed since this process loaded it, so its workers "
            "would run other code. Start it again."
        )
    return edition


def _check_worker(wanted: str) -> None:
    """Raise LifeLogicError unless this process runs the wanted edition."""
    edition, who = _running_edition(), f"A worker on {socket.gethostname()}"
    if edition == wanted:
        return
    if edition is None:
        raise LifeLogicError(
            f"{who} still runs the life-logic that it loaded before the files there changed. "
            "Restart it."
        )
    its_version, wanted_version = edition.split()[0], wanted.split()[0]
    if its_version != wanted_version:
        raise another_version(who, its_version, wanted_version)
    raise another_version(who, edition, wanted)


def another_version(who: str, theirs: str | None, ours: str) -> LifeLogicError:
    has = f"life-logic {theirs}" if theirs else "no life-logic"
    return LifeLogicError(
        f"{who} has {has}, and this is {ours}. Install the same version there, and restart it."
    )


def _running_edition() -> str | None:
    """This process's edition, or None if the files have changed since it loaded them."""
    try:
        loaded = _loaded_edition()
        return loaded if loaded == _edition_on_disk(_times_of_change()) else None
    except FileNotFoundError:  # an upgrade is under way
        return None


@cache
def _loaded_edition() -> str | None:
    """The edition on disk, or None if a file has changed since the package was imported."""
    times = _times_of_change()
    now = time.time()  # a later time comes from a file server whose clock is ahead
    if any(resources.IMPORTED_AT < changed <= now for changed in times):
        return None
    return _edition_on_disk(times)


def _times_of_change() -> tuple[float, ...]:
    return tuple(path.stat().st_ctime for path in _files())


@lru_cache(maxsize=1)
def _edition_on_disk(times_of_change: tuple[float, ...]) -> str:
    """Hashes the files. The argument is only the cache key, so that a change forces a new hash."""
    return f"{version(DISTRIBUTION)} (code {resources.digest_of(_files())[:16]})"


@cache
def _files() -> list[Path]:
    rules = [*resources.RULES.rglob("*.dl"), *resources.RULES.glob("*.toml")]
    return [*sorted(resources.PACKAGE.rglob("*.py")), *sorted(rules)]
