"""A card that the camera sees but has not entered yet, and what a press means meanwhile."""

import asyncio

from launcher.table.undo_history import UndoHistory
from rules.refusal import refusal
from rules.state import Game

FORGOTTEN_AFTER_S = 10.0  # Reports expire, so that a crashed camera cannot block the buttons.


class SightedCard:
    """The camera's latest report on the pile, which is one of the stages of `sighting`."""

    def __init__(self, loop: asyncio.AbstractEventLoop, history: UndoHistory) -> None:
        self._loop, self._history = loop, history
        self._stage = "settled"
        self.victim: str | None = None
        self._discards: int | None = None  # The pile had this many cards at the report.
        self._changed = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None

    def report(self, stage: str, victim: str | None = None) -> None:
        if self._timer:
            self._timer.cancel()
        game = self._history.game
        self._stage, self.victim, self._discards = stage, victim, game.discards if game else None
        if stage != "settled":
            self._timer = self._loop.call_later(FORGOTTEN_AFTER_S, self.report, "settled")
        self._changed.set()
        self._changed = asyncio.Event()

    async def is_call(self, player: str | None) -> bool:
        """Whether a press means that `player` calls UNO for the card that the camera sees.

        `player` is None for the big button. This returns at once unless the answer depends on
        whether the card is entered. It raises `Refusal` for a press that would take a turn which
        the card is about to end.
        """
        game = self._history.game
        if game is None or self._stage == "settled":
            return False
        is_on_turn = player is not None and player == game.turn and not game.penalties
        may_call = _may_hold_two(game, player)
        # After a draw, the card may be the next player's. They can call once it has been entered.
        may_be_next = game.phase == "drawn" and player == game.after(game.turn or "") and may_call
        if self._stage == "arriving":
            if not (may_call and (is_on_turn or may_be_next)):
                return False
            if await self._next_stage() == "settled":
                return False
        elif game.discards != self._discards:  # The card has been entered since the report.
            return False
        # Somebody who is laying several cards may call, whatever their count is.
        lays_several = self._stage == "entering" and not self.victim
        if is_on_turn and (may_call or lays_several):
            return True
        if self.victim:
            raise refusal("busy")
        if self._stage == "entering" or may_be_next:
            await self._wait_until_entered(game)
        return False

    async def _wait_until_entered(self, before: Game) -> None:
        """Wait until the camera has finished with the card. Refuse if it was not entered."""

        def is_entered() -> bool:
            game = self._history.game
            return game is not None and game.discards != before.discards

        while await self._next_stage() != "settled" and not is_entered():
            pass
        if not is_entered():
            raise refusal("stale")

    async def _next_stage(self) -> str:
        stage = self._stage
        while self._stage == stage:
            await self._changed.wait()
        return self._stage


def _may_hold_two(game: Game, player: str | None) -> bool:
    return player is not None and (game.hands[player] == 2 or player in game.uncertain_players)
