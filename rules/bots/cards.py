"""The physical cards, which the referee never sees."""

from collections.abc import Mapping
from random import Random

from rules.cards import Card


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
