"""Converts a game to JSON data and back. `rules.stored_fields` lists the fields."""

from typing import Any

from rules.games import GAMES, rulebook_of
from rules.packages.guard import own_from_data
from rules.schema import Data, Schema
from rules.state import Game
from rules.stored_fields import GAME_FIELDS, SPARSE_FIELDS


def _game(own: Data | None = None, **fields: Any) -> Game:
    """Build a game from its loaded fields. The game's rulebook loads `own`."""
    book = GAMES[fields["name"]][fields["edition"]]
    if not own:
        return Game(**fields, own=book.own)
    if book.package:
        return Game(**fields, own=own_from_data(book, own))
    if not (book.own and own.keys() <= book.own.to_data().keys()):
        raise ValueError("the stored game has state that its rulebook does not know")
    return Game(**fields, own=book.own.from_data(own))


GAME = Schema(_game, attributes=None, sparse=SPARSE_FIELDS, **GAME_FIELDS)


def to_data(game: Game) -> Data:
    return GAME.dump(game)


def from_data(data: Data) -> Game:
    """Load a game. Raise one of `LOAD_ERRORS` if it is incomplete or has no rulebook here."""
    game = GAME.load(data)
    book = rulebook_of(game)
    if set(game.house) - set(book.house_rules) or (game.top and game.top not in book.cards):
        raise ValueError("the stored game has an unknown house rule or card")
    for by_player in (game.seats, game.hands, game.scores, game.markers):
        if not set(game.players) <= set(by_player):
            raise ValueError("the stored game lacks a player's seat, hand, score or marker")
    return game
