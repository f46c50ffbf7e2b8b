"""Everything that can be told to the referee. Players are named exactly."""

from dataclasses import dataclass

from rules.cards import Card


class Move:
    """The base of all moves."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Deal(Move):
    """Throw a hand to everyone who has none yet, or only `to` one player.

    Unless `counted`, those hands start empty, and `Receive` fills them.
    """

    to: str | None = None
    counted: bool = True


@dataclass(frozen=True, slots=True)
class Start(Move):
    """The card turned up."""

    card: Card
    color: str | None = None


@dataclass(frozen=True, slots=True)
class Play(Move):
    """The player on turn plays `card`, with `beneath` more cards under it."""

    card: Card
    color: str | None = None
    at: str | None = None
    beneath: int = 0
    to: str | None = None
    call: bool = False
    by: str | None = None


@dataclass(frozen=True, slots=True)
class Press(Move):
    """The big button or, with `by`, that player's own. `facing` is whom the Launcher faces."""

    by: str | None = None
    facing: str | None = None


@dataclass(frozen=True, slots=True)
class Call(Move):
    """ "UNO!" or "Mad!"."""

    player: str


@dataclass(frozen=True, slots=True)
class Catch(Move):
    """`player` missed the call."""

    player: str


@dataclass(frozen=True, slots=True)
class Score(Move):
    """The points left in a loser's hand."""

    player: str
    points: int


@dataclass(frozen=True, slots=True)
class Count(Move):
    """A hand's true size."""

    player: str
    cards: int


@dataclass(frozen=True, slots=True)
class Join(Move):
    """A newcomer sits down to the left of `after`, or of the last player."""

    name: str
    after: str | None = None


@dataclass(frozen=True, slots=True)
class Leave(Move):
    """A player gets up."""

    player: str


@dataclass(frozen=True, slots=True)
class Reload(Move):
    """The discard pile, less its top card, is back in the tray."""


@dataclass(frozen=True, slots=True)
class Receive(Move):
    """Cards have left the Launcher for this player."""

    player: str
    cards: int


@dataclass(frozen=True, slots=True)
class Spill(Move):
    """Cards have left the Launcher for no hand."""

    cards: int


@dataclass(frozen=True, slots=True)
class Keep(Move):
    """The drawn card stays in the hand, or nothing is discarded after a roll."""


@dataclass(frozen=True, slots=True)
class Roll(Move):
    """How the die fell."""

    face: str


@dataclass(frozen=True, slots=True)
class Last(Move):
    """Who was slowest after an Action card."""

    player: str


@dataclass(frozen=True, slots=True)
class OwnUp(Move):
    """A player's only card is an action card."""

    player: str


@dataclass(frozen=True, slots=True)
class HitSeat(Move):
    """Hits on the table's word."""

    player: str
    times: int = 1


@dataclass(frozen=True, slots=True)
class GoOut(Move):
    """A player is out, on the table's word."""

    player: str
