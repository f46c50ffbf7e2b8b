"""The `Move` base class, and the moves that several games share.

A move that belongs to one game is declared in that game's module.
"""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self

from rules.cards import Card, card_name
from rules.house_rules import JUMP_IN
from rules.state import BaseGame, Game
from rules.syntax import (
    AMOUNT,
    CARD,
    COLOR,
    FLAG,
    PERSON,
    PLAYER,
    SIDE,
    TIMES,
    Argument,
    ArgumentType,
    Syntax,
    arguments_of,
)
from rules.wording import Message, Words

Player = Annotated[str, Argument(PLAYER)]
Person = Annotated[str, Argument(PERSON)]
"""A player, or somebody who has left the game."""
CalledColor = Annotated[str | None, Argument(COLOR, "--color --colour")]
By = Annotated[str | None, Argument(PLAYER, "--by")]
Seen = Annotated[bool, Argument(FLAG, "--seen")]
"""Whether the camera, and not a person, entered the move."""


class Move:
    """The base class of all moves, which are frozen dataclasses. They name players exactly."""

    syntax: ClassVar[Syntax | None] = None
    """How the move is typed, or None if only the Launcher makes it."""
    offered: ClassVar[Literal["no", "yes", "as a claim"]] = "no"
    """Whether the state's `can` lists it. A claim also has a button, labelled `move.NAME`."""
    while_held: ClassVar[bool] = False
    """Whether it is allowed while cards are held, as corrections and urgent moves are."""
    when_over: ClassVar[bool] = False
    """Whether it is allowed after the game is won. It is then also allowed during a pause."""
    when_paused: ClassVar[bool] = False
    """Whether it is allowed while the game waits for a second player."""
    keeps_aim: ClassVar[bool] = False
    """Whether the Launcher stays where it is afterwards, instead of turning to the next player."""

    @classmethod
    def sample(cls, player: str) -> Self:
        """An instance to try, to find out whether moves of this class are allowed now."""
        make: Any = cls
        return make(player) if is_about_a_player(cls) else make()  # type: ignore[no-any-return]

    def summary(self, before: Game) -> Message:
        """The description of this move for `undo`, which is the message `undo.NAME`."""
        assert self.syntax
        params: dict[str, Words] = {"player": before.on_button or ""}
        for name in arguments_of(type(self)):
            if (value := getattr(self, name)) is not None:
                words = card_name(value) if isinstance(value, Card) else value
                params["player" if name == "by" else name] = words
        return Message(f"undo.{self.syntax.name}", **params)


def move_words(move: Move) -> list[str]:
    """The words of the command that makes this move."""
    assert move.syntax
    words = [move.syntax.name]
    for name, argument in arguments_of(type(move)).items():
        value, flag = getattr(move, name), argument.flags.partition(" ")[0]
        if not flag:
            words += str(value).split() if isinstance(value, Card) else [str(value)]
        elif value:
            words += [flag] if value is True else [flag, str(value)]
    return words


def is_about_a_player(move: type) -> bool:
    return "player" in arguments_of(move)


@cache
def player_fields(move: type) -> tuple[str, ...]:
    """The fields of a move that must name somebody who is playing."""
    return tuple(name for name, argument in arguments_of(move).items() if argument.kind is PLAYER)


@dataclass(frozen=True)
class Deal(Move):
    """Throw a hand to everybody who has none yet, or only `to` one player.

    If `counted`, the hands are counted as full at once. Otherwise they start empty, and `Receive`
    fills them as the cards land.
    """

    to: Annotated[str | None, Argument(PLAYER, "--to")] = None
    counted: bool = True

    syntax = Syntax("deal", ("", "--to Dee"))
    offered = "yes"


@dataclass(frozen=True)
class Start(Move):
    """Turn up the first card of a round."""

    card: Annotated[Card, Argument(CARD)]
    color: CalledColor = None

    syntax = Syntax("start", ("red 5", "wild --color blue"))


@dataclass(frozen=True)
class Play(Move):
    """Play `card`, with `beneath` more cards under it. `by` is needed only to jump in.

    `out` says that it was the player's last card, whatever the count says, and `not_out` says that
    it was not. A `missed` card is already on the pile, so it need not match and anybody can have
    played it.
    """

    card: Annotated[Card, Argument(CARD)]
    color: CalledColor = None
    at: Annotated[str | None, Argument(PLAYER, "--at")] = None
    beneath: Annotated[int, Argument(AMOUNT, "--with")] = 0
    to: Annotated[str | None, Argument(SIDE, "--to")] = None
    call: Annotated[bool, Argument(FLAG, "--uno --mad")] = False
    by: By = None
    seen: Seen = False
    out: Annotated[bool, Argument(FLAG, "--out")] = False
    not_out: Annotated[bool, Argument(FLAG, "--not-out")] = False
    missed: Annotated[bool, Argument(FLAG, "--missed")] = False
    calls_heard: bool = False  # Everybody can call with a button, so a missed call is known.

    syntax = Syntax(
        "play", ("red 5", "extreme-hit --color blue --at Ben", "green discard-all --with 2 --uno")
    )

    def was_just_seen(self, game: BaseGame) -> bool:
        """Whether this only repeats the play that the camera has just entered."""
        if not game.just_seen or self.seen or self.missed or self.card != game.top:
            return False
        return JUMP_IN not in game.house or self.by in (None, game.seen_from)

    def summary(self, before: Game) -> Message:
        if self.was_just_seen(before):
            return Message("undo.play.again", card=card_name(self.card))
        return super().summary(before)


