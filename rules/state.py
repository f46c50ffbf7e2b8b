"""All that the table knows about one game."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rules.cards import Card

Phase = Literal["start", "play", "drawn", "roll", "discard", "score", "over"]
Unit = Literal["hits", "cards", "shots"]

LEFT = 1
RIGHT = -1


class Seat(NamedTuple):
    """Where a player sits, clockwise, and which seat button (from 1) is theirs."""

    angle_deg: float
    button: int


class Penalty(NamedTuple):
    """Hits that wait for the button, one press each."""

    player: str
    hits: int
    is_turn: bool
    until_cards: bool = False
    begun: bool = False


class Stack(NamedTuple):
    """A debt that can still be answered. Play goes on after `furthest` once it is paid."""

    player: str
    unit: Unit
    amount: int
    sender: str | None
    furthest: str


@dataclass
class Game:
    """A value: the referee changes only its own copy, and replaces containers whole."""

    name: str
    edition: str
    house: tuple[str, ...]
    hand_size: int
    target: int | None
    players: tuple[str, ...]
    seats: dict[str, Seat]
    dealer: str
    scores: dict[str, int]
    drinks: dict[str, int]
    rounds: tuple[dict[str, int], ...] = ()  # everyone's total after each round
    winner: str | None = None

    phase: Phase = "start"
    hands: dict[str, int] = field(default_factory=dict)
    undealt: tuple[str, ...] = ()  # whom `deal` deals to
    newcomers: tuple[str, ...] = ()  # who joined in this round
    turn: str | None = None
    step: int = LEFT
    top: Card | None = None
    color: str | None = None
    discards: int = 0
    tray: int = 0
    loose: int = 0  # cards fired at nobody, which a reload gathers up
    penalties: tuple[Penalty, ...] = ()
    stack: Stack | None = None
    called: str | None = None
    catchable: str | None = None
    die: str | None = None
    racing: bool = False  # an Action card is down, and nobody has been named last
    went_out: str | None = None
    entered: dict[str, int] = field(default_factory=dict)

    @property
    def own(self) -> dict[str, object] | None:
        """What only MadOne keeps, as it is stored."""
        if self.name != "madone":
            return None
        drinks = {name: taken for name, taken in self.drinks.items() if taken}
        return {"die": self.die, "racing": self.racing, "drinks": drinks}

    def copy(self) -> "Game":
        # A quarter of the cost of copy.copy, and every move pays it.
        twin = object.__new__(Game)
        twin.__dict__ = self.__dict__.copy()
        return twin

    def beside(self, player: str, places: int) -> str:
        """The player so many places to the left; to the right if negative."""
        return self.players[(self.players.index(player) + places) % len(self.players)]

    def after(self, player: str, places: int = 1) -> str:
        """The player so many places on, in the direction of play."""
        return self.beside(player, places * self.step)

    @property
    def on_button(self) -> str | None:
        """Whose press the table waits for."""
        return self.penalties[0].player if self.penalties else self.turn

    def has_a_hand(self, player: str) -> None:
        """The player is playing, so they were dealt to one way or another."""
        if player in self.undealt:
            self.undealt = tuple(name for name in self.undealt if name != player)

    def play_has_begun(self) -> None:
        self.undealt = tuple(name for name in self.undealt if name in self.newcomers)

    def set_hand(self, player: str, cards: int) -> None:
        if cards != self.hands[player] and self.catchable == player:
            self.catchable = None
        self.hands = {**self.hands, player: cards}
