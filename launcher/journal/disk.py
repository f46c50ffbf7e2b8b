"""Keeping the journal usable when its disk is full, locked or damaged. All of this may block.

A damaged file is copied aside, and is then rebuilt from the rows that can still be read.
"""

import errno
import heapq
import os
import shutil
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from launcher.errors import LauncherError
from launcher.journal.frames import DamagedRowError, Row, Save, find_rows, frame, read_row
from launcher.journal.ram_log import RamLog
from launcher.journal.records import decode_machine_state
from launcher.journal.store import (
    NewerJournalError,
    Store,
    connect_read_only,
    file_id,
    is_damage,
    require_room,
    size_bytes,
)
from launcher.platforms import system
from rules.wording import Message

DISK_ERRORS = (sqlite3.Error, OSError, DamagedRowError, UnicodeError)
_CLOSING_LOCK_TIMEOUT_S = 3

_SUFFIXES = ("", "-wal")
_NO_STATE = read_row(frame({"top_id": 0}))


class Disk:
    """A `Store`, plus the backlog of saves that could not be written yet. Reads see both.

    Only one thread at a time may call its methods. Any thread may read its public attributes.
    """

    def __init__(self, path: Path | None, *, read_only: bool) -> None:
        self.path, self._read_only = path, read_only
        self.outbox: deque[Save] = deque()
        """Saves that are not in the backlog yet. Any thread may append to it."""
        self.unreadable: str | None = None
        """Why the file could not be read. The store is then an empty one in memory."""
        self.damage_warning: Message | None = None
        self._backlog: Save | None = None
        self.last_error: str | None = None
        """Why the last attempt to use the file failed."""
        self._replaced_warning: Message | None = None
        self._copied_file_id: tuple[int, int] | None = None  # This file may be overwritten.
        self._is_file_damaged = False
        self.written_serial = self.synced_serial = self.recoveries = 0
        self.store = self._open()
        if state := self.store.machine_state():
            self.written_serial = self.synced_serial = state.number("serial")

    @property
    def warnings(self) -> list[Message]:
        cause = self.last_error
        not_saved = Message("journal.not-saved", cause=cause) if cause else None
        return [*filter(None, (not_saved, self.damage_warning, self._replaced_warning))]

    @property
    def needs_retry(self) -> bool:
        return not self._read_only and self.last_error is not None

    def machine_state(self) -> Row | None:
        backlog = self._backlog
        return read_row(backlog.machine_state) if backlog else self.store.machine_state()

    def entry_before(self, entry_id: int) -> Row | None:
        waiting = self._backlog.entries if self._backlog else {}
        if entry_id - 1 in waiting:
            return read_row(waiting[entry_id - 1])
        for _ in range(2):
            try:
                found = self.store.entry_before(entry_id)
            except DISK_ERRORS as error:
                self.recover_or_warn(error)
            else:
                found_id = found.number("id") if found else 0
                newer = [number for number in waiting if found_id <= number < entry_id]
                return read_row(waiting[max(newer)]) if newer else found
        raise LauncherError(Message("error.journal"), "journal")

    def snapshot(self) -> tuple[Row | None, Iterator[bytes]]:
        """The machine's state, and an iterator over the entries that any thread may read."""
        backlog, stored = self._backlog, self.store.all_entries()
        waiting = sorted(backlog.entries.items()) if backlog else []
        if backlog:
            stored = (
                (number, body)
                for number, body in stored
                if number <= backlog.top_id and number not in backlog.entries
            )
        return self.machine_state(), (body for _, body in heapq.merge(stored, waiting))

    def add(self, save: Save) -> None:
        self._backlog = self._backlog.combined_with(save) if self._backlog else save

    def write_outbox(self) -> None:
        if self.outbox:
            while self.outbox:
                self.add(self.outbox.popleft())
            self.write()

    def write(self) -> bool:
        """Write the backlog so that it survives a kill, and return whether that worked."""
        if self._read_only:
            return False
        try:
            if self.path and not self.store.is_in_place():
                self._write_again(self.path)
            elif self.store.read_only:
                self._reopen()
            if self._backlog:
                self.store.write(self._backlog)
                self.written_serial, self._backlog = self._backlog.serial, None
        except DISK_ERRORS as error:
            self.recover_or_warn(error)
            return False
        except NewerJournalError as error:
            self.last_error = cause_of(error)
            return False
        return True

    def sync(self) -> None:
        """Write and sync the backlog, so that it survives a power cut."""
        if not self.write():
            return
        try:
            if self.synced_serial != self.written_serial:
                self.store.sync()
        except DISK_ERRORS as error:
            self.recover_or_warn(error)
        else:
            self.synced_serial, self.last_error = self.written_serial, None

    def sync_before_closing(self) -> None:
        self.store.set_lock_timeout(_CLOSING_LOCK_TIMEOUT_S)
        self.sync()

    def recover_or_warn(self, error: Exception) -> None:
        if is_damage(error) and self.store.path and not self.store.is_moved():
            self.store = self._recover(self.store.path, self.store)
            self.recoveries += 1
        else:
            self.last_error = cause_of(error)

    def _open(self) -> Store:
        path = self.path
        if path is None or (self._read_only and _is_missing(path)):
            return Store(None)
        is_new = _is_missing(path)
        try:
            _check_latest_save(path)
            return Store(path, read_only=self._read_only)
        except DISK_ERRORS as error:
            if is_damage(error):
                return self._recover(path, None)
            cause = error
        self.last_error = cause_of(cause)
        if is_new:
            delete_files(path)  # The next start would take half a file for a damaged one.
            return Store(None)
        try:
            _check_latest_save(path)
            return Store(path, read_only=True)
        except DISK_ERRORS:
            self.unreadable = self.last_error
            return Store(None)

    def _reopen(self) -> None:
        writable = Store(self.path)
        self.store.close()
        self.store = writable

    def _write_again(self, path: Path) -> None:
        """Write the whole store to `path`, keeping a copy of any other file that is there."""
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if file_id(path) not in (None, self.store.file_id, self._copied_file_id):
            self._set_aside(path)
        with _replacing(path) as draft:
            require_room(path.parent, self.store.size_bytes())
            self.store.copy_to(draft)
        self._copied_file_id, self._is_file_damaged = file_id(path), False
        self._reopen()
        self._copied_file_id = self.unreadable = None

    def _set_aside(self, path: Path) -> Path:
        if self._is_file_damaged:
            aside = _copy_aside(path, "damaged")
            self.damage_warning = Message("journal.set-aside", file=aside.name)
        else:
            is_our_log = file_id(Path(f"{path}-wal")) == self.store.log_id
            aside = _copy_aside(path, "replaced", with_log=not is_our_log)
            self._replaced_warning = Message("journal.replaced", file=aside.name)
        self._copied_file_id = file_id(path)
        return aside

    def _recover(self, path: Path, open_store: Store | None) -> Store:
        """Rebuild a damaged file. On a full disk, recover into memory until `write` works."""
        self.damage_warning, self._is_file_damaged = Message("journal.damaged"), True
        source = path
        if not self._read_only:
            try:
                source = self._set_aside(path)
                if open_store:
                    open_store.close()
                # After a crash in here, the damaged file is still there, and this runs again.
                with _replacing(path) as draft, closing(Store(draft)) as rebuilt:
                    _copy_readable_rows(source, rebuilt)
                store = Store(path)
            except DISK_ERRORS as error:
                self.last_error = cause_of(error)
            else:
                self._copied_file_id, self._is_file_damaged = None, False
                return store
        in_memory = Store(None)
        _copy_readable_rows(source, in_memory)
        return in_memory


