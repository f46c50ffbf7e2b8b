"""MadOne's own events."""

from rules.cards import color_name
from rules.event import Event, event
from rules.games.madone.state import MIX, UNLUCKY
from rules.wording import Message


def die_face_name(face: str) -> Message:
    return Message(f"die.{face}") if face in (MIX, UNLUCKY) else color_name(face)


@event("kept", "text")
class Kept(Event):
    """A player keeps the card that they drew, or discards nothing after a roll."""

    player: str


@event("rolled", "news")
class Rolled(Event):
    """The die has fallen."""

    player: str
    face: str

    def message(self) -> Message:
        return self._worded("", face=die_face_name(self.face))


@event("race", "text")
class Race(Event):
    """An Action card is down: everybody does what it shows."""


@event("drank", "news")
class Drank(Event):
    """A player takes drinks, for Shots or for being last."""

    player: str
    drinks: int

    def message(self) -> Message:
        return Message("event.drank", player=self.player, count=self.drinks)


@event("owned-up", "news")
class OwnedUp(Event):
    """A player's last card is an action card, which costs two more."""

    player: str
