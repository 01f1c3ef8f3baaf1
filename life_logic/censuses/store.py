"""Finished batches, kept in SQLite. Each is committed whole, so a killed run loses none of them."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from life_logic.censuses.recipe import Batch
from life_logic.censuses.tally import Tally
from life_logic.errors import LifeLogicError
from life_logic.wording import option

APPLICATION_ID = int.from_bytes(b"LLcs")
VERSION = 1
"""Raise it with any change to the tables, or to what becomes of a soup."""

_TABLES = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE batches (rule TEXT, first INTEGER, count INTEGER, tally TEXT NOT NULL, "
    "PRIMARY KEY (rule, first, count))",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)
_SECONDS_FOR_A_LOCK = 30


class Kept(NamedTuple):
    first: int
    tally: Tally


class Store:
    def __init__(self, connection: sqlite3.Connection, path: str) -> None:
        self._connection, self._path = connection, path

    def next_kept(self, rule: str, start: int, end: int) -> Kept | None:
        """The first batch that lies within these soups; of several there, the largest."""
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
            f"The store {self._path} is damaged, in the batch from soup {first}. Use another file."
        )

    def keep(self, batch: Batch, tally: Tally) -> None:
        # Another run on the same file may have got there first, with the same result.
        self._connection.execute(
            "INSERT OR IGNORE INTO batches VALUES (?, ?, ?, ?)",
            (batch.rule, batch.first, batch.count, tally.written()),
        )


@contextmanager
def opened(path: str, settings: Mapping[str, str]) -> Iterator[Store]:
    """The store in a file, which is made if need be. One with other settings is refused."""
    try:
        # An absolute path, since SQLite gives some names a meaning of its own.
        file = Path(path).absolute()
        with closing(
            sqlite3.connect(file, _SECONDS_FOR_A_LOCK, isolation_level=None)
        ) as connection:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                _prepare(connection, path, settings)
            yield Store(connection, path)
    except sqlite3.Error as error:
        raise LifeLogicError(
            f"Cannot use {path} as a store: {error}. Give {option('store')} another file."
        ) from None


def _prepare(connection: sqlite3.Connection, path: str, settings: Mapping[str, str]) -> None:
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    (tables,) = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
    other_file = f"give {option('store')} another file"
    if not (application or version or tables):
        for statement in _TABLES:
            connection.execute(statement)
        connection.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())
    elif application != APPLICATION_ID:
        raise LifeLogicError(f"{path} is a database, but not the store of a census: {other_file}.")
    elif version != VERSION:
        raise LifeLogicError(
            f"The store {path} has format version {version}, and this life-logic reads version "
            f"{VERSION}. Use the life-logic that made it, or {other_file}."
        )
    kept = dict(connection.execute("SELECT name, value FROM settings"))
    for name, value in settings.items():
        if kept.get(name) != value:
            made = f"with {name} {kept.get(name)}, and not {value}"
            if name == "clauses":
                made = "under another program: its clauses differ"
            raise LifeLogicError(
                f"The store {path} was made {made}. Use the same, or {other_file}."
            )
