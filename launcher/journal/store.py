"""The journal's SQLite file, which stores rows as bytes. "The log" is SQLite's `-wal` file."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from launcher.errors import LauncherError
from launcher.journal.frames import DamagedRowError, Row, Save, read_row
from launcher.journal.upgrades import FORMAT
from launcher.platforms import system

READ_LOCK_TIMEOUT_S = 0.5
_WRITE_LOCK_TIMEOUT_S = 0.05
_CHECKPOINT_AFTER_WRITES = 400
_SMALLEST_FILE_BYTES = 512
_NO_ROOM_FOR_THE_INDEX = (sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE)
_ALL_ENTRIES = "SELECT id, body FROM entries ORDER BY id"
# The table `standing` has one row, which is the machine's state.
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE entries (id INTEGER PRIMARY KEY, body BLOB NOT NULL);
    CREATE TABLE standing (id INTEGER PRIMARY KEY, body BLOB NOT NULL);
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""


class NewerJournalError(LauncherError):
    """A later release wrote this journal."""

    code = "config"


def is_damage(error: Exception) -> bool:
    """Whether the error means a damaged file, and not a full, read-only or failing disk."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    broken = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
    return not isinstance(error, OSError) and code in broken


def connect_read_only(
    path: Path, *, with_log: bool = True, wait: bool = True
) -> sqlite3.Connection:
    """Open a connection that changes neither the file nor its log, even on a full disk."""
    if not path.exists() or path.stat().st_size < _SMALLEST_FILE_BYTES:
        # SQLite would take such a file for a new one, and delete its log.
        raise DamagedRowError("it is cut short")
    uri = f"{path.absolute().as_uri()}?mode=ro"
    if not (with_log and Path(f"{path}-wal").exists()):
        return sqlite3.connect(f"{uri}&immutable=1", uri=True, check_same_thread=False)
    if os.access(path.parent, os.W_OK):
        timeout_s = READ_LOCK_TIMEOUT_S if wait else 0
        database = sqlite3.connect(uri, timeout=timeout_s, uri=True, check_same_thread=False)
        try:
            database.execute("PRAGMA user_version")
        except sqlite3.Error as error:
            database.close()
            if error.sqlite_errorcode not in _NO_ROOM_FOR_THE_INDEX:
                raise
        else:
            return database
    # The log's index cannot be written to the disk. Without locks, SQLite keeps it in memory.
    database = sqlite3.connect(f"{uri}&vfs=unix-none", uri=True, check_same_thread=False)
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    return database


