"""The journal's file, kept usable whatever the disk does. Everything here may wait for it."""

import logging
import sqlite3
from pathlib import Path

from launcher.errors import LauncherError
from launcher.journal import recovery
from launcher.journal.frames import DamagedRowError, Row, Save, read_row
from launcher.journal.store import Store, is_damage
from rules.wording import Message

TROUBLE = (sqlite3.Error, OSError, DamagedRowError, UnicodeError)
_LAST_WAIT_FOR_A_LOCK_S = 3
log = logging.getLogger(__name__)


class Disk:
    """A store, and the backlog of saves that it has not taken yet. Reads see both.

    One thread at a time calls it. Any thread may look at its public attributes.
    """

    def __init__(self, path: Path | None, *, read_only: bool) -> None:
        self._path, self._read_only = path, read_only
        self._backlog: Save | None = None
        self._disk_warning: Message | None = None
        self._damage_warning: Message | None = None
        self.written_serial = self.synced_serial = self.recoveries = 0
        self.store = self._open()
        if state := self.store.machine_state():
            self.written_serial = self.synced_serial = state.number("serial")

    @property
    def warnings(self) -> list[Message]:
        return [*filter(None, (self._disk_warning, self._damage_warning))]

    @property
    def can_write(self) -> bool:
        """False too if the store is only a stand-in for a file that could not be read."""
        return not self._read_only and self.store.path == self._path

    @property
    def needs_retry(self) -> bool:
        return self.can_write and self._disk_warning is not None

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

    def add(self, save: Save) -> None:
        self._backlog = self._backlog.then(save) if self._backlog else save

    def write(self) -> None:
        """Hand the backlog to the system, where it survives a kill."""
        if not self.can_write:
            return
        try:
            if self.store.read_only:
                writable = Store(self._path)
                self.store.close()
                self.store = writable
            if self._backlog:
                self.store.write(self._backlog)
                self.written_serial, self._backlog = self._backlog.serial, None
        except TROUBLE as error:
            self.recover_or_warn(error)

    def sync(self) -> None:
        """Take the backlog all the way to the card, where it survives a power cut."""
        self.write()
        if self._backlog or self.store.read_only or not self.can_write:
            return
        try:
            if self.synced_serial != self.written_serial:
                self.store.sync()
        except TROUBLE as error:
            self.recover_or_warn(error)
        else:
            self.synced_serial, self._disk_warning = self.written_serial, None

    def last_sync(self) -> None:
        self.store.wait_for_locks(_LAST_WAIT_FOR_A_LOCK_S)
        self.sync()

    def recover_or_warn(self, error: Exception) -> None:
        if is_damage(error) and self.store.path:
            self.store = self._recover(self.store.path, self.store)
            self.recoveries += 1
        else:
            self._warn_of_disk(error, will_retry=True)

    def _open(self) -> Store:
        path = self._path
        if path is None or (self._read_only and not path.exists()):
            return Store(None)
        try:
            recovery.probe(path)
            return Store(path, read_only=self._read_only)
        except TROUBLE as error:
            if is_damage(error):
                return self._recover(path, None)
            cause = error
        try:
            store = Store(path, read_only=True)
        except TROUBLE:
            store = Store(None)
        self._warn_of_disk(cause, will_retry=store.path is not None)
        return store

    def _recover(self, path: Path, open_store: Store | None) -> Store:
        self._damage_warning = Message("journal.damaged")
        if not self._read_only:
            try:
                aside = recovery.set_aside(path)
                self._damage_warning = Message("journal.set-aside", file=aside.name)
                log.warning("%s", self._damage_warning)
                if open_store:
                    open_store.close()
                recovery.rebuild(path, aside)
                return Store(path)
            except TROUBLE as error:
                self._warn_of_disk(error, will_retry=False)
        in_memory = Store(None)
        recovery.salvage(path, in_memory)
        return in_memory

    def _warn_of_disk(self, error: Exception, *, will_retry: bool) -> None:
        cause = str(getattr(error, "strerror", None) or error)
        warning = Message("journal.not-saved" if will_retry else "journal.restart", cause=cause)
        if warning != self._disk_warning:
            log.warning("%s", warning)
        self._disk_warning = warning
