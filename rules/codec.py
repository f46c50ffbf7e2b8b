"""A game as JSON-ready data, and back. Journals hold this, so fields are only ever added."""

from typing import Any

from rules.cards import Card
from rules.games import rulebook_of
from rules.state import Game, Penalty, Seat, Stack


def to_data(game: Game) -> dict[str, Any]:
    return dict(vars(game))


def from_data(data: dict[str, Any]) -> Game:
    """Raise KeyError, TypeError or ValueError if `data` is not a whole game."""
    game = Game(**data)
    game.house, game.players = tuple(game.house), tuple(game.players)
    game.rounds, game.undealt = tuple(game.rounds), tuple(game.undealt)
    game.newcomers = tuple(game.newcomers)
    game.seats = {name: Seat(*seat) for name, seat in dict(game.seats).items()}
    game.penalties = tuple(Penalty(*owed) for owed in game.penalties)
    game.top = Card(*game.top) if game.top else None
    game.stack = Stack(*game.stack) if game.stack else None
    rulebook_of(game)
    for by_player in (game.seats, game.hands, game.scores, game.drinks):
        if set(by_player) != set(game.players):
            raise ValueError("the players do not agree")
    return game
