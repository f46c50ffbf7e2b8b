"""The journal's file, kept usable whatever the disk does. Everything here may wait for it."""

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

TROUBLE = (sqlite3.Error, OSError, DamagedRowError, UnicodeError)
_LAST_WAIT_FOR_A_LOCK_S = 3


class Disk:
    """A store, and the backlog of saves that it has not taken yet. Reads see both.

    One thread at a time calls it. Any thread may look at its public attributes.
    """

    def __init__(self, path: Path | None, *, read_only: bool) -> None:
        self.path, self._read_only = path, read_only
        self.outbox: deque[Save] = deque()
        """Saves that are not in the backlog yet. Any thread may append to it."""
        self.unreadable: str | None = None
        """Why the file could not be read. The store is then an empty one in memory."""
        self.damage_warning: Message | None = None
        self._backlog: Save | None = None
        self.trouble: str | None = None
        """Why the last attempt to use the file failed."""
        self._replaced_warning: Message | None = None
        self._may_overwrite: tuple[int, int] | None = None  # the id of a file that has a copy
        self._is_file_damaged = False
        self.written_serial = self.synced_serial = self.recoveries = 0
        self.store = self._open()
        if state := self.store.machine_state():
            self.written_serial = self.synced_serial = state.number("serial")

    @property
    def warnings(self) -> list[Message]:
        cause = self.trouble
        not_saved = Message("journal.not-saved", cause=cause) if cause else None
        return [*filter(None, (not_saved, self.damage_warning, self._replaced_warning))]

    @property
    def needs_retry(self) -> bool:
        return not self._read_only and self.trouble is not None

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
            except TROUBLE as error:
                self.recover_or_warn(error)
            else:
                found_id = found.number("id") if found else 0
                newer = [number for number in waiting if found_id <= number < entry_id]
                return read_row(waiting[max(newer)]) if newer else found
        raise LauncherError(Message("error.journal"), "journal")

    def snapshot(self) -> tuple[Row | None, Iterator[bytes]]:
        """The machine's state, and the entries by id. Any thread may go on to read those."""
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
        self._backlog = self._backlog.then(save) if self._backlog else save

    def write_outbox(self) -> None:
        if self.outbox:
            while self.outbox:
                self.add(self.outbox.popleft())
            self.write()

    def write(self) -> bool:
        """Hand the backlog to the system, where it survives a kill. Say whether that worked."""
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
        except TROUBLE as error:
            self.recover_or_warn(error)
            return False
        except NewerJournalError as error:
            self.trouble = describe(error)
            return False
        return True

    def sync(self) -> None:
        """Take the backlog all the way to the card, where it survives a power cut."""
        if not self.write():
            return
        try:
            if self.synced_serial != self.written_serial:
                self.store.sync()
        except TROUBLE as error:
            self.recover_or_warn(error)
        else:
            self.synced_serial, self.trouble = self.written_serial, None

    def last_sync(self) -> None:
        self.store.wait_for_locks(_LAST_WAIT_FOR_A_LOCK_S)
        self.sync()

    def recover_or_warn(self, error: Exception) -> None:
        if is_damage(error) and self.store.path and not self.store.is_moved():
            self.store = self._recover(self.store.path, self.store)
            self.recoveries += 1
        else:
            self.trouble = describe(error)

    def _open(self) -> Store:
        path = self.path
        if path is None or (self._read_only and _is_missing(path)):
            return Store(None)
        is_new = _is_missing(path)
        try:
            recovery.probe(path)
            return Store(path, read_only=self._read_only)
        except TROUBLE as error:
            if is_damage(error):
                return self._recover(path, None)
            cause = error
        self.trouble = describe(cause)
        if is_new:
            recovery.remove(path)  # The next start would take half a file for a damaged one.
            return Store(None)
        try:
            recovery.probe(path)
            return Store(path, read_only=True)
        except TROUBLE:
            self.unreadable = self.trouble
            return Store(None)

    def _reopen(self) -> None:
        writable = Store(self.path)
        self.store.close()
        self.store = writable

    def _write_again(self, path: Path) -> None:
        """Write the whole store to `path`, keeping a copy of any other file that is there."""
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if file_id(path) not in (None, self.store.file_id, self._may_overwrite):
            self._set_aside(path)
        recovery.write_again(path, self.store)
        self._may_overwrite, self._is_file_damaged = file_id(path), False
        self._reopen()
        self._may_overwrite = self.unreadable = None

    def _set_aside(self, path: Path) -> Path:
        if self._is_file_damaged:
            aside = recovery.set_aside(path, "damaged")
            self.damage_warning = Message("journal.set-aside", file=aside.name)
        else:
            is_our_log = file_id(Path(f"{path}-wal")) == self.store.log_id
            aside = recovery.set_aside(path, "replaced", with_log=not is_our_log)
            self._replaced_warning = Message("journal.replaced", file=aside.name)
        self._may_overwrite = file_id(path)
        return aside

    def _recover(self, path: Path, open_store: Store | None) -> Store:
        """If the disk does not allow a new file yet, `write` makes it later from memory."""
        self.damage_warning, self._is_file_damaged = Message("journal.damaged"), True
        source = path
        if not self._read_only:
            try:
                source = self._set_aside(path)
                if open_store:
                    open_store.close()
                recovery.rebuild(path, source)
                store = Store(path)
            except TROUBLE as error:
                self.trouble = describe(error)
            else:
                self._may_overwrite, self._is_file_damaged = None, False
                return store
        in_memory = Store(None)
        recovery.salvage(source, in_memory)
        return in_memory


def describe(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)


def _is_missing(path: Path) -> bool:
    """A link to a disk that is not there, or a folder that cannot be read, may hide a journal."""
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False


# JOINED: Opening and closing a journal's file together with its RAM log.


def open_disk(path: Path | None, *, read_only: bool) -> tuple[Disk, RamLog | None]:
    """The disk's backlog is given what the last run saved and did not get to write."""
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
    ram_log.drop_the_rest()
    return disk, ram_log


def close_disk(disk: Disk, ram_log: RamLog | None) -> None:
    """The RAM log is kept, for whoever opens it next."""
    disk.store.close()
    if ram_log:
        ram_log.close(remove=False)
