"""The shape of a game's definition: cards as data, and a handler for each move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any

from rules.cards import Card, face_name
from rules.common_moves import Move, Play
from rules.effects import Consequence
from rules.state import Draft, Game, OwnState, Phase, Unit
from rules.wording import Message, Words

if TYPE_CHECKING:
    from rules.cards import HiddenCards
    from rules.installed_package import Package

UNKNOWN_DECK_CARDS = 120  # a full tray

Consequences = Sequence[Consequence]
Handler = Callable[[Draft, "Rulebook", Any], Consequences]
Action = Callable[[Draft, str, Play], Consequences]
"""What a card does once it is down. The turn has already moved to the next player."""
Bot = Callable[[Game, "Rulebook", "HiddenCards", Random], Move]


@dataclass(frozen=True)
class Face:
    """One kind of card, worded by `face.NAME`. `copies` is of each colour, or of a wild."""

    name: str
    points: int = 0
    copies: int = 0
    action: Action | None = None
    wild: bool = False
    needs: tuple[str, ...] = ()  # of "at", "to" and "with", the last being optional
    answers: tuple[Unit, ...] = ()  # the stacks that it may be played on
    may_start: bool = True
    may_be_last: bool = True
    drawing: str = ""  # for the page, if it has none: an SVG path on a square of 24

    @property
    def title(self) -> Words:
        return face_name(self.name)


def number_faces(copies: Mapping[int, int]) -> tuple[Face, ...]:
    return tuple(Face(str(n), points=n, copies=count) for n, count in copies.items())


@dataclass(frozen=True, eq=False, repr=False)
class Rulebook:
    """One edition of one game, worded by `game.NAME.*`."""

    name: str
    colors: tuple[str, ...]
    faces: tuple[Face, ...]
    handlers: Mapping[type[Move], Handler]
    hand_size: int
    call_word: str
    edition: str = "standard"
    target: int | None = None
    house_rules: tuple[str, ...] = ()
    die: tuple[str, ...] = ()
    played_as: str | None = None  # the game that people play, where the referee sees no cards
    youngest_starts: bool = False
    draws_exactly: bool = False  # the Launcher is a draw pile, not a gamble
    own: OwnState | None = None  # as a game begins
    # In these phases the next player may go ahead, which is taken to mean this move.
    implied_moves: Mapping[Phase, Move] = field(default_factory=dict)
    prompt: Callable[[Game], Message | None] | None = None  # for its own phases
    bot: Bot | None = None  # for its own moves
    inks: Mapping[str, str] = field(default_factory=dict)  # of colours that are new, as "#0b7285"
    package: "Package | None" = None  # filled in as it is loaded; None is built in

    face: Mapping[str, Face] = field(init=False)
    cards: tuple[Card, ...] = field(init=False)  # each kind once
    deck: tuple[Card, ...] = field(init=False)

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
        return self.played_as is None and bool(self.faces)

    @property
    def most_cards(self) -> int:
        """How many there are, or could be if it knows no cards."""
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


# JOINED: What a package's entry point names.


@dataclass(frozen=True)
class Expansion:
    """A package's games and editions, with their words by language and then by message id.

    English is enough. A plural is a pair of texts, for one and for several.
    """

    rulebooks: Sequence[Rulebook]
    words: Mapping[str, Mapping[str, str | Sequence[str]]]
