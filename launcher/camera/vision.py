"""The camera's state: its latest picture, the deck in use, and whether it is being taught."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from launcher.camera import CameraError
from launcher.camera.advice import Advice, advise
from launcher.camera.deck import Deck, cards_to_teach, deck_path, editing_deck, load_deck
from launcher.camera.pictures import Picture
from launcher.camera.reader import Reader, Reading
from launcher.camera.sightings import Blind, Seeing, Sighting
from launcher.camera.sources import Frame, Outage
from launcher.camera.teacher import Prompt, Teacher
from launcher.camera.watcher import Watcher
from launcher.paths import Home
from rules import Card
from rules.games import find_rulebook
from rules.rulebook import Rulebook
from rules.wording import Message

ABANDONED_S = 300  # Teaching that nobody attends to ends, since it keeps the camera from playing.
CHECKING_S = 2.0  # A check of the view ends this long after the page last asked for a picture.
_ADVICE_EVERY_S = 3.0
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _DeckInUse:
    """A deck that has been loaded. `version` shows whether its file has been written since."""

    book: Rulebook
    version: object
    reader: Reader
    is_taught: bool
    problem: str | None


def _file_version(path: Path) -> object:
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_mtime_ns, found.st_size, found.st_mode
    return None


def _read_deck(path: Path, book: Rulebook) -> _DeckInUse:
    version, deck, problem = _file_version(path), Deck(), None
    try:
        deck = load_deck(path)
    except (CameraError, OSError) as error:
        problem = str(error)
        log.warning("%s", problem)
    is_taught = not (problem or cards_to_teach(deck, book))
    return _DeckInUse(book, version, Reader(deck, book), is_taught, problem)


class Vision:
    """The watcher with its deck and any teacher. Any thread may use it.

    `say` is given the teacher's prompts. `watch_id` is a new number each time that the camera
    begins to watch a game, and None while it watches none. The first sighting of each is `Seeing`.
    """

    def __init__(self, home: Home, say: Callable[[Prompt], None]) -> None:
        self.home, self._say = home, say
        self._lock = threading.RLock()
        self._game: Rulebook | None = None
        book = find_rulebook("extreme")
        self._deck = _DeckInUse(book, 0, Reader(Deck(), book), is_taught=False, problem=None)
        self._watcher = Watcher(self._deck.reader)
        self._last_watch_id = 0
        self._now_s = self._taught_s = 0.0
        self._checked_s: float | None = None
        self._advice_due_s: float | None = None
        self._advice: Advice | None = None  # This is why the last look at the view was unclear.
        self._unclear: Advice | None = None  # This is set once two looks agree.
        self.watch_id: int | None = None
        self.teacher: Teacher | None = None
        self.blind: Blind | None = None
        self._frame: Frame | None = None

    @property
    def picture(self) -> Picture | None:
        frame = self._frame
        return frame.picture if frame else None

    @property
    def health(self) -> str:
        """One of `camera_health.HEALTHS`. This takes no lock, so it never waits for a reading."""
        if blind := self.blind:
            return blind.reason
        if self.teacher:
            return "teaching"
        game = self._game
        if game is None or not (game.refereed or self._deck.is_taught):
            return "idle"
        if self._deck.problem:
            return "bad-deck"
        if not self._deck.is_taught:
            return "untaught"
        if self._checked_s is not None:
            return "checking"
        return "unclear" if self._unclear else "watching"

    @property
    def detail(self) -> str | None:
        """The cause of a problem, for the owner, in English."""
        blind, unclear = self.blind, self._unclear
        if unclear and not blind:
            return str(Message(f"camera.advice.{unclear}"))
        return (blind.detail or None) if blind else self._deck.problem

    @property
    def decks_version(self) -> str:
        """A text that changes whenever any process saves a deck."""
        return str(hash(tuple(map(_file_version, sorted(Path(self.home.decks).glob("*.json"))))))

    def see(self, frame: Frame | Outage) -> tuple[int, Sighting] | None:
        """Look at a frame. Return any sighting for the game, with its `watch_id`."""
        with self._lock:
            self._frame = frame if isinstance(frame, Frame) else None
            self._now_s = self._frame.time_s if self._frame else self._now_s
            sighting = self._watcher.see(frame)
            if isinstance(sighting, Blind | Seeing):
                self.blind = sighting if isinstance(sighting, Blind) else None
            if self.teacher:
                self._go_on_teaching(self.teacher, sighting)
                return None
            if self._checked_s is not None:
                if self._now_s - self._checked_s > CHECKING_S:
                    self._checked_s = None
                    self._watcher.start_afresh(self._deck.reader)
                return None
            self._explain_poor_view()
            return (self.watch_id, sighting) if self.watch_id and sighting else None

    def _explain_poor_view(self) -> None:
        """While a game's top card cannot be read, look for a cause in the view, and announce it."""
        top, is_refereed = self._watcher.top(), self.watch_id and self._deck.book.refereed
        if not self._frame or self.blind or not is_refereed or (top and top.card):
            self._advice = self._unclear = self._advice_due_s = None
        elif self._advice_due_s is None:
            self._advice_due_s = self._now_s + _ADVICE_EVERY_S
        elif self._now_s >= self._advice_due_s:
            problems = advise(self._frame.picture)
            advice = next((each for each in problems if each != Advice.NO_CARD), None)
            unclear = advice if advice == self._advice else None
            if unclear and not self._unclear:
                self._say(Prompt(f"camera.advice.{unclear}"))
            self._advice, self._unclear = advice, unclear
            self._advice_due_s = self._now_s + _ADVICE_EVERY_S

    def check_view(self) -> None:
        """Note that somebody is checking the view. A card that is laid meanwhile is no play."""
        with self._lock:
            self._checked_s = self._now_s

    def follow(self, game: Rulebook | None) -> None:
        """Use the deck of this game, or with None stop watching."""
        if game is not self._game:
            with self._lock:
                self._use(game, self.teacher, restart=not self.teacher)

    def refresh(self) -> None:
        """Load the deck again if any process has changed its file."""
        old = self._deck
        path = deck_path(self.home, old.book)
        if _file_version(path) != old.version:
            new = _read_deck(path, old.book)  # This is slow, so it is done outside the lock.
            with self._lock:
                if self._deck is old:
                    self._deck = new
                    self._watcher.use(new.reader)
                    if new.is_taught != old.is_taught and not self.teacher:
                        self._use(self._game, None, restart=True)

    def watch_hands(self, is_scoring: bool) -> None:
        """Report `Spread` hands instead of plays, or go back to plays."""
        self._watcher.is_scoring = is_scoring

    def top(self) -> Reading | None:
        with self._lock:
            return self._watcher.top() if self._checked_s is None else None

    def teach(self, book: Rulebook, only: Card | None = None) -> None:
        path = deck_path(self.home, book)
        with editing_deck(path):  # This refuses at once a deck that cannot be saved.
            pass
        with self._lock:
            self._taught_s = self._now_s
            self._use(self._game, Teacher(path, book, self._say, only), restart=True)

    def skip(self) -> None:
        with self._lock:
            if self.teacher:
                self._taught_s = self._now_s
                self.teacher.skip()

    def stop_teaching(self) -> None:
        with self._lock:
            if self.teacher:
                self._use(self._game, None, restart=True)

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
        if sighting:
            try:
                teacher.see(sighting)
            except (CameraError, OSError) as error:
                log.warning("The lesson was not saved: %s", error)
                self._say(Prompt("camera.teach.unsaved"))
                return self.stop_teaching()
        if teacher.is_over or self._now_s - self._taught_s > ABANDONED_S:
            self.stop_teaching()
        return None

    def _use(self, game: Rulebook | None, teacher: Teacher | None, *, restart: bool) -> None:
        book = teacher.book if teacher else game or self._deck.book
        path = deck_path(self.home, book)
        if book is not self._deck.book or _file_version(path) != self._deck.version:
            self._deck = _read_deck(path, book)
        self._game, self.teacher = game, teacher
        if restart:
            self._watcher.start_afresh(self._deck.reader)
            self._last_watch_id += 1
        self.watch_id = (
            self._last_watch_id if game and not teacher and self._deck.is_taught else None
        )
