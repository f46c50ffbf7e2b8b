"""The cards that the bots really get, which a table with no sensor can only guess."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from launcher.views.shapes import EventJson, StateJson
from rules import Hit
from rules.odds import Odds
from rules.simulation import BotTable

_UNTIL_CARDS_HITS = 20


class Arrivals:
    """Gives the bots what the simulator throws, and what the table tells them to take by hand."""

    def __init__(self, table: BotTable, chance: Random) -> None:
        self._table = table
        self._toy = Odds("usual", chance)  # This is the toy when people press it themselves.
        self._landed, self._dealt = Counter[str](), Counter[str]()

    def expect_deal(self) -> None:
        """Note that the next cards are a deal, which the bots hold already."""
        game = self._table.game
        self._dealt = Counter(dict.fromkeys(game.players, game.hand_size))

    def collect(self, events: Iterable[EventJson], state: StateJson) -> bool:
        """Hand out the cards that have come since the last call. Return whether there were any."""
        landed = Counter(state["sim"]["landed"] if "sim" in state else {})
        arrived, self._landed = landed - self._landed, landed
        for event in events:
            arrived += self._taken_by_hand(event)
        extra, self._dealt = arrived - self._dealt, self._dealt - arrived
        return sum(self._table.receive(player, cards) for player, cards in extra.items()) > 0

    def _taken_by_hand(self, event: EventJson) -> Counter[str]:
        match event["type"]:
            case "drawn-by-hand":
                return Counter({event["player"]: event["cards"]})
            case "take-by-hand":
                return Counter(dict.fromkeys(event["players"], event["cards"]))
            case "press-reported":
                return Counter({event["player"]: sum(self._toy.hits(Hit(None)))})
            case "press-by-hand":
                until_cards = event["until_cards"]
                hit = Hit(None, _UNTIL_CARDS_HITS if until_cards else event["hits"], until_cards)
                return Counter({player: sum(self._toy.hits(hit)) for player in event["players"]})
        return Counter()
