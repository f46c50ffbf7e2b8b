"""Every game and edition. A built-in game is a module with `EDITIONS`, named here."""

from collections.abc import Iterator, Mapping
from threading import RLock

from rules.games import casual, dealer, extreme, madone
from rules.installed_package import Package
from rules.packages.finding import find_packages
from rules.parsing.spelling import read_choice
from rules.rulebook import Rulebook
from rules.state import BaseGame
from rules.wording import Message

_BUILT_IN = (casual.EDITIONS, extreme.EDITIONS, madone.EDITIONS, dealer.EDITIONS)


class _Games(Mapping[str, dict[str, Rulebook]]):
    """Rulebooks by game and edition. Packages are loaded on first use, as they import this."""

    def __init__(self) -> None:
        self.loaded = {books[0].name: {book.edition: book for book in books} for books in _BUILT_IN}
        self._packages: list[Package] | None = None
        self._loading = RLock()

    def load(self) -> list[Package]:
        """Every installed package. Their words are in the catalogues once this has been called."""
        with self._loading:
            if self._packages is None:
                self._packages = find_packages()
                for package in self._packages:
                    from rules.packages.loading import load

                    load(package, self.loaded)
            return self._packages

    def leave_out_packages(self) -> None:
        """For a process that must never run their code."""
        self._packages = self._packages or []

    @property
    def warnings(self) -> list[Message]:
        return [package.warning for package in self.load() if package.problem]

    def __getitem__(self, name: str) -> dict[str, Rulebook]:
        self.load()
        return self.loaded[name]

    def __iter__(self) -> Iterator[str]:
        self.load()
        return iter(self.loaded)

    def __len__(self) -> int:
        self.load()
        return len(self.loaded)


GAMES = _Games()


def every_rulebook() -> list[Rulebook]:
    return [book for editions in GAMES.values() for book in editions.values()]


def find_rulebook(game: str, edition: str | None = None) -> Rulebook:
    """Read a game's name and edition as people type them."""
    editions = GAMES[read_choice(game, list(GAMES), "game")]
    return editions[read_choice(edition or "standard", list(editions), "edition")]


def rulebook_of(game: BaseGame) -> Rulebook:
    try:
        return GAMES.loaded[game.name][game.edition]  # every move asks, so skip the lock
    except KeyError:
        return GAMES[game.name][game.edition]
