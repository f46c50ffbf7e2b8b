"""Converting a row of an older format to today's, as it is read.

These functions work on plain data and import no class, so they stay right when the code changes.
"""

from collections.abc import Callable

from rules.schema import Data

FORMAT = 2


def _from_1(row: Data) -> Data:
    """Format 2 moved the die, the race and the drinks into MadOne's `own`, and added chairs."""
    if not row.get("game"):
        return row
    game = dict(row["game"])
    own = {
        "die": game.pop("die", None),
        "racing": game.pop("racing", False),
        "drinks": {name: drinks for name, drinks in game.pop("drinks", {}).items() if drinks},
    }
    game["own"] = own if game["name"] == "madone" or any(own.values()) else None
    players = game["players"]
    game["markers"] = {name: place for place, name in enumerate(players)}
    game["chairs_deg"] = [game["seats"][name][0] for name in players]
    game["chair_of"] = {name: place for place, name in enumerate(players, 1)}
    if len(game.get("undealt", players)) < len(players):
        game["newcomers"] = game["undealt"]
    return row | {"game": game}


_TO_THE_NEXT_FORMAT: dict[int, Callable[[Data], Data]] = {1: _from_1}


def upgraded(row: Data) -> Data:
    """The row in today's format, without its `format` field. An unknown one raises ValueError."""
    row = dict(row)
    its_format = row.pop("format", 1)
    if its_format not in range(1, FORMAT + 1):
        raise ValueError(f"there is no format {its_format}")
    for older in range(its_format, FORMAT):
        row = _TO_THE_NEXT_FORMAT[older](row)
    return row
