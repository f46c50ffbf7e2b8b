"""Parses cards, hands and whole moves as people type them, in English or their own language."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any, TypeVar

from rules.cards import ANY_COLOR, Card, color_name, die_face_name
from rules.common_moves import Deal, Press
from rules.parsing.names import find_player, same_name
from rules.refusal import Refusal, refusal
from rules.rulebook import Face, Rulebook
from rules.state import Game
from rules.syntax import arguments_of
from rules.wording import ENGLISH, Message, Translator, WordList, Words

_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\s,_-]")
_LONGEST_CARD_WORDS = 4  # An example is "rouge changement de sens".
_TIMES = re.compile(r"\dx|x\d")  # A Hit 2 is printed "2x", which is also a way to say "two of".

M = TypeVar("M")


def _tokens(text: str) -> list[str]:
    """Split text into words, numbers and signs, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text).casefold().replace("\u00d7", "x")
    return _TOKEN.findall("".join(c for c in letters if not unicodedata.combining(c)))


def _joined(tokens: Sequence[str]) -> str:
    """Join tokens without spaces, except between numbers, so that "1 0" does not become 10."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(tokens))


def _spellings(names: Mapping[str, Words], language: str) -> dict[str, str]:
    """Map each spelling to its name: the name itself, its translation, and those in `ID.typed`."""
    found = {_joined(_tokens(name)): name for name in names}
    for translator in dict.fromkeys((Translator(language), Translator())):
        for name, words in names.items():
            others = f"{words.id if isinstance(words, Message) else f'face.{name}'}.typed"
            texts = translator.say(Message(others)).split(",") if translator.knows(others) else []
            for text in (translator.say(words), *texts):
                found.setdefault(_joined(_tokens(text)), name)
    return found


class _DeckSpellings:
    """The spellings of one deck's cards in one language."""

    def __init__(self, book: Rulebook, language: str) -> None:
        self._book, self._language = book, language
        self._faces = _spellings({face.name: face.title for face in book.faces}, language)
        self.colors = _spellings({color: color_name(color) for color in book.colors}, language)

    def exact(self, word: str) -> list[tuple[str | None, Face]]:
        """The colours and faces that a word can mean, if it spells a face in full."""
        found = {(c, self._faces[rest]): 0 for c, rest in self._splits(word) if rest in self._faces}
        readings = [(color, self._book.face[face]) for color, face in found]
        return readings[:1] if word in self._faces else readings

    def named_wild(self, word: str) -> list[tuple[str | None, Face]]:
        """Read a wild card that has "Wild" before its name, as in "Wild Hit 4"."""
        starts = (start for start, face in self._faces.items() if face == "wild")
        rests = (word.removeprefix(start) for start in starts if word.startswith(start))
        return [(color, face) for rest in rests for color, face in self.exact(rest) if face.wild]

    def abbreviated(self, word: str, text: str) -> tuple[str | None, Face]:
        """Read a card whose face is shortened to a unique prefix, or refuse it."""
        for color, rest in self._splits(word):
            if len(rest) < 2 or not rest.isalpha():
                continue
            found = {face: 0 for spelling, face in self._faces.items() if spelling.startswith(rest)}
            if len(found) == 1:
                return color, self._book.face[found.popitem()[0]]
            if found:
                in_order = (face for face in self._book.face if face in found)
                raise refusal("ambiguous", text=text, choices=self._listed(in_order))
        raise self.not_a_card(text)

    def not_a_card(self, text: str) -> Refusal:
        book = self._book
        numbers = [face.name for face in book.faces if face.name.isdigit()]
        spans = [Message("span", first=numbers[0], last=numbers[-1])] if numbers else []
        symbols = self._listed(f.name for f in book.faces if not (f.wild or f.name.isdigit()))
        wilds = self._listed(face.name for face in book.faces if face.wild)
        return refusal(
            "unknown-card.typed" if wilds.items else "unknown-card.no-wilds",
            text=text,
            game=book.title,
            colors=WordList(map(color_name, book.colors)),
            faces=WordList([*spans, *symbols.items]),
            wilds=wilds,
        )

    def _listed(self, faces: Iterable[str]) -> WordList:
        """List faces for a refusal. In English, the list has the ids that scripts use."""
        in_english = self._language == ENGLISH
        return WordList(face if in_english else self._book.face[face].title for face in faces)

    def _splits(self, word: str) -> Iterator[tuple[str | None, str]]:
        """Each way to split a word into a colour, if any, and the rest, longest colours first."""
        yield None, word
        for length in range(min(len(word), max(map(len, self.colors))), 0, -1):
            for spelling, color in self.colors.items():
                if spelling.startswith(word[:length]):
                    yield color, word[length:]
                if spelling.startswith(word[-length:]):
                    yield color, word[:-length]


_deck_spellings = cache(_DeckSpellings)


def read_card(book: Rulebook, text: str, language: str = ENGLISH) -> tuple[Card, str | None]:
    """Return the card and, for a wild typed with a colour ("wild blue"), the colour called."""
    deck, word = _deck_spellings(book, language), _joined(_tokens(text))
    readings = deck.exact(word) or deck.named_wild(word) or [deck.abbreviated(word, text)]
    color, face = readings[0]
    if len(colors := dict.fromkeys(c for c, other in readings if c and other is face)) > 1:
        raise refusal("ambiguous", text=text, choices=WordList(map(color_name, colors)))
    if face.wild:
        return Card(None, face.name), color
    if color is None:
        every_color = WordList(map(color_name, book.colors))
        raise refusal("unknown-card.color", face=face.title, colors=every_color)
    return Card(color, face.name), None


