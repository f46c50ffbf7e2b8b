"""A card that the camera sees but has not entered yet, and what a press means meanwhile."""

import asyncio
from enum import Enum, auto

from launcher.table.undo_history import UndoHistory
from rules.engine.counts import uncertain_players

FORGOTTEN_AFTER_S = 10.0  # A camera that has died must not hold up the buttons.


class PressMeaning(Enum):
    PRESS = auto()  # The card has no bearing on it.
    CALL = auto()  # It is the call that goes with the card.
    NOTHING = auto()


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

    async def meaning_of_press(self, player: str | None) -> PressMeaning:
        """Decide what a press by `player` means, or with None a press of the big button.

        This returns at once unless the meaning depends on what becomes of the card.
        """
        game = self._history.game
        if game is None or self._stage not in ("arriving", "entering"):
            return PressMeaning.PRESS
        is_on_turn = player is not None and player == game.turn and not game.penalties
        may_call = is_on_turn and (
            game.hands[player or ""] == 2 or player in uncertain_players(game)
        )
        if self._stage == "arriving":
            if may_call and await self._next_stage() != "settled":
                return PressMeaning.CALL
            return PressMeaning.PRESS
        if game.discards != self._discards:  # The card has been entered since the report.
            return PressMeaning.PRESS
        if self.victim:
            return PressMeaning.CALL if may_call else PressMeaning.NOTHING
        if is_on_turn:  # They may be laying several cards, so their count says nothing.
            return PressMeaning.CALL
        await self._next_stage()
        now = self._history.game
        was_entered = now is not None and now.discards != game.discards
        return PressMeaning.PRESS if was_entered else PressMeaning.NOTHING

    async def _next_stage(self) -> str:
        stage = self._stage
        while self._stage == stage:
            await self._changed.wait()
        return self._stage
