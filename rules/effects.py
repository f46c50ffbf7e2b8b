"""The effects of a move. Whoever throws cards reports them back with `moves.Receive`."""

from collections.abc import Iterable
from dataclasses import dataclass

from rules.events import BaseEvent, HandsPassed
from rules.wording import Message, Translator


@dataclass(frozen=True)
class Hit:
    """One or more hits, each of which throws a random number of cards, often none.

    With no player, the cards go wherever the Launcher faces.
    """

    player: str | None
    times: int = 1
    until_cards: bool = False


@dataclass(frozen=True)
class Throw:
    """An exact number of cards to throw. If `counted`, the hand's count already includes them.

    Only the game `dealer` may name no player. The cards then go wherever the Launcher faces.
    """

    player: str | None
    cards: int
    counted: bool = False


@dataclass(frozen=True)
class PassHands:
    """Players pass their hands. `receivers` maps each giver to the player who gets their hand."""

    receivers: dict[str, str]


@dataclass(frozen=True)
class Say:
    """An announcement in English. The caller fills in `{player}`, `{drink}` and `{drinks}`."""

    text: str
    player: str = ""


Effect = Hit | Throw | PassHands | Say
Consequence = BaseEvent | Hit | Throw
"""One item of a handler's result: an event that happened, or cards to throw."""


def as_effects(consequences: Iterable[Consequence]) -> list[Effect]:
    """Convert a handler's result to the public effects that `apply` returns."""
    effects: list[Effect] = []
    for item in consequences:
        if not isinstance(item, BaseEvent):
            effects.append(item)
        elif isinstance(item, HandsPassed):
            effects.append(PassHands(dict(item.receivers)))
        elif item.prominence == "news":
            message = item.message()
            placeholders = {name: f"{{{name}}}" for name in ("player", "drink", "drinks")}
            text = Translator().say(Message(message.id, **message.params | placeholders))
            effects.append(Say(text, getattr(item, "player", None) or ""))
    return effects
