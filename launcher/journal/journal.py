"""The stack of entries behind `undo` and `history`. A slow or failing disk never stops the game.

The table's loop changes entries in memory, and copies each save to the RAM log. Only the writer
thread uses the disk. The "stand-in" is a temporary journal that is used while the stored one cannot
be read (see `merging`).
"""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

from launcher.clock import VirtualTimeLoop
from launcher.errors import LauncherError
from launcher.journal import merging
from launcher.journal.disk import DISK_ERRORS, Disk, cause_of, close_disk, open_disk
from launcher.journal.frames import DamagedJournalError, MissingRowsError, Row, Save, unframe
from launcher.journal.ram_log import RamLog, left_by_the_owner
from launcher.journal.records import (
    Entry,
    MachineState,
    decode_machine_state,
    encode_entry,
    encode_machine_state,
    link_to_shared_rounds,
    oldest_needed,
    read_back,
    read_entry,
    read_recent,
)
from launcher.journal.store import NewerJournalError, connect_read_only, is_damage
from launcher.threads import call_unless_closed, result_of
from rules.refusal import Refusal
from rules.state import Game
from rules.wording import Message

T = TypeVar("T")
WRITE_AFTER_S = 0.02  # By then the motor has started, so the writer does not delay it.
RETRY_AFTER_S = 0.5
POLL_AFTER_S = 2  # How often to check whether the file has been moved or deleted.
_ENTRIES_IN_MEMORY = 20
_ENTRIES_READ_BACK = 5  # These are read ahead, because one undo is often followed by another.
_ROWS_PER_READ = 16  # Reads are split into batches, so that a save waits for only one.
log = logging.getLogger(__name__)


@dataclass
class _MergedJournal:
    """The stored journal, opened, after a stand-in has been merged into it."""

    disk: Disk
    ram_log: RamLog | None
    state_before: MachineState
    state: MachineState
    recent: list[Entry]


