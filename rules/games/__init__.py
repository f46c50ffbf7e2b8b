"""The registry of games and editions. A built-in game is a module with `EDITIONS`."""

from collections.abc import Iterator, Mapping
from threading import RLock

from rules.games import casual, dealer, extreme, madone
from rules.house_rules import PACKAGE_RULES
from rules.installed_package import Package
from rules.packages.loading import add_package, find_packages, offer_house_rules
from rules.parsing.spelling import read_choice
from rules.rulebook import Rulebook
from rules.state import BaseGame
from rules.wording import Message

_BUILT_IN = (casual.EDITIONS, extreme.EDITIONS, madone.EDITIONS, dealer.EDITIONS)


class _GameRegistry(Mapping[str, dict[str, Rulebook]]):
    """The rulebooks by game and edition.

    Packages are loaded on first use and not on import, because they import this module themselves.
    """

    def __init__(self) -> None:
        self.loaded = {books[0].name: {book.edition: book for book in books} for books in _BUILT_IN}
        self._packages: list[Package] | None = None
        self._loading = RLock()
        PACKAGE_RULES.clear()

    def load(self) -> list[Package]:
        """Load the installed packages once, with their texts, and return them."""
        with self._loading:
            if self._packages is None:
                self._packages = find_packages()
                for package in self._packages:
                    add_package(package, self.loaded)
                offer_house_rules(self.loaded)
            return self._packages

    def leave_out_packages(self) -> None:
        """Use only the built-in games, in a process that must never run a package's code."""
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


GAMES = _GameRegistry()


def every_rulebook() -> list[Rulebook]:
    return [book for editions in GAMES.values() for book in editions.values()]


def find_rulebook(game: str, edition: str | None = None) -> Rulebook:
    """Find a rulebook by the names of its game and edition, as people type them."""
    editions = GAMES[read_choice(game, list(GAMES), "game")]
    return editions[read_choice(edition or "standard", list(editions), "edition")]


def rulebook_of(game: BaseGame) -> Rulebook:
    try:  # A game that is already loaded must not wait for a package that is slow to import.
        return GAMES.loaded[game.name][game.edition]
    except KeyError:
        return GAMES[game.name][game.edition]


def runs_package_code(game: BaseGame) -> bool:
    """Whether trying a move in this game calls into a package, which might hang."""
    return bool(rulebook_of(game).package or PACKAGE_RULES.keys() & game.house)
