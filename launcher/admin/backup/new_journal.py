"""Merging a backup's games with ours into a new journal, so that no game or point is lost.

"Ours" is the journal in use, and "theirs" is the backup's. The new journal is built beside ours,
and replaces it in one step. The caller holds the home's lock.
"""

import heapq
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from launcher.admin.backup import BackupError
from launcher.admin.backup.games import GameOutline, JournalOutline, checked_rows, outline_journal
from launcher.admin.backup.reading import Backup
from launcher.journal.frames import DamagedRowError, read_row
from launcher.journal.merging import remove_stand_in, renumbered, renumbered_jobs
from launcher.journal.records import MachineState, decode_machine_state, encode_machine_state
from launcher.journal.store import Store
from launcher.platforms import system
from rules.parsing.names import same_name

Offsets = dict[int, int]  # It maps each kept game's id to the offset for its entries' ids.


@dataclass
class MergePlan:
    """Which games of each journal are kept, their new ids, and the machine's state afterwards."""

    ours: Offsets
    theirs: Offsets
    state: MachineState


def plan_merge(
    ours: JournalOutline, theirs: JournalOutline, *, is_another_build: bool
) -> MergePlan:
    """Keep every game once. A game in both is the backup's, unless more was scored here.

    The games go in the order in which they began, except that the current one comes last. That
    is the backup's latest, unless it was scored further here or a later game is in progress.
    """
    from_backup = [game for game in theirs.games if not _is_behind(game, ours)]
    replaced = {copy.id for game in from_backup if (copy := ours.copy_of(game))}
    from_here = [game for game in ours.games if game.id not in replaced]
    our_offsets: Offsets = {}
    their_offsets: Offsets = {}
    our_games = [(game, our_offsets) for game in from_here]
    their_games = [(game, their_offsets) for game in from_backup]
    resumes_backups_game = (
        bool(their_games)
        and from_backup[-1] is theirs.games[-1]
        and not _is_playing_a_later_game(ours, from_here, theirs.games[-1])
    )
    latest = their_games if resumes_backups_game or not our_games else our_games
    current = [latest.pop()] if latest else []
    next_id = 1
    for game, offsets in (
        *heapq.merge(their_games, our_games, key=lambda kept: kept[0].first_move),
        *current,
    ):
        offsets[game.id] = next_id - game.id
        next_id += game.ids_taken

    our_state, their_state = (decode_machine_state(one.machine_state) for one in (ours, theirs))
    if resumes_backups_game:
        state = _renumbered_state(their_state, theirs, their_offsets)
    else:
        state = _renumbered_state(our_state, ours, our_offsets)
    overrides = {
        key: override
        for key, override in their_state.changed_settings.items()
        if not (is_another_build and key.startswith("turntable."))
    }
    state = replace(
        state,
        top_id=next_id - 1,
        serial=max(our_state.serial, their_state.serial),
        seq=max(our_state.seq, their_state.seq),
        next_event=max(our_state.next_event, their_state.next_event),
        changed_settings=our_state.changed_settings | overrides,
        gentle=_merged_limits(our_state.gentle, their_state.gentle),
        merged=our_state.merged,
    )
    return MergePlan(our_offsets, their_offsets, state)


def kept_rows(lines: Iterable[bytes], offsets: Offsets) -> Iterator[tuple[int, bytes]]:
    """The rows of the games that are kept, each with its new id."""
    for move in checked_rows(lines)[1]:
        if (offset := offsets.get(move.game_id)) is not None:
            row = read_row(move.stored) if offset else None
            stored = renumbered(row, offset, row.number("serial")) if row else move.stored
            yield move.id + offset, stored


def _is_playing_a_later_game(
    ours: JournalOutline, kept: list[GameOutline], their_latest: GameOutline
) -> bool:
    """Whether our current game is kept, unfinished, and later than the backup's latest."""
    if not kept or (current := kept[-1]) is not ours.games[-1]:
        return False
    # A Pi's clock may be wrong, so the order in this journal counts before the time.
    is_later = ours.copy_of(their_latest) is not None or current.last_move > their_latest.last_move
    return is_later and not (current.is_free_play or current.is_won)


def _merged_limits(ours: dict[str, int], theirs: dict[str, int]) -> dict[str, int]:
    """Merge the `gentle` limits. The backup's replace ours, except where it has 0 (no limit)."""
    merged = dict(ours)
    for name, most_cards in theirs.items():
        spellings = [other for other in merged if same_name(name, other)]
        if most_cards or not spellings:
            merged = {other: most for other, most in merged.items() if other not in spellings}
            merged[name] = most_cards
    return merged


def _is_behind(game: GameOutline, others: JournalOutline) -> bool:
    copy = others.copy_of(game)
    return copy is not None and copy.is_ahead_of(game)


def _renumbered_state(state: MachineState, games: JournalOutline, offsets: Offsets) -> MachineState:
    """The state with the held cards of its latest game, which wait for `resume`."""
    latest = games.games[-1].id if games.games else 0
    jobs = [
        job
        for job in state.jobs
        if not job.entry_id or (latest in offsets and job.entry_id >= latest)
    ]
    return replace(state, jobs=renumbered_jobs(jobs, offsets.get(latest, 0)), fault=None)


class NewJournal:
    """The restored journal, as a draft beside the one in use.

    It has a new `journal_id`, so that the old journal's RAM log is never applied to it.
    """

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
                outline_journal(our_rows()), backup.games, is_another_build=is_another_build
            )
            for rows, offsets in ((backup.rows, merge.theirs), (our_rows, merge.ours)):
                if offsets:
                    entries = kept_rows(rows(), offsets)
                    database.executemany("INSERT INTO entries VALUES (?, ?)", entries)
            self._state = replace(merge.state, journal_id=journal_id)
            self._write_state(database)

    def replace_old(self, old: MachineState) -> None:
        """Replace the old journal, which is closed with the state `old`, and keep its file."""
        state = self._state
        self._state = replace(
            state,
            seq=max(old.seq, state.seq) + 1,
            next_event=max(old.next_event, state.next_event) + 1,  # A gap makes clients reload.
            angle_deg=old.angle_deg,
            stopped=old.stopped,
        )
        with self._writing() as database:
            self._write_state(database)
        with suppress(OSError):  # Under sudo, the file must still belong to the service.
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
        """Open the draft without SQLite's log, since a draft that fails is deleted."""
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
                os.link(journal, kept)  # A link is instant, however big the file is.
            except OSError:
                shutil.copyfile(journal, kept)
        with suppress(FileNotFoundError):  # SQLite would apply the old log to the new file.
            Path(f"{journal}-wal").replace(f"{kept}-wal")
        Path(f"{journal}-shm").unlink(missing_ok=True)
