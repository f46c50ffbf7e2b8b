"""What every move is. A move is declared once, as a class in its own game's module."""

from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from rules.cards import Card, card_name
from rules.parsing.reading import PERSON, PLAYER
from rules.parsing.syntax import Syntax, Typed, annotations, typed_fields
from rules.state import Game
from rules.value import Value
from rules.wording import Message, Words

if TYPE_CHECKING:
    from rules.rulebook import Rulebook

Player = Annotated[str, Typed(PLAYER)]
Person = Annotated[str, Typed(PERSON)]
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
        for name in typed_fields(type(self)):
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
    for name, how in typed_fields(type(move)).items():
        value, flag = getattr(move, name), how.flags.partition(" ")[0]
        if not flag:
            words += str(value).split() if isinstance(value, Card) else [str(value)]
        elif value:
            words += [flag] if value is True else [flag, str(value)]
    return words


def is_about_a_player(move: type) -> bool:
    return isinstance(annotations(move).get("player"), Typed)


@cache
def player_fields(move: type) -> tuple[str, ...]:
    return tuple(name for name, how in typed_fields(move).items() if how.kind is PLAYER)