def cause_of(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)


def _is_missing(path: Path) -> bool:
    """Whether there is certainly no file. A broken link or a closed folder may hide one."""
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False


def open_disk(path: Path | None, *, read_only: bool) -> tuple[Disk, RamLog | None]:
    """Open a journal with its RAM log, whose unwritten saves go into the backlog."""
    disk = Disk(path, read_only=read_only)
    ram_log = RamLog.of(path, create=not read_only) if path and not disk.unreadable else None
    if not ram_log:
        return disk, None
    written = decode_machine_state(disk.machine_state())
    for save in ram_log.saves_after(written.journal_id, written.serial):
        disk.add(save)
    if read_only:
        ram_log.close(remove=False)
        return disk, None
    ram_log.drop_unused_saves()
    return disk, ram_log


def close_disk(disk: Disk, ram_log: RamLog | None) -> None:
    """Close both. The RAM log's file is kept for the next start."""
    disk.store.close()
    if ram_log:
        ram_log.close(remove=False)


def _check_latest_save(path: Path) -> None:
    """Raise if the latest save is damaged or missing. The file is not changed."""
    log = Path(f"{path}-wal")
    # SQLite silently ignores all of its log after one bad frame, so the log is searched directly.
    logged = find_rows(log) if log.exists() else ()
    logged_serial = max((row.number("serial") for row in logged if row.is_machine_state), default=0)
    if not path.exists() and not logged_serial:
        return
    with closing(Store(path, read_only=True)) as store:
        state = store.machine_state() or _NO_STATE
        top = store.entry_before(state.number("top_id") + 1)
    top_id = top.number("id") if top else 0
    if state.number("serial") < logged_serial or top_id != state.number("top_id"):
        raise DamagedRowError("its latest moves are missing")


