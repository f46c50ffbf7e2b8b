"""Past games, newest first, and their exports."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from launcher.journal.journal import Journal
from launcher.journal.rows import Entry
from rules import Game
from rules.games import rulebook_of

_COLUMNS = ("id", "played", "game", "edition", "rounds", "player", "score", "drinks", "won")


def past_games(journal: Journal) -> Iterator[dict[str, Any]]:
    """This waits for the disk, so keep it off the machine's loop."""
    next_id = journal.machine_state.top_id + 1
    while entry := journal.read_before(next_id):
        if entry.game:
            # Ids have no gaps, unless damage took the end of this game.
            yield _summary(entry, entry.game) | {"damaged": entry.id != next_id - 1}
        next_id = entry.game_id


def _summary(last: Entry, game: Game) -> dict[str, Any]:
    played = datetime.fromtimestamp(last.unix_time_s, UTC).astimezone()
    return {
        "id": last.game_id,
        "played": played.isoformat(timespec="seconds"),
        "game": game.name,
        "edition": game.edition,
        "title": rulebook_of(game).title,
        "house": list(game.house),
        "target": game.target,
        "players": list(game.players),
        "scores": game.scores,
        "drinks": game.drinks,
        "rounds": list(game.rounds),
        "winner": game.winner,
    }


def as_csv(games: Iterable[dict[str, Any]]) -> str:
    """One row for each player of each game."""
    output = io.StringIO()
    output.write("\ufeff")  # without it, Excel misreads names that are not ASCII
    writer = csv.writer(output)
    writer.writerow(_COLUMNS)
    for game in games:
        shared = [game["id"], game["played"], game["game"], game["edition"], len(game["rounds"])]
        for name in game["players"]:
            won = "yes" if name == game["winner"] else "no"
            writer.writerow(
                [*shared, _as_text(name), game["scores"][name], game["drinks"][name], won]
            )
    return output.getvalue()


def _as_text(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{name}" if name[0] in "=+-@\uff1d\uff0b\uff0d\uff20" else name
