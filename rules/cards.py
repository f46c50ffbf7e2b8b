"""Cards, their names, and a simulated deck of them."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from rules.wording import Message, Translator, Words

ANY_COLOR = "any"
"""The colour that is given with a wild card when nobody entered the real one."""


class Card(NamedTuple):
    """A colour and a face. `color` is None on a wild card."""

    color: str | None
    face: str

    def __str__(self) -> str:
        return f"{self.color} {self.face}" if self.color else self.face

    @property
    def is_number(self) -> bool:
        return self.face.isdigit()


def color_name(color: str) -> Message:
    return Message(f"color.{color}")


def face_name(face: str) -> Words:
    """The translated name of a face. A face that is in no catalogue, such as 7, keeps its id."""
    return Message(f"face.{face}") if Translator().knows(f"face.{face}") else face


def card_name(card: Card) -> Words:
    if card.color is None:
        return face_name(card.face)
    return Message("card.colored", color=color_name(card.color), face=face_name(card.face))


def die_face_name(face: str) -> Message:
    """The translated name of a face of a die, which shows either a symbol or a colour."""
    return Message(f"die.{face}") if Translator().knows(f"die.{face}") else color_name(face)


class HiddenCards:
    """A simulated deck, split between the tray, the discard pile and the hands.

    The bots look at these cards. The referee never does.
    """

    def __init__(self, deck: tuple[Card, ...], rng: Random) -> None:
        self._rng = rng
        self.tray = rng.sample(deck, len(deck))
        self.pile: list[Card] = []
        self.hands: dict[str, list[Card]] = {}

    def draw(self, player: str, cards: int) -> int:
        """Move up to `cards` cards from the tray to a hand, and return how many were moved."""
        drawn = self.tray[:cards]
        del self.tray[:cards]
        self.hands.setdefault(player, []).extend(drawn)
        return len(drawn)

    def discard(self, player: str, top: Card, beneath: int) -> None:
        """Put `top` on the pile, over `beneath` other cards of its colour."""
        hand = self.hands[player]
        hand.remove(top)
        for _ in range(beneath):
            self.pile.append(next(card for card in hand if card.color == top.color))
            hand.remove(self.pile[-1])
        self.pile.append(top)

    def reload(self) -> None:
        self.tray += self.pile[:-1]
        del self.pile[:-1]
        self._rng.shuffle(self.tray)

    def pass_hands(self, receivers: Mapping[str, str]) -> None:
        self.hands |= {to: self.hands[giver] for giver, to in receivers.items()}

    def return_hand(self, player: str) -> None:
        """Put a leaving player's hand under the pile, or into the tray if there is no pile yet."""
        (self.pile or self.tray)[:0] = self.hands.pop(player)
