"""The events of the machine and of the table as a whole. The games' events are in `rules`."""

from collections.abc import Mapping
from typing import Literal

from rules.events import BaseEvent, describe_passes, event
from rules.wording import Message, Translator


def _amount(cards: int, estimate: bool = False) -> Message:
    amount = Message("cards", count=cards) if cards else Message("amount.none")
    return Message("amount.about", amount=amount) if estimate else amount


@event("game-started", "text")
class GameStarted(BaseEvent):
    """A new game has begun."""

    game: str
    players: tuple[str, ...]

    def message(self) -> Message:
        return self._build_message(title=Message(f"game.{self.game}.title"))


@event("game-ended")
class GameEnded(BaseEvent):
    """The game has been closed, so the button only throws, as on the toy."""


@event("sound-set", "news")
class SoundSet(BaseEvent):
    """The voice has this `level` and `volume` from now on."""

    level: str
    volume: int

    def message(self) -> Message:
        return self._build_message(level=Message(f"sound.{self.level}"))


@event("settings-set", "news")
class SettingsSet(BaseEvent):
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
class BeyondReach(BaseEvent):
    """These players have sat down where the Launcher cannot face them."""

    players: tuple[str, ...]
    reach: Message

    def message(self) -> Message:
        return self._build_message(count=len(self.players))


@event("aimed", "text")
class Aimed(BaseEvent):
    """The Launcher begins to turn to a seat, either to throw (`for_cards`) or for `aim`."""

    player: str | None
    angle: float
    for_cards: bool

    def message(self) -> Message:
        if self.for_cards and not self.player:
            return self._build_message(".seat")
        return self._build_message(place=self.player or f"{self.angle:g}°")


@event("hit")
class HitBegun(BaseEvent):
    """One hit is about to be thrown. Its number of cards is kept secret until they land."""

    player: str | None


@event("throw")
class ThrowBegun(BaseEvent):
    """An exact number of cards, or a burst of `fire`, is about to be thrown."""

    player: str | None


@event("card-landed")
class CardLanded(BaseEvent):
    """One card has left the Launcher."""

    player: str | None


@event("thrown", "text")
class Thrown(BaseEvent):
    """A `hit` or `throw` is over, `finished` unless a fault cut it short. `cards` may be 0.

    If `guessed` is true, nothing counted the cards, so `cards` is the average for a hit.
    """

    player: str | None
    kind: Literal["hit", "throw"]
    cards: int
    estimate: bool
    finished: bool
    guessed: bool = False

    def message(self) -> Message:
        if self.guessed:
            return self._build_message(".guessed" if self.player else ".guessed.nobody")
        variant = f".{self.kind}" if self.player else f".{self.kind}.nobody"
        return self._build_message(variant, amount=_amount(self.cards, self.estimate))


@event("drawn-by-hand", "text")
class DrawnByHand(BaseEvent):
    """Held cards have been taken from the deck by hand."""

    player: str | None
    cards: int
    estimate: bool

    def message(self) -> Message:
        variant = "" if self.player else ".nobody"
        return self._build_message(variant, amount=_amount(self.cards, self.estimate))


@event("press-by-hand", "news")
class PressByHand(BaseEvent):
    """These players must each press the toy's own button: for `hits`, or `until_cards` come."""

    players: tuple[str, ...]
    hits: int
    until_cards: bool

    def message(self) -> Message:
        if self.until_cards and self.players:
            return self._build_message(".until-cards", count=self.hits)
        return self._build_message(_variant_for(self.players), count=self.hits)


@event("press-reported", "text")
class PressReported(BaseEvent):
    """With no wires, somebody has said that they pressed the toy's own button."""

    player: str | None

    def message(self) -> Message:
        return self._build_message("" if self.player else ".nobody")


@event("take-by-hand", "news")
class TakeByHand(BaseEvent):
    """These players must each take `cards` from the deck, since the toy throws no exact number."""

    players: tuple[str, ...]
    cards: int

    def message(self) -> Message:
        return self._build_message(_variant_for(self.players), amount=_amount(self.cards))


def _variant_for(players: tuple[str, ...]) -> str:
    return {0: ".nobody", 1: ""}.get(len(players), ".each")


@event("refilled")
class Refilled(BaseEvent):
    """The tray has been filled with no game under way."""


@event("undone", "news")
class Undone(BaseEvent):
    """The latest change is taken back. `line` is the command that made it."""

    line: str
    what: Message


@event("put-back", "text")
class PutBack(BaseEvent):
    """After an undo, a player must put back the cards that it threw. `cards` may be `guessed`."""

    player: str
    cards: int
    guessed: bool = False

    def message(self) -> Message:
        return self._build_message(".guessed" if self.guessed else "", amount=_amount(self.cards))


@event("given-back", "text")
class GivenBack(BaseEvent):
    """After an undo, passed hands must go back. `receivers` maps each giver to a receiver."""

    receivers: Mapping[str, str]

    def message(self) -> Message:
        return self._build_message(passes=describe_passes(self.receivers))


@event("done")
class TasksDone(BaseEvent):
    """The cards have been put back, the hands given back, and the owed presses made."""


@event("chairs-placed", "text")
class ChairsPlaced(BaseEvent):
    """The chairs have been calibrated."""

    angles: tuple[float, ...]


@event("fault", "text")
class FaultBegun(BaseEvent):
    """The Launcher has stopped, or has another reason to stay stopped."""

    fault: str
    advice: Message

    def message(self) -> Message:
        return self.advice


@event("fault-cleared")
class FaultCleared(BaseEvent):
    """The Launcher can move again."""


@event("refused", "text")
class ButtonRefused(BaseEvent):
    """A press of a real button did nothing. Button 0 is the big one."""

    button: int
    player: str | None
    code: str
    reason: Message

    def message(self) -> Message:
        return self.reason


WhyClosed = Literal["answered", "cancelled", "lapsed", "outdated"]


@event("asked", "text")
class Asked(BaseEvent):
    """A question is asked, or a press has changed what is `offered`, which a hold would pick."""

    question: int
    kind: str
    offered: str | int | None
    words: Message

    def message(self) -> Message:
        return self.words


@event("answered")
class Answered(BaseEvent):
    """A question is over. `answer` is null if it was `cancelled`, `lapsed` or `outdated`."""

    question: int
    answer: str | int | tuple[str | int, ...] | None
    why: WhyClosed


@event("announced", "text")
class Announced(BaseEvent):
    """Something to be said aloud, or an `effect` to be played, or both."""

    words: Message | None
    effect: str | None

    def message(self) -> Message:
        return self._build_message(words=self.words or "")
