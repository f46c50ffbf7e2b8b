"""What only MadOne keeps track of."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rules.frozen import FrozenDict
from rules.state import Position

MIX = "mix"
UNLUCKY = "+2"


class MadOneState(NamedTuple):
    """The die, the race after an Action card, and the drinks of those who have had any."""

    die: str | None = None
    racing: bool = False  # an Action card is down, and nobody has been named last
    drinks: Mapping[str, int] = FrozenDict()

    def after_turn(self) -> "MadOneState":
        return self._replace(die=None, racing=False) if self.die or self.racing else self

    def after_leaving(self) -> "MadOneState":
        return self._replace(die=None)

    def renamed(self, old: str, new: str) -> "MadOneState":
        return self._replace(drinks={new if k == old else k: n for k, n in self.drinks.items()})

    def to_data(self) -> dict[str, Any]:
        return {"die": self.die, "racing": self.racing, "drinks": self.drinks}

    def from_data(self, data: dict[str, Any]) -> "MadOneState":
        drinks = {name: taken for name, taken in data["drinks"].items() if taken}
        return MadOneState(data["die"], data["racing"], FrozenDict(drinks))


def own(game: Position) -> MadOneState:
    assert isinstance(game.own, MadOneState)
    return game.own
