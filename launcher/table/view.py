"""A game as the API's `state` shows it."""

from launcher.config.settings import Settings
from launcher.table.outcome import Json
from rules import Game, offers
from rules.games import rulebook_of
from rules.rounds import needs_reload
from rules.state import LEFT

_NO_GAME: Json = {
    "game": "free",
    "phase": "idle",
    "turn": None,
    "direction": "left",
    "top": None,
    "color": None,
    "hands": {},
    "scores": {},
    "drinks": {},
    "owes": None,
    "catchable": None,
    "winner": None,
    "title": "Free play",
    "edition": None,
    "house": [],
    "target": None,
    "hand_size": None,
    "seats": [],
    "dealer": None,
    "die": None,
    "went_out": None,
    "entered": {},
    "rounds": [],
    "reload": False,
    "prompt": "No game is on: the button is one hit.",
    "can": {"press": True},
    "deal_to": [],
}


def game_view(game: Game | None, settings: Settings) -> Json:
    if game is None:
        return _NO_GAME
    book = rulebook_of(game)
    return {
        "game": game.name,
        "phase": game.phase,
        "turn": game.turn,
        "direction": "left" if game.step == LEFT else "right",
        "top": game.top and str(game.top),
        "color": game.color,
        "hands": {name: game.hands[name] for name in game.players},
        "scores": {name: game.scores[name] for name in game.players},
        "drinks": {name: game.drinks[name] for name in game.players},
        "owes": _owes(game),
        "catchable": game.catchable,
        "winner": game.winner,
        "title": book.title,
        "edition": game.edition,
        "house": list(game.house),
        "target": game.target,
        "hand_size": game.hand_size,
        "seats": [
            {"name": name, "angle": game.seats[name].angle_deg, "button": game.seats[name].button}
            for name in game.players
        ],
        "dealer": game.dealer,
        "die": game.die,
        "went_out": game.went_out,
        "entered": game.entered,
        "rounds": list(game.rounds),
        "reload": needs_reload(game, book),
        "prompt": offers.prompt(game, settings.table.drink),
        "can": offers.offers(game) | ({"deal": False} if settings.toy_picks_count else {}),
        "deal_to": [] if settings.toy_picks_count else offers.dealt_to(game),
    }


def _owes(game: Game) -> Json | None:
    if game.penalties:
        owed = game.penalties[0]
        if owed.until_cards:
            return {"player": owed.player, "hits": 1, "until_cards": True}
        return {"player": owed.player, "hits": owed.hits}
    return game.stack and {"player": game.stack.player, game.stack.unit: game.stack.amount}
