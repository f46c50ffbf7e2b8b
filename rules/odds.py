"""The odds of how many cards one hit throws."""

from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The settings import this module, and `motor-off` must start quickly.
    from rules.effects import Hit

# Nobody has published the toy's odds. Owners report that about a third of presses throw,
# usually 3 to 8 cards and at most 12; these weights are shaped to that.
DEFAULT_WEIGHTS: Mapping[int, float] = {
    0: 200, 1: 4, 2: 7, 3: 14, 4: 16, 5: 16, 6: 14, 7: 11, 8: 9, 9: 4, 10: 2, 11: 2, 12: 1,
}  # fmt: skip
PRESETS: Mapping[str, Mapping[int, float]] = {
    "mild": {0: 75, 1: 7, 2: 8, 3: 6, 4: 4},
    "usual": DEFAULT_WEIGHTS,
    "wild": {0: 50, 3: 4, 4: 6, 5: 8, 6: 8, 7: 7, 8: 6, 9: 4, 10: 3, 11: 2, 12: 2},
}
"""The odds that can be chosen by name. The title of each is the message `odds.NAME`."""


class Odds:
    """A weight for each number of cards, and the random generator that draws from them."""

    def __init__(self, weights: Mapping[int, float], chance: Random) -> None:
        self._chance = chance
        self._weights = {cards: weight for cards, weight in weights.items() if weight > 0}

    @property
    def mean_cards(self) -> float:
        return sum(c * w for c, w in self._weights.items()) / sum(self._weights.values())

    def preset(self, name: str | None) -> "Odds":
        """The named odds with the same random generator, or these odds if there is no name."""
        return Odds(PRESETS[name], self._chance) if name else self

    def hits(self, hit: "Hit", most_cards: int | None = None) -> list[int]:
        """Draw the number of cards for each hit in turn. None is more than `most_cards`."""
        drawn = []
        for _ in range(hit.times):
            drawn.append(self._draw(self._weights))
            if hit.until_cards and drawn[-1]:
                break
        return drawn if most_cards is None else [min(cards, most_cards) for cards in drawn]

    def burst(self, most_cards: int | None = None) -> int:
        """Draw the number of cards for a hit that throws at least one."""
        cards = self._draw({c: w for c, w in self._weights.items() if c} or {1: 1})
        return min(cards, most_cards or cards)

    def _draw(self, weights: Mapping[int, float]) -> int:
        return self._chance.choices(list(weights), list(weights.values()))[0]
