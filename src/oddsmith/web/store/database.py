"""The store's SQLite file. Several servers may have it open at once, so whatever they share is settled here."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs

from oddsmith.core.errors import InputError
from oddsmith.core.storage.files import reason_of
from oddsmith.core.storage.records import check_version

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Odds")  # marks the file as ours
FILE_NAME = "oddsmith.sqlite3"
MAX_BYTES = 1_000_000_000  # with the runs' files
BUSY_SECONDS = 10  # to wait while another server writes

# Times are seconds since 1970. A column that holds a list or a record holds it as JSON.
_SCHEMA = [
    """CREATE TABLE games (
        id TEXT PRIMARY KEY,
        kind TEXT NOT NULL,
        name TEXT NOT NULL,       -- of its rules
        title TEXT NOT NULL,      -- the user's own, or empty
        players TEXT NOT NULL,
        main INTEGER NOT NULL,    -- the position that ends the main line
        at INTEGER NOT NULL,      -- the position that was left
        played REAL NOT NULL,
        request TEXT NOT NULL     -- that opened it, with the seed
    )""",
    """CREATE TABLE moves (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,  -- of the position that it leads to
        parent INTEGER NOT NULL,
        move TEXT NOT NULL,
        bets TEXT NOT NULL,
        search TEXT NOT NULL,     -- behind it if a bot chose it, and else null
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID""",
    """CREATE TABLE runs (
        id TEXT PRIMARY KEY,
        digest TEXT NOT NULL,     -- of the request as it came
        process INTEGER,          -- the last that worked on it
        fields TEXT NOT NULL      -- as the API gives them
    )""",
    """CREATE TABLE sittings (
        id TEXT PRIMARY KEY,
        drill TEXT NOT NULL,
        subject TEXT NOT NULL,    -- what is practised, so that its mistakes can come back
        title TEXT NOT NULL,
        started REAL NOT NULL,
        request TEXT NOT NULL
    )""",
    "CREATE INDEX sittings_by_subject ON sittings (subject, drill)",
    """CREATE TABLE questions (
        sitting TEXT NOT NULL REFERENCES sittings ON DELETE CASCADE,
        number INTEGER NOT NULL,
        item TEXT NOT NULL,       -- what it is about
        given TEXT,               -- this and the next two are null until it is answered
        is_right INTEGER,
        cost REAL,                -- in money an hour
        PRIMARY KEY (sitting, number)
    ) WITHOUT ROWID""",
]


def usual_folder() -> Path:
    return platformdirs.user_data_path("oddsmith", appauthor=False)


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.path = self.folder / FILE_NAME
        self.runs_folder = self.folder / "runs"  # a trained player is a file that its own process rewrites
        self._lock = threading.RLock()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot keep data in {folder}: {reason_of(error)}. Choose another --data.") from None
        with self._naming_failure():
            if self.path.exists():
                self._check()
            self._connection = self._connect("rwc")
            self._set_up()

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        """Run one statement. Outside a transaction, what it changes is kept at once."""
        with self._lock, self._naming_failure():
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing of what is done within it is kept, and no other server writes meanwhile."""
        with self._lock, self._naming_failure(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def decoded(self, column: str) -> Any:
        """One that holds JSON. SQLite checks the shape of its file, but not what a column says."""
        try:
            return json.loads(column)
        except (ValueError, TypeError):
            raise self._damaged("it is damaged") from None

    def bytes_used(self) -> int:
        (pages,) = self.rows("SELECT * FROM pragma_page_count, pragma_freelist_count, pragma_page_size")
        used = (pages["page_count"] - pages["freelist_count"]) * pages["page_size"]
        for file in self.runs_folder.glob("*/*"):
            with suppress(OSError):  # a run may just have replaced it
                used += file.stat().st_size
        return used

    def check_room(self) -> None:
        """Before something new is begun. What has begun may always be finished."""
        if self.bytes_used() >= MAX_BYTES:
            limit = f"{MAX_BYTES / 1e9:g} GB"
            raise InputError(f"The data folder is at its limit of {limit}. Delete some runs or games in the Library.")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _connect(self, mode: str) -> sqlite3.Connection:
        address = f"{self.path.as_uri()}?mode={mode}"
        connection = sqlite3.connect(
            address, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        connection.row_factory = sqlite3.Row
        return connection

    def _check(self) -> None:
        """Refuse a file that is damaged, foreign or newer, without changing it."""
        # As it closes, a writer folds a leftover log into the file, and a mere reader leaves a new log behind.
        has_a_log = Path(f"{self.path}-wal").exists()
        with closing(self._connect("ro" if has_a_log else "rw")) as connection:
            marks = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
            owner, version, tables = connection.execute(marks).fetchone()
            if tables and owner != APPLICATION_ID:
                raise self._damaged("it is another program's database")
            check_version(self.path, version, FORMAT_VERSION)
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise self._damaged("it is damaged")

    def _set_up(self) -> None:
        with self.transaction():
            (header,) = self.rows("PRAGMA user_version")
            if not header["user_version"]:
                for statement in _SCHEMA:
                    self.rows(statement)
                self.rows(f"PRAGMA application_id = {APPLICATION_ID}")
                self.rows(f"PRAGMA user_version = {FORMAT_VERSION}")
        # With a write-ahead log a commit waits for no disk, and still outlives the process.
        with suppress(sqlite3.OperationalError):  # another server is making the same lasting change
            self._connection.execute("PRAGMA journal_mode = WAL")
        self.rows("PRAGMA synchronous = NORMAL")
        self.rows("PRAGMA foreign_keys = ON")

    def _damaged(self, why: str) -> InputError:
        fix = "It is left as it is. Restore it, move it away, or choose another --data."
        return InputError(f"Cannot use {self.path}: {why}. {fix}")

    @contextmanager
    def _naming_failure(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.IntegrityError:
            raise InputError("That has just been deleted elsewhere. Start another.") from None
        except sqlite3.OperationalError as error:
            fix = "Check the disk, or choose another --data."
            raise InputError(f"Cannot use {self.path}: {error}. {fix}") from None
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            raise self._damaged("it is damaged") from None
