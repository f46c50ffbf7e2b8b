"""The game in progress, kept as a stack of journal entries that `undo` can take back."""

import time
from collections.abc import Mapping
from dataclasses import replace

from launcher.config.settings import Settings
from launcher.journal.journal import Journal
from launcher.journal.records import Entry, Highlights
from launcher.machine.jobs import Job, Task
from launcher.table.requests import Undoable
from rules.common_moves import Move, Receive, Spill, StopCounting
from rules.engine.gentle import limits_under_current_names
from rules.engine.seating import same_person
from rules.games import rulebook_of
from rules.odds import PRESETS
from rules.parsing.names import same_name
from rules.referee import decide
from rules.refusal import refusal
from rules.state import Game
from rules.wording import Message

# A win can be undone without a question for this long, since a last score is often mistyped.
UNDO_WIN_WITHOUT_ASKING_S = 600


def as_undoable(entry: Entry) -> Undoable:
    """Describe an entry. One from a journal of format 1 has no summary."""
    return Undoable(entry.id, entry.line, entry.summary or Message("undo.anything"))


def _highlights_after_undo(undone: Entry, top: Entry) -> Highlights:
    """The earlier highlights, together with what an undo cannot take back."""
    kept, later = top.highlights or Highlights(), undone.highlights or Highlights()
    # A hit that this entry did not throw, such as a held one that landed later, still stands.
    if not undone.thrown or sum(undone.thrown.values()) < (later.biggest_hit or 0):
        kept = replace(kept, biggest_hit=later.biggest_hit)
    if not undone.thrown:
        kept = replace(kept, blanks_in_a_row=min(kept.blanks_in_a_row, later.blanks_in_a_row))
    if undone.game and top.game and undone.game.round_number == top.game.round_number:
        kept = replace(kept, remarks=later.remarks)  # An undo must not make them repeat.
    return kept


