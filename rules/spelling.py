"""Cards, colours and leftover hands, as people type them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from rules.cards import Card
from rules.refusal import Refusal, listed
from rules.rulebook import Face, Rulebook

_ATOM = re.compile(r"[^\W\d_]+|\d+|[^\s,_-]")
_LONGEST_CARD_WORDS = 3  # as in "red discard all"


def _atoms(text: str) -> list[str]:
    return _ATOM.findall(unicodedata.normalize("NFKC", text).casefold())


def _squashed(atoms: Sequence[str]) -> str:
    """Run atoms together, but keep two numbers apart: "1 0" is no ten."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(atoms))


@cache
def _face_spellings(book: Rulebook) -> dict[str, Face]:
    return {
        _squashed(_atoms(spelling)): face
        for face in book.faces
        for spelling in (face.name, face.title, *face.aliases)
    }


def _readings(book: Rulebook, word: str) -> Iterator[tuple[str | None, str]]:
    """Each way to split a word into a colour, if any, and the rest."""
    yield None, word
    for color in book.colors:
        for length in range(len(color), 0, -1):
            if word.startswith(color[:length]):
                yield color, word[length:]
            if word.endswith(color[:length]):
                yield color, word[:-length]


def _exact(book: Rulebook, word: str) -> tuple[str | None, Face] | None:
    faces = _face_spellings(book)
    return next(((c, faces[rest]) for c, rest in _readings(book, word) if rest in faces), None)


def _shortened(book: Rulebook, word: str, text: str) -> tuple[str | None, Face]:
    for color, rest in _readings(book, word):
        if len(rest) < 2 or not rest.isalpha():
            continue
        found = {f.name: f for s, f in _face_spellings(book).items() if s.startswith(rest)}
        if len(found) == 1:
            return color, found.popitem()[1]
        if found:
            raise Refusal("ambiguous", f"{text!r} could be {listed(found)}")
    raise _not_a_card(book, text)


def _not_a_card(book: Rulebook, text: str) -> Refusal:
    numbers = [face.name for face in book.faces if face.name.isdigit()]
    symbols = [face.name for face in book.faces if not face.wild and not face.name.isdigit()]
    wilds = [face.name for face in book.faces if face.wild]
    return Refusal(
        "unknown-card",
        f"{text!r} is not a card in {book.title}: try {listed(book.colors)} with "
        f"{listed([f'{numbers[0]} to {numbers[-1]}', *symbols])}; or {listed(wilds)}",
    )


def read_card(book: Rulebook, text: str) -> tuple[Card, str | None]:
    """Return the card and, for a wild typed with a colour ("wild blue"), the colour called."""
    word = _squashed(_atoms(text))
    color, face = _exact(book, word) or _shortened(book, word, text)
    if face.wild:
        return Card(None, face.name), color
    if color is None:
        raise Refusal("unknown-card", f"Which {face.title}? Say {listed(book.colors)} with it")
    return Card(color, face.name), None


def read_choice(text: str, choices: Sequence[str], kind: str) -> str:
    """Read one of a few words, or a unique start of one."""
    word = _squashed(_atoms(text))
    spelled = {_squashed(_atoms(choice)): choice for choice in choices}
    if word in spelled:
        return spelled[word]
    found = [choice for spelling, choice in spelled.items() if word and spelling.startswith(word)]
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal("ambiguous", f"{text!r} could be {listed(found)}")
    hint = f"try {listed(choices)}" if choices else "this game has none"
    raise Refusal("unknown-word", f"{text!r} is not {kind}: {hint}")


def read_points(book: Rulebook, text: str) -> int:
    """Add up cards, with or without their colours, and plain points."""
    if re.search(r"(?<![\w-])[-\u2012-\u2015\u2212]{1,2}\s*\d", text):
        raise Refusal("bad-points", "A hand cannot be worth less than nothing: drop the minus")
    if re.search(r"\d,\d{3}", text):
        raise Refusal("ambiguous", f"Is {text!r} one number? Drop the comma, or put a space")
    words = [_squashed(atoms) for atoms in map(_atoms, re.split(r"[\s,]+", text)) if atoms]
    if not words:
        raise _not_a_card(book, text)
    points = 0
    while words:
        value, used = _first_item(book, words)
        points += value
        words = words[used:]
    return points


def _first_item(book: Rulebook, words: list[str]) -> tuple[int, int]:
    for length in range(min(_LONGEST_CARD_WORDS, len(words)), 0, -1):
        if found := _exact(book, _squashed(words[:length])):
            return found[1].points, length
    if re.fullmatch(r"[1-9]\d{0,8}", words[0]):
        return int(words[0]), 1
    if len(words) > 1 and any(color.startswith(words[0]) for color in book.colors):
        return _shortened(book, words[1], words[1])[1].points, 2
    return _shortened(book, words[0], words[0])[1].points, 1