class Journal:
    """The stack of entries. Change it with `push`, `pop` and `touch`, and then `save`.

    Only opening, closing and the methods that say so block. With no `path`, nothing is stored. With
    no `loop`, saves are written at the next read or at `close`.
    """

    def __init__(
        self,
        path: Path | None,
        loop: asyncio.AbstractEventLoop | None = None,
        *,
        read_only: bool = False,
    ) -> None:
        self._path, self._loop = path, loop
        self.on_warnings: Callable[[], None] = lambda: None
        """Called on the loop when the disk has changed `warnings`."""
        self.on_readable: Callable[[], Awaitable[object]] = self.merge
        """Awaited on the loop when an unreadable journal can be read. It should call `merge`."""
        self._read_only = read_only
        self._unreadable: str | None = None  # Why some of the stored games cannot be read.
        self._merged_serial: int | None = None  # The stand-in is deleted after this save.
        self._polling: asyncio.Task[None] | asyncio.TimerHandle | None = None
        self._disk, self._ram_log = self._open(path)
        self._writer = ThreadPoolExecutor(1, "journal")
        self._checker = ThreadPoolExecutor(1, "journal-check")
        self._touched: dict[int, Entry] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._is_recorded, self._is_closed = True, False
        self.machine_state = state = decode_machine_state(self._disk.machine_state())
        self._recent = read_recent(self._disk, state)
        self._reported: list[Message] = []
        self._recoveries, self._was_empty = 0, self._disk.machine_state() is None
        if not state.journal_id:
            state.journal_id = os.urandom(8).hex()
            self.save(state)
        self._submit(self._disk.sync).result()
        self._report_warnings()
        self._schedule_poll()

    @property
    def top(self) -> Entry | None:
        """The latest entry. None if there is none, or if this release does not understand it."""
        return None if not self._recent or self._recent[-1].not_understood else self._recent[-1]

    @property
    def last_game(self) -> Game | None:
        """The latest game in memory, even if free play has followed it."""
        return next((entry.game for entry in reversed(self._recent) if entry.game), None)

    @property
    def next_id(self) -> int:
        return self._recent[-1].id + 1 if self._recent else 1

    @property
    def warnings(self) -> list[Message]:
        hidden = [
            Message("journal.not-understood") for top in self._recent[-1:] if top.not_understood
        ]
        return self._disk_warnings() + hidden

    def push(self, entry: Entry) -> None:
        """Add an entry, whose id must be `next_id`."""
        entry.earlier_rounds = link_to_shared_rounds(entry, self.top)
        self._recent.append(entry)
        self.touch(entry)
        if len(self._recent) > 2 * _ENTRIES_IN_MEMORY:  # Trimming delays the motor, so it is rare.
            oldest_id = oldest_needed(self.machine_state.jobs, self._recent[-_ENTRIES_IN_MEMORY].id)
            self._recent = self.entries_from(oldest_id)

    async def prepare_pop(self) -> None:
        """Read the entries that are needed after `pop`, unless they are in memory already."""
        if top := self.top:
            oldest_id = oldest_needed(top.dropped, top.id - 1)
            if (first := self._recent[0]).id > max(oldest_id, 1):
                oldest_id = min(oldest_id, first.id - _ENTRIES_READ_BACK)
                reading = self._submit(lambda: read_back(self._disk, first.id, oldest_id, first))
                try:
                    self._recent[:0] = await result_of(reading)
                except LauncherError as error:
                    raise Refusal(error.code, error.message) from error

    def pop(self) -> None:
        """Remove the top entry. `prepare_pop` must come first."""
        self._touched.pop(self._recent.pop().id, None)

    def entries_from(self, entry_id: int) -> list[Entry]:
        """The entries in memory from that id on, oldest first.

        Every entry that a waiting job belongs to is in memory.
        """
        return [entry for entry in self._recent if entry.id >= entry_id]

    def touch(self, entry: Entry) -> None:
        """Mark an entry that was changed in place. Its game's rounds must be unchanged."""
        self._touched[entry.id] = entry

    def save(self, state: MachineState) -> None:
        """Queue the changes and `state` as one save. This sets the journal's fields in `state`."""
        before = self.machine_state
        is_written = self._disk.written_serial == before.serial
        state.top_id, state.serial = self.next_id - 1, before.serial + 1
        state.journal_id, state.unknown_fields = before.journal_id, before.unknown_fields
        state.merged = before.merged
        self.machine_state, entries = state, {}
        for entry in self._touched.values():
            entry.serial = state.serial
            entries[entry.id] = encode_entry(entry)
        self._touched.clear()
        save = Save(state.serial, state.top_id, entries, encode_machine_state(state))
        self._disk.outbox.append(save)
        if self._path:
            ram_log = self._ram_log
            self._is_recorded = ram_log is not None and ram_log.add(save, from_start=is_written)
            if not self._is_recorded:
                self._schedule_write(0)
            elif not entries:  # Changed entries are written by their command's `sync`.
                self._schedule_write(WRITE_AFTER_S)

    async def recorded(self) -> None:
        """Return once every save would survive a kill. With a RAM log, that is at once."""
        if not self._is_recorded and not self._disk.needs_retry:
            await result_of(self._submit(lambda: None))

    async def sync(self) -> None:
        """Return once every save would survive a power cut, or `warnings` says why not."""
        if self._disk.synced_serial != self.machine_state.serial:
            await result_of(self._submit(self._disk.sync))
            if self._save_again_if_recovered():
                await result_of(self._submit(self._disk.sync))
            self._on_disk_changed()

    def read_before(self, entry_id: int) -> Entry | None:
        """The saved entry below that id. This blocks, so never call it on the loop."""
        return self._submit(lambda: read_entry(self._disk, entry_id)).result()

    def last_rows(self) -> Iterator[Row]:
        """The last saved row of each game, newest first. It blocks, as `read_before` does."""

        def some_before(entry_id: int) -> list[tuple[Row, int]]:
            rows: list[tuple[Row, int]] = []
            while len(rows) < _ROWS_PER_READ and (row := self._disk.entry_before(entry_id)):
                entry_id = min(row.number("game_id") or entry_id, row.number("id"), entry_id - 1)
                rows.append((row, entry_id))
            return rows

        next_id = self.machine_state.top_id + 1
        while rows := self._submit(partial(some_before, next_id)).result():
            yield from (row for row, _ in rows)
            next_id = rows[-1][1]

    def all_rows(self, *, despite_damage: bool = False) -> Iterator[bytes]:
        """A snapshot of every acknowledged row: the machine's state, then the entries.

        It blocks, as `read_before` does. It may raise `MissingRowsError` at any point.
        """
        # `merge` sets these two in the opposite order, so a stand-in's rows are never returned.
        unreadable, disk = self._unreadable, self._disk
        if unreadable:
            raise MissingRowsError(f"{self._path} cannot be read ({unreadable})")
        if self._path and self._read_only and (logs := left_by_the_owner(self._path)):
            raise MissingRowsError(f"The latest moves may be only in {logs[0]}: start the daemon")
        if disk.damage_warning and not despite_damage:
            raise DamagedJournalError(f"{self._path} is damaged")
        if self._read_only and self._was_empty:
            return
        try:
            state, entries = self._submit(disk.snapshot).result()
            if state:
                yield state.stored
            for stored in entries:
                yield unframe(stored)[0]
        except DISK_ERRORS as error:
            if not is_damage(error):
                raise MissingRowsError(f"{self._path} cannot be read ({cause_of(error)})") from None
            self._submit(partial(disk.recover_or_warn, error)).result()
            raise DamagedJournalError(f"{self._path} is damaged") from None

    async def merge(self) -> bool:
        """Switch from the stand-in back to the stored journal, and return whether it worked.

        No entry may change until this returns. Every entry then has a new id, and `machine_state`
        combines those of both journals.
        """
        if not (self._path and self._is_on_stand_in):
            return False
        opened = await result_of(self._submit(partial(self._open_merged, self._path)))
        if opened is None:
            return False
        # A stop may have been saved meanwhile.
        disk, latest = opened.disk, merging.merged_state(self.machine_state, opened.state_before)
        self._submit(partial(close_disk, self._disk, self._ram_log))
        self._disk, self._ram_log, self._recent = disk, opened.ram_log, opened.recent
        self.machine_state, self._recoveries = opened.state, disk.recoveries
        self._merged_serial, self._unreadable = opened.state.serial, None
        self.save(latest)
        self._submit(disk.sync)
        self.check()
        return True

    def check(self) -> Future[None]:
        """Start checking the whole file for damage, which opening does not do."""
        store = self._disk.store

        def recover(error: Exception) -> None:
            if store is self._disk.store:
                self._disk.recover_or_warn(error)

        def check_store() -> None:
            try:
                store.check()
            except DISK_ERRORS as error:
                cause = error
                self._submit(lambda: recover(cause)).result()

        return self._checker.submit(check_store)

    def close(self) -> None:
        """Write everything and close. The RAM log is kept only if writing still fails."""
        self._is_closed = True
        if self._timer:
            self._timer.cancel()
        if self._polling:
            self._polling.cancel()
        self._checker.shutdown()
        self._submit(self._disk.sync_before_closing).result()
        if self._save_again_if_recovered():
            self._submit(self._disk.sync_before_closing)
        self._writer.shutdown()
        self._disk.store.close()
        if self._ram_log:
            self._ram_log.close(remove=self._disk.written_serial == self.machine_state.serial)

    def _open(self, path: Path | None) -> tuple[Disk, RamLog | None]:
        """Open the journal and merge any stand-in. If that fails, open the stand-in instead."""
        disk, ram_log = open_disk(path, read_only=self._read_only)
        if path is None or not (disk.unreadable or merging.has_stand_in(path)):
            return disk, ram_log
        stand_in, its_ram_log = open_disk(merging.stand_in_for(path), read_only=self._read_only)
        if stand_in.unreadable and not disk.unreadable:
            self._unreadable = stand_in.unreadable  # A later start will merge it.
        elif self._merge_into(disk, stand_in):
            self._merged_serial = decode_machine_state(disk.machine_state()).serial
        else:
            close_disk(disk, ram_log)
            return stand_in, its_ram_log
        close_disk(stand_in, its_ram_log)
        return disk, ram_log

    @property
    def _is_on_stand_in(self) -> bool:
        return self._disk.path != self._path

    def _schedule_poll(self) -> None:
        """Periodically rewrite a file that was moved, and retry an unreadable one."""
        loop = self._loop

        async def poll() -> None:
            await result_of(self._submit(self._disk.write))
            if self._is_on_stand_in and await result_of(self._submit(self._can_merge)):
                await self.on_readable()
            self._schedule_poll()

        def start(loop: asyncio.AbstractEventLoop) -> None:
            self._polling = loop.create_task(poll())

        # A timer that never ends would keep a virtual clock running.
        is_wanted = self._is_on_stand_in or not isinstance(loop, VirtualTimeLoop)
        if loop and self._path and is_wanted and not self._is_closed:
            delay_s = RETRY_AFTER_S if self._is_on_stand_in else POLL_AFTER_S
            self._polling = loop.call_later(delay_s, start, loop)

    def _schedule_write(self, delay_s: float) -> None:
        def write() -> None:
            self._timer = None
            self._submit(self._disk.sync if self._disk.needs_retry else lambda: None)

        if self._loop and not (self._timer or self._is_closed):
            self._timer = self._loop.call_later(delay_s, write)

    def _on_disk_changed(self) -> None:
        if self._is_closed:
            return
        self._save_again_if_recovered()
        if self._disk.needs_retry:
            self._schedule_write(RETRY_AFTER_S)
        self._report_warnings()

    def _report_warnings(self) -> None:
        before, self._reported = self._reported, self._disk_warnings()
        if before != self._reported:
            for warning in self._reported:
                if warning not in before and not self._read_only:
                    log.warning("%s", warning)
            self.on_warnings()

    def _disk_warnings(self) -> list[Message]:
        cause = self._unreadable
        unreadable = [Message("journal.unreadable", cause=cause)] if cause else []
        return unreadable + self._disk.warnings

    def _save_again_if_recovered(self) -> bool:
        """After a recovery, save the entries in memory again, as their rows may have been lost."""
        recoveries, self._recoveries = self._recoveries, self._disk.recoveries
        if recovered := recoveries != self._recoveries:
            self._touched = {entry.id: entry for entry in self._recent}
            self.save(self.machine_state)
        return recovered

    def _submit(self, work: Callable[[], T]) -> Future[T]:
        """Have the writer thread write the waiting saves, and then call `work`."""
        future = self._writer.submit(self._write_then, work)
        if isinstance(self._loop, VirtualTimeLoop):
            wait([future])  # Otherwise the virtual clock would jump ahead while the disk works.
        return future

    # The rest runs in the writer's thread.

    def _write_then(self, work: Callable[[], T]) -> T:
        disk = self._disk
        try:
            disk.write_outbox()
            return work()
        finally:
            self._remove_stand_in_if_merged()
            has_changed = (
                self._disk_warnings() != self._reported or disk.recoveries != self._recoveries
            )
            if self._loop and (has_changed or disk.needs_retry):
                call_unless_closed(self._loop, self._on_disk_changed)

    def _remove_stand_in_if_merged(self) -> None:
        serial, disk = self._merged_serial, self._disk
        if serial is not None and disk.synced_serial >= serial and not self._read_only:
            with suppress(OSError):
                merging.remove_stand_in(cast(Path, self._path))
                self._merged_serial = None

    def _can_merge(self) -> bool:
        """A quick test for a lock, so that commands do not wait for a merge that must fail."""
        try:
            connect_read_only(cast(Path, self._path), wait=False).close()
        except DISK_ERRORS as error:
            return is_damage(error)
        return True

    def _open_merged(self, path: Path) -> _MergedJournal | None:
        try:
            disk, ram_log = open_disk(path, read_only=False)
        except NewerJournalError:
            return None
        stored = decode_machine_state(disk.machine_state())
        if self._merge_into(disk, self._disk):
            written = decode_machine_state(disk.machine_state())
            return _MergedJournal(
                disk, ram_log, stored, written, read_recent(disk, written, at_least=2)
            )
        close_disk(disk, ram_log)
        return None

    def _merge_into(self, disk: Disk, stand_in: Disk) -> bool:
        """Merge and return whether it worked. If not, note the cause for the warning."""
        cause = disk.unreadable or stand_in.unreadable
        try:
            if not cause and not merging.is_merged(stand_in, disk):
                disk.add(merging.merged(stand_in, disk))
                # A merge that is only in memory might be followed by more play on the stand-in.
                if not (self._read_only or disk.write()):
                    cause = disk.last_error or "it is damaged"
        except DISK_ERRORS as error:
            stand_in.recover_or_warn(error)
            cause = cause_of(error)
        except LauncherError:
            cause = stand_in.last_error or "it is damaged"
        self._unreadable = cause or self._unreadable
        return not cause
