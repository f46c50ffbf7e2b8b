"""What every event is."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Literal, TypeVar

from rules.cards import Card, card_name, color_name
from rules.state import Side, Unit
from rules.value import Value
from rules.wording import Message, WordList

Prominence = Literal["silent", "text", "news"]
E = TypeVar("E", bound="Event")

EVENTS: dict[str, type["Event"]] = {}
"""Every kind of event that has been declared, by its `type`."""


class Event(Value):
    """Something that the table would notice. Its fields are its JSON."""

    type: ClassVar[str]
    telling: ClassVar[Prominence]

    def fields(self) -> dict[str, Any]:
        return dict(vars(self))

    def message(self) -> Message:
        """It as a sentence, unless it is silent."""
        return self._worded("")

    def _worded(self, variant: str, **more: Any) -> Message:
        fields = {k: card_name(v) if isinstance(v, Card) else v for k, v in self.fields().items()}
        return Message(f"event.{self.type}{variant}", **fields | more)


def event(name: str, telling: Prominence = "silent") -> Callable[[type[E]], type[E]]:
    """Declare an event. `event.NAME` words one with "text"; "news" is also in a result's `say`."""

    def declare(kind: type[E]) -> type[E]:
        kind.type, kind.telling = name, telling
        EVENTS[name] = kind
        return kind

    return declare


# JOINED: The events that games have in common. The manual's list is made from these docstrings.


@event("round-started", "text")
class RoundStarted(Event):
    """The cards are gathered up for a new round."""

    round: int
    dealer: str


@event("started", "text")
class Started(Event):
    """The start card is turned up."""

    card: Card
    color: str | None


@event("played", "text")
class Played(Event):
    """A card goes on the pile, over `beneath` others. `color` is the colour now in force."""

    player: str
    card: Card
    color: str | None
    beneath: int

    def message(self) -> Message:
        return (
            self._worded(".several", count=1 + self.beneath) if self.beneath else self._worded("")
        )


@event("jumped-in", "news")
class JumpedIn(Event):
    """A player takes the turn, to play the top card's twin."""

    player: str


@event("already-seen", "news")
class AlreadySeen(Event):
    """A card is entered which the camera has just entered. It is not played again."""

    card: Card


@event("color-called", "text")
class ColorCalled(Event):
    """A wild has called a colour."""

    color: str

    def message(self) -> Message:
        return self._worded("", color=color_name(self.color))


@event("turn")
class Turn(Event):
    """It is this player's turn, perhaps again."""

    player: str


@event("skipped", "text")
class Skipped(Event):
    """A Skip takes this player's turn."""

    player: str


@event("reversed", "text")
class Reversed(Event):
    """Play changes direction."""

    direction: Side

    def message(self) -> Message:
        return self._worded("", direction=Message(f"side.{self.direction}"))


@event("hands-passed", "text")
class HandsPassed(Event):
    """Hands change owners: giver to receiver."""

    receivers: Mapping[str, str]

    def message(self) -> Message:
        return self._worded("", passes=describe_passes(self.receivers))


def describe_passes(receivers: Mapping[str, str]) -> WordList:
    pairs = (Message("pass", giver=giver, receiver=to) for giver, to in receivers.items())
    return WordList(pairs, "and")


@event("called", "news")
class Called(Event):
    """A player calls UNO, or Mad."""

    player: str
    word: str


@event("caught", "news")
class Caught(Event):
    """A player is caught without the call."""

    player: str
    word: str


@event("penalized")
class Penalized(Event):
    """A card or a catch gives a player hits, or hits `until_cards` come."""

    player: str
    hits: int
    until_cards: bool = False


@event("stacked")
class Stacked(Event):
    """A debt of `hits`, `cards` or `shots` is on a player, who may answer it."""

    player: str
    unit: Unit
    amount: int
    returned: bool = False


@event("went-out", "news")
class WentOut(Event):
    """A player is out. The scoring begins, unless that has won the game."""

    player: str


@event("hand-scored", "news")
class HandScored(Event):
    """A loser's hand has been entered."""

    player: str
    points: int

    def message(self) -> Message:
        return self._worded("", count=self.points)


@event("scored", "news")
class Scored(Event):
    """Points go to whoever went out, or to null if they have left. In `dealer`, to anybody."""

    player: str | None
    points: int

    def message(self) -> Message:
        return self._worded("" if self.player else ".nobody")


@event("totals")
class Totals(Event):
    """Everybody's points, once a round is scored."""

    scores: Mapping[str, int]


@event("tied", "text")
class Tied(Event):
    """The target is reached with the lead shared, so another round is played."""

    players: tuple[str, ...]

    def message(self) -> Message:
        return self._worded("", players=WordList(self.players, "and"))


@event("won", "news")
class Won(Event):
    """The game is over."""

    player: str


@event("joined", "news")
class Joined(Event):
    """Somebody sits down, with a hand of `cards`. They are `back` if they have played before."""

    player: str
    cards: int
    back: bool

    def message(self) -> Message:
        return self._worded("", count=self.cards)


@event("left", "news")
class Left(Event):
    """A player gets up."""

    player: str


@event("counted", "text")
class Counted(Event):
    """The size of a hand is corrected."""

    player: str
    cards: int

    def message(self) -> Message:
        return self._worded("", count=self.cards)


@event("moved", "text")
class Moved(Event):
    """A player changes seats, perhaps having `swapped` with another. `chair` may be null."""

    player: str
    chair: int | None
    swapped: str | None

    def message(self) -> Message:
        return self._worded(".swapped" if self.swapped else "" if self.chair else ".between")


@event("renamed", "text")
class Renamed(Event):
    """A player who was called `old` is now `player`."""

    old: str
    player: str


@event("points-set", "text")
class PointsSet(Event):
    """A total is corrected."""

    player: str
    points: int

    def message(self) -> Message:
        return self._worded("", count=self.points)


@event("table-set", "text")
class TableSet(Event):
    """The table has said how things really stand."""

    card: Card
    color: str | None
    player: str
    direction: Side


@event("reloaded", "news")
class Reloaded(Event):
    """The pile is back in the tray. `cards` is null where nobody counts them."""

    cards: int | None

    def message(self) -> Message:
        return self._worded(".pile") if self.cards is None else self._worded("", count=self.cards)


@event("news", "news")
class News(Event):
    """A card or a game from a package has something to say."""

    words: Message

    def message(self) -> Message:
        return self.words
