"""Revision numbers, by which a client can say which game, round, turn or entry it means."""

from dataclasses import astuple, dataclass

from launcher.journal.records import Entry
from launcher.table.event_bus import EventBus
from launcher.table.events import Undone
from rules.events import BaseEvent, Played, RoundStarted


@dataclass(frozen=True)
class Revisions:
    """The `seq` at which each of these last changed. The API calls them `marks`."""

    game: int = 0
    round: int = 0
    turn: int = 0
    entry: int = 0


class RevisionTracker:
    """Tracks the revisions. Only `current` notices changes, so call it after each command."""

    def __init__(self, bus: EventBus) -> None:
        self._bus, self._rounds, self._turns = bus, 0, 0
        self._seen: tuple[object, ...] = (object(),) * 4
        self._revisions = Revisions()
        bus.on_event.append(self._on_event)

    def _on_event(self, event: BaseEvent) -> None:
        """Count the events that begin a new round or turn even if the game looks the same."""
        self._rounds += isinstance(event, RoundStarted)
        self._turns += isinstance(event, Played | Undone)

    def current(self, top: Entry | None) -> Revisions:
        game, game_id = top and top.game, top and top.game_id
        this_round = game and (game_id, self._rounds, len(game.rounds), game.phase == "score")
        this_turn = game and (
            (this_round, self._turns, game.phase, game.turn, game.step),
            (game.top, game.color, game.penalties, game.stack),
        )
        now = (game_id, this_round, this_turn, top and top.id)
        if now != self._seen:
            each = zip(now, self._seen, astuple(self._revisions), strict=True)
            self._revisions = Revisions(
                *(n if new == old else self._bus.seq for new, old, n in each)
            )
            self._seen = now
        return self._revisions
