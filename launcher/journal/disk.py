"""Keeping the journal usable when its disk is full, locked or damaged. All of this may block."""

import heapq
import sqlite3
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from launcher.errors import LauncherError
from launcher.journal import recovery
from launcher.journal.frames import DamagedRowError, Row, Save, read_row
from launcher.journal.ram_log import RamLog
from launcher.journal.records import decode_machine_state
from launcher.journal.store import NewerJournalError, Store, file_id, is_damage
from rules.wording import Message

DISK_ERRORS = (sqlite3.Error, OSError, DamagedRowError, UnicodeError)
_CLOSING_LOCK_TIMEOUT_S = 3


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
            self.last_error = describe(error)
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
            self.last_error = describe(error)

    def _open(self) -> Store:
        path = self.path
        if path is None or (self._read_only and _is_missing(path)):
            return Store(None)
        is_new = _is_missing(path)
        try:
            recovery.check_latest_save(path)
            return Store(path, read_only=self._read_only)
        except DISK_ERRORS as error:
            if is_damage(error):
                return self._recover(path, None)
            cause = error
        self.last_error = describe(cause)
        if is_new:
            recovery.remove(path)  # The next start would take half a file for a damaged one.
            return Store(None)
        try:
            recovery.check_latest_save(path)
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
        recovery.write_again(path, self.store)
        self._copied_file_id, self._is_file_damaged = file_id(path), False
        self._reopen()
        self._copied_file_id = self.unreadable = None

    def _set_aside(self, path: Path) -> Path:
        if self._is_file_damaged:
            aside = recovery.set_aside(path, "damaged")
            self.damage_warning = Message("journal.set-aside", file=aside.name)
        else:
            is_our_log = file_id(Path(f"{path}-wal")) == self.store.log_id
            aside = recovery.set_aside(path, "replaced", with_log=not is_our_log)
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
                recovery.rebuild(path, source)
                store = Store(path)
            except DISK_ERRORS as error:
                self.last_error = describe(error)
            else:
                self._copied_file_id, self._is_file_damaged = None, False
                return store
        in_memory = Store(None)
        recovery.copy_readable_rows(source, in_memory)
        return in_memory


def describe(error: Exception) -> str:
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
