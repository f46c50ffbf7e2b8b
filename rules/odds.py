"""The odds of how many cards one hit throws. A hit that throws none is a "blank"."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from math import comb, gamma
from random import Random
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The settings import this module, and `motor-off` must start quickly.
    from rules.effects import Hit

Weights = Mapping[int, float]
"""A weight for each number of cards."""

# These are the shares of a real toy's throws that came on the first to the fifth press since its
# last throw. They and the `usual` sizes are from 800 presses, counted by ruvans/tts-uno-extreme.
THROW_SHARES = (0.18, 0.41, 0.24, 0.09, 0.08)
# That data gives only the average and the largest throw, so the spread of sizes is our choice.
# A higher number keeps them closer to their average.
_CONCENTRATION = 10


@dataclass(frozen=True)
class Preset:
    """The sizes of throws. Every preset has the same chance of a blank as a real toy."""

    mean_cards: tuple[float, ...]  # The average throw on the first to the fifth press.
    most_cards: int


PRESETS: Mapping[str, Preset] = {
    "mild": Preset((1.5, 1.7, 1.5, 1.6, 2.3), most_cards=4),
    "usual": Preset((4.7, 5.4, 4.7, 5.1, 7.2), most_cards=13),
    "wild": Preset((7.5, 8.4, 7.5, 8.0, 10.5), most_cards=13),
}
"""The odds that can be chosen by name. The title of each is the message `odds.NAME`."""


def most_cards_in_a_hit(odds: str | Weights) -> int:
    if isinstance(odds, str):
        return PRESETS[odds].most_cards
    return max(cards for cards, weight in odds.items() if weight)


class Odds:
    """Draws the number of cards in each hit, from a preset's name or from a table of weights.

    A preset remembers the `blanks` since its last throw. A table has no memory, so they stay 0.
    """

    def __init__(self, odds: str | Weights, rng: Random, blanks: int = 0) -> None:
        self._rng = rng
        if isinstance(odds, str):
            self._after_blanks, self._overall = _distributions(PRESETS[odds])
        else:
            self._overall = _Distribution(odds)
            self._after_blanks = (self._overall,)
        self._most_blanks = len(self._after_blanks) - 1
        self.blanks = max(0, min(blanks, self._most_blanks))

    @property
    def mean_cards(self) -> float:
        """The average number of cards in a hit, including the blanks."""
        weights = self._overall.weights
        return sum(cards * weight for cards, weight in weights.items()) / sum(weights.values())

    def preset(self, name: str | None) -> "Odds":
        """The named odds with the same generator and blanks, or these odds if there is no name."""
        return Odds(name, self._rng, self.blanks) if name else self

    def hits(self, hit: "Hit", most_cards: int | None = None) -> list[int]:
        """Draw the number of cards for each hit in turn. None is more than `most_cards`."""
        drawn = []
        for _ in range(hit.times):
            cards = self._after_blanks[self.blanks].draw(self._rng)
            self.blanks = 0 if cards else min(self.blanks + 1, self._most_blanks)
            drawn.append(cards)
            if hit.until_cards and cards:
                break
        return drawn if most_cards is None else [min(cards, most_cards) for cards in drawn]

    def burst(self, most_cards: int | None = None) -> int:
        """Draw the size of a throw that cannot be blank. This does not change `blanks`."""
        throws = {cards: weight for cards, weight in self._overall.weights.items() if cards}
        cards = _Distribution(throws or {1: 1}).draw(self._rng)
        return min(cards, most_cards or cards)


class _Distribution:
    """Weights, summed in advance because `simulate` draws from them very often."""

    def __init__(self, weights: Weights) -> None:
        self.weights = {cards: weight for cards, weight in weights.items() if weight > 0}
        self._cards, self._sums = list(self.weights), list(accumulate(self.weights.values()))

    def draw(self, rng: Random) -> int:
        return rng.choices(self._cards, cum_weights=self._sums)[0]


@cache
def _distributions(preset: Preset) -> tuple[tuple[_Distribution, ...], _Distribution]:
    """The distribution of a press after 0 to 4 blanks, and that of all presses together."""
    presses: list[Weights] = []
    for blanks, mean_cards in enumerate(preset.mean_cards):
        sizes = _throw_sizes(mean_cards, preset.most_cards)
        throws = {cards: THROW_SHARES[blanks] * share for cards, share in sizes.items()}
        # A press is blank whenever the throw comes on a later one.
        presses.append({0: sum(THROW_SHARES[blanks + 1 :]), **throws})
    overall = {cards: sum(press[cards] for press in presses) for cards in presses[0]}
    return tuple(map(_Distribution, presses)), _Distribution(overall)


def _throw_sizes(mean_cards: float, most_cards: int) -> Weights:
    """The probability of 1 to `most_cards` cards: a beta-binomial distribution with this mean."""
    n = most_cards - 1
    alpha = _CONCENTRATION * (mean_cards - 1) / n
    beta = _CONCENTRATION - alpha
    weights = [comb(n, k) * gamma(k + alpha) * gamma(n - k + beta) for k in range(n + 1)]
    return {k + 1: weight / sum(weights) for k, weight in enumerate(weights)}
