"""The edition: which code a process runs. Only tallies from the same edition may be added up.

The version number is not enough. It is read from the disk, while a process keeps the modules and
rule files that it loaded before an upgrade. Nor does it change with an edit.
"""

import socket
import time
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path

from life_logic import resources
from life_logic.errors import LifeLogicError

DISTRIBUTION = "life-logic"


def our_edition() -> str:
    """The version, and a digest of the code and the rule files. Workers must have the same."""
    edition = _running_edition()
    if edition is None:
        raise LifeLogicError(
            "The files of life-logic have changed since this process loaded it, so its workers "
            "would run other code. Start it again."
        )
    return edition


def check_worker(wanted: str) -> None:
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
