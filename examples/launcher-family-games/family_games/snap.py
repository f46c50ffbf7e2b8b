"""Snap: a house rule for every edition of UNO Extreme."""

from rules.kit import (
    Consequences,
    Draft,
    Expansion,
    Game,
    HouseRule,
    Message,
    Move,
    News,
    Play,
    penalize,
)


def snap(game: Draft, before: Game, move: Move) -> Consequences:
    # Entering a card that the camera has already seen is a `Play` too, but the pile does not grow.
    if not isinstance(move, Play) or game.discards <= before.discards:
        return []
    # Nobody is on turn after a last card.
    if move.card == before.top and move.card.face.isdigit() and game.turn:
        return [News(Message("news.snap")), *penalize(game, game.turn, hits=1)]
    return []


EXPANSION = Expansion(
    [],
    house_rules=[HouseRule("snap", games=("extreme",), after_move=snap)],
    words={
        "en": {
            "house.snap.title": "Snap",
            "house.snap.text": "Play a number card on its twin, and the next player takes a hit.",
            "news.snap": "Snap!",
        },
    },
)