def _copy_aside(path: Path, reason: str, *, with_log: bool = True) -> Path:
    """Copy the journal to an unused name. Call this before SQLite can write to it again."""
    require_room(path.parent, size_bytes(path))
    names = (path.with_name(f"{path.name}.{reason}-{number}") for number in count(1))
    aside = next(name for name in names if not any(Path(f"{name}{s}").exists() for s in _SUFFIXES))
    try:
        for suffix in _SUFFIXES if with_log else ("",):
            if Path(f"{path}{suffix}").exists():
                shutil.copyfile(f"{path}{suffix}", f"{aside}{suffix}")
                system.sync(Path(f"{aside}{suffix}"))
    except OSError:
        delete_files(aside)
        raise
    return aside


def _copy_readable_rows(damaged: Path, into: Store) -> None:
    """Write every row that passes its checksum into another store.

    Freed pages hold old copies of rows, so the copy from the latest save is used.
    """
    state = _NO_STATE
    latest: dict[int, tuple[int, bytes]] = {}
    for row in _readable_rows(damaged):
        serial, entry_id = row.number("serial"), row.number("id")
        if row.is_machine_state:
            state = row if serial >= state.number("serial") else state
        elif entry_id and serial >= latest.get(entry_id, (0, b""))[0]:
            latest[entry_id] = serial, row.stored
    kept = {
        entry_id: stored
        for entry_id, (serial, stored) in sorted(latest.items())
        if entry_id <= state.number("top_id") or serial > state.number("serial")
    }
    top_id = max(kept, default=0)
    serial = max([state.number("serial"), *(serial for serial, _ in latest.values())])
    data = state.data | {"top_id": top_id, "serial": serial}
    if top_id != state.number("top_id"):  # The held cards do not belong to the recovered game.
        data |= {"jobs": [], "fault": None}
    into.write(Save(serial, top_id, kept, frame(data)))


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """Yield the path of a draft, which replaces the journal unless the block raises."""
    draft = path.with_name(f"{path.name}.new")
    delete_files(draft)
    try:
        yield draft
        if Path(f"{draft}-wal").exists():  # Closing could not move the log into the file.
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        for suffix in ("-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        system.replace(draft, path)
        system.sync(path.parent)
    finally:
        delete_files(draft)


def delete_files(path: Path) -> None:
    """Delete a journal and SQLite's files beside it, ignoring errors."""
    for suffix in (*_SUFFIXES, "-shm"):
        with suppress(OSError):
            Path(f"{path}{suffix}").unlink()


def _readable_rows(path: Path) -> Iterator[Row]:
    # Both ways are needed. Only SQLite can join a row that spans pages, and only a search of the
    # bytes finds rows that SQLite can no longer reach.
    for query in ("standing", "entries", "entries ORDER BY id DESC"):
        with (
            suppress(sqlite3.Error, DamagedRowError, UnicodeError),
            closing(connect_read_only(path, with_log=False)) as database,
        ):
            for (body,) in database.execute(f"SELECT body FROM {query}"):
                with suppress(DamagedRowError):
                    yield read_row(body)
    for suffix in _SUFFIXES:
        with suppress(OSError):
            yield from find_rows(Path(f"{path}{suffix}"))