class UndoHistory:
    """The stack of entries, whose top one holds the current game.

    Changes reach the disk with the table's next save.
    """

    def __init__(self, journal: Journal, settings: Settings) -> None:
        self._journal = journal
        self._can_limit, self._counts_cards = not settings.toy_picks_count, settings.counts_cards
        entry = journal.top
        while entry and not (entry.game or entry.not_understood):
            entry = journal.read_before(entry.id)
        self._last_game = entry.game if entry else None
        # Releases before 0.3 kept these limits only in each game.
        in_last_game = self._last_game.gentle if self._last_game else {}
        self.limits: Mapping[str, int] = {**in_last_game, **journal.machine_state.gentle}
        """Each player's limit on the cards in one hit, kept between games. 0 means no limit."""
        self.blanks = journal.machine_state.blanks
        """The number of blanks (hits with no cards) since the last throw, kept between games."""
        self._highlights_with_no_entry = Highlights()
        self._apply_limits()

    def reload(self) -> None:
        """Read the journal again, after its stored games have been merged in."""
        self._last_game = self._journal.last_game
        self.limits = self._journal.machine_state.gentle
        self.blanks = self._journal.machine_state.blanks
        self._apply_limits()

    @property
    def game(self) -> Game | None:
        top = self._journal.top
        return top.game if top else None

    @property
    def lineup(self) -> Game | None:
        """The current game, or else the last one."""
        return self.game or self._last_game

    @property
    def next_id(self) -> int:
        return self._journal.next_id

    @property
    def game_id(self) -> int:
        top = self._journal.top
        return top.game_id if top else 0

    @property
    def highlights(self) -> Highlights:
        top = self._journal.top
        return (top.highlights or Highlights()) if top else self._highlights_with_no_entry

    @highlights.setter
    def highlights(self, highlights: Highlights) -> None:
        if not (top := self._journal.top):
            self._highlights_with_no_entry = highlights
        elif highlights != self.highlights:
            top.highlights = highlights
            self._journal.touch(top)

    @property
    def undoable(self) -> Undoable | None:
        top = self._journal.top
        return as_undoable(top) if top else None

    @property
    def to_do(self) -> tuple[Task, ...]:
        """What people must still do by hand."""
        top = self._journal.top
        return top.to_do if top else ()

    @to_do.setter
    def to_do(self, to_do: tuple[Task, ...]) -> None:
        if (top := self._journal.top) and top.to_do != to_do:
            top.to_do = to_do
            self._journal.touch(top)

    def remember_blanks(self, blanks: int, entry_id: int | None) -> None:
        """Store the count of blanks. Unless the hits make a new entry, update the top one too."""
        self.blanks = blanks
        if entry_id != self.next_id and (top := self._journal.top) and top.blanks != blanks:
            top.blanks = blanks
            self._journal.touch(top)

    def add(
        self,
        line: str,
        summary: Message,
        game: Game | None,
        dropped: list[Job],
        *,
        passed: dict[str, str] | None = None,
        to_do: tuple[Task, ...] = (),
        begins_game: bool = False,
    ) -> None:
        top = self._journal.top
        game_id = top.game_id if top and not begins_game else self.next_id
        entry = Entry(self.next_id, game_id, line, time.time(), game, dropped=dropped)
        self._last_game = (top and top.game) or self._last_game
        entry.summary, entry.passed, entry.to_do = summary, passed or {}, to_do
        entry.blanks = self.blanks
        entry.highlights = Highlights(biggest_hit=0) if begins_game else self.highlights
        if top and not begins_game:
            self._update_limits(top.game, game)
        self._journal.push(entry)
        if begins_game:
            self._apply_limits()
        self.stop_counting_if_needed()

    async def recorded(self) -> None:
        """Return once all that has been saved would survive a kill."""
        await self._journal.recorded()

    def change_game_odds(self, name: str, line: str) -> None:
        """If the game was started with its own odds, change them in a way that can be undone."""
        game, odds = self.game, name if name in PRESETS else None
        if game and not game.winner and game.odds not in (None, odds):
            self.add(line, Message("undo.odds"), replace(game, odds=odds), [], to_do=self.to_do)

    def stop_counting_if_needed(self) -> None:
        """If this hardware cannot count cards, mark the round as uncounted.

        It stays so until the next round, even if a sensor is added.
        """
        if not self._counts_cards and self.game and not self.game.uncounted:
            self.amend(StopCounting())

    def undo(self, *, confirmed: bool) -> Entry:
        """Remove and return the latest entry. Await the journal's `prepare_pop` first."""
        entry = self._journal.top
        if entry is None:
            raise refusal("nothing-to-undo")
        if not confirmed:
            self._require_no_finished_game(entry)
        self._journal.pop()
        if (top := self._journal.top) and top.game_id == entry.game_id:
            self._record_spilled_cards(entry.spilled)  # Cards fired at nobody stay out of the tray.
            self._update_limits(entry.game, top.game)
            self.highlights = _highlights_after_undo(entry, top)
        if top:
            # Undoing a blank does not lower the count. Undoing a throw restores the earlier count.
            self.blanks = max(self.blanks, top.blanks)
        if top and (entry.reopened or top.game_id != entry.game_id):
            top.reopened = True
            self._journal.touch(top)
        self._apply_limits()
        return entry

    def credit(self, job: Job, cards: int, extra: int) -> None:
        """Add cards that have landed to the job's entry and to every later one.

        Held cards can land after later moves, and undoing those must not take them away.
        """
        if job.player is None or job.entry_id is None:
            self._record_spilled_cards(cards)
            return
        gained = {"all": cards, "extra": extra, "none": 0}[job.added_to_hand]
        latest = self.game
        for entry in self._journal.entries_from(job.entry_id):
            player = entry.game and latest and same_person(job.player, latest, entry.game)
            if entry.game and player and player in entry.game.hands:
                entry.game, _ = decide(entry.game, Receive(player, gained, job.kind == "hit"))
                if entry.id == job.entry_id:
                    entry.thrown[player] = entry.thrown.get(player, 0) + cards
            self._journal.touch(entry)

    def upgrade_format_1_deal(self, job: Job) -> Job:
        """Make a held deal count its cards as they land. Format 1 counted them in advance."""
        if job.added_to_hand != "extra" or not (job.player and job.entry_id):
            return job
        for entry in self._journal.entries_from(job.entry_id):
            if entry.game and (held := entry.game.hands.get(job.player)):
                entry.game, _ = decide(entry.game, Receive(job.player, -min(held, job.cards)))
                self._journal.touch(entry)
        return replace(job, added_to_hand="all")

    def amend(self, move: Move) -> None:
        """Change the game with no entry of its own, so that no undo takes it back."""
        top = self._journal.top
        if top and top.game:
            top.game, _ = decide(top.game, move)
            self._journal.touch(top)

    def _require_no_finished_game(self, entry: Entry) -> None:
        """Ask for confirmation, by refusing, if the undo returns to or reopens a finished game."""
        earlier = self._journal.entries_from(0)[:-1]
        before = earlier[-1].game if earlier else None
        if before is None:
            return
        title = rulebook_of(before).title
        if entry.id == entry.game_id:
            # A game with no target has no winner, so it is finished once another has begun.
            if before.winner or (before.rounds and before.target is None):
                raise refusal("confirm.go-back", game=title)
        elif entry.game and entry.game.winner and not before.winner:
            is_old = abs(time.time() - entry.unix_time_s) > UNDO_WIN_WITHOUT_ASKING_S
            if is_old or entry.reopened:
                raise refusal("confirm.reopen", game=title, player=entry.game.winner)

    def _update_limits(self, before: Game | None, after: Game | None) -> None:
        if before and after and before.gentle != after.gentle:
            changed = {**dict.fromkeys(before.gentle, 0), **after.gentle}
            others = {
                name: most
                for name, most in self.limits.items()
                if not any(same_name(name, other) for other in changed)
            }
            self.limits = {**others, **changed}

    def _apply_limits(self) -> None:
        """Give the current game the stored limits, which a new, restored or older one may lack."""
        top = self._journal.top
        if top and top.game:
            in_force = {name: most for name, most in self.limits.items() if most}
            gentle = limits_under_current_names(in_force, top.game.players)
            if gentle != top.game.gentle and self._can_limit:
                top.game = replace(top.game, gentle=gentle)
                self._journal.touch(top)

    def _record_spilled_cards(self, cards: int) -> None:
        """Record cards that were thrown at nobody."""
        if cards and (top := self._journal.top):
            self.amend(Spill(cards))
            top.spilled += cards
