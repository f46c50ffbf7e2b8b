"""The stack of entries behind `undo` and `history`. A slow or failing disk never stops the game.

The loop changes entries in memory, and copies each save to the RAM log. Only the writer's thread
touches the disk.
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
from launcher.journal.disk import TROUBLE, Disk, close_disk, describe, open_disk
from launcher.journal.frames import DamagedJournalError, MissingRowsError, Row, Save, unframe
from launcher.journal.ram_log import RamLog, left_by_the_owner
from launcher.journal.read_back import (
    oldest_needed,
    read_back,
    read_entry,
    read_recent,
    shared_with,
)
from launcher.journal.records import (
    Entry,
    GameEncoder,
    MachineState,
    decode_machine_state,
    encode_entry,
    encode_machine_state,
)
from launcher.journal.store import NewerJournalError, connect_read_only, is_damage
from launcher.threads import call_unless_closed, result_of
from rules.refusal import Refusal
from rules.state import Game
from rules.wording import Message

T = TypeVar("T")
WRITE_AFTER_S = 0.02  # by then the motor has started, and the writer may have the GIL
RETRY_AFTER_S = 0.5
LOOK_AFTER_S = 2  # how often to look whether the file has been moved or deleted
_ENTRIES_IN_MEMORY = 20
_ENTRIES_READ_BACK = 5  # whoever undoes once often undoes again
_ROWS_AT_ONCE = 16  # so that a save never waits long behind them
log = logging.getLogger(__name__)


@dataclass
class _Merged:
    """The stored journal, open, once a stand-in has been written into it."""

    disk: Disk
    ram_log: RamLog | None
    state_before: MachineState
    state: MachineState
    recent: list[Entry]


class Journal:
    """Make changes with `push`, `pop` and `touch`, and then `save` them as one.

    Only opening, `read_before` and `close` block. With no `path`, nothing outlasts it. With no
    `loop`, saves are written at the next read or at `close`.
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
        """Run on the loop when the stored games can be read at last. It should call `merge`."""
        self._read_only = read_only
        self._unreadable: str | None = None  # why some of the stored games cannot be read
        self._merged_serial: int | None = None  # the stand-in may go once this save is synced
        self._looking: asyncio.Task[None] | asyncio.TimerHandle | None = None
        self._disk, self._ram_log = self._open(path)
        self._writer = ThreadPoolExecutor(1, "journal")
        self._checker = ThreadPoolExecutor(1, "journal-check")
        self._games = GameEncoder()
        self._touched: dict[int, Entry] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._is_recorded, self._is_closed = True, False
        self.machine_state = state = decode_machine_state(self._disk.machine_state())
        self._recent = read_recent(self._disk, state)
        self._told: list[Message] = []
        self._recoveries, self._was_empty = 0, self._disk.machine_state() is None
        if not state.journal_id:
            state.journal_id = os.urandom(8).hex()
            self.save(state)
        self._ask(self._disk.sync).result()
        self._tell_of_warnings()
        self._look_later()

    @property
    def top(self) -> Entry | None:
        """The latest entry. One that is not understood hides itself, and all below it."""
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
        """Its id is `next_id`."""
        entry.earlier_rounds = shared_with(entry, self.top)
        self._recent.append(entry)
        self.touch(entry)
        if len(self._recent) > 2 * _ENTRIES_IN_MEMORY:  # seldom, as the motor waits for this
            oldest_id = oldest_needed(self.machine_state.jobs, self._recent[-_ENTRIES_IN_MEMORY].id)
            self._recent = self.entries_from(oldest_id)

    async def prepare_pop(self) -> None:
        """Fetch what `pop` will uncover. As a rule that is in memory, and this does not wait."""
        if top := self.top:
            oldest_id = oldest_needed(top.dropped, top.id - 1)
            if (have := self._recent[0]).id > max(oldest_id, 1):
                oldest_id = min(oldest_id, have.id - _ENTRIES_READ_BACK)
                reading = self._ask(lambda: read_back(self._disk, have.id, oldest_id, have))
                try:
                    self._recent[:0] = await result_of(reading)
                except LauncherError as error:
                    raise Refusal(error.code, error.message) from error

    def pop(self) -> None:
        """Remove the top entry. `prepare_pop` must come first."""
        self._touched.pop(self._recent.pop().id, None)

    def entries_from(self, entry_id: int) -> list[Entry]:
        """That entry and all later ones, oldest first. It must be the entry of a waiting job."""
        return [entry for entry in self._recent if entry.id >= entry_id]

    def touch(self, entry: Entry) -> None:
        """The entry was changed in place, in anything but its game's rounds."""
        self._touched[entry.id] = entry

    def save(self, state: MachineState) -> None:
        """Take a copy of the changes and of `state`, whose journal's fields are filled in here."""
        before = self.machine_state
        afresh = self._disk.written_serial == before.serial
        state.top_id, state.serial = self.next_id - 1, before.serial + 1
        state.journal_id, state.unknown_fields = before.journal_id, before.unknown_fields
        state.merged = before.merged
        self.machine_state, entries = state, {}
        for entry in self._touched.values():
            entry.serial = state.serial
            entries[entry.id] = encode_entry(entry, self._games)
        self._touched.clear()
        save = Save(state.serial, state.top_id, entries, encode_machine_state(state))
        self._disk.outbox.append(save)
        if self._path:
            self._is_recorded = self._ram_log is not None and self._ram_log.add(save, afresh=afresh)
            if not self._is_recorded:
                self._write_in(0)
            elif not entries:  # entries come from a command, and wait for its `sync`
                self._write_in(WRITE_AFTER_S)

    async def recorded(self) -> None:
        """Return once every save would survive a kill: at once, if there is a RAM log."""
        if not self._is_recorded and not self._disk.needs_retry:
            await result_of(self._ask(lambda: None))

    async def sync(self, on_written: Callable[[], object] = lambda: None) -> None:
        """Return once every save would survive a power cut, or `warnings` says why not.

        If there is a wait for the card, the writer's thread calls `on_written` as that begins.
        """

        def tell_and_sync() -> None:
            on_written()
            self._disk.sync()

        if self._disk.synced_serial != self.machine_state.serial:
            await result_of(self._ask(tell_and_sync))
            if self._save_again_if_recovered():
                await result_of(self._ask(self._disk.sync))
            self._hear_from_disk()

    def read_before(self, entry_id: int) -> Entry | None:
        """The saved entry below that id. This blocks, and is for any thread but the loop's."""
        return self._ask(lambda: read_entry(self._disk, entry_id)).result()

    def last_rows(self) -> Iterator[Row]:
        """The last saved row of each game, newest first. It blocks, as `read_before` does."""

        def some_before(entry_id: int) -> list[tuple[Row, int]]:
            rows: list[tuple[Row, int]] = []
            while len(rows) < _ROWS_AT_ONCE and (row := self._disk.entry_before(entry_id)):
                entry_id = min(row.number("game_id") or entry_id, row.number("id"), entry_id - 1)
                rows.append((row, entry_id))
            return rows

        next_id = self.machine_state.top_id + 1
        while rows := self._ask(partial(some_before, next_id)).result():
            yield from (row for row, _ in rows)
            next_id = rows[-1][1]

    def all_rows(self, *, despite_damage: bool = False) -> Iterator[bytes]:
        """Every acknowledged row as of one moment: the machine's state, then the entries by id.

        It blocks, as `read_before` does. At any point it may raise `MissingRowsError`.
        """
        unreadable, disk = self._unreadable, self._disk  # `merge` sets them in the other order
        if unreadable:
            raise MissingRowsError(f"{self._path} cannot be read ({unreadable})")
        if self._path and self._read_only and (logs := left_by_the_owner(self._path)):
            raise MissingRowsError(f"The latest moves may be only in {logs[0]}: start the daemon")
        if disk.damage_warning and not despite_damage:
            raise DamagedJournalError(f"{self._path} is damaged")
        if self._read_only and self._was_empty:
            return
        try:
            state, entries = self._ask(disk.snapshot).result()
            if state:
                yield state.stored
            for stored in entries:
                yield unframe(stored)[0]
        except TROUBLE as error:
            if not is_damage(error):
                raise MissingRowsError(f"{self._path} cannot be read ({describe(error)})") from None
            self._ask(partial(disk.recover_or_warn, error)).result()
            raise DamagedJournalError(f"{self._path} is damaged") from None

    async def merge(self) -> bool:
        """Go back from the stand-in to the stored journal, if it can be used now, and say so.

        No entry may change until it returns. Every entry then has a new id, and `machine_state`
        is the two journals' together.
        """
        if not (self._path and self._is_on_stand_in):
            return False
        opened = await result_of(self._ask(partial(self._open_merged, self._path)))
        if opened is None:
            return False
        # A stop may have been saved meanwhile.
        disk, latest = opened.disk, merging.merged_state(self.machine_state, opened.state_before)
        self._ask(partial(close_disk, self._disk, self._ram_log))
        self._disk, self._ram_log, self._recent = disk, opened.ram_log, opened.recent
        self.machine_state, self._recoveries = opened.state, disk.recoveries
        self._merged_serial, self._unreadable = opened.state.serial, None
        self.save(latest)
        self._ask(disk.sync)
        self.check()
        return True

    def check(self) -> Future[None]:
        """Start looking for damage in the parts that opening does not read."""
        store = self._disk.store

        def recover(error: Exception) -> None:
            if store is self._disk.store:
                self._disk.recover_or_warn(error)

        def look() -> None:
            try:
                store.check()
            except TROUBLE as error:
                cause = error
                self._ask(lambda: recover(cause)).result()

        return self._checker.submit(look)

    def close(self) -> None:
        """The RAM log is left behind only if the disk has still not taken it all."""
        self._is_closed = True
        if self._timer:
            self._timer.cancel()
        if self._looking:
            self._looking.cancel()
        self._checker.shutdown()
        self._ask(self._disk.last_sync).result()
        if self._save_again_if_recovered():
            self._ask(self._disk.last_sync)
        self._writer.shutdown()
        self._disk.store.close()
        if self._ram_log:
            self._ram_log.close(remove=self._disk.written_serial == self.machine_state.serial)

    def _open(self, path: Path | None) -> tuple[Disk, RamLog | None]:
        """The journal, with any stand-in merged into it; or the stand-in, if that must wait."""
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

    def _look_later(self) -> None:
        """Keep trying the stored journal while a stand-in is in use. Notice a moved file too."""
        loop = self._loop

        async def look() -> None:
            await result_of(self._ask(self._disk.write))
            if self._is_on_stand_in and await result_of(self._ask(self._can_merge)):
                await self.on_readable()
            self._look_later()

        def start(loop: asyncio.AbstractEventLoop) -> None:
            self._looking = loop.create_task(look())

        # A timer that never ends would keep a virtual clock running.
        is_wanted = self._is_on_stand_in or not isinstance(loop, VirtualTimeLoop)
        if loop and self._path and is_wanted and not self._is_closed:
            delay_s = RETRY_AFTER_S if self._is_on_stand_in else LOOK_AFTER_S
            self._looking = loop.call_later(delay_s, start, loop)

    def _write_in(self, delay_s: float) -> None:
        def write() -> None:
            self._timer = None
            self._ask(self._disk.sync if self._disk.needs_retry else lambda: None)

        if self._loop and not (self._timer or self._is_closed):
            self._timer = self._loop.call_later(delay_s, write)

    def _hear_from_disk(self) -> None:
        if self._is_closed:
            return
        self._save_again_if_recovered()
        if self._disk.needs_retry:
            self._write_in(RETRY_AFTER_S)
        self._tell_of_warnings()

    def _tell_of_warnings(self) -> None:
        told, self._told = self._told, self._disk_warnings()
        if told != self._told:
            for warning in self._told:
                if warning not in told and not self._read_only:
                    log.warning("%s", warning)
            self.on_warnings()

    def _disk_warnings(self) -> list[Message]:
        cause = self._unreadable
        unreadable = [Message("journal.unreadable", cause=cause)] if cause else []
        return unreadable + self._disk.warnings

    def _save_again_if_recovered(self) -> bool:
        """What is in memory may be what the damage took."""
        recoveries, self._recoveries = self._recoveries, self._disk.recoveries
        if recovered := recoveries != self._recoveries:
            self._touched = {entry.id: entry for entry in self._recent}
            self.save(self.machine_state)
        return recovered

    def _ask(self, work: Callable[[], T]) -> Future[T]:
        """Have the writer write what has been saved, and then do `work`."""
        future = self._writer.submit(self._write_and, work)
        if isinstance(self._loop, VirtualTimeLoop):
            wait([future])  # or that clock would run on, by as much as the disk happened to take
        return future

    # The rest runs in the writer's thread.

    def _write_and(self, work: Callable[[], T]) -> T:
        disk = self._disk
        try:
            disk.write_outbox()
            return work()
        finally:
            self._remove_stand_in_if_merged()
            has_news = self._disk_warnings() != self._told or disk.recoveries != self._recoveries
            if self._loop and (has_news or disk.needs_retry):
                call_unless_closed(self._loop, self._hear_from_disk)

    def _remove_stand_in_if_merged(self) -> None:
        serial, disk = self._merged_serial, self._disk
        if serial is not None and disk.synced_serial >= serial and not self._read_only:
            with suppress(OSError):
                merging.remove_stand_in(cast(Path, self._path))
                self._merged_serial = None

    def _can_merge(self) -> bool:
        """A first look, so that commands do not wait for a lock that is still held."""
        try:
            connect_read_only(cast(Path, self._path), wait_s=0).close()
        except TROUBLE as error:
            return is_damage(error)
        return True

    def _open_merged(self, path: Path) -> _Merged | None:
        try:
            disk, ram_log = open_disk(path, read_only=False)
        except NewerJournalError:
            return None
        stored = decode_machine_state(disk.machine_state())
        if self._merge_into(disk, self._disk):
            written = decode_machine_state(disk.machine_state())
            return _Merged(disk, ram_log, stored, written, read_recent(disk, written, at_least=2))
        close_disk(disk, ram_log)
        return None

    def _merge_into(self, disk: Disk, stand_in: Disk) -> bool:
        """Say whether that disk has it all now, or else note why the stand-in is still needed."""
        cause = disk.unreadable or stand_in.unreadable
        try:
            if not cause and not merging.is_merged(stand_in, disk):
                disk.add(merging.merged(stand_in, disk))
                # A merge that is only in memory might be followed by more play on the stand-in.
                if not (self._read_only or disk.write()):
                    cause = disk.trouble or "it is damaged"
        except TROUBLE as error:
            stand_in.recover_or_warn(error)
            cause = describe(error)
        except LauncherError:
            cause = stand_in.trouble or "it is damaged"
        self._unreadable = cause or self._unreadable
        return not cause
