"""Values that cannot be changed."""

from collections.abc import Mapping
from dataclasses import FrozenInstanceError, dataclass, field
from typing import Any, Literal, NamedTuple, NoReturn, Protocol, Self, TypeVar

from rules.cards import Card
from rules.value import describe

K = TypeVar("K")
V = TypeVar("V")


class FrozenDict(dict[K, V]):
    """A dict that refuses every change. Being a dict, it still goes through `json.dumps`."""

    __slots__ = ()

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("a game's mappings cannot be changed in place: assign a new one")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __copy__(self) -> dict[K, V]:
        """A copy is its maker's own, to change."""
        return dict(self)

    def __deepcopy__(self, memo: object) -> dict[K, V]:
        return dict(self)

    def __reduce__(self) -> tuple[object, ...]:
        return FrozenDict, (dict(self),)


_ALREADY_FROZEN = frozenset({str, int, float, bool, type(None), FrozenDict})


def frozen(value: Any) -> Any:
    """The same value, with every container in it one that cannot be changed."""
    if type(value) in _ALREADY_FROZEN:
        return value
    if isinstance(value, dict):
        if _ALREADY_FROZEN.issuperset(map(type, value.values())):
            return FrozenDict(value)
        return FrozenDict({key: frozen(item) for key, item in value.items()})
    if isinstance(value, tuple) and _ALREADY_FROZEN.issuperset(map(type, value)):
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return type(value)(*map(frozen, value))
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    return frozenset(value) if isinstance(value, set) else value


# JOINED: All that the table knows about one game.


Phase = Literal["start", "play", "drawn", "roll", "discard", "score", "over"]
Unit = Literal["hits", "cards", "shots"]
Side = Literal["left", "right"]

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


class Departure(NamedTuple):
    """Where a player sat when they left, and what they put down."""

    angle_deg: float
    button: int
    after: str  # This is the neighbour who sat on their right.
    hand: int | None = None  # It is None once that round is over.
    undealt: bool = False
    in_scoring: bool = False  # They left during this round's scoring, so they are part of it.


class LastPlay(NamedTuple):
    """Who played the top card, and whether the table has yet to say if it was their last."""

    player: str
    may_be_last: bool


class OwnState(Protocol):
    """What only one game keeps: a NamedTuple of that game's module."""

    def after_turn(self) -> Self:
        """Without whatever lasts only until the next turn is taken."""

    def after_leaving(self) -> Self:
        """Without whatever belonged to the turn of a player who has left."""

    def renamed(self, old: str, new: str) -> Self: ...
    def to_data(self) -> dict[str, Any]: ...
    def from_data(self, data: dict[str, Any]) -> Self: ...


@dataclass(eq=False, repr=False)
class BaseGame:
    """The fields of a game and what follows from them: all that `Game` and `Draft` share."""

    name: str
    edition: str
    house: tuple[str, ...]
    hand_size: int
    target: int | None
    players: tuple[str, ...]
    seats: Mapping[str, Seat]
    dealer: str
    scores: Mapping[str, int]
    rounds: tuple[Mapping[str, int], ...] = ()  # everyone's total after each round
    winner: str | None = None
    absent: Mapping[str, int] = field(default_factory=dict)  # the points of those who have left
    markers: Mapping[str, int] = field(default_factory=dict)  # a number to colour each person by
    ids: Mapping[str, str] = field(default_factory=dict)  # who they are, if not their name
    chairs_deg: tuple[float, ...] = ()
    chair_of: Mapping[str, int] = field(default_factory=dict)  # from 1; a leaver's is remembered
    calibration: tuple[float, ...] | None = None  # the table's chairs, when it was last told
    odds: str | None = None  # one of `odds.PRESETS`, in place of the table's own
    gentle: Mapping[str, int] = field(default_factory=dict)  # the most cards in one hit on them
    hit_cards: Mapping[str, int] = field(default_factory=dict)  # what hits have thrown at each

    phase: Phase = "start"
    hands: Mapping[str, int] = field(default_factory=dict)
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
    went_out: str | None = None
    entered: Mapping[str, int] = field(default_factory=dict)
    broken_off: tuple[Phase, str | None] | None = None  # phase and turn, if a correction won
    watched: bool = False  # a camera entered the top card
    just_seen: bool = False  # and since then no phone has entered it, and no turn was taken
    seen_from: str | None = None  # who played the card that the camera last entered
    in_doubt: tuple[str, ...] = ()  # whose counts the camera may have left too high
    own: OwnState | None = None
    uncounted: bool = False  # cards may have come unseen in this round, so `hands` are guesses
    round_number: int = 0
    departures: Mapping[str, Departure] = field(default_factory=dict)
    # The next three are kept only while calls and catches are taken on the table's word.
    protected: tuple[str, ...] = ()  # These players have called, and their hands are unchanged.
    caught: tuple[str, ...] = ()  # These players have been caught since they last played.
    last_play: LastPlay | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BaseGame) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return describe(self, vars(self))

    def beside(self, player: str, places: int) -> str:
        """The player so many places to the left; to the right if negative."""
        return self.players[(self.players.index(player) + places) % len(self.players)]

    def after(self, player: str, places: int = 1) -> str:
        """The player so many places on, in the direction of play."""
        players = self.players  # as `beside`, but every move asks
        return players[(players.index(player) + places * self.step) % len(players)]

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
        """Whose press the table waits for."""
        return self.penalties[0].player if self.penalties else self.turn

    # Every game can be asked for these three, though only one that has them keeps them.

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


