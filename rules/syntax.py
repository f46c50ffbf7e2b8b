"""The declarations of how a command is typed. Parsing, help and completion are built from them."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

MAX_TIMES = 100


@dataclass(frozen=True)
class Syntax:
    """A command's names, separated by `|`, and the arguments of each example in its help.

    The help text is the message `help.NAME`.
    """

    names: str
    examples: tuple[str, ...] = ("",)

    @property
    def name(self) -> str:
        return self.names.partition("|")[0]


@dataclass(frozen=True)
class ArgumentType:
    """The type of a command's argument.

    If its meaning depends on the game, `read_as` names the method of `MoveParser` that reads it.
    """

    metavar: str
    shape: Literal["word", "words", "whole", "number", "flag"] = "word"
    read_as: Literal["player", "person", "card", "color", "side", "points", "die"] | None = None
    least: float = 0
    most: float | None = None
    choices: tuple[str, ...] = ()
    signed: bool = False  # A word such as "-20" is a value, and not an option.


@dataclass(frozen=True)
class Argument:
    """The annotation of a field that people type. It is positional unless it has `flags`."""

    kind: ArgumentType
    flags: str = ""
    optional: bool = False  # It may be left out, although its field has no default.


FLAG = ArgumentType("", "flag")
PLAYER = ArgumentType("NAME", read_as="player")
PERSON = ArgumentType("NAME", read_as="person")
CARD = ArgumentType("CARD", "words", read_as="card")
COLOR = ArgumentType("COLOUR", read_as="color")
SIDE = ArgumentType("left|right", read_as="side")
AMOUNT = ArgumentType("N", "whole")
TIMES = Argument(ArgumentType("N", "whole", least=1, most=MAX_TIMES), "--times")


def arguments_of(command: type) -> dict[str, Argument]:
    """The fields of a command's dataclass that are annotated with an `Argument`, in order."""
    return _arguments_of(command)  # mypy refuses a dataclass's type as a cached function's key.


@cache
def _arguments_of(command: type) -> dict[str, Argument]:
    bases = reversed(command.__mro__[:-1])
    types = {name: hint for base in bases for name, hint in base.__annotations__.items()}
    return {
        name: note
        for name, hint in types.items()
        for note in getattr(hint, "__metadata__", ())
        if isinstance(note, Argument)
    }
