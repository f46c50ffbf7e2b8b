"""Builds a move from a command's arguments, whose meaning depends on the game."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

from rules.cards import ANY_COLOR, Card, color_name, die_face_name
from rules.common_moves import Deal, Press
from rules.parsing.names import find_player, same_name
from rules.parsing.spelling import read_card, read_choice, read_points
from rules.refusal import Refusal, refusal
from rules.rulebook import Rulebook
from rules.state import Game
from rules.syntax import arguments_of
from rules.wording import ENGLISH, Message

M = TypeVar("M")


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
