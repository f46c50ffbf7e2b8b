"""What every move is. A move is declared once, as a class in its own game's module."""

from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from rules.cards import Card, card_name
from rules.parsing.reading import (
    AMOUNT,
    ANGLE,
    CARD,
    COLOR,
    LEFTOVERS,
    NEW_NAME,
    PERSON,
    PLAYER,
    SIDE,
    TOTAL,
)
from rules.state import BaseGame, Game
from rules.syntax import FLAG, Argument, Implied, Syntax, annotations, arguments_of
from rules.value import Value
from rules.wording import Message, Words

if TYPE_CHECKING:
    from rules.rulebook import Rulebook

Player = Annotated[str, Argument(PLAYER)]
Person = Annotated[str, Argument(PERSON)]
"""A player, or somebody who has left the game."""


class Move:
    """The base of all moves. Players are named exactly."""

    __slots__ = ()

    syntax: ClassVar[Syntax | None] = None
    """How it is typed; None if only the Launcher makes it."""
    offered: ClassVar[Literal["no", "yes", "as a claim"]] = "no"
    """Whether `can` tells of it. A claim also has a button on the page, labelled `move.NAME`."""
    while_held: ClassVar[bool] = False
    """It puts the record right, or cannot wait, so held cards do not stand in its way."""
    when_over: ClassVar[bool] = False
    """It can be made in a game that has been won."""
    when_paused: ClassVar[bool] = False
    """It can be made while the game waits for a second player. So can those `when_over`."""
    keeps_aim: ClassVar[bool] = False
    """The Launcher does not then turn to whoever is next."""

    @classmethod
    def sample(cls, book: "Rulebook", player: str) -> Self:
        """One that is allowed if any is, for finding what is on offer."""
        make: Any = cls
        return make(player) if is_about_a_player(cls) else make()  # type: ignore[no-any-return]

    def summary(self, before: Game) -> Message:
        """What an undo of it would take back, worded by `undo.NAME`."""
        assert self.syntax
        params: dict[str, Words] = {"player": before.on_button or ""}
        for name in arguments_of(type(self)):
            if (value := getattr(self, name)) is not None:
                words = card_name(value) if isinstance(value, Card) else value
                params["player" if name == "by" else name] = words
        return Message(f"undo.{self.syntax.name}", **params)


class BuiltInMove(Move, Value):
    """The base of this project's moves, which programs know as frozen dataclasses with slots."""

    def __init_subclass__(cls, **options: Any) -> None:
        if BuiltInMove in cls.__bases__:
            super().__init_subclass__(**options)
        else:  # a program's own, which `dataclass` may be about to work on
            super(Value, cls).__init_subclass__(**options)

    def __setstate__(self, state: dict[str, Any] | list[Any]) -> None:
        """A dataclass with slots is pickled as a list."""
        vars(self).update(state if isinstance(state, dict) else vars(type(self)(*state)))


def move_words(move: Move) -> list[str]:
    """The command that makes it."""
    assert move.syntax
    words = [move.syntax.name]
    for name, how in arguments_of(type(move)).items():
        value, flag = getattr(move, name), how.flags.partition(" ")[0]
        if not flag:
            words += str(value).split() if isinstance(value, Card) else [str(value)]
        elif value:
            words += [flag] if value is True else [flag, str(value)]
    return words


def is_about_a_player(move: type) -> bool:
    return isinstance(annotations(move).get("player"), Argument)


@cache
def player_fields(move: type) -> tuple[str, ...]:
    return tuple(name for name, how in arguments_of(move).items() if how.kind is PLAYER)


# JOINED: The moves that games have in common.


if TYPE_CHECKING:
    from rules.rulebook import Rulebook

JUMP_IN = "jump-in"

CalledColor = Annotated[str | None, Argument(COLOR, "--color --colour")]
By = Annotated[str | None, Argument(PLAYER, "--by")]
Seen = Annotated[bool, Argument(FLAG, "--seen")]


class Deal(BuiltInMove):
    """Throw a hand to everyone who has none yet, or only `to` one player.

    Unless `counted`, those hands start empty, and `Receive` fills them.
    """

    to: Annotated[str | None, Argument(PLAYER, "--to")] = None
    counted: Annotated[bool, Implied(lambda reader: False)] = True

    syntax = Syntax("deal", ("", "--to Dee"))
    offered = "yes"


class Start(BuiltInMove):
    """The card turned up."""

    card: Annotated[Card, Argument(CARD)]
    color: CalledColor = None

    syntax = Syntax("start", ("red 5", "wild --color blue"))


class Play(BuiltInMove):
    """The player on turn, or one who jumps in, plays `card` with `beneath` more under it.

    `out` says that it was their last card, whatever the count says, and `not_out` that it was not.
    A card that was `missed` is on the pile already, so it need not fit and anybody can be `by`.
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

    syntax = Syntax(
        "play", ("red 5", "extreme-hit --color blue --at Ben", "green discard-all --with 2 --uno")
    )

    def was_just_seen(self, game: BaseGame) -> bool:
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
    points: Annotated[int, Argument(LEFTOVERS)]

    syntax = Syntax("score", ("Ben 5 skip wild", "Ben 75"))
    when_paused = True
    offered = "yes"

    @classmethod
    def sample(cls, book: "Rulebook", player: str) -> Self:
        return cls(player, 0)


class Count(BuiltInMove):
    """A hand's true size. During play, a size of 0 means that the player is out."""

    player: Player
    cards: Annotated[int, Argument(AMOUNT)]

    syntax = Syntax("count", ("Ben 9",))
    while_held = True


class Join(BuiltInMove):
    """Somebody sits down to the left of `after`; or in their old chair, or after the last."""

    name: Annotated[str, Argument(NEW_NAME)]
    after: Annotated[str | None, Argument(PLAYER, "--after")] = None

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
    chair: Annotated[int | None, Argument(AMOUNT, "--chair")] = None
    swap_with: Annotated[str | None, Argument(PLAYER, "--with")] = None
    angle_deg: Annotated[float | None, Argument(ANGLE, "--angle")] = None

    syntax = Syntax("move", ("Ben --chair 5", "Ben --with Ana", "Ben --angle 50"))
    while_held = when_over = True


class Rename(BuiltInMove):
    """A player's name is corrected."""

    player: Person
    name: Annotated[str, Argument(NEW_NAME._replace(metavar="NEW"))]

    syntax = Syntax("rename", ("Ana Anna",))
    while_held = when_over = True


class SetPoints(BuiltInMove):
    """A player's total is corrected."""

    player: Person
    points: Annotated[int, Argument(TOTAL)]

    syntax = Syntax("points", ("Ana 120",))
    while_held = when_over = True


class SetTable(BuiltInMove):
    """How the table really stands, after cards that nobody entered."""

    top: Annotated[Card | None, Argument(CARD, "--top")] = None
    color: CalledColor = None
    turn: Annotated[str | None, Argument(PLAYER, "--turn")] = None
    direction: Annotated[str | None, Argument(SIDE, "--direction")] = None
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