@dataclass(frozen=True)
class Press(Move):
    """Press the big button or, with `by`, that player's seat button.

    `facing` is the player whom the Launcher faces.
    """

    by: By = None
    facing: str | None = None

    syntax = Syntax("press", ("", "--by Ben"))
    offered = "yes"

    def summary(self, before: Game) -> Message:
        drawer = before.turn if before.phase == "drawn" else None
        player = self.by or (before.after(drawer) if drawer else before.on_button) or self.facing
        return Message("undo.press", player=player) if player else Message("undo.press.anybody")


@dataclass(frozen=True)
class Call(Move):
    """Call "UNO!" or "Mad!"."""

    player: Player

    syntax = Syntax("uno|mad", ("Ana",))
    offered = "as a claim"
    while_held = True


@dataclass(frozen=True)
class Catch(Move):
    """Catch `player` for not calling."""

    player: Player

    syntax = Syntax("catch", ("Ana",))
    offered = "as a claim"
    while_held = True


@dataclass(frozen=True)
class HitSeat(Move):
    """Hit a player because people say so. In a refereed game, the turn stays where it is."""

    player: Player
    times: Annotated[int, TIMES] = 1

    syntax = Syntax("hit", ("Ben", "Ben --times 2"))
    offered = "yes"


@dataclass(frozen=True)
class GoOut(Move):
    """Say that a player is out, when the referee cannot tell from the counts."""

    player: Player

    syntax = Syntax("out", ("Ana",))
    offered = "yes"


@dataclass(frozen=True)
class Score(Move):
    """Enter the points in a loser's hand. In the game `dealer`, give points to a player."""

    player: Person
    points: Annotated[int, Argument(ArgumentType("ITEM...", "words", "points", signed=True))]

    syntax = Syntax("score", ("Ben 5 skip wild", "Ben 75"))
    when_paused = True
    offered = "yes"

    @classmethod
    def sample(cls, player: str) -> Self:
        return cls(player, 0)


@dataclass(frozen=True)
class Count(Move):
    """Correct the size of a hand. During play, a size of 0 means that the player is out."""

    player: Player
    cards: Annotated[int, Argument(AMOUNT)]

    syntax = Syntax("count", ("Ben 9",))
    while_held = True


@dataclass(frozen=True)
class Join(Move):
    """Seat somebody to the left of `after`. By default they take their old chair, or sit last."""

    name: Annotated[str, Argument(ArgumentType("NAME"))]
    after: Annotated[str | None, Argument(PLAYER, "--after")] = None

    syntax = Syntax("join", ("Dee --after Ana",))
    while_held = when_over = True


@dataclass(frozen=True)
class Leave(Move):
    """Take a player out of the game. They may join again."""

    player: Player

    syntax = Syntax("leave", ("Dee",))
    while_held = True


@dataclass(frozen=True)
class ChangeChair(Move):
    """Move a player to `chair`, to another player's place, or to an angle between chairs.

    A player who is already in that chair swaps with them.
    """

    player: Player
    chair: Annotated[int | None, Argument(AMOUNT, "--chair")] = None
    swap_with: Annotated[str | None, Argument(PLAYER, "--with")] = None
    angle_deg: Annotated[
        float | None, Argument(ArgumentType("DEG", "number", most=360), "--angle")
    ] = None

    syntax = Syntax("move", ("Ben --chair 5", "Ben --with Ana", "Ben --angle 50"))
    while_held = when_over = True


@dataclass(frozen=True)
class Rename(Move):
    """Correct a player's name."""

    player: Person
    name: Annotated[str, Argument(ArgumentType("NEW"))]

    syntax = Syntax("rename", ("Ana Anna",))
    while_held = when_over = True


@dataclass(frozen=True)
class SetPoints(Move):
    """Correct a player's total."""

    player: Person
    points: Annotated[int, Argument(ArgumentType("N", "whole", signed=True))]

    syntax = Syntax("points", ("Ana 120",))
    while_held = when_over = True


@dataclass(frozen=True)
class SetTable(Move):
    """Correct the top card, colour, turn or direction, after cards that nobody entered."""

    top: Annotated[Card | None, Argument(CARD, "--top")] = None
    color: CalledColor = None
    turn: Annotated[str | None, Argument(PLAYER, "--turn")] = None
    direction: Annotated[str | None, Argument(SIDE, "--direction")] = None
    seen: Seen = False

    syntax = Syntax("set", ('--top "blue 8" --turn Cy', "--direction right"))
    offered = "yes"

    @classmethod
    def sample(cls, player: str) -> Self:
        return cls(direction="left")


@dataclass(frozen=True)
class Recalibrate(Move):
    """Report the angles that the table's chairs now have."""

    angles_deg: tuple[float, ...]

    when_over = True


@dataclass(frozen=True)
class StopCounting(Move):
    """Report that thrown cards cannot be counted for the rest of this round."""

    when_over = True


@dataclass(frozen=True)
class Reload(Move):
    """Put the discard pile, except for its top card, back in the tray."""

    syntax = Syntax("reload")
    while_held = when_paused = keeps_aim = True


@dataclass(frozen=True)
class Receive(Move):
    """Report cards that the Launcher has thrown to a player."""

    player: Player
    cards: int
    by_a_hit: bool = False

    when_over = True


@dataclass(frozen=True)
class Spill(Move):
    """Report cards that the Launcher has thrown to nobody."""

    cards: int

    when_over = True
