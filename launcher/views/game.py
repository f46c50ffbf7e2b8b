"""The part of the state that comes from the game alone, and has no words."""

from launcher.views.shapes import GameJson, Lineup
from rules.engine import counts, offers
from rules.engine.chairs import sitting_in
from rules.engine.rounds import needs_reload
from rules.engine.scoring import tally_of, unscored
from rules.games import rulebook_of
from rules.state import Game

NO_GAME: GameJson = {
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
    "edition": None,
    "house": [],
    "odds": None,
    "gentle": {},
    "tally": None,
    "target": None,
    "hand_size": None,
    "seats": [],
    "chairs": [],
    "absent": {},
    "dealer": None,
    "die": None,
    "went_out": None,
    "paused": False,
    "round": 0,
    "unscored": [],
    "called": [],
    "in_doubt": [],
    "counted": True,
    "entered": {},
    "rounds": [],
    "reload": False,
    "can": {"press": True},
    "deal_to": [],
}


def game_json(game: Game, *, can_deal: bool) -> GameJson:
    drinks, book = game.drinks, rulebook_of(game)
    has_hits = not book.draws_exactly
    return {
        "game": game.name,
        "phase": game.phase,
        "turn": game.turn,
        "direction": game.direction,
        "top": str(game.top) if game.top else None,
        "color": game.color,
        "hands": {name: game.hands[name] for name in game.players},
        "scores": {name: game.scores[name] for name in game.players},
        "drinks": {name: drinks[name] for name in game.players},
        "owes": _owes(game),
        "catchable": game.catchable,
        "winner": game.winner,
        "edition": game.edition,
        "house": list(game.house),
        "odds": game.odds,
        "gentle": {
            name: most for name, most in game.gentle.items() if name in game.players and has_hits
        },
        "tally": tally_of(game, book),
        "target": game.target,
        "hand_size": game.hand_size,
        "seats": [
            {
                "name": name,
                "angle": game.seats[name].angle_deg,
                "button": game.seats[name].button,
                "chair": game.chair_of.get(name),
                "color": game.markers[name],
            }
            for name in game.players
        ],
        "chairs": [
            {"number": number, "angle": angle_deg, "player": sitting_in(game, number)}
            for number, angle_deg in enumerate(game.chairs_deg, 1)
        ],
        "absent": dict(game.absent),
        "dealer": game.dealer,
        "die": game.die,
        "went_out": game.went_out,
        "paused": game.paused,
        "round": game.round_number or len(game.rounds) + (not game.winner),
        "unscored": unscored(game),
        "called": [name for name in game.players if name in game.protected],
        "in_doubt": list(counts.doubted(game)),
        "counted": not game.uncounted,
        "entered": dict(game.entered),
        "rounds": list(map(dict, game.rounds)),
        "reload": needs_reload(game, book),
        "can": offers.offers(game) | ({} if can_deal else {"deal": False}),
        "deal_to": offers.dealt_to(game) if can_deal else [],
    }


def lineup_json(game: Game) -> Lineup:
    """Everybody who played last, even if they got up one by one at the end."""
    players = list(game.players if len(game.players) > 1 else game.markers)
    chairs = list(map(game.chair_of.get, players))
    lineup: Lineup = {"game": game.name, "players": players, "chairs": chairs}
    if game.gentle:
        lineup["gentle"] = dict(game.gentle)
    return lineup


def _owes(game: Game) -> dict[str, str | int] | None:
    if game.penalties:
        owed = game.penalties[0]
        if owed.until_cards:
            return {"player": owed.player, "hits": 1, "until_cards": True}
        return {"player": owed.player, "hits": owed.hits}
    return {"player": game.stack.player, game.stack.unit: game.stack.amount} if game.stack else None