_FIELD_COUNT = len(BaseGame.__dataclass_fields__)
_CONTAINERS = tuple(
    name
    for name, kind in BaseGame.__annotations__.items()
    if name != "hands" and any(word in str(kind) for word in ("tuple", "Mapping", "OwnState"))
)


class Game(BaseGame):
    """A game at one moment. Nothing in it can be changed: `apply` returns a new one."""

    def __init__(self, *fields: Any, **named: Any) -> None:
        kept = {name: named.pop(name) for name in ("die", "racing", "drinks") if name in named}
        given = vars(BaseGame(*fields, **named))
        if kept and given["own"]:
            given["own"] = given["own"]._replace(**kept)
        vars(self).update(zip(given, map(frozen, given.values()), strict=True))

    def __deepcopy__(self, memo: object) -> "Game":
        return self

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise FrozenInstanceError(f"a Game cannot be changed, so {name} cannot be set")

    def __delattr__(self, name: str) -> NoReturn:
        raise FrozenInstanceError(f"a Game cannot be changed, so {name} cannot be deleted")

    def copy(self) -> "Draft":
        """A copy whose fields can be assigned to. `apply` takes it as it takes a game."""
        return Draft.of(self)


class Draft(BaseGame):
    """The game while one move is being made. Assign to its fields; their contents are frozen."""

    @classmethod
    def of(cls, game: BaseGame) -> "Draft":
        # A quarter of the cost of copy.copy, and every move pays it.
        draft = object.__new__(cls)
        draft.__dict__ = game.__dict__.copy()
        return draft

    def finish(self, original: Game) -> Game:
        """Become a `Game`, so that whoever has kept hold of the draft can change nothing."""
        fields, before = self.__dict__, original.__dict__
        if len(fields) != _FIELD_COUNT:
            raise TypeError(f"a game has no {fields.keys() - before.keys()}: keep it in `own`")
        if type(self.hands) is not FrozenDict:  # nearly every move changes this one, and no other
            self.hands = frozen(self.hands)
        if type(self) is _DraftToFreeze:
            for name in _CONTAINERS:
                if fields[name] is not before[name]:
                    fields[name] = frozen(fields[name])
        game: Any = self
        game.__class__ = Game
        return game  # type: ignore[no-any-return]

    def mark_dealt(self, player: str) -> None:
        """The player is playing, so they were dealt to one way or another."""
        if player in self.undealt:
            self.undealt = tuple(name for name in self.undealt if name != player)

    def mark_play_begun(self) -> None:
        self.undealt = tuple(name for name in self.undealt if name in self.newcomers)

    def set_hand(self, player: str, cards: int) -> None:
        if cards != self.hands[player] and self.catchable == player:
            self.catchable = None
        if cards != self.hands[player]:
            self.end_protection(player)
        self.hands = FrozenDict({**self.hands, player: cards})

    def end_protection(self, player: str) -> None:
        """The player's hand has changed, so their call no longer protects them."""
        if player in self.protected:
            self.protected = tuple(name for name in self.protected if name != player)

    def set_total(self, person: str, points: int) -> None:
        if person in self.absent:
            self.absent = {**self.absent, person: points}
        else:
            self.scores = {**self.scores, person: points}


class _DraftToFreeze(Draft):
    """What a draft becomes once it is given a container. Most never are, and finish sooner."""


class _ContainerField:
    """A draft's field that can hold a container. It is read as any other field is."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __set__(self, draft: Draft, value: object) -> None:
        draft.__dict__[self._name], draft.__class__ = value, _DraftToFreeze


for _name in _CONTAINERS:
    setattr(Draft, _name, _ContainerField(_name))
