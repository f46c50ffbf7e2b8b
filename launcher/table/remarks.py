"""Finding what is worth a remark: a run of blanks, a record, revenge, a last card, a new leader."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from launcher.machine.jobs import Job
from launcher.table import events
from launcher.table.event_bus import EventBus
from launcher.table.throw_queue import ThrowQueue
from launcher.table.undo_history import UndoHistory
from rules.engine.gentle import most_cards
from rules.events import (
    BaseEvent,
    Penalized,
    Played,
    Renamed,
    RoundStarted,
    Stacked,
    Totals,
    Turn,
    event,
)
from rules.house_rules import LOWEST_WINS
from rules.state import Game

LEAST_BLANKS = 3  # A blank is a hit that throws no cards. This many in a row are worth a remark.
LEAST_RECORD_CARDS = 6


@event("remark")
class Remark(BaseEvent):
    """A move is worth a remark: `record`, `revenge` on `other`, `leader`, `blanks` or `last-card`.

    It is the round's `nth` of its `kind`, from 0. `seed` is the same throughout a round.
    """

    kind: Literal["record", "revenge", "leader", "blanks", "last-card"]
    player: str | None = None
    other: str | None = None
    count: int = 0
    nth: int = 0
    seed: int = 0


class RemarkFinder:
    """Keeps the journal's `Highlights` up to date, and emits at most one `Remark` for a move.

    The table does this and not the voice, because only the journal survives an undo or a restart.
    """

    def __init__(
        self, bus: EventBus, history: UndoHistory, queue: ThrowQueue, interrupted: Sequence[Job]
    ) -> None:
        """`interrupted` has the jobs that were waiting when the daemon last ended."""
        self._bus, self._history, self._queue = bus, history, queue
        self._game_before = history.game
        self._events: list[BaseEvent] = []  # These have come since the last move was finished.
        self._record: Remark | None = None
        self._note_unfinished_hits(interrupted)
        bus.on_event.append(self._on_event)
        bus.on_change.append(self._on_change)

    def _on_event(self, event: BaseEvent) -> None:
        if not isinstance(event, Remark | events.CardLanded):
            self._events.append(event)
        match event:
            case events.HitBegun():  # The voice chooses its own remarks about a single hit.
                self._count_remark("hit")
            case events.Thrown(kind="hit"):
                self._on_hit(event)
            case events.Thrown():
                self._history.highlights = replace(self._history.highlights, blanks_in_a_row=0)
            case events.PressReported() | events.PressByHand() | events.DrawnByHand(estimate=True):
                self._note_cards(None)
            case events.DrawnByHand(cards=cards) if cards:
                self._note_cards(cards)

    def _on_hit(self, hit: events.Thrown) -> None:
        known = self._history.highlights
        if hit.estimate:
            self._note_cards(None)
        elif not hit.finished:
            self._note_unfinished_hits(self._queue.jobs)
        elif hit.cards:
            if known.biggest_hit and hit.cards > max(known.biggest_hit, LEAST_RECORD_CARDS - 1):
                self._record = Remark("record", hit.player, count=hit.cards)
            self._note_cards(hit.cards)
        else:
            self._history.highlights = replace(known, blanks_in_a_row=known.blanks_in_a_row + 1)

    def _note_unfinished_hits(self, jobs: Sequence[Job]) -> None:
        """Count the whole of a hit that was cut short, so that its rest is not called a record."""
        for job in jobs:
            if job.kind == "hit" and (job.landed or job.pressing):
                self._note_cards(None if job.cards_are_presses else job.landed + job.cards)

    def _note_cards(self, cards: int | None) -> None:
        """End the run of blanks. After a hit that nobody counted, the record is unknown."""
        known = self._history.highlights
        biggest = known.biggest_hit
        biggest = None if cards is None or biggest is None else max(cards, biggest)
        self._history.highlights = replace(known, blanks_in_a_row=0, biggest_hit=biggest)

    def _on_change(self) -> None:
        if self._queue.busy:
            return
        move, self._events = self._events, []
        if any(isinstance(one, RoundStarted) for one in move):
            self._history.highlights = replace(self._history.highlights, remarks={})
        if any(isinstance(one, Renamed) for one in move):
            self._history.highlights = replace(self._history.highlights, attackers={})
        # Every candidate is worked out, because looking for revenge also records the attacks.
        if remarks := list(self._candidates(move)):
            self._emit(remarks[0])
        self._game_before, self._record = self._history.game, None

    def _candidates(self, move: Sequence[BaseEvent]) -> Iterator[Remark]:
        """The remarks that are true after this move, the best first."""
        game, record = self._history.game, self._record
        if game:
            # No remark is made at the expense of a gentle player.
            if record and not most_cards(game, record.player):
                yield record
            yield from self._revenge(game, move)
        if game and self._game_before and any(isinstance(one, Totals) for one in move):
            yield from _new_leader(self._game_before, game)
        blanks = self._history.highlights.blanks_in_a_row
        if blanks >= LEAST_BLANKS and any(isinstance(one, events.Thrown) for one in move):
            yield Remark("blanks", count=blanks)
        if game and not self._queue.held and any(isinstance(one, Turn) for one in move):
            yield from _last_card(game)

    def _revenge(self, game: Game, move: Sequence[BaseEvent]) -> Iterator[Remark]:
        """Record whom this move's card attacked. Attacking one's own attacker is revenge."""
        player = next((one.player for one in move if isinstance(one, Played)), None)
        if player is None:
            return
        attackers = dict(self._history.highlights.attackers)
        victims = {one.player for one in move if isinstance(one, Penalized | Stacked)} - {player}
        for victim in sorted(victims):
            if attackers.get(player) != victim:
                attackers[victim] = player
                continue
            del attackers[player]
            if not most_cards(game, victim):
                yield Remark("revenge", player, victim)
        self._history.highlights = replace(self._history.highlights, attackers=attackers)

    def _count_remark(self, kind: str) -> int:
        """Count a remark, and return how many of its kind the round had before it."""
        known = self._history.highlights
        nth = known.remarks.get(kind, 0)
        self._history.highlights = replace(known, remarks={**known.remarks, kind: nth + 1})
        return nth

    def _emit(self, remark: Remark) -> None:
        nth, game = self._count_remark(remark.kind), self._history.game
        seed = self._history.game_id + (game.round_number if game else 0)
        self._bus.emit(replace(remark, nth=nth, seed=seed), dialogue=True)


def _new_leader(before: Game, game: Game) -> Iterator[Remark]:
    """A remark if the lead has changed. The first round does not count, as nobody led before."""
    leader = _sole_leader(game)
    is_news = before.rounds and leader != _sole_leader(before)
    if is_news and leader in game.players and game.target and not game.winner:
        yield Remark("leader", leader)


def _sole_leader(game: Game) -> str | None:
    lowest_wins = LOWEST_WINS in game.house
    totals = game.scores if lowest_wins else game.totals
    best = min(totals.values()) if lowest_wins else max(totals.values())
    leaders = [name for name, total in totals.items() if total == best]
    return leaders[0] if len(leaders) == 1 else None


def _last_card(game: Game) -> Iterator[Remark]:
    """A remark if it is the turn of a player with one card, who can no longer be caught."""
    player = game.turn
    if not player or game.phase != "play" or game.penalties or game.stack:
        return
    if game.hands[player] == 1 and player not in (game.catchable, *game.uncertain_players):
        yield Remark("last-card", player)
