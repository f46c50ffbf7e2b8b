"""Past games, newest first."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from launcher.journal.journal import Journal
from launcher.journal.outcome import ranking, winner_of
from launcher.journal.rows import Entry
from launcher.journal.schema import decode_entry
from rules import Game
from rules.engine.scoring import tally_of
from rules.games import rulebook_of
from rules.wording import Translator


def past_games(
    journal: Journal, wording: Translator = Translator(), *, brief: bool = False
) -> Iterator[dict[str, Any]]:
    """This waits for the disk, so keep it off the machine's loop.

    If `brief`, a game has no `rounds`, each of which takes a row of its own to read.
    """
    next_id = journal.machine_state.top_id + 1
    bare = (decode_entry(row, []) for row in journal.last_rows())
    while last := next(bare, None) if brief else journal.read_before(next_id):
        if game := _outcome(last, wording):
            if brief:
                del game["rounds"]
            scores = {name: game["scores"][name] for name in game["players"]}
            played = datetime.fromtimestamp(last.unix_time_s, UTC).astimezone()
            yield {
                "id": last.game_id,
                "played": played.isoformat(timespec="seconds"),
                **game,
                "finished": game["winner"] is not None,
                "ranking": ranking(scores, game["winner"], game["absent"], game["house"]),
                "understood": last.not_understood is None,
                "damaged": last.id != next_id - 1,  # ids have no gaps, unless rows were lost
            }
        next_id = last.game_id


def _outcome(last: Entry, wording: Translator) -> dict[str, Any] | None:
    if last.not_understood and last.not_understood.game is not None:
        return _stored_outcome(last.not_understood.game, wording)
    return _game_outcome(last.game, wording) if last.game else None


def _game_outcome(game: Game, wording: Translator) -> dict[str, Any]:
    book, everybody = rulebook_of(game), (*game.players, *game.absent)
    wording = wording._replace(house=game.house)
    return {
        "game": game.name,
        "edition": game.edition,
        "title": wording.say(book.title),
        "house": list(game.house),
        "odds": game.odds,
        "target": game.target,
        "tally": tally_of(game, book),
        "has_an_end": bool(book.faces),
        "drink": wording.drink_word(1),
        "drinks_word": wording.drink_word(2),
        "hit_cards": {name: game.hit_cards.get(name, 0) for name in everybody},
        "players": list(everybody),
        "absent": list(game.absent),
        "colors": game.markers,
        "scores": {**game.scores, **game.absent},
        "drinks": {name: game.drinks_of(name) for name in everybody},
        "rounds": list(game.rounds),
        "winner": winner_of(vars(game)),
    }


def _stored_outcome(stored: dict[str, Any], wording: Translator) -> dict[str, Any]:
    """The same fields, as far as they can be told from a game that is not understood."""
    name, absent = stored.get("name", "?"), stored.get("absent", {})
    players = [*stored.get("players", []), *absent]
    nobody_has_any = dict.fromkeys(players, 0)
    drinks = (stored.get("own") or {}).get("drinks")
    wording = wording._replace(house=tuple(stored.get("house", ())))
    return {
        "game": name,
        "edition": stored.get("edition", "?"),
        "title": name,
        "house": stored.get("house", []),
        "odds": stored.get("odds"),
        "target": stored.get("target"),
        "tally": "drinks" if drinks else "points",
        "has_an_end": True,
        "drink": wording.drink_word(1),
        "drinks_word": wording.drink_word(2),
        "hit_cards": nobody_has_any | stored.get("hit_cards", {}),
        "players": players,
        "absent": list(absent),
        "colors": {player: place for place, player in enumerate(players)},
        "scores": nobody_has_any | stored.get("scores", {}) | absent,
        "drinks": nobody_has_any | (drinks if isinstance(drinks, dict) else {}),
        "rounds": stored.get("rounds", []),
        "winner": winner_of(stored),
    }
