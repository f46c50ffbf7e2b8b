"""The moves that games have in common."""

from typing import TYPE_CHECKING, Annotated, Self

from rules.cards import Card, card_name
from rules.move import BuiltInMove, Move, Person, Player
from rules.parsing.reading import (
    AMOUNT,
    ANGLE,
    CARD,
    COLOR,
    LEFTOVERS,
    NEW_NAME,
    PLAYER,
    SIDE,
    TOTAL,
)
from rules.parsing.syntax import FLAG, Implied, Syntax, Typed
from rules.state import Game, Position
from rules.wording import Message

if TYPE_CHECKING:
    from rules.rulebook import Rulebook

JUMP_IN = "jump-in"

CalledColor = Annotated[str | None, Typed(COLOR, "--color --colour")]
By = Annotated[str | None, Typed(PLAYER, "--by")]
Seen = Annotated[bool, Typed(FLAG, "--seen")]


class Deal(BuiltInMove):
    """Throw a hand to everyone who has none yet, or only `to` one player.

    Unless `counted`, those hands start empty, and `Receive` fills them.
    """

    to: Annotated[str | None, Typed(PLAYER, "--to")] = None
    counted: Annotated[bool, Implied(lambda reader: False)] = True

    syntax = Syntax("deal", ("", "--to Dee"))
    offered = "yes"


class Start(BuiltInMove):
    """The card turned up."""

    card: Annotated[Card, Typed(CARD)]
    color: CalledColor = None

    syntax = Syntax("start", ("red 5", "wild --color blue"))


class Play(BuiltInMove):
    """The player on turn, or one who jumps in, plays `card` with `beneath` more under it.

    `out` says that it was their last card, whatever the count says, and `not_out` that it was not.
    A card that was `missed` is on the pile already, so it need not fit and anybody can be `by`.
    """

    card: Annotated[Card, Typed(CARD)]
    color: CalledColor = None
    at: Annotated[str | None, Typed(PLAYER, "--at")] = None
    beneath: Annotated[int, Typed(AMOUNT, "--with")] = 0
    to: Annotated[str | None, Typed(SIDE, "--to")] = None
    call: Annotated[bool, Typed(FLAG, "--uno --mad")] = False
    by: By = None
    seen: Seen = False
    out: Annotated[bool, Typed(FLAG, "--out")] = False
    not_out: Annotated[bool, Typed(FLAG, "--not-out")] = False
    missed: Annotated[bool, Typed(FLAG, "--missed")] = False

    syntax = Syntax(
        "play", ("red 5", "extreme-hit --color blue --at Ben", "green discard-all --with 2 --uno")
    )

    def was_just_seen(self, game: Position) -> bool:
        """Whether it only repeats what the camera has entered."""
        if not game.just_seen or self.seen or self.missed or self.card != game.top:
            return False
        return JUMP_IN not in game.house or self.by in (None, game.seen_from)

    def summary(self, before: Game) -> Message:
        if self.was_just_seen(before):
            return Message("undo.play.again", card=card_name(self.card))
        return Move.summary(self, before)


class Press(BuiltInMove):
    """The big button or, with `by`, that player's own. `facing` is whom the Launcher faces."""

    by: By = None
    facing: Annotated[str | None, Implied(lambda reader: reader.facing)] = None

    syntax = Syntax("press", ("", "--by Ben"))
    offered = "yes"

    def summary(self, before: Game) -> Message:
        drawer = before.turn if before.phase == "drawn" else None
        player = self.by or (before.after(drawer) if drawer else before.on_button) or self.facing
        return Message("undo.press", player=player) if player else Message("undo.press.anybody")


class Call(BuiltInMove):
    """ "UNO!" or "Mad!"."""

    player: Player

    syntax = Syntax("uno|mad", ("Ana",))
    offered = "as a claim"
    while_held = True


