"""What undos have left people to do with their cards."""

from collections.abc import Mapping
from typing import NamedTuple

from launcher.table import events
from rules.event import Event
from rules.events import Played, Renamed, RoundStarted, Started

_PLAY_GOES_ON = (
    *(events.TasksDone, events.GameStarted, events.GameEnded, events.HitBegun, events.ThrowBegun),
    *(events.PressByHand, events.PressReported, events.TakeByHand),
    *(Played, Started, RoundStarted),
)


class PendingCardReturns(NamedTuple):
    """Cards to put back by player, and hands to give back from giver to receiver."""

    put_back: Mapping[str, int] = {}
    give_back: Mapping[str, str] = {}

    def after(self, event: Event) -> "PendingCardReturns":
        if isinstance(event, events.PutBack):
            cards = self.put_back.get(event.player, 0) + event.cards
            return self._replace(put_back={**self.put_back, event.player: cards})
        if isinstance(event, events.GivenBack):
            first, then = self.give_back, event.receivers
            ends = {g: then.get(first.get(g, g), first.get(g, g)) for g in {**first, **then}}
            return self._replace(give_back={g: to for g, to in ends.items() if g != to})
        if isinstance(event, Renamed):
            return self._renamed(event.old, event.player)
        if isinstance(event, events.Undone) and event.what.id == "undo.rename":
            return self._renamed(str(event.what.params["name"]), str(event.what.params["player"]))
        return PendingCardReturns() if any(self) and isinstance(event, _PLAY_GOES_ON) else self

    def _renamed(self, old: str, new: str) -> "PendingCardReturns":
        def name(player: str) -> str:
            return new if player == old else player

        return PendingCardReturns(
            {name(player): cards for player, cards in self.put_back.items()},
            {name(giver): name(receiver) for giver, receiver in self.give_back.items()},
        )
