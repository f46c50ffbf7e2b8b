"""What the camera knows: its latest picture, the deck in use, and whether it is being taught."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from launcher.camera import CameraError
from launcher.camera.deck import Deck, cards_to_teach, deck_path, editing_deck, load_deck
from launcher.camera.pictures import Picture
from launcher.camera.reader import Reader, Reading
from launcher.camera.sightings import Blind, Seeing, Sighting
from launcher.camera.sources import Frame, Outage
from launcher.camera.teacher import Teacher, TeachingPrompt
from launcher.camera.watcher import Watcher
from launcher.paths import Home
from rules import Card
from rules.games import find_rulebook
from rules.rulebook import Rulebook

ABANDONED_S = 300  # a sitting that has been left would keep it from ever playing
log = logging.getLogger(__name__)


class _DeckInUse(NamedTuple):
    """A deck's file, read. `stamp` tells whether it has been written since."""

    book: Rulebook
    stamp: object
    reader: Reader
    is_taught: bool
    problem: str | None


def _stamp(path: Path) -> object:
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_mtime_ns, found.st_size, found.st_mode
    return None


def _read_deck(path: Path, book: Rulebook) -> _DeckInUse:
    stamp, deck, problem = _stamp(path), Deck(), None
    try:
        deck = load_deck(path)
    except (CameraError, OSError) as error:
        problem = str(error)
        log.warning("%s", problem)
    return _DeckInUse(book, stamp, Reader(deck, book), not cards_to_teach(deck, book), problem)


class Vision:
    """Any thread may use it. It is the `Follower`'s eyes, and `say` is given what teaching says.

    `watch` numbers the unbroken spells of watching a game, and is None between them. Each begins
    with `Seeing`.
    """

    def __init__(self, home: Home, say: Callable[[TeachingPrompt], None]) -> None:
        self.home, self._say = home, say
        self._lock = threading.RLock()
        self._game: Rulebook | None = None
        self._deck = _DeckInUse(
            book := find_rulebook("extreme"), 0, Reader(Deck(), book), False, None
        )
        self._watcher = Watcher(self._deck.reader)
        self._watches = 0
        self._now_s = self._taught_s = 0.0
        self.watch: int | None = None
        self.teacher: Teacher | None = None
        self.blind: Blind | None = None
        self.picture: Picture | None = None

    @property
    def health(self) -> str:
        """One of `camera_health.HEALTHS`. It never waits for a card to be read."""
        if blind := self.blind:
            return blind.reason
        if self.teacher:
            return "teaching"
        game = self._game
        if game is None or not (game.refereed or self._deck.is_taught):
            return "idle"
        if self._deck.problem:
            return "bad-deck"
        return "watching" if self._deck.is_taught else "untaught"

    @property
    def detail(self) -> str | None:
        """The cause of a bad health, for the owner, in English."""
        blind = self.blind
        return (blind.detail or None) if blind else self._deck.problem

    def see(self, frame: Frame | Outage) -> tuple[int, Sighting] | None:
        """A sighting for the game, with its `watch`."""
        with self._lock:
            self.picture = None
            if isinstance(frame, Frame):
                self.picture, self._now_s = frame.picture, frame.time_s
            sighting = self._watcher.see(frame)
            if isinstance(sighting, Blind | Seeing):
                self.blind = sighting if isinstance(sighting, Blind) else None
            if self.teacher:
                self._go_on_teaching(self.teacher, sighting)
                return None
            return (self.watch, sighting) if self.watch and sighting else None

    def follow(self, game: Rulebook | None) -> None:
        """`game` is the one that is on, if any."""
        if game is not self._game:
            with self._lock:
                self._use(game, self.teacher, afresh=not self.teacher)

    def refresh(self) -> None:
        """Take up whatever has been taught since, by any process."""
        old = self._deck
        path = deck_path(self.home, old.book)
        if _stamp(path) != old.stamp:
            new = _read_deck(path, old.book)  # slow, so frames go on meanwhile
            with self._lock:
                if self._deck is old:
                    self._deck = new
                    self._watcher.use(new.reader)
                    if new.is_taught != old.is_taught and not self.teacher:
                        self._use(self._game, None, afresh=True)

    def top(self) -> Reading | None:
        with self._lock:
            return self._watcher.top()

    def learn(self, card: Card, crop: Picture) -> None:
        """A lesson that cannot be kept is no reason to stop a game."""
        if game := self._game:
            try:
                with editing_deck(deck_path(self.home, game)) as deck:
                    deck.add(card, crop)
            except (CameraError, OSError) as error:
                log.warning("The answer taught nothing: %s", error)
            self.refresh()

    def teach(self, book: Rulebook, only: Card | None = None) -> None:
        path = deck_path(self.home, book)
        with editing_deck(path):  # so that a deck which cannot be saved is refused now
            pass
        with self._lock:
            self._taught_s = self._now_s
            self._use(self._game, Teacher(path, book, self._say, only), afresh=True)

    def skip(self) -> None:
        with self._lock:
            if self.teacher:
                self._taught_s = self._now_s
                self.teacher.skip()

    def stop_teaching(self) -> None:
        with self._lock:
            if self.teacher:
                self._use(self._game, None, afresh=True)

    def remove(self, book: Rulebook, lesson_id: int) -> None:
        path = deck_path(self.home, book)
        with self._lock:
            with editing_deck(path) as deck:
                deck.remove(lesson_id)
            if self.teacher and deck_path(self.home, self.teacher.book) == path:
                self.teacher.review()
        self.refresh()

    def _go_on_teaching(self, teacher: Teacher, sighting: Sighting | None) -> None:
        if sighting or not self._taught_s:
            self._taught_s = self._now_s
        if sighting and self.picture is not None:
            try:
                teacher.see(sighting, self.picture)
            except (CameraError, OSError) as error:
                log.warning("The lesson was not saved: %s", error)
                self._say(TeachingPrompt("camera.teach.unsaved"))
                return self.stop_teaching()
        if teacher.is_over or self._now_s - self._taught_s > ABANDONED_S:
            self.stop_teaching()
        return None

    def _use(self, game: Rulebook | None, teacher: Teacher | None, *, afresh: bool) -> None:
        book = teacher.book if teacher else game or self._deck.book
        path = deck_path(self.home, book)
        if book is not self._deck.book or _stamp(path) != self._deck.stamp:
            self._deck = _read_deck(path, book)
        self._game, self.teacher = game, teacher
        if afresh:
            self._watcher.start_afresh(self._deck.reader)
            self._watches += 1
        self.watch = self._watches if game and not teacher and self._deck.is_taught else None
