"""A taught deck: its lessons, its file, what it still lacks, and teaching it from a folder."""

import base64
import json
import re
import stat
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from launcher.camera import CameraError
from launcher.camera.appearance import Appearance, appearance_of, main_card
from launcher.camera.networks import SYMBOLS
from launcher.camera.pictures import (
    SUFFIXES,
    Picture,
    decode_picture,
    encode_jpeg,
    load_picture,
    read_file,
)
from launcher.camera.quads import CROP_SIZE, flatten
from launcher.files import replace_file
from launcher.limits import DECK_FORMAT, MAX_DECK_BYTES
from launcher.paths import Home
from launcher.platforms import system
from rules import Card, Refusal
from rules.parsing.spelling import read_card
from rules.rulebook import Rulebook

MOST_LESSONS = 300
# These colours need no lesson. Printings differ, so each has the two ends of its range.
STANDARD_HUES_DEG = {
    "red": (-4, 6),
    "yellow": (44, 56),
    "green": (80, 120, 155),
    "blue": (188, 228),
}
# This matches the ends of "red-5.2", "red-5 (2)", "red-5 copy" and "pink-action-2".
_ANOTHER_PICTURE = re.compile(r"(\s*\(\d+\)|[ -]+copy( \d+)?|[._ -]\d+)$", re.IGNORECASE)


@dataclass(frozen=True)
class Lesson:
    """One picture of one card. Its `id` is never given to another.

    If a player's answer taught it, `answered_at` identifies the game's position at that time.
    """

    id: int
    card: Card
    jpeg: bytes = field(repr=False)
    answered_at: str | None = None

    @property
    def crop(self) -> Picture:
        return decode_picture(self.jpeg, f"lesson {self.id}")

    @property
    def appearance(self) -> Appearance:
        return _appearance_of(self.jpeg)


@lru_cache(2 * MOST_LESSONS)  # A deck is loaded again after every lesson.
def _appearance_of(jpeg: bytes) -> Appearance:
    return appearance_of(decode_picture(jpeg, "a lesson"))


@dataclass
class Deck:
    """The lessons of one game, for all its editions. `left_out` faces are not in this box."""

    lessons: list[Lesson] = field(default_factory=list)
    last_id: int = 0
    left_out: set[str] = field(default_factory=set)

    def add(self, card: Card, crop: Picture, answered_at: str | None = None) -> Lesson:
        """Add a lesson. `crop` comes from a `Reading`, or from `crop_card`."""
        if crop.shape[1::-1] != CROP_SIZE:
            raise ValueError(f"A crop is {CROP_SIZE}, not {crop.shape[1::-1]}")
        if len(self.lessons) >= MOST_LESSONS:
            raise CameraError(f"A deck holds at most {MOST_LESSONS} lessons: remove some first")
        self.last_id += 1
        self.left_out.discard(card.face)
        self.lessons.append(Lesson(self.last_id, card, encode_jpeg(crop, 92), answered_at))
        return self.lessons[-1]

    def remove(self, lesson_id: int) -> None:
        if all(lesson.id != lesson_id for lesson in self.lessons):
            raise CameraError(f"There is no lesson {lesson_id}")
        self.forget(lambda lesson: lesson.id == lesson_id)

    def forget(self, is_unwanted: Callable[[Lesson], bool]) -> None:
        self.lessons = [lesson for lesson in self.lessons if not is_unwanted(lesson)]


def deck_path(home: Home, book: Rulebook) -> Path:
    return Path(home.decks, f"{book.played_as or book.name}.json")


def load_deck(path: Path) -> Deck:
    """Read a deck's file. A deck that was never taught is empty."""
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
        card, jpeg = Card(row["color"], row["face"]), base64.b64decode(row["jpeg"], validate=True)
        lesson = Lesson(int(row["id"]), card, jpeg, row.get("answered_at"))
        named = isinstance(card.face, str) and isinstance(card.color, str | None)
        if not named or lesson.id > last_id or lesson.crop.shape[1::-1] != CROP_SIZE:
            raise ValueError
        deck.lessons.append(lesson)
    return deck


