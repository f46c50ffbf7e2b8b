"""The state of one game."""

from collections.abc import Mapping
from dataclasses import FrozenInstanceError, dataclass, field
from itertools import compress
from operator import is_not
from typing import Any, Literal, NoReturn, Protocol, Self, TypeVar

from rules.cards import Card

K = TypeVar("K")
V = TypeVar("V")


class FrozenDict(dict[K, V]):
    """An immutable dict. It subclasses `dict` so that `json.dumps` accepts it."""

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("a game's mappings cannot be changed in place: assign a new one")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[object, ...]:
        """The `copy` module would otherwise fill its copy item by item, which is refused."""
        return FrozenDict, (dict(self),)


def frozen(value: Any) -> Any:
    """The same value, with every dict, list and set in it replaced by an immutable one."""
    if value is None or isinstance(value, (str, int, Card, FrozenDict)):
        return value
    if isinstance(value, dict):
        return FrozenDict({key: frozen(item) for key, item in value.items()})
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return type(value)(*map(frozen, value))
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    return frozenset(value) if isinstance(value, set) else value


Phase = Literal["start", "play", "drawn", "roll", "discard", "score", "over"]
Unit = Literal["hits", "cards", "shots"]
Side = Literal["left", "right"]

LEFT = 1
RIGHT = -1


@dataclass(frozen=True)
class Seat:
    """A player's angle round the table, and the number (from 1) of their seat button."""

    angle_deg: float
    button: int


@dataclass(frozen=True)
class Penalty:
    """Hits that a player owes. Under `press-penalties`, each one waits for a press.

    `is_turn` says that taking them counts as the player's turn.
    """

    player: str
    hits: int
    is_turn: bool
    until_cards: bool = False
    begun: bool = False


@dataclass(frozen=True)
class Stack:
    """A penalty that its player may pass on, by playing a card that answers it.

    `furthest` is the furthest player whom it has reached. Once it is taken, play goes on after
    them.
    """

    player: str
    unit: Unit
    amount: int
    sender: str | None
    furthest: str


@dataclass(frozen=True)
class Departure:
    """Where a player sat when they left, and the hand that they put down."""

    angle_deg: float
    button: int
    after: str  # This is the neighbour who sat on their right.
    hand: int | None = None  # It is None once that round is over.
    undealt: bool = False
    in_scoring: bool = False  # They left during this round's scoring, so they are part of it.


@dataclass(frozen=True)
class LastPlay:
    """Who played the top card, and whether it may have been their last card."""

    player: str
    may_be_last: bool


class OwnState(Protocol):
    """The state that only one game needs. It is a NamedTuple in that game's module."""

    def after_turn(self) -> Self:
        """Return the state without whatever lasts only until the next turn is taken."""

    def after_leaving(self) -> Self:
        """Return the state without whatever belonged to the turn of a player who has left."""

    def renamed(self, old: str, new: str) -> Self: ...
    def to_data(self) -> dict[str, Any]: ...
    def from_data(self, data: dict[str, Any]) -> Self: ...