def read_choice(
    text: str, choices: Iterable[str] | Mapping[str, Words], kind: str, language: str = ENGLISH
) -> str:
    """Read one of a few words, or a unique prefix. A refusal calls them the message `kind.KIND`."""
    names = choices if isinstance(choices, Mapping) else {name: name for name in choices}
    word, spelled = _joined(_tokens(text)), _spellings(names, language)
    if word in spelled:
        return spelled[word]
    matches = {name for spelling, name in spelled.items() if word and spelling.startswith(word)}
    if len(matches) == 1:
        return matches.pop()
    if matches:
        raise refusal(
            "ambiguous", text=text, choices=WordList(names[n] for n in names if n in matches)
        )
    what = Message(f"kind.{kind}")
    if not names:
        raise refusal("unknown-word.none", text=text, kind=what)
    raise refusal("unknown-word", text=text, kind=what, choices=WordList(names.values()))


def read_points(book: Rulebook, text: str, language: str = ENGLISH) -> int:
    """Add up cards, with or without their colours, and plain points."""
    deck = _deck_spellings(book, language)
    if re.search(r"(?<![\w-])[-\u2012-\u2015\u2212]{1,2}\s*\d", text):
        raise refusal("bad-points.minus")
    if re.search(r"\d,\d{3}", text):
        raise refusal("ambiguous.comma", text=text)
    if not _tokens(text):
        raise deck.not_a_card(text)
    points, words = 0, []
    for part in text.split(","):
        whole = _joined(_tokens(part))
        if _TIMES.search(whole) and (found := deck.exact(whole)):
            points += found[0][1].points  # Alone between commas, "2x" can only be the card.
        else:
            words += [_joined(tokens) for tokens in map(_tokens, part.split()) if tokens]
    if "x" in words:
        raise refusal("ambiguous.times", text="x")
    while words:
        if _TIMES.match(words[0]):
            raise refusal("ambiguous.times", text=words[0])
        value, used = _first_item(deck, words)
        points += value
        words = words[used:]
    return points


def _first_item(deck: _DeckSpellings, words: list[str]) -> tuple[int, int]:
    """The points of the first card or number in `words`, and how many words it takes up."""
    for length in range(min(_LONGEST_CARD_WORDS, len(words)), 0, -1):
        if found := deck.exact(_joined(words[:length])):
            return found[0][1].points, length
    if re.fullmatch(r"[1-9]\d{0,8}", words[0]):
        return int(words[0]), 1
    if len(words) > 1 and any(color.startswith(words[0]) for color in deck.colors):
        return deck.abbreviated(words[1], words[1])[1].points, 2
    return deck.abbreviated(words[0], words[0])[1].points, 1


@dataclass
class MoveParser:
    """Parses one command. It has a method for each value of `ArgumentType.read_as`."""

    game: Game
    book: Rulebook
    rng: Random
    language: str = ENGLISH
    facing: str | None = None  # The player whom the Launcher faces.
    _color_with_card: str | None = None

    def move(self, kind: type[M], words: Mapping[str, object]) -> M:
        values: dict[str, Any] = {}
        for name, argument in arguments_of(kind).items():
            if argument.kind.read_as:
                values[name] = getattr(self, argument.kind.read_as)(words.get(name))
            elif name in words:
                values[name] = words[name]
        if kind is Deal:
            values["counted"] = False  # At a real table, cards are counted as they land.
        elif kind is Press:
            values["facing"] = self.facing
        return kind(**values)

    def player(self, word: str | None) -> str | None:
        return None if word is None else find_player(self.game.players, word)

    def person(self, word: str) -> str:
        """Find a player, or somebody who has left. A prefix is matched against players first."""
        absent = list(self.game.absent)
        if name := next((name for name in absent if same_name(name, word)), None):
            return name
        try:
            return find_player(self.game.players, word)
        except Refusal as error:
            if error.code != "unknown-player" or word.isdecimal():
                raise
        return find_player([*self.game.players, *absent], word)

    def card(self, words: str | Sequence[str] | None) -> Card | None:
        if words is None:
            return None
        if not self.book.faces:
            raise refusal("wrong-game", game=self.book.title, summary=self.book.summary)
        text = words if isinstance(words, str) else " ".join(words)
        card, self._color_with_card = read_card(self.book, text, self.language)
        return card

    def color(self, word: str | None) -> str | None:
        """Read a colour. It may instead have been typed with the card, as in "wild blue"."""
        earlier = self._color_with_card
        if word is None:
            return earlier
        colors = {color: color_name(color) for color in (*self.book.colors, ANY_COLOR)}
        color = read_choice(word, colors, "color", self.language)
        if earlier and color != earlier:
            raise refusal("usage.two-colors", one=color_name(earlier), other=color_name(color))
        return color

    def side(self, word: str | None) -> str | None:
        sides = {side: Message(f"side.{side}") for side in ("left", "right")}
        return word and read_choice(word, sides, "side", self.language)

    def points(self, words: Sequence[str]) -> int:
        text = " ".join(words)
        if self.book.faces:
            return read_points(self.book, text, self.language)
        number = re.sub(r"^[-\u2012-\u2015\u2212] ?", "-", text)
        if not re.fullmatch(r"[-+]?\d{1,9}", number):
            raise refusal("bad-points.whole", text=text)
        return int(number)

    def die(self, word: str | None) -> str:
        """Read a face of the die, or roll the die if none was typed."""
        if not self.book.die:
            return ""  # The referee will refuse the move, since this game has no die.
        if word is None:
            return self.rng.choice(self.book.die)
        faces = {face: die_face_name(face) for face in self.book.die}
        return read_choice(word, faces, "die", self.language)