def file_id(path: Path) -> tuple[int, int] | None:
    """The device and inode, which change if the file is replaced. None if there is no file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_dev, status.st_ino


class Store:
    """An open journal file. A `write` survives a kill, and after `sync` also a power cut."""

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        """With no path, the store is kept in memory."""
        self.path, self.read_only = path, read_only
        self._log, self._writes = Path(f"{path}-wal"), 0
        self._database = (
            connect_read_only(path)
            if path and read_only
            else sqlite3.connect(
                path or ":memory:", timeout=_WRITE_LOCK_TIMEOUT_S, check_same_thread=False
            )
        )
        try:
            self._prepare()
            self.file_id = file_id(path) if path else None
            self.log_id = file_id(self._log) if path and not read_only else None
        except BaseException:
            self._database.close()
            raise

    def is_in_place(self) -> bool:
        """False if it is in memory, or if its file or its log was moved, replaced or deleted."""
        return not self.is_moved() and (self.read_only or file_id(self._log) == self.log_id)

    def is_moved(self) -> bool:
        """Whether its file can no longer be reached by its name."""
        try:
            return self.path is None or file_id(self.path) != self.file_id
        except OSError:
            return True

    def machine_state(self) -> Row | None:
        return self._fetch("SELECT body FROM standing")

    def entry_before(self, entry_id: int) -> Row | None:
        return self._fetch("SELECT body FROM entries WHERE id < ? ORDER BY id DESC", entry_id)

    def all_entries(self) -> Iterator[tuple[int, bytes]]:
        """A snapshot of every id and body. Any thread may iterate it while writing goes on."""
        if self.is_blank:
            return iter(())
        if not (self.path and self.is_in_place()):  # The file cannot be opened by name.
            return iter(self._database.execute(_ALL_ENTRIES).fetchall())
        database = connect_read_only(self.path)
        cursor = database.execute(_ALL_ENTRIES)  # Its transaction begins here.

        def rows() -> Iterator[tuple[int, bytes]]:
            with closing(database):
                yield from cursor

        return rows()

    def size_bytes(self) -> int:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(self._database.execute(query).fetchone()[0])

    def copy_to(self, path: Path) -> None:
        """Write the whole store to a new file, and sync that file."""
        _copy_database(self._database, path)

    def write(self, save: Save) -> None:
        with self._database as database:
            database.execute("DELETE FROM entries WHERE id > ?", (save.top_id,))
            database.executemany("REPLACE INTO entries VALUES (?, ?)", save.entries.items())
            database.execute("REPLACE INTO standing VALUES (1, ?)", (save.machine_state,))
        self._writes += 1

    def sync(self) -> None:
        if self.path is None or self.read_only:
            return
        system.sync(self._log)
        if self._writes >= _CHECKPOINT_AFTER_WRITES:
            self._database.execute("PRAGMA wal_checkpoint")
            self._writes = 0

    def set_lock_timeout(self, seconds: float) -> None:
        with suppress(sqlite3.Error):
            self._database.execute(f"PRAGMA busy_timeout = {round(seconds * 1000)}")

    def check(self) -> None:
        """Read the whole file, and raise if it is damaged. Any thread may call this."""
        if self.path is None:
            return
        with closing(connect_read_only(self.path)) as db:
            if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise DamagedRowError("it fails SQLite's check")

    def close(self) -> None:
        with suppress(sqlite3.Error):
            self._database.close()

    def _prepare(self) -> None:
        execute = self._database.execute
        (version,) = execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise NewerJournalError(
                f"{self.path} has format {version}, and this release reads up to "
                f"{FORMAT}: upgrade Launcher, or move that file away"
            )
        if version < 1 and execute("SELECT 1 FROM sqlite_master").fetchone():
            raise DamagedRowError("it is not a Launcher journal")
        self.is_blank = version < 1
        if self.read_only:
            return
        for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "wal_autocheckpoint = 0"):
            execute(f"PRAGMA {pragma}")
        if self.is_blank:
            self._database.executescript(_SCHEMA)
            self.is_blank = False
        # Each row is upgraded as it is read, so this transaction is the whole migration.
        with self._database:
            execute("BEGIN IMMEDIATE")
            if self.path and 0 < version < FORMAT:
                with closing(connect_read_only(self.path)) as older:
                    keep_copy(older, self.path, version)
            execute(f"PRAGMA user_version = {FORMAT}")  # This also tests that writing works.

    def _fetch(self, query: str, *values: int) -> Row | None:
        if self.is_blank:
            return None
        found = self._database.execute(f"{query} LIMIT 1", values).fetchall()
        return read_row(found[0][0]) if found else None


def keep_copy(database: sqlite3.Connection, path: Path, old_format: int) -> None:
    """Copy a journal before it is migrated. The copy gets its name once it is whole and synced."""
    copy = path.with_name(f"{path.name}.format-{old_format}")
    draft = copy.with_name(f"{copy.name}.new")
    draft.unlink(missing_ok=True)
    require_room(path.parent, size_bytes(path))
    try:
        _copy_database(database, draft)
        system.replace(draft, copy)
        system.sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _copy_database(database: sqlite3.Connection, path: Path) -> None:
    with closing(sqlite3.connect(path)) as target:
        target.execute("PRAGMA journal_mode = OFF")
        database.backup(target)
    system.sync(path)


def require_room(folder: Path, needed_bytes: int) -> None:
    """Raise if a copy would not fit. Without this, each retry would fill the disk."""
    if shutil.disk_usage(folder).free < needed_bytes:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def size_bytes(path: Path) -> int:
    """The size of the journal together with SQLite's log."""
    files = path, Path(f"{path}-wal")
    return sum(file.stat().st_size for file in files if os.access(file, os.F_OK))