@contextmanager
def editing_deck(path: Path) -> Iterator[Deck]:
    """Load a deck for changing, and then save it, under a lock. An error saves nothing."""
    path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(exist_ok=True)
    with system.lock_folder(path.parent, wait=True):
        deck = load_deck(path)
        yield deck
        rows = [
            {"id": each.id, **each.card._asdict(), "jpeg": base64.b64encode(each.jpeg).decode()}
            | ({"answered_at": each.answered_at} if each.answered_at else {})
            for each in deck.lessons
        ]
        data = {"format": DECK_FORMAT, "last_id": deck.last_id, "left_out": sorted(deck.left_out)}
        replace_file(path, json.dumps(data | {"lessons": rows}, indent=1).encode() + b"\n")
        # The folder is shared with the service, which must read the file whatever the umask is.
        if path.parent.stat().st_mode & stat.S_IWGRP:
            with suppress(OSError):
                path.chmod(path.stat().st_mode | stat.S_IRGRP)


def known_faces(book: Rulebook) -> set[str]:
    """The faces that need no lesson: numbers, and action cards in a game that has UNO Extreme's."""
    standard = set(SYMBOLS[: SYMBOLS.index("extreme-hit") + 1])
    return standard if "extreme-hit" in book.face else set(filter(str.isdigit, standard))


def untaught(deck: Deck, book: Rulebook) -> tuple[list[str], list[str]]:
    """The colours and the faces that are in the box, and that need a lesson but have none."""
    colors = {lesson.card.color for lesson in deck.lessons} | STANDARD_HUES_DEG.keys()
    faces = {lesson.card.face for lesson in deck.lessons} | known_faces(book) | deck.left_out
    return (
        [color for color in book.colors if color not in colors],
        [face.name for face in book.faces if face.copies and face.name not in faces],
    )


def cards_to_teach(deck: Deck, book: Rulebook) -> list[Card]:
    """The fewest cards that finish the teaching. Any colour of a face will do for its symbol."""
    colors, faces = untaught(deck, book)
    colored = [name for name in faces if not book.face[name].wild]
    colored += [book.deck[0].face] * (len(colors) - len(colored))
    shown = Counter(lesson.card.color for lesson in deck.lessons)
    cards = []
    for name in colored:
        color = min(book.colors, key=lambda color: (shown[color], color not in colors))
        shown[color] += 1
        cards.append(Card(color, name))
    return cards + [Card(None, name) for name in faces if book.face[name].wild]


def crop_card(picture: Picture) -> Picture | None:
    """The flattened picture of the main card in a photograph, if it shows one clearly."""
    quad = main_card(picture)
    crop = None if quad is None else flatten(picture, quad)
    return crop if crop is not None and appearance_of(crop).is_legible else None


def teach_from_folder(path: Path, folder: Path, book: Rulebook) -> list[str]:
    """Replace the lessons of the cards that have pictures named for them, as `red-5.jpg` is.

    Return why each other picture gave no lesson. Files that are not pictures are ignored.
    """
    if not folder.is_dir():
        raise CameraError(f"{folder} is not a folder")
    files = [p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES and p.name[0] != "."]
    if len(files) > MOST_LESSONS:
        raise CameraError(f"{folder} has {len(files)} pictures: the limit is {MOST_LESSONS}")
    crops, skipped = [], []
    for file in sorted(files):
        try:
            crops.append((_card_named(file, book), _crop_of(file)))
        except CameraError as error:
            skipped.append(str(error))
    if not crops:
        why = skipped[0] if skipped else "it has no JPEG, PNG, WebP or BMP pictures"
        raise CameraError(f"Nothing was taught from {folder}: {why}")
    with editing_deck(path) as deck:
        deck.forget(lambda lesson: any(lesson.card == card for card, _ in crops))
        for card, crop in crops:
            deck.add(card, crop)
    return skipped


def _card_named(path: Path, book: Rulebook) -> Card:
    for name in (path.stem, _ANOTHER_PICTURE.sub("", path.stem)):
        with suppress(Refusal):
            return read_card(book, name)[0]
    example = f"{book.colors[0]}-{'5' if '5' in book.face else book.deck[0].face}.jpg"
    raise CameraError(f"{path} is not named for a card of {book.name}, as {example} is")


def _crop_of(path: Path) -> Picture:
    crop = crop_card(load_picture(path))
    if crop is None:
        raise CameraError(f"{path} shows no card clearly: lay it flat, with room around it")
    return crop
