"""The events of the machine and of the table as a whole. The games' events are in `rules`."""

from collections.abc import Mapping
from typing import Literal

from rules.events import Event, describe_passes, event
from rules.wording import Message, Translator, WordList


def _amount(cards: int, estimate: bool = False) -> Message:
    amount = Message("cards", count=cards) if cards else Message("amount.none")
    return Message("amount.about", amount=amount) if estimate else amount


@event("game-started", "text")
class GameStarted(Event):
    """A new game has begun."""

    game: str
    players: tuple[str, ...]

    def message(self) -> Message:
        return self._worded("", title=Message(f"game.{self.game}.title"))


@event("game-ended")
class GameEnded(Event):
    """The game has been closed, so the button only throws, as on the toy."""


@event("sound-set", "news")
class SoundSet(Event):
    """The voice has this `level` and `volume` from now on."""

    level: str
    volume: int

    def message(self) -> Message:
        return self._worded("", level=Message(f"sound.{self.level}"))


@event("settings-set", "news")
class SettingsSet(Event):
    """The table has these settings from now on."""

    language: str
    odds: str
    follow: bool
    drink: str

    def message(self) -> Message:
        odds, drink = Message(f"odds.{self.odds}"), Message("drinks", count=1)
        follow = Message("settings.follow" if self.follow else "settings.stay")
        language = Translator(self.language).say(Message("language"))
        return Message("event.settings-set", language=language, odds=odds, turn=follow, one=drink)


@event("beyond-reach", "news")
class BeyondReach(Event):
    """These players have sat down where the Launcher cannot face them."""

    players: tuple[str, ...]
    reach: Message

    def message(self) -> Message:
        return self._worded("", players=WordList(self.players, "and"), count=len(self.players))


@event("aimed", "text")
class Aimed(Event):
    """The Launcher begins to turn to a seat, either to throw (`for_cards`) or for `aim`."""

    player: str | None
    angle: float
    for_cards: bool

    def message(self) -> Message:
        if self.for_cards and not self.player:
            return self._worded(".seat")
        return self._worded("", place=self.player or f"{self.angle:g}°")


@event("hit")
class HitBegun(Event):
    """One hit is about to be thrown. Its number of cards is kept secret until they land."""

    player: str | None


@event("throw")
class ThrowBegun(Event):
    """An exact number of cards, or a burst of `fire`, is about to be thrown."""

    player: str | None


@event("card-landed")
class CardLanded(Event):
    """One card has left the Launcher."""

    player: str | None


@event("thrown", "text")
class Thrown(Event):
    """A `hit` or `throw` is over, `finished` unless a fault cut it short. `cards` may be 0.

    If they are `guessed`, nobody saw how many came.
    """

    player: str | None
    kind: Literal["hit", "throw"]
    cards: int
    estimate: bool
    finished: bool
    guessed: bool = False

    def message(self) -> Message:
        if self.guessed:
            return self._worded(".guessed" if self.player else ".guessed.nobody")
        variant = f".{self.kind}" if self.player else f".{self.kind}.nobody"
        return self._worded(variant, amount=_amount(self.cards, self.estimate))


@event("drawn-by-hand", "text")
class DrawnByHand(Event):
    """Held cards have been taken from the deck by hand."""

    player: str | None
    cards: int
    estimate: bool

    def message(self) -> Message:
        variant = "" if self.player else ".nobody"
        return self._worded(variant, amount=_amount(self.cards, self.estimate))


@event("press-by-hand", "news")
class PressByHand(Event):
    """These players must each press the toy's own button: for `hits`, or `until_cards` come."""

    players: tuple[str, ...]
    hits: int
    until_cards: bool

    def message(self) -> Message:
        variant = ".until-cards" if self.until_cards and self.players else _for(self.players)
        return self._worded(variant, players=WordList(self.players, "and"), count=self.hits)


@event("press-reported", "text")
class PressReported(Event):
    """With no wires, somebody has said that they pressed the toy's own button."""

    player: str | None

    def message(self) -> Message:
        return self._worded("" if self.player else ".nobody")


@event("take-by-hand", "news")
class TakeByHand(Event):
    """These players must each take `cards` from the deck, since the toy throws no exact number."""

    players: tuple[str, ...]
    cards: int

    def message(self) -> Message:
        players = WordList(self.players, "and")
        return self._worded(_for(self.players), players=players, amount=_amount(self.cards))


def _for(players: tuple[str, ...]) -> str:
    return {0: ".nobody", 1: ""}.get(len(players), ".each")


@event("refilled")
class Refilled(Event):
    """The tray has been filled with no game under way."""


@event("undone", "news")
class Undone(Event):
    """The latest change is taken back. `line` is the command that made it."""

    line: str
    what: Message


@event("put-back", "text")
class PutBack(Event):
    """After an undo, a player must put back the cards that it threw. `cards` may be `guessed`."""

    player: str
    cards: int
    guessed: bool = False

    def message(self) -> Message:
        return self._worded(".guessed" if self.guessed else "", amount=_amount(self.cards))


@event("given-back", "text")
class GivenBack(Event):
    """After an undo, hands that were passed must go back: giver to receiver."""

    receivers: Mapping[str, str]

    def message(self) -> Message:
        return self._worded("", passes=describe_passes(self.receivers))


@event("done")
class TasksDone(Event):
    """The cards have been put back, the hands given back, and the owed presses made."""


@event("chairs-placed", "text")
class ChairsPlaced(Event):
    """The chairs have been calibrated."""

    angles: tuple[float, ...]


@event("fault", "text")
class FaultBegun(Event):
    """The Launcher has stopped, or has another reason to stay stopped."""

    fault: str
    advice: Message

    def message(self) -> Message:
        return self.advice


@event("fault-cleared")
class FaultCleared(Event):
    """The Launcher can move again."""


@event("refused", "text")
class ButtonRefused(Event):
    """A press of a real button did nothing. Button 0 is the big one."""

    button: int
    player: str | None
    code: str
    reason: Message

    def message(self) -> Message:
        return self.reason


WhyClosed = Literal["answered", "cancelled", "lapsed", "outdated"]


@event("asked", "text")
class Asked(Event):
    """A question is asked, or a press has changed what is `offered`, which a hold would pick."""

    question: int
    kind: str
    offered: str | int | None
    words: Message

    def message(self) -> Message:
        return self.words


@event("answered")
class Answered(Event):
    """A question is over. `answer` is null if it was `cancelled`, `lapsed` or `outdated`."""

    question: int
    answer: str | int | tuple[str | int, ...] | None
    why: WhyClosed


@event("announced", "text")
class Announced(Event):
    """Something to be said aloud, or an `effect` to be played, or both."""

    words: Message | None
    effect: str | None

    def message(self) -> Message:
        return self._worded("", words=self.words or "")
