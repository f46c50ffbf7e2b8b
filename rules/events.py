"""The `BaseEvent` base class, and the events that all games share.

The manual's list of events is generated from their docstrings.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeVar, dataclass_transform

from rules.cards import Card, card_name, color_name
from rules.state import Side, Unit
from rules.wording import Message, WordList

Prominence = Literal["silent", "text", "news"]
"""Whether an event has no sentence, has one, or has one that is also in a result's `say`."""
E = TypeVar("E", bound="BaseEvent")

EVENTS: dict[str, type["BaseEvent"]] = {}
"""Every event class that has been declared, by its `type`."""


@dataclass(frozen=True)
class BaseEvent:
    """Something that happened at the table. Its fields become its JSON."""

    type: ClassVar[str]
    prominence: ClassVar[Prominence]
    count_field: ClassVar[str | None]

    def fields(self) -> dict[str, Any]:
        return dict(vars(self))

    def message(self) -> Message:
        """The event as a sentence. A silent event has none in the catalogues."""
        count = {"count": getattr(self, self.count_field)} if self.count_field else {}
        return self._build_message(**count)

    def _build_message(self, variant: str = "", **more: Any) -> Message:
        """The message `event.TYPE` plus `variant`, with the event's fields as its parameters."""
        fields = {name: _as_parameter(value) for name, value in vars(self).items()}
        return Message(f"event.{self.type}{variant}", **fields | more)


def _as_parameter(value: Any) -> Any:
    if isinstance(value, Card):
        return card_name(value)
    return WordList(value, "and") if isinstance(value, tuple) else value


@dataclass_transform(frozen_default=True)
def event(
    name: str, prominence: Prominence = "silent", count: str | None = None
) -> Callable[[type[E]], type[E]]:
    """Make a subclass of `BaseEvent` a frozen dataclass, and register it under `name`.

    `count` names the field that chooses the plural form of its sentence.
    """

    def declare(kind: type[E]) -> type[E]:
        kind.type, kind.prominence, kind.count_field = name, prominence, count
        EVENTS[name] = dataclass(frozen=True)(kind)
        return kind

    return declare


@event("round-started", "text")
class RoundStarted(BaseEvent):
    """The cards are gathered up for a new round."""

    round: int
    dealer: str


@event("started", "text")
class Started(BaseEvent):
    """The start card is turned up."""

    card: Card
    color: str | None


@event("played", "text")
class Played(BaseEvent):
    """A card goes on the pile, over `beneath` others. `color` is the colour now in force."""

    player: str
    card: Card
    color: str | None
    beneath: int

    def message(self) -> Message:
        return self._build_message(".several" if self.beneath else "", count=1 + self.beneath)


@event("jumped-in", "news")
class JumpedIn(BaseEvent):
    """A player takes the turn, to play a card that is identical to the top card."""

    player: str


@event("already-seen", "news")
class AlreadySeen(BaseEvent):
    """A card is entered which the camera has just entered. It is not played again."""

    card: Card


@event("color-called", "text")
class ColorCalled(BaseEvent):
    """A colour is chosen for a wild card."""

    color: str

    def message(self) -> Message:
        return self._build_message(color=color_name(self.color))


@event("turn")
class Turn(BaseEvent):
    """It is this player's turn, perhaps again."""

    player: str


@event("skipped", "text")
class Skipped(BaseEvent):
    """A Skip takes this player's turn."""

    player: str


@event("reversed", "text")
class Reversed(BaseEvent):
    """Play changes direction."""

    direction: Side

    def message(self) -> Message:
        return self._build_message(direction=Message(f"side.{self.direction}"))


@event("hands-passed", "text")
class HandsPassed(BaseEvent):
    """Players pass their hands. `receivers` maps each giver to whoever gets their hand."""

    receivers: Mapping[str, str]

    def message(self) -> Message:
        return self._build_message(passes=describe_passes(self.receivers))


def describe_passes(receivers: Mapping[str, str]) -> WordList:
    pairs = (Message("pass", giver=giver, receiver=to) for giver, to in receivers.items())
    return WordList(pairs, "and")


@event("called", "news")
class Called(BaseEvent):
    """A player calls UNO, or Mad."""

    player: str
    word: str


@event("caught", "news")
class Caught(BaseEvent):
    """A player is caught for not calling UNO, or Mad."""

    player: str
    word: str


@event("penalized")
class Penalized(BaseEvent):
    """A player gets hits for a card or a catch. With `until_cards`, they end once cards come."""

    player: str
    hits: int
    until_cards: bool = False


@event("stacked")
class Stacked(BaseEvent):
    """A stack of `hits`, `cards` or `shots` is on a player, who may add to it or take it."""

    player: str
    unit: Unit
    amount: int
    returned: bool = False


@event("went-out", "news")
class WentOut(BaseEvent):
    """A player is out. The scoring begins, unless that has won the game."""

    player: str


@event("hand-scored", "news", count="points")
class HandScored(BaseEvent):
    """A loser's hand has been entered."""

    player: str
    points: int


@event("scored", "news")
class Scored(BaseEvent):
    """A player gets points, usually for going out. `player` is null if nobody gets them."""

    player: str | None
    points: int

    def message(self) -> Message:
        return self._build_message("" if self.player else ".nobody")


@event("totals")
class Totals(BaseEvent):
    """Everybody's points, once a round is scored."""

    scores: Mapping[str, int]


@event("tied", "text")
class Tied(BaseEvent):
    """The target is reached with the lead shared, so another round is played."""

    players: tuple[str, ...]


@event("won", "news")
class Won(BaseEvent):
    """The game is over."""

    player: str


@event("joined", "news", count="cards")
class Joined(BaseEvent):
    """Somebody sits down, with a hand of `cards`. They are `back` if they have played before."""

    player: str
    cards: int
    back: bool


@event("left", "news")
class Left(BaseEvent):
    """A player leaves the table."""

    player: str


@event("counted", "text", count="cards")
class Counted(BaseEvent):
    """The size of a hand is corrected."""

    player: str
    cards: int


@event("moved", "text")
class Moved(BaseEvent):
    """A player changes seats, and may have `swapped` with another. `chair` may be null."""

    player: str
    chair: int | None
    swapped: str | None

    def message(self) -> Message:
        return self._build_message(".swapped" if self.swapped else "" if self.chair else ".between")


@event("renamed", "text")
class Renamed(BaseEvent):
    """A player's name changes from `old` to `player`."""

    old: str
    player: str


@event("points-set", "text", count="points")
class PointsSet(BaseEvent):
    """A total is corrected."""

    player: str
    points: int


@event("table-set", "text")
class TableSet(BaseEvent):
    """The top card, the colour, the turn or the direction is corrected."""

    card: Card
    color: str | None
    player: str
    direction: Side


@event("reloaded", "news")
class Reloaded(BaseEvent):
    """The pile is back in the tray. `cards` is null if they were not counted."""

    cards: int | None

    def message(self) -> Message:
        return self._build_message(".pile" if self.cards is None else "", count=self.cards or 0)


@event("news", "news")
class News(BaseEvent):
    """A card or a game from a package has something to say."""

    words: Message

    def message(self) -> Message:
        return self.words
