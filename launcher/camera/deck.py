"""A taught deck, and its file in the instance's home."""

import base64
import json
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from launcher.camera import CameraError
from launcher.camera.pictures import Picture, decode_picture, encode_jpeg, read_file
from launcher.camera.quads import CROP_SIZE
from launcher.files import replace_file
from launcher.limits import DECK_FORMAT, MAX_DECK_BYTES
from launcher.paths import Home
from launcher.platforms import system
from rules import Card
from rules.rulebook import Rulebook

MOST_LESSONS = 300


@dataclass(frozen=True)
class Lesson:
    """One picture of one card. Its `id` is never given to another."""

    id: int
    card: Card
    jpeg: bytes = field(repr=False)

    @property
    def crop(self) -> Picture:
        return decode_picture(self.jpeg, f"lesson {self.id}")


@dataclass
class Deck:
    """The lessons of one game, for all its editions. `left_out` faces are not in this box."""

    lessons: list[Lesson] = field(default_factory=list)
    last_id: int = 0
    left_out: set[str] = field(default_factory=set)

    def add(self, card: Card, crop: Picture) -> Lesson:
        """`crop` comes from a `Reading`, or from `teaching.crop_card`."""
        if crop.shape[1::-1] != CROP_SIZE:
            raise ValueError(f"A crop is {CROP_SIZE}, not {crop.shape[1::-1]}")
        if len(self.lessons) >= MOST_LESSONS:
            raise CameraError(f"A deck holds at most {MOST_LESSONS} lessons: remove some first")
        self.last_id += 1
        self.left_out.discard(card.face)
        self.lessons.append(Lesson(self.last_id, card, encode_jpeg(crop, 92)))
        return self.lessons[-1]

    def remove(self, lesson_id: int) -> None:
        if all(lesson.id != lesson_id for lesson in self.lessons):
            raise CameraError(f"There is no lesson {lesson_id}")
        self.lessons = [lesson for lesson in self.lessons if lesson.id != lesson_id]

    def forget(self, cards: Iterable[Card]) -> None:
        unwanted = set(cards)
        self.lessons = [lesson for lesson in self.lessons if lesson.card not in unwanted]


def deck_path(home: Home, book: Rulebook) -> Path:
    return Path(home.decks, f"{book.played_as or book.name}.json")


def load_deck(path: Path) -> Deck:
    """A deck that was never taught is empty."""
    if not path.exists():
        return Deck()
    text = read_file(path, MAX_DECK_BYTES)
    try:
        data = json.loads(text)
        if data["format"] <= DECK_FORMAT:
            return _deck_from(data["lessons"], data["last_id"], data.get("left_out", []))
    except (ValueError, OverflowError, KeyError, TypeError, RecursionError, CameraError):
        raise CameraError(
            f"The taught deck {path} is damaged: restore it, or delete it and teach again"
        ) from None
    raise CameraError(f"{path} was taught by a newer Launcher: upgrade this one")


def _deck_from(rows: list[dict[str, str]], last_id: int, left_out: list[str]) -> Deck:
    if not isinstance(rows, list) or len(rows) > MOST_LESSONS or type(last_id) is not int:
        raise ValueError
    if not isinstance(left_out, list) or not all(isinstance(face, str) for face in left_out):
        raise ValueError
    deck = Deck(last_id=last_id, left_out=set(left_out))
    for row in rows:
        card = Card(row["color"], row["face"])
        lesson = Lesson(int(row["id"]), card, base64.b64decode(row["jpeg"], validate=True))
        named = isinstance(card.face, str) and isinstance(card.color, str | None)
        if not named or lesson.id > last_id or lesson.crop.shape[1::-1] != CROP_SIZE:
            raise ValueError
        deck.lessons.append(lesson)
    return deck


@contextmanager
def editing_deck(path: Path) -> Iterator[Deck]:
    """Load, change and save, one process at a time. An error saves nothing."""
    path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(exist_ok=True)
    with system.lock_folder(path.parent, wait=True):
        deck = load_deck(path)
        yield deck
        rows = [
            {"id": each.id, **each.card._asdict(), "jpeg": base64.b64encode(each.jpeg).decode()}
            for each in deck.lessons
        ]
        data = {"format": DECK_FORMAT, "last_id": deck.last_id, "left_out": sorted(deck.left_out)}
        replace_file(path, json.dumps(data | {"lessons": rows}, indent=1).encode() + b"\n")
        if path.parent.stat().st_mode & stat.S_IWGRP:  # shared with the service, whatever our umask
            with suppress(OSError):
                path.chmod(path.stat().st_mode | stat.S_IRGRP)
