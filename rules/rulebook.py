"""The shape of a game's definition: cards as data, and a handler for each move."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rules.cards import Card
from rules.effects import Effect
from rules.moves import Move, Play
from rules.state import Game, Unit

Effects = Sequence[Effect]
Handler = Callable[[Game, "Rulebook", Any], Effects]
Action = Callable[[Game, str, Play], Effects]
"""What a card does once it is down. The turn has already moved to the next player."""
_NUMBER_WORDS = re.split(" ", "zero one two three four five six seven eight nine ten")


@dataclass(frozen=True)
class Face:
    """One kind of card. `copies` is for each colour, or in all for a wild."""

    name: str
    title: str
    points: int = 0
    copies: int = 0
    text: str = ""
    action: Action | None = None
    wild: bool = False
    needs: tuple[str, ...] = ()  # of "at", "to" and "with", the last being optional
    answers: tuple[Unit, ...] = ()  # the stacks that it may be played on
    may_start: bool = True
    may_be_last: bool = True
    aliases: tuple[str, ...] = ()


def number_faces(copies: Mapping[int, int]) -> tuple[Face, ...]:
    return tuple(
        Face(str(n), str(n), points=n, copies=count, aliases=(_NUMBER_WORDS[n],))
        for n, count in copies.items()
    )


@dataclass(frozen=True, eq=False)
class Rulebook:
    """One edition of one game."""

    name: str
    title: str
    summary: str
    colors: tuple[str, ...]
    faces: tuple[Face, ...]
    handlers: Mapping[type[Move], Handler]
    hand_size: int
    call_word: str
    how_to_play: tuple[str, ...]
    edition: str = "standard"
    edition_note: str = ""
    wild_word: str = "wild"
    target: int | None = None
    house_rules: Mapping[str, str] = field(default_factory=dict)
    die: tuple[str, ...] = ()
    played_as: str | None = None  # the game that people play, where the referee sees no cards
    youngest_starts: bool = False
    draws_exactly: bool = False  # the Launcher is a draw pile, not a gamble

    face: Mapping[str, Face] = field(init=False, repr=False)
    cards: tuple[Card, ...] = field(init=False, repr=False)  # each kind once
    deck: tuple[Card, ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        face = {face.name: face for face in self.faces}
        colored = [Card(c, f.name) for c in self.colors for f in self.faces if not f.wild]
        cards = (*colored, *(Card(None, f.name) for f in self.faces if f.wild))
        deck = tuple(card for card in cards for _ in range(face[card.face].copies))
        for name, value in (("face", face), ("cards", cards), ("deck", deck)):
            object.__setattr__(self, name, value)

    @property
    def refereed(self) -> bool:
        return self.played_as is None

    def name_of(self, card: Card) -> str:
        title = self.face[card.face].title
        return f"{card.color} {title}" if card.color else title
