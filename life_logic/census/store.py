"""Finished batches, kept in SQLite. Each is committed whole, so a killed run loses none of them.

The store is in write-ahead mode, so readers do not block writes. If it is locked anyway, the census
goes on, and its batches are written once the lock is released.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from life_logic.census.batch import Batch, Tally
from life_logic.errors import LifeLogicError
from life_logic.progress import notify
from life_logic.wording import counted, option

APPLICATION_ID = int.from_bytes(b"LLcs")
VERSION = 2
"""The store's format version. Increase it whenever the tables or a soup's outcome change."""

_TABLES = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE batches (rule TEXT, first INTEGER, count INTEGER, tally TEXT NOT NULL, "
    "PRIMARY KEY (rule, first, count))",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)
_SECONDS_TO_READ, _SECONDS_TO_WRITE, _SECONDS_AT_THE_END = 30, 0.1, 5
"""How long a lock is waited for."""


class Kept(NamedTuple):
    first: int
    tally: Tally


class Store:
    def __init__(self, connection: sqlite3.Connection, path: str) -> None:
        self._connection, self._path = connection, path
        self._waiting: list[tuple[str, int, int, str]] = []
        """The rows not yet written, because the store was locked."""

    @property
    def version(self) -> int:
        return int(self._connection.execute("PRAGMA user_version").fetchone()[0])

    def next_kept(self, rule: str, start: int, end: int) -> Kept | None:
        """The first stored batch within soups `start` to `end`, or None. The largest wins a tie."""
        row = self._connection.execute(
            "SELECT first, count, tally FROM batches WHERE rule = ?1 AND first = "
            "(SELECT min(first) FROM batches WHERE rule = ?1 AND first >= ?2 AND first < ?3 "
            "AND first + count <= ?3) AND first + count <= ?3 ORDER BY count DESC LIMIT 1",
            (rule, start, end),
        ).fetchone()
        if row is None:
            return None
        first, count, text = row
        with suppress(ValueError, TypeError, AttributeError):
            if (tally := Tally.read(text)).soups == count > 0:
                return Kept(first, tally)
        raise LifeLogicError(
            f"The store {self._path} is damaged, in the batch from soup {first}. To have that "
            "one run again, give sqlite3 this: "
            f"DELETE FROM batches WHERE rule = '{rule}' AND first = {first};"
        )

    def keep(self, batch: Batch, tally: Tally) -> None:
        self._waiting.append((batch.rule, batch.first, batch.count, tally.written()))
        self._write(_SECONDS_TO_WRITE)

    def finish(self) -> None:
        if self._waiting:
            self._write(_SECONDS_AT_THE_END)
        if soups := sum(count for _, _, count, _ in self._waiting):
            notify(
                f"Another program has locked the store {self._path}. It keeps what it had, but "
                f"not the last {counted(soups, 'soup')}: the same command runs those again."
            )

    def _write(self, seconds: float) -> None:
        """Commit the waiting rows. They keep waiting if the store stays locked for `seconds`."""
        connection = self._connection
        connection.execute(f"PRAGMA busy_timeout = {round(1000 * seconds)}")
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                # Another run on the same file may have got there first, with the same result.
                connection.executemany(
                    "INSERT OR IGNORE INTO batches VALUES (?, ?, ?, ?)", self._waiting
                )
            self._waiting.clear()
        except sqlite3.Error as error:
            if not _is_a_lock(error):
                self._waiting.clear()
                raise LifeLogicError(
                    f"Cannot write to the store {self._path}: {error}. It keeps what it had. Mend "
                    "that, and repeat the command."
                ) from None


@contextmanager
def opened(path: str, settings: Mapping[str, str]) -> Iterator[Store]:
    """Open or create the store at `path`. Raises LifeLogicError if its settings differ."""
    try:
        # An absolute path, since SQLite gives some names a meaning of its own.
        file = Path(path).absolute()
        with closing(sqlite3.connect(file, _SECONDS_TO_READ, isolation_level=None)) as connection:
            with connection:
                # Only a new store needs the lock for writing.
                connection.execute("BEGIN IMMEDIATE" if _is_blank(connection) else "BEGIN")
                _prepare(connection, path, settings)
            store = Store(connection, path)
            try:
                yield store
            finally:
                store.finish()
    except sqlite3.Error as error:
        if _is_a_lock(error):
            raise LifeLogicError(
                f"Another program has locked the store {path}. Close that, and repeat the command: "
                "the store keeps what it has."
            ) from None
        raise LifeLogicError(
            f"Cannot use {path} as a store: {error}. Give {option('store')} another file."
        ) from None


def _is_a_lock(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))


def _is_blank(connection: sqlite3.Connection) -> bool:
    questions = "PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master"
    return not any(connection.execute(question).fetchone()[0] for question in questions)


def _prepare(connection: sqlite3.Connection, path: str, settings: Mapping[str, str]) -> None:
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    other_file = f"give {option('store')} another file"
    if _is_blank(connection):
        for statement in _TABLES:
            connection.execute(statement)
        connection.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())
    elif application != APPLICATION_ID:
        raise LifeLogicError(f"{path} is a database, but not the store of a census: {other_file}.")
    elif not 1 <= version <= VERSION:
        raise LifeLogicError(
            f"The store {path} has format version {version}, and this life-logic reads up to "
            f"version {VERSION}. Use the life-logic that made it, or {other_file}."
        )
    kept = dict(connection.execute("SELECT name, value FROM settings"))
    if version == 1:  # version 1 also lists a Prolog clause's parts, which have no full stop
        whole = [line for line in kept.get("clauses", "").split("\n") if line.endswith(".")]
        kept["clauses"] = "\n".join(whole) or kept.get("clauses")
    for name, value in settings.items():
        if kept.get(name) != value:
            made = f"with {name} {kept.get(name)}, and not {value}"
            if name == "clauses":
                made = "under another program: its clauses differ"
            raise LifeLogicError(
                f"The store {path} was made {made}. Use the same, or {other_file}."
            )
