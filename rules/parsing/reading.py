"""From the words that were typed to a move, and the kinds of word that there are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, TypeVar, cast

from rules.cards import ANY_COLOR, Card, color_name
from rules.parsing.names import find_player, same_name
from rules.parsing.spelling import read_card, read_choice, read_points
from rules.refusal import Refusal, refusal
from rules.state import Game
from rules.syntax import ArgumentType, Implied, annotations
from rules.wording import ENGLISH, Message

if TYPE_CHECKING:
    from rules.rulebook import Rulebook

M = TypeVar("M")


@dataclass(eq=False, repr=False)
class MoveParser:
    """All that it takes to understand one command. `facing` is whom the Launcher faces."""

    game: Game
    book: "Rulebook"
    chance: Random
    language: str = ENGLISH
    facing: str | None = None
    _color_with_card: str | None = None

    def move(self, kind: type[M], words: Mapping[str, object]) -> M:
        values = {}
        for name, how in annotations(cast(type, kind)).items():
            if isinstance(how, Implied):
                values[name] = how.read(self)
            elif how.kind.read:
                values[name] = how.kind.read(self, words.get(name))
            elif name in words:
                values[name] = words[name]
        return kind(**values)

    def player(self, word: str | None) -> str | None:
        return None if word is None else find_player(self.game.players, word)

    def person(self, word: str) -> str:
        """A player, or somebody who has left. The start of a name means a player first."""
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
        """A wild may have been typed with its colour instead, as in "wild blue"."""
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


PLAYER = ArgumentType("NAME", read=MoveParser.player)
PERSON = ArgumentType("NAME", read=MoveParser.person)
NEW_NAME = ArgumentType("NAME")
CARD = ArgumentType("CARD", "words", MoveParser.card)
COLOR = ArgumentType("COLOUR", read=MoveParser.color)
SIDE = ArgumentType("left|right", read=MoveParser.side)
LEFTOVERS = ArgumentType("ITEM...", "words", MoveParser.points, signed=True)
AMOUNT = ArgumentType("N", "whole")
TOTAL = ArgumentType("N", "whole", signed=True)
ANGLE = ArgumentType("DEG", "number", most=360)
