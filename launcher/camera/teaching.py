"""What a deck has still to be taught, and lessons from pictures."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from launcher.camera import CameraError
from launcher.camera.deck import MOST_LESSONS, Deck
from launcher.camera.lone_card import lone_card
from launcher.camera.pictures import SUFFIXES, Picture, load_picture
from launcher.camera.quads import CROP_SIZE, flatten
from rules import Card, Refusal
from rules.parsing.spelling import read_card
from rules.rulebook import Rulebook

# As in "red-5.2", "red-5 (2)", "red-5 copy" and "pink-action-2".
_ANOTHER_PICTURE = re.compile(r"(\s*\(\d+\)|[ -]+copy( \d+)?|[._ -]\d+)$", re.IGNORECASE)


def untaught(deck: Deck, book: Rulebook) -> tuple[list[str], list[str]]:
    """The colours and the faces that are in the box, and in no lesson."""
    colors = {lesson.card.color for lesson in deck.lessons}
    faces = {lesson.card.face for lesson in deck.lessons}
    faces |= {face for face in deck.left_out if not face.isdigit()}
    return (
        [color for color in book.colors if color not in colors],
        [face.name for face in book.faces if face.copies and face.name not in faces],
    )


def plan(deck: Deck, book: Rulebook) -> list[Card]:
    """The fewest cards that finish the teaching. Any colour of a face will do for its symbol."""
    colors, faces = untaught(deck, book)
    colored = [name for name in faces if not book.face[name].wild]
    colored += [book.deck[0].face] * (len(colors) - len(colored))
    shown = Counter(lesson.card.color for lesson in deck.lessons)
    cards = []
    for name in colored:
        color = min(book.colors, key=shown.__getitem__)
        shown[color] += 1
        cards.append(Card(color, name))
    return cards + [Card(None, name) for name in faces if book.face[name].wild]


def crop_card(picture: Picture) -> Picture | None:
    """One card alone on a plain ground, flattened for a lesson."""
    quad = lone_card(picture)
    return None if quad is None else flatten(picture, quad, CROP_SIZE)


@dataclass
class Folder:
    """The lessons in a folder, and why each other picture there gave none."""

    crops: list[tuple[Card, Picture]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def teach(self, deck: Deck) -> None:
        """Replaces the lessons of these cards only."""
        deck.forget(card for card, _ in self.crops)
        for card, crop in self.crops:
            deck.add(card, crop)


def read_folder(folder: Path, book: Rulebook) -> Folder:
    """Pictures are named for their cards, as `red-5.jpg` is. Other kinds of file are ignored."""
    if not folder.is_dir():
        raise CameraError(f"{folder} is not a folder")
    paths = [p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES and p.name[0] != "."]
    if len(paths) > MOST_LESSONS:
        raise CameraError(f"{folder} has {len(paths)} pictures: the limit is {MOST_LESSONS}")
    found = Folder()
    for path in sorted(paths):
        try:
            found.crops.append((_card_named(path, book), _crop_of(path)))
        except CameraError as error:
            found.skipped.append(str(error))
    if not found.crops:
        why = found.skipped[0] if found.skipped else "it has no JPEG, PNG, WebP or BMP pictures"
        raise CameraError(f"Nothing was taught from {folder}: {why}")
    return found


def _card_named(path: Path, book: Rulebook) -> Card:
    for name in (path.stem, _ANOTHER_PICTURE.sub("", path.stem)):
        try:
            return read_card(book, name)[0]
        except Refusal:
            continue
    raise CameraError(f"{path} is not named for a card of {book.name}, as {_example(book)} is")


def _example(book: Rulebook) -> str:
    return f"{book.colors[0]}-{'5' if '5' in book.face else book.deck[0].face}.jpg"


def _crop_of(path: Path) -> Picture:
    crop = crop_card(load_picture(path))
    if crop is None:
        raise CameraError(f"{path} shows no card: lay it flat on a plain, dark ground")
    return crop
