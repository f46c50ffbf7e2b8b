"""What a move asks of the world. Cards that land come back as `moves.Receive`."""

from collections.abc import Iterable
from typing import NamedTuple

from rules.events import Event, HandsPassed
from rules.wording import Message, Translator


class Hit(NamedTuple):
    """Gambles on the odds. With no player, the hit goes wherever the Launcher faces."""

    player: str | None
    times: int = 1
    until_cards: bool = False


class Throw(NamedTuple):
    """An exact number of cards. If `counted`, they are in the hand's count already.

    Only `dealer` may name no player, and then they go wherever the Launcher faces.
    """

    player: str | None
    cards: int
    counted: bool = False


class PassHands(NamedTuple):
    """Hands change owners: giver to receiver."""

    receivers: dict[str, str]


class Say(NamedTuple):
    """News in English, in which `{player}`, `{drink}` and `{drinks}` are left to fill in."""

    text: str
    player: str = ""


Effect = Hit | Throw | PassHands | Say
Consequence = Event | Hit | Throw
"""What a move comes to inside the referee: things that happened, and cards to throw."""


def as_effects(consequences: Iterable[Consequence]) -> list[Effect]:
    effects: list[Effect] = []
    for item in consequences:
        if not isinstance(item, Event):
            effects.append(item)
        elif isinstance(item, HandsPassed):
            effects.append(PassHands(dict(item.receivers)))
        elif item.telling == "news":
            message = item.message()
            blanks = {name: f"{{{name}}}" for name in ("player", "drink", "drinks")}
            text = Translator().say(Message(message.id, **message.params | blanks))
            effects.append(Say(text, getattr(item, "player", None) or ""))
    return effects