@dataclass(eq=False)
class BaseGame:
    """The fields and the read-only methods that `Game` and `Draft` share."""

    # These fields last for the whole game.
    name: str
    edition: str
    house: tuple[str, ...]  # The house rules in force.
    hand_size: int
    target: int | None  # The points that end the game. With None, the first player out wins.
    players: tuple[str, ...]  # In clockwise order.
    seats: Mapping[str, Seat]
    dealer: str
    scores: Mapping[str, int]
    rounds: tuple[Mapping[str, int], ...] = ()  # Everybody's total after each round.
    winner: str | None = None
    absent: Mapping[str, int] = field(default_factory=dict)  # The points of those who have left.
    markers: Mapping[str, int] = field(default_factory=dict)  # Each person's colour on the page.
    ids: Mapping[str, str] = field(default_factory=dict)  # Ids that stay the same after a rename.
    chairs_deg: tuple[float, ...] = ()  # The angle of each chair.
    chair_of: Mapping[str, int] = field(default_factory=dict)  # From 1, including past players.
    calibration: tuple[float, ...] | None = None  # The angles of the last `Recalibrate`.
    odds: str | None = None  # One of `odds.PRESETS`, which replaces the table's odds.
    gentle: Mapping[str, int] = field(default_factory=dict)  # The most cards in a hit, by player.
    hit_cards: Mapping[str, int] = field(default_factory=dict)  # Cards from hits, by player.

    # Most of these fields start again with each round.
    phase: Phase = "start"
    hands: Mapping[str, int] = field(default_factory=dict)  # The number of cards in each hand.
    undealt: tuple[str, ...] = ()  # The players who are waiting for a hand.
    newcomers: tuple[str, ...] = ()  # The players who joined in this round.
    turn: str | None = None
    step: int = LEFT  # The direction of play.
    top: Card | None = None
    color: str | None = None  # The colour in force. With None, every card matches.
    discards: int = 0  # The number of cards in the pile.
    tray: int = 0  # The number of cards in the Launcher.
    loose: int = 0  # The number of cards that were thrown at nobody. A reload collects them.
    penalties: tuple[Penalty, ...] = ()
    stack: Stack | None = None
    called: str | None = None  # The player on turn, if they called UNO before playing.
    catchable: str | None = None  # The player who can be caught for not calling UNO.
    went_out: str | None = None
    entered: Mapping[str, int] = field(default_factory=dict)  # The hands scored in this round.
    # If a corrected total ended the game, this is the phase and the turn that it interrupted.
    broken_off: tuple[Phase, str | None] | None = None
    watched: bool = False  # The camera entered the top card, and a missed call cannot be known.
    just_seen: bool = False  # Nobody has entered that card again, or taken a turn since.
    seen_from: str | None = None  # The player of that card.
    in_doubt: tuple[str, ...] = ()  # The players whose counts the camera may have left too high.
    own: OwnState | None = None
    uncounted: bool = False  # Cards were thrown without being counted, so `hands` are guesses.
    round_number: int = 0
    departures: Mapping[str, Departure] = field(default_factory=dict)
    # The next three are used only while calls and catches cannot be checked against the counts.
    protected: tuple[str, ...] = ()  # These players have called, and their hands are unchanged.
    caught: tuple[str, ...] = ()  # These players have been caught since they last played.
    last_play: LastPlay | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BaseGame) and vars(self) == vars(other)

    def beside(self, player: str, places: int) -> str:
        """The player who sits `places` to the left, or to the right if it is negative."""
        return self.players[(self.players.index(player) + places) % len(self.players)]

    def after(self, player: str, places: int = 1) -> str:
        """The player who comes `places` later, in the direction of play."""
        return self.beside(player, places * self.step)

    @property
    def direction(self) -> Side:
        return "left" if self.step == LEFT else "right"

    @property
    def paused(self) -> bool:
        """Whether the game waits for a second player."""
        return len(self.players) < 2 and not self.winner

    @property
    def totals(self) -> dict[str, int]:
        """Everybody's points, including those of players who have left."""
        return {**self.scores, **self.absent}

    @property
    def on_button(self) -> str | None:
        """The player who is expected to press the button next."""
        return self.penalties[0].player if self.penalties else self.turn

    @property
    def uncertain_players(self) -> tuple[str, ...]:
        """The players whose counts may be wrong, and who may therefore be declared out.

        Either nothing counts thrown cards, or the camera could not see how many cards were laid.
        """
        return self.players if self.uncounted else self.in_doubt

    def known_hand_size(self, player: str) -> int | None:
        """The size of a hand, or None if it is a guess, which no rule may depend on."""
        return None if self.uncounted else self.hands[player]

    # The die, the race and the drinks are kept in `own`. Games without them get empty values.

    @property
    def die(self) -> str | None:
        return getattr(self.own, "die", None)

    @property
    def racing(self) -> bool:
        return getattr(self.own, "racing", False)

    @property
    def drinks(self) -> Mapping[str, int]:
        return FrozenDict({name: self.drinks_of(name) for name in self.scores})

    def drinks_of(self, person: str) -> int:
        return int(getattr(self.own, "drinks", {}).get(person, 0))


class Game(BaseGame):
    """A game at one moment. It is immutable, and `apply` returns a new one."""

    def __init__(self, *values: Any, **named: Any) -> None:
        fields = vars(BaseGame(*values, **named))
        vars(self).update({name: frozen(value) for name, value in fields.items()})

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise FrozenInstanceError(f"a Game cannot be changed, so {name} cannot be set")

    def __delattr__(self, name: str) -> NoReturn:
        raise FrozenInstanceError(f"a Game cannot be changed, so {name} cannot be deleted")

    def copy(self) -> "Draft":
        """A copy whose fields can be assigned to. `apply` accepts it in place of a game."""
        draft = object.__new__(Draft)
        draft.__dict__ = vars(self).copy()
        return draft


class Draft(BaseGame):
    """The copy of a game that a move changes. Assign to its fields, whose contents are frozen."""

    def finish(self, original: Game) -> Game:
        """Return a new game, which is `original` with the changes that were made to this copy."""
        game, before, fields = object.__new__(Game), vars(original), vars(self).copy()
        if len(fields) != len(before):
            (name, *_) = fields.keys() ^ before.keys()
            raise TypeError(f"a game has no field {name!r}: keep it in `own`")
        for name in compress(before, map(is_not, fields.values(), before.values())):
            fields[name] = frozen(fields[name])  # Only the changed fields can need freezing.
        object.__setattr__(game, "__dict__", fields)
        return game

    def mark_dealt(self, player: str) -> None:
        """Record that the player has a hand, whether or not the Launcher dealt it."""
        if player in self.undealt:
            self.undealt = tuple(name for name in self.undealt if name != player)

    def mark_play_begun(self) -> None:
        """Assume that everybody has a hand, except those who joined during this round."""
        self.undealt = tuple(name for name in self.undealt if name in self.newcomers)

    def set_hand(self, player: str, cards: int) -> None:
        if cards != self.hands[player]:
            self.end_protection(player)
            if self.catchable == player:
                self.catchable = None
        self.hands = FrozenDict({**self.hands, player: cards})

    def end_protection(self, player: str) -> None:
        """End the protection that a call gave the player, because their hand has changed."""
        if player in self.protected:
            self.protected = tuple(name for name in self.protected if name != player)

    def set_total(self, person: str, points: int) -> None:
        if person in self.absent:
            self.absent = {**self.absent, person: points}
        else:
            self.scores = {**self.scores, person: points}
