"""The game in progress, as the journal's entries: making one, undoing one, crediting cards."""

import time

from launcher.journal.journal import Journal
from launcher.journal.rows import Entry
from launcher.table.jobs import Job
from launcher.table.requests import Undoable
from rules.common_moves import Receive, Spill
from rules.referee import decide
from rules.refusal import refusal
from rules.state import Game
from rules.wording import Message


class Record:
    """The journal as the table uses it. Changes reach the disk with the table's next save."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    @property
    def game(self) -> Game | None:
        return self._journal.top.game if self._journal.top else None

    @property
    def next_id(self) -> int:
        return self._journal.next_id

    @property
    def undoable(self) -> Undoable | None:
        top = self._journal.top
        return Undoable(top.line, top.summary or Message("undo.anything")) if top else None

    def add(
        self,
        line: str,
        summary: Message,
        game: Game | None,
        dropped: list[Job],
        *,
        passed: dict[str, str] | None = None,
        begins_game: bool = False,
    ) -> None:
        top = self._journal.top
        game_id = top.game_id if top and not begins_game else self.next_id
        entry = Entry(self.next_id, game_id, line, time.time(), game, dropped=dropped)
        entry.summary, entry.passed = summary, passed or {}
        self._journal.push(entry)

    def undo(self) -> Entry:
        """Await the journal's `prepare_pop` first."""
        entry = self._journal.top
        if entry is None:
            raise refusal("nothing-to-undo")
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
                entry.game, _ = decide(entry.game, Receive(job.player, gained))
            self._journal.touch(entry)
            if entry.id == job.entry_id:
                entry.thrown[job.player] = entry.thrown.get(job.player, 0) + cards

    def _spill(self, cards: int) -> None:
        top = self._journal.top
        if cards and top and top.game:
            top.game, _ = decide(top.game, Spill(cards))
            top.spilled += cards
            self._journal.touch(top)
