"""The definition of a game: its cards as data, and a handler for each move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from rules.cards import Card, HiddenCards, face_name
from rules.common_moves import Move, Play
from rules.effects import Consequence
from rules.house_rules import SEVEN_ZERO, HouseRule
from rules.installed_package import Package
from rules.state import Draft, Game, OwnState, Phase, Unit
from rules.wording import Message, Words

UNKNOWN_DECK_CARDS = 120  # This is a full tray.

Consequences = Sequence[Consequence]
Handler = Callable[[Draft, "Rulebook", Any], Consequences]
"""Makes one kind of move. It changes the draft and returns what follows, or raises `Refusal`."""
Action = Callable[[Draft, str, Play], Consequences]
"""What a card does once it is on the pile. The turn has already moved to the next player."""
Bot = Callable[[Game, "Rulebook", HiddenCards, Random], Move]


@dataclass(frozen=True)
class Face:
    """One kind of card. Its title is the message `face.NAME`.

    `copies` is the number in each colour, or the total for a wild card.
    """

    name: str
    points: int = 0
    copies: int = 0
    action: Action | None = None
    wild: bool = False
    needs: tuple[str, ...] = ()  # Any of "at" (a player), "to" (a side), "with" (cards beneath).
    answers: tuple[Unit, ...] = ()  # The kinds of stack that it may be played on.
    may_start: bool = True
    may_be_last: bool = True
    drawing: str = ""  # An SVG path on a square of 24, for a card that the page has no icon for.

    def needs_under(self, house: Sequence[str]) -> tuple[str, ...]:
        """`needs`, under these house rules. With `seven-zero`, a 7 picks a player."""
        return (*self.needs, "at") if self.name == "7" and SEVEN_ZERO in house else self.needs

    @property
    def title(self) -> Words:
        return face_name(self.name)


def number_faces(copies: Mapping[int, int]) -> tuple[Face, ...]:
    return tuple(Face(str(n), points=n, copies=count) for n, count in copies.items())


@dataclass(frozen=True, eq=False, repr=False)
class Rulebook:
    """One edition of one game. Its texts are the messages `game.NAME.*`."""

    name: str
    colors: tuple[str, ...]
    faces: tuple[Face, ...]
    handlers: Mapping[type[Move], Handler]
    hand_size: int
    call_word: str
    edition: str = "standard"
    target: int | None = None
    house_rules: tuple[str, ...] = ()  # The names of those that can be chosen.
    die: tuple[str, ...] = ()
    played_as: str | None = None  # The game that people really play, if no cards are entered.
    youngest_starts: bool = False
    draws_exactly: bool = False  # The Launcher acts as a draw pile, and there are no random hits.
    own: OwnState | None = None  # The value of `Game.own` in a new game.
    # In each of these phases the next player may simply play on, which implies the given move.
    implied_moves: Mapping[Phase, Move] = field(default_factory=dict)
    prompt: Callable[[Game], Message | None] | None = None  # The prompt in the game's own phases.
    bot: Bot | None = None  # A bot that knows the game's own moves.
    inks: Mapping[str, str] = field(default_factory=dict)  # New colours' codes, such as "#0b7285".
    package: Package | None = None  # The loader sets this. A built-in game has None.

    face: Mapping[str, Face] = field(init=False)  # The faces by name.
    cards: tuple[Card, ...] = field(init=False)  # One of each different card.
    deck: tuple[Card, ...] = field(init=False)  # Every card, with its copies.

    def __post_init__(self) -> None:
        face = {face.name: face for face in self.faces}
        colored = [Card(c, f.name) for c in self.colors for f in self.faces if not f.wild]
        cards = (*colored, *(Card(None, f.name) for f in self.faces if f.wild))
        deck = tuple(card for card in cards for _ in range(face[card.face].copies))
        for name, value in (("face", face), ("cards", cards), ("deck", deck)):
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        return f"<Rulebook {self.name} {self.edition}>"

    @property
    def refereed(self) -> bool:
        """Whether every card that is played is entered and checked."""
        return self.played_as is None and bool(self.faces)

    @property
    def most_cards(self) -> int:
        """The size of the deck, or of a full tray if the deck is unknown."""
        return len(self.deck) or UNKNOWN_DECK_CARDS

    @property
    def title(self) -> Message:
        return Message(f"game.{self.name}.title")

    @property
    def summary(self) -> Message:
        return Message(f"game.{self.name}.summary")

    @property
    def wild_word(self) -> Message:
        return Message(f"game.{self.played_as or self.name}.wild")


@dataclass(frozen=True)
class Expansion:
    """What a package's entry point names: rulebooks, house rules and their texts.

    `words` is by language and message id, and English is enough. A plural is a pair of texts,
    for one and for several.
    """

    rulebooks: Sequence[Rulebook]
    words: Mapping[str, Mapping[str, str | Sequence[str]]]
    house_rules: Sequence[HouseRule] = ()
