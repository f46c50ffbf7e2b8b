"""Past games, and the standings over all of them."""

from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, TypedDict

from launcher.journal.frames import Row
from launcher.journal.journal import Journal
from launcher.journal.records import Entry, decode_entry
from launcher.journal.upgrades import upgraded
from rules import Game
from rules.codec import GAME
from rules.engine.rounds import score_unit
from rules.games import rulebook_of
from rules.house_rules import LOWEST_WINS
from rules.parsing.names import comparable_name
from rules.schema import LOAD_ERRORS, Data
from rules.wording import Message, Translator

_FIELDS_FOR_STANDINGS = ("players", "absent", "winner", "hit_cards", "scores", "target", "went_out")


def past_games(
    journal: Journal, translator: Translator = Translator(), *, brief: bool = False
) -> Iterator[dict[str, Any]]:
    """Yield each game as JSON, newest first. This blocks, so never call it on the loop.

    With `brief`, a game has no `rounds`, which saves reading one row for each round.
    """
    next_id = journal.machine_state.top_id + 1
    without_rounds = (decode_entry(row, []) for row in journal.last_rows())
    while last := next(without_rounds, None) if brief else journal.read_before(next_id):
        if game := _outcome(last, translator):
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
                "damaged": last.id != next_id - 1,  # A gap in the ids means that rows were lost.
            }
        next_id = last.game_id


def _outcome(last: Entry, translator: Translator) -> dict[str, Any] | None:
    if last.not_understood and last.not_understood.game is not None:
        return _stored_outcome(last.not_understood.game, translator)
    return _game_outcome(last.game, translator) if last.game else None


def _game_outcome(game: Game, translator: Translator) -> dict[str, Any]:
    """The stored outcome, with the fields that need the game's rules filled in."""
    book = rulebook_of(game)
    outcome = _stored_outcome(vars(game) | {"own": None}, translator)
    return outcome | {
        "title": translator._replace(house=game.house).say(book.title),
        "tally": score_unit(game, book),
        "has_an_end": bool(book.faces),
        "colors": game.markers,
        "drinks": {name: game.drinks_of(name) for name in outcome["players"]},
    }


def _stored_outcome(stored: dict[str, Any], translator: Translator) -> dict[str, Any]:
    """A game's outcome from its fields alone, any of which may be missing."""
    name, absent = stored.get("name", "?"), stored.get("absent", {})
    players = [*stored.get("players", []), *absent]
    zeros = dict.fromkeys(players, 0)
    drinks = (stored.get("own") or {}).get("drinks")
    translator = translator._replace(house=tuple(stored.get("house", ())))
    return {
        "game": name,
        "edition": stored.get("edition", "?"),
        "title": name,
        "house": list(stored.get("house", ())),
        "odds": stored.get("odds"),
        "target": stored.get("target"),
        "tally": "drinks" if drinks else "points",
        "has_an_end": True,
        "drink": translator.drink_word(1),
        "drinks_word": translator.drink_word(2),
        "hit_cards": zeros | stored.get("hit_cards", {}),
        "players": players,
        "absent": list(absent),
        "colors": {player: place for place, player in enumerate(players)},
        "scores": zeros | stored.get("scores", {}) | absent,
        "drinks": zeros | (drinks if isinstance(drinks, dict) else {}),
        "rounds": list(stored.get("rounds", ())),
        "winner": winner_of(stored),
    }


def winner_of(game: Data) -> str | None:
    """The winner among a game's stored fields, or None if the game is unfinished.

    Journals from release 0.2.0 and before name the last player at the table as the winner when
    all the others left. Staying longest wins nothing, so those games are unfinished too.
    """
    winner: str | None = game.get("winner")
    target = game.get("target")
    if len(game.get("players", ())) != 1 or not game.get("absent"):
        return winner
    totals = {**game.get("scores", {}), **game["absent"]}
    was_played_out = max(totals.values()) >= target if target else game.get("went_out") == winner
    return winner if was_played_out else None


def ranking(
    scores: Mapping[str, int], winner: str | None, absent: Collection[str], house: Collection[str]
) -> list[str]:
    """The names, best first: the winner, and then the others by their points."""

    def place(name: str) -> tuple[bool, int, int]:
        if LOWEST_WINS in house:  # A leaver's total is low only because they missed rounds.
            return name != winner, name in absent, scores[name]
        return name != winner, -scores[name], name in absent

    return sorted(scores, key=place)


class Standing(TypedDict):
    """One person's totals. `games` counts only their finished games."""

    name: str
    games: int
    wins: int
    hit_cards: int


People = dict[str, Standing]


class Standings:
    """Who wins most and who is hit hardest. Totals are cached, so only new games are read.

    The journal changes only from its top: changing an entry saves all the later ones again. So if
    the newest row that was counted is unchanged, all the games before it are too.
    """

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._people: People = {}
        self._newest_added: bytes | None = None
        self._warnings: list[Message] = []

    def read(self) -> list[Standing]:
        """The totals, most wins first. This blocks, and is for one worker thread at a time."""
        if self._warnings != (warnings := self._journal.warnings):
            # Start again, since damage removes old games and a merge adds some.
            self._warnings, self._newest_added = warnings, None
        people: People = {}
        games: list[Data] = []
        newest_added = self._newest_added
        for row in self._journal.last_rows():
            if row.stored == self._newest_added:
                people = self._people
                break
            games.append(_final_fields(row))
            if len(games) == 2:
                newest_added = row.stored
        else:
            newest_added = newest_added if len(games) > 1 else None
        # The latest game is not cached, as it may still be in play.
        for game in reversed(games[1:]):
            _add(people, game)
        self._people, self._newest_added = people, newest_added

        people = {key: person.copy() for key, person in people.items()}
        for game in games[:1]:
            _add(people, game)
        counted = (person for person in people.values() if person["games"] or person["hit_cards"])
        return sorted(counted, key=lambda one: (-one["wins"], one["games"], one["name"]))


def _add(people: People, game: Data) -> None:
    """Count a game that is later than all those counted so far."""
    winner = winner_of(game)
    for name in (*game.get("players", ()), *game.get("absent", ())):
        person = people.setdefault(
            comparable_name(name), Standing(name=name, games=0, wins=0, hit_cards=0)
        )
        person["name"] = name  # A person is spelled as in their latest game.
        person["games"] += winner is not None
        person["wins"] += name == winner
        person["hit_cards"] += game.get("hit_cards", {}).get(name, 0)


def _final_fields(row: Row) -> Data:
    """The stored fields that the standings need, from a game's last row."""
    try:
        game = upgraded(row.data)["game"] or {}
        return GAME.loadable_fields(
            {name: game[name] for name in _FIELDS_FOR_STANDINGS if name in game}
        )
    except LOAD_ERRORS:
        return {}
