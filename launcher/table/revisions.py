"""Numbers by which a client can say which game, round, turn or entry it means."""

from typing import NamedTuple

from launcher.journal.rows import Entry
from launcher.table.events import Undone
from rules.event import Event
from rules.events import Played, RoundStarted


class Revisions(NamedTuple):
    """For each, the `seq` at which it last changed."""

    game: int
    round: int
    turn: int
    entry: int


class RevisionTracker:
    """The keeper of the marks. It must be asked for them after every command."""

    def __init__(self) -> None:
        self._rounds = self._turns = 0
        self._seen: tuple[object, ...] = (object(),) * 4
        self._marks = Revisions(0, 0, 0, 0)

    def hear(self, event: Event) -> None:
        """These can leave a game looking as it did."""
        self._rounds += isinstance(event, RoundStarted)
        self._turns += isinstance(event, Played | Undone)

    def marks(self, top: Entry | None, seq: int) -> Revisions:
        game, game_id = top and top.game, top and top.game_id
        this_round = game and (game_id, self._rounds, len(game.rounds), game.phase == "score")
        this_turn = game and (
            (this_round, self._turns, game.phase, game.turn, game.step),
            (game.top, game.color, game.penalties, game.stack),
        )
        now = (game_id, this_round, this_turn, top and top.id)
        if now != self._seen:
            each = zip(now, self._seen, self._marks, strict=True)
            self._marks = Revisions(*(mark if new == old else seq for new, old, mark in each))
            self._seen = now
        return self._marks
