"""Who won a past game, and in which order its players finished."""

from collections.abc import Collection, Mapping

from rules.engine.scoring import LOWEST_WINS
from rules.schema import Data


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
