"""A card, as the table sees it, and what it is called."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from rules.wording import Message, Translator, Words

ANY_COLOR = "any"  # called with a wild whose colour nobody entered


class Card(NamedTuple):
    """A colour and a face. `color` is None on the cards that call a colour."""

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
    """A number, or a face that has no wording yet, goes by its own name."""
    return Message(f"face.{face}") if Translator().knows(f"face.{face}") else face


def card_name(card: Card) -> Words:
    if card.color is None:
        return face_name(card.face)
    return Message("card.colored", color=color_name(card.color), face=face_name(card.face))


# JOINED: The physical cards, which the referee never sees.


class HiddenCards:
    """One deck, split between the tray, the discard pile and the hands."""

    def __init__(self, deck: tuple[Card, ...], chance: Random) -> None:
        self._chance = chance
        self.tray = chance.sample(deck, len(deck))
        self.pile: list[Card] = []
        self.hands: dict[str, list[Card]] = {}

    def draw(self, player: str, cards: int) -> int:
        """Move cards from the tray to a hand, and say how many there were."""
        drawn = self.tray[:cards]
        del self.tray[:cards]
        self.hands.setdefault(player, []).extend(drawn)
        return len(drawn)

    def discard(self, player: str, top: Card, beneath: int) -> None:
        """`top` goes on the pile, over so many others of its colour."""
        hand = self.hands[player]
        hand.remove(top)
        for _ in range(beneath):
            self.pile.append(next(card for card in hand if card.color == top.color))
            hand.remove(self.pile[-1])
        self.pile.append(top)

    def reload(self) -> None:
        self.tray += self.pile[:-1]
        del self.pile[:-1]
        self._chance.shuffle(self.tray)

    def pass_hands(self, receivers: Mapping[str, str]) -> None:
        self.hands |= {to: self.hands[giver] for giver, to in receivers.items()}

    def give_up(self, player: str) -> None:
        """A leaver's hand goes under the pile, or into the tray before there is one."""
        (self.pile or self.tray)[:0] = self.hands.pop(player)
