"""Who wins most, and who has been hit hardest, over all the games that are kept."""

from typing import TypedDict

from launcher.journal.frames import Row
from launcher.journal.journal import Journal
from launcher.journal.outcome import winner_of
from launcher.journal.upgrades import upgraded
from rules.codec import GAME
from rules.parsing.names import folded
from rules.schema import NOT_UNDERSTOOD, Data
from rules.wording import Message

_NEEDED = ("players", "absent", "winner", "hit_cards", "scores", "target", "went_out")


class Standing(TypedDict):
    """One person. `games` are those of theirs that somebody won."""

    name: str
    games: int
    wins: int
    hit_cards: int


People = dict[str, Standing]


class Standings:
    """The totals of one journal. They are kept, so a later read adds only the newer games.

    The journal changes only from its top: a change to an entry saves all the later ones again.
    So while the newest row that was added up is still there, all the games before it are too.
    """

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._people: People = {}
        self._newest_added: bytes | None = None
        self._warnings: list[Message] = []

    def read(self) -> list[Standing]:
        """Most wins first. This waits for the disk, and is for one worker thread at a time."""
        if self._warnings != (warnings := self._journal.warnings):
            # Damage can take away old games, and a disk that recovers can bring them back.
            self._warnings, self._newest_added = warnings, None
        people: People = {}
        endings: list[Data] = []
        newest_added = self._newest_added
        for row in self._journal.last_rows():
            if row.stored == self._newest_added:
                people = self._people
                break
            endings.append(_ending(row))
            if len(endings) == 2:
                newest_added = row.stored
        else:
            newest_added = newest_added if len(endings) > 1 else None
        # The latest game is left out of what is kept, as it may still be in play.
        for game in reversed(endings[1:]):
            _add(people, game)
        self._people, self._newest_added = people, newest_added

        people = {key: person.copy() for key, person in people.items()}
        for game in endings[:1]:
            _add(people, game)
        counted = (person for person in people.values() if person["games"] or person["hit_cards"])
        return sorted(counted, key=lambda one: (-one["wins"], one["games"], one["name"]))


def _add(people: People, game: Data) -> None:
    """Count a game that is later than all those counted so far."""
    winner = winner_of(game)
    for name in (*game.get("players", ()), *game.get("absent", ())):
        person = people.setdefault(folded(name), Standing(name=name, games=0, wins=0, hit_cards=0))
        person["name"] = name  # A person is spelled as in their latest game.
        person["games"] += winner is not None
        person["wins"] += name == winner
        person["hit_cards"] += game.get("hit_cards", {}).get(name, 0)


def _ending(row: Row) -> Data:
    """The few stored fields that count, from a game's last row. No game is built from them."""
    try:
        game = upgraded(row.data)["game"] or {}
        return GAME.understood_part({name: game[name] for name in _NEEDED if name in game})
    except NOT_UNDERSTOOD:
        return {}
