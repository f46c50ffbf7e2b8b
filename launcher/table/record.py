"""The game in progress, as the journal's entries: making one, undoing one, crediting cards."""

import time

from launcher.errors import LauncherError
from launcher.journal.journal import Journal
from launcher.journal.rows import Entry, Job
from rules import Game, apply, moves


class Record:
    """Changes reach the disk with the table's next save."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    @property
    def game(self) -> Game | None:
        return self._journal.top.game if self._journal.top else None

    @property
    def next_id(self) -> int:
        return self._journal.next_id

    def add(
        self, line: str, game: Game | None, dropped: list[Job], *, begins_game: bool = False
    ) -> None:
        top = self._journal.top
        game_id = top.game_id if top and not begins_game else self.next_id
        self._journal.push(Entry(self.next_id, game_id, line, time.time(), game, dropped=dropped))

    def undo(self) -> Entry:
        """Await the journal's `prepare_pop` first."""
        entry = self._journal.top
        if entry is None:
            raise LauncherError("There is nothing to undo", "nothing-to-undo")
        self._journal.pop()
        if (top := self._journal.top) and top.game_id == entry.game_id:
            self._spill(entry.spilled)  # no undo brings those back
        return entry

    def credit(self, job: Job, cards: int, extra: int) -> None:
        """Held cards can land after later entries. Undoing those must not take them away."""
        if job.player is None or job.entry_id is None:
            self._spill(cards)
            return
        gained = {"all": cards, "extra": extra, "none": 0}[job.counts]
        for entry in self._journal.entries_from(job.entry_id):
            if entry.game and job.player in entry.game.hands:
                entry.game, _ = apply(entry.game, moves.Receive(job.player, gained))
            self._journal.touch(entry)
            if entry.id == job.entry_id:
                entry.thrown[job.player] = entry.thrown.get(job.player, 0) + cards

    def _spill(self, cards: int) -> None:
        top = self._journal.top
        if cards and top and top.game:
            top.game, _ = apply(top.game, moves.Spill(cards))
            top.spilled += cards
            self._journal.touch(top)
