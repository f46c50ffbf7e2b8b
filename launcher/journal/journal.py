"""The stack of entries behind `undo` and `history`. A slow or failing disk never stops the game.

The loop changes entries in memory, and copies each save to the RAM log. Only the writer's thread
touches the disk.
"""

import asyncio
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import TypeVar

from launcher.clock import VirtualTimeLoop
from launcher.errors import LauncherError
from launcher.journal.disk import TROUBLE, Disk
from launcher.journal.frames import Row, Save
from launcher.journal.game_encoder import GameEncoder
from launcher.journal.ram_log import RamLog
from launcher.journal.rounds import earlier_rounds, shared_with
from launcher.journal.rows import Entry, MachineState
from launcher.journal.schema import (
    decode_entry,
    decode_machine_state,
    encode_entry,
    encode_machine_state,
)
from launcher.table.jobs import Job
from launcher.threads import call_unless_closed, result_of
from rules.refusal import Refusal
from rules.wording import Message

T = TypeVar("T")
WRITE_AFTER_S = 0.02  # by then the motor has started, and the writer may have the GIL
RETRY_AFTER_S = 0.5
_ENTRIES_IN_MEMORY = 20
_ENTRIES_READ_BACK = 5  # whoever undoes once often undoes again
_ROWS_AT_ONCE = 16  # so that a save never waits long behind them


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
        self._disk = Disk(path, read_only=read_only)
        self._writer = ThreadPoolExecutor(1, "journal")
        self._checker = ThreadPoolExecutor(1, "journal-check")
        self._outbox: deque[Save] = deque()
        self._games = GameEncoder()
        self._touched: dict[int, Entry] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._is_recorded, self._is_closed = True, False
        self._ram_log = self._take_up_ram_log()
        self.machine_state = state = decode_machine_state(self._disk.machine_state())
        self._recent = self._read_back(state.top_id + 1, _oldest_id(state.jobs, state.top_id))
        self._told, self._recoveries = self._disk.warnings, 0
        if not state.journal_id:
            state.journal_id = os.urandom(8).hex()
            self.save(state)
        self._ask(self._disk.sync).result()

    @property
    def top(self) -> Entry | None:
        """The latest entry. One that is not understood hides itself, and all below it."""
        return None if not self._recent or self._recent[-1].not_understood else self._recent[-1]

    @property
    def next_id(self) -> int:
        return self._recent[-1].id + 1 if self._recent else 1

    @property
    def warnings(self) -> list[Message]:
        hidden = [
            Message("journal.not-understood") for top in self._recent[-1:] if top.not_understood
        ]
        return self._disk.warnings + hidden

    def push(self, entry: Entry) -> None:
        """Its id is `next_id`."""
        entry.earlier_rounds = shared_with(entry, self.top)
        self._recent.append(entry)
        self.touch(entry)
        if len(self._recent) > 2 * _ENTRIES_IN_MEMORY:  # seldom, as the motor waits for this
            oldest_id = _oldest_id(self.machine_state.jobs, self._recent[-_ENTRIES_IN_MEMORY].id)
            self._recent = self.entries_from(oldest_id)

    async def prepare_pop(self) -> None:
        """Fetch what `pop` will uncover. As a rule that is in memory, and this does not wait."""
        if top := self.top:
            oldest_id = _oldest_id(top.dropped, top.id - 1)
            if (have := self._recent[0]).id > max(oldest_id, 1):
                oldest_id = min(oldest_id, have.id - _ENTRIES_READ_BACK)
                reading = self._ask(lambda: self._read_back(have.id, oldest_id, have))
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
        self.machine_state, entries = state, {}
        for entry in self._touched.values():
            entry.serial = state.serial
            entries[entry.id] = encode_entry(entry, self._games)
        self._touched.clear()
        save = Save(state.serial, state.top_id, entries, encode_machine_state(state))
        self._outbox.append(save)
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
        return self._ask(lambda: self._read_entry(entry_id)).result()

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
        self._checker.shutdown()
        self._ask(self._disk.last_sync).result()
        if self._save_again_if_recovered():
            self._ask(self._disk.last_sync)
        self._writer.shutdown()
        self._disk.store.close()
        if self._ram_log:
            self._ram_log.close(remove=self._disk.written_serial == self.machine_state.serial)

    def _take_up_ram_log(self) -> RamLog | None:
        """Add to the disk's backlog what the last run saved and did not get to write."""
        ram_log = self._path and RamLog.of(self._path, create=self._disk.can_write)
        if not ram_log:
            return None
        written = decode_machine_state(self._disk.machine_state())
        for save in ram_log.saves_after(written.journal_id, written.serial):
            self._disk.add(save)
        if not self._disk.can_write:
            ram_log.close(remove=False)
            return None
        ram_log.drop_the_rest()
        return ram_log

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
        if self._told != (warnings := self._disk.warnings):
            self._told = warnings
            self.on_warnings()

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
            if self._outbox:
                while self._outbox:
                    disk.add(self._outbox.popleft())
                disk.write()
            return work()
        finally:
            has_news = disk.warnings != self._told or disk.recoveries != self._recoveries
            if self._loop and (has_news or disk.needs_retry):
                call_unless_closed(self._loop, self._hear_from_disk)

    def _read_entry(self, below_id: int, above: Entry | None = None) -> Entry | None:
        row = self._disk.entry_before(below_id)
        return row and decode_entry(row, earlier_rounds(row, above, self._disk.entry_before))

    def _read_back(self, below_id: int, oldest_id: int, above: Entry | None = None) -> list[Entry]:
        entries = []
        while below_id > oldest_id and (above := self._read_entry(below_id, above)):
            entries.append(above)
            below_id = above.id
        return entries[::-1]


def _oldest_id(jobs: Iterable[Job], entry_id: int) -> int:
    return min([entry_id, *(job.entry_id for job in jobs if job.entry_id)])
