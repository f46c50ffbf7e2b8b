"""Building the restored journal beside the one in use, and exchanging them in one step.

Whoever does this holds the home's lock.
"""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from launcher.admin.backup import BackupError
from launcher.admin.backup.games import games_in
from launcher.admin.backup.merging import kept_rows, plan_merge
from launcher.admin.backup.reading import Backup
from launcher.journal.frames import DamagedRowError
from launcher.journal.merging import remove_stand_in
from launcher.journal.rows import MachineState
from launcher.journal.schema import encode_machine_state
from launcher.journal.store import Store
from launcher.platforms import system


class NewJournal:
    """Its `journal_id` is new, so that no RAM log of another journal is ever applied to it."""

    def __init__(
        self,
        journal: Path,
        our_rows: Callable[[], Iterable[bytes]],
        backup: Backup,
        journal_id: str,
        *,
        is_another_build: bool,
    ) -> None:
        """`our_rows` gives the rows of the journal in use, which must not gain a move meanwhile."""
        self._journal = journal
        self._draft = journal.with_name(f"{journal.name}.restoring")
        self.discard()
        with self._writing() as database:
            merge = plan_merge(
                games_in(our_rows()), backup.games, is_another_build=is_another_build
            )
            for rows, offsets in ((backup.rows, merge.theirs), (our_rows, merge.ours)):
                if offsets:
                    entries = kept_rows(rows(), offsets)
                    database.executemany("INSERT INTO entries VALUES (?, ?)", entries)
            self._state = replace(merge.state, journal_id=journal_id)
            self._write_state(database)

    def take_over(self, old: MachineState) -> None:
        """The journal in use must be closed, with `old` its last state. Its file is kept."""
        state = self._state
        self._state = replace(
            state,
            seq=max(old.seq, state.seq) + 1,
            next_event=max(old.next_event, state.next_event) + 1,  # the gap says "you are behind"
            angle_deg=old.angle_deg,
            stopped=old.stopped,
        )
        with self._writing() as database:
            self._write_state(database)
        with suppress(OSError):  # under sudo, it is still the service's
            system.copy_owner(self._journal.parent, self._draft)
        self._keep_old()
        system.replace(self._draft, self._journal)
        system.sync(self._journal.parent)
        remove_stand_in(self._journal)  # Its games were among our rows.

    def discard(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self._draft}{suffix}").unlink(missing_ok=True)

    def _write_state(self, database: sqlite3.Connection) -> None:
        row = encode_machine_state(self._state)
        database.execute("REPLACE INTO standing VALUES (1, ?)", (row,))

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        """With no log, which would write each row twice: a draft that fails is thrown away."""
        try:
            Store(self._draft).close()  # This makes its tables.
            with closing(sqlite3.connect(self._draft)) as database:
                database.execute("PRAGMA journal_mode = OFF")
                with database:
                    yield database
                database.execute("PRAGMA journal_mode = WAL")
            system.sync(self._draft)
        except BaseException as error:
            self.discard()
            if not isinstance(error, sqlite3.Error | DamagedRowError):
                raise
            raise BackupError(f"Cannot write {self._draft}: {error}") from None

    def _keep_old(self) -> None:
        journal = self._journal
        names = (journal.with_name(f"{journal.name}.replaced-{number}") for number in count(1))
        kept = next(name for name in names if not name.exists())
        if journal.exists():
            try:
                os.link(journal, kept)  # at once, however big it is
            except OSError:
                shutil.copyfile(journal, kept)
        with suppress(FileNotFoundError):  # SQLite would apply it to the new file
            Path(f"{journal}-wal").replace(f"{kept}-wal")
        Path(f"{journal}-shm").unlink(missing_ok=True)