class Catch(BuiltInMove):
    """`player` missed the call."""

    player: Player

    syntax = Syntax("catch", ("Ana",))
    offered = "as a claim"
    while_held = True


class GoOut(BuiltInMove):
    """A player is out, on the table's word."""

    player: Player

    syntax = Syntax("out", ("Ana",))
    offered = "yes"


class Score(BuiltInMove):
    """The points left in a loser's hand; or, where no cards are known, points for a player."""

    player: Person
    points: Annotated[int, Typed(LEFTOVERS)]

    syntax = Syntax("score", ("Ben 5 skip wild", "Ben 75"))
    when_paused = True
    offered = "yes"

    @classmethod
    def sample(cls, book: "Rulebook", player: str) -> Self:
        return cls(player, 0)


class Count(BuiltInMove):
    """A hand's true size. During play, a size of 0 means that the player is out."""

    player: Player
    cards: Annotated[int, Typed(AMOUNT)]

    syntax = Syntax("count", ("Ben 9",))
    while_held = True


class Join(BuiltInMove):
    """Somebody sits down to the left of `after`; or in their old chair, or after the last."""

    name: Annotated[str, Typed(NEW_NAME)]
    after: Annotated[str | None, Typed(PLAYER, "--after")] = None

    syntax = Syntax("join", ("Dee --after Ana",))
    while_held = when_over = True


class Leave(BuiltInMove):
    """A player gets up."""

    player: Player

    syntax = Syntax("leave", ("Dee",))
    while_held = True


class ChangeChair(BuiltInMove):
    """A player moves to `chair`, swapping with whoever is there; or swaps with another player.

    With `angle_deg`, they sit at that angle, which may be between two chairs.
    """

    player: Player
    chair: Annotated[int | None, Typed(AMOUNT, "--chair")] = None
    swap_with: Annotated[str | None, Typed(PLAYER, "--with")] = None
    angle_deg: Annotated[float | None, Typed(ANGLE, "--angle")] = None

    syntax = Syntax("move", ("Ben --chair 5", "Ben --with Ana", "Ben --angle 50"))
    while_held = when_over = True


class Rename(BuiltInMove):
    """A player's name is corrected."""

    player: Person
    name: Annotated[str, Typed(NEW_NAME._replace(metavar="NEW"))]

    syntax = Syntax("rename", ("Ana Anna",))
    while_held = when_over = True


class SetPoints(BuiltInMove):
    """A player's total is corrected."""

    player: Person
    points: Annotated[int, Typed(TOTAL)]

    syntax = Syntax("points", ("Ana 120",))
    while_held = when_over = True


class SetTable(BuiltInMove):
    """How the table really stands, after cards that nobody entered."""

    top: Annotated[Card | None, Typed(CARD, "--top")] = None
    color: CalledColor = None
    turn: Annotated[str | None, Typed(PLAYER, "--turn")] = None
    direction: Annotated[str | None, Typed(SIDE, "--direction")] = None
    seen: Seen = False

    syntax = Syntax("set", ('--top "blue 8" --turn Cy', "--direction right"))
    offered = "yes"

    @classmethod
    def sample(cls, book: "Rulebook", player: str) -> Self:
        return cls(direction="left")


class Recalibrate(BuiltInMove):
    """The table's chairs are now at these angles."""

    angles_deg: tuple[float, ...]

    when_over = True


class StopCounting(BuiltInMove):
    """For the rest of the round, cards reach hands unseen."""

    when_over = True


class Reload(BuiltInMove):
    """The discard pile, less its top card, is back in the tray."""

    syntax = Syntax("reload")
    while_held = when_paused = keeps_aim = True


class Receive(BuiltInMove):
    """Cards have left the Launcher for this player."""

    player: Player
    cards: int
    by_a_hit: bool = False

    when_over = True


class Spill(BuiltInMove):
    """Cards have left the Launcher for no hand."""

    cards: int

    when_over = True
