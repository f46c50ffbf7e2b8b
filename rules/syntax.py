"""Declaring how a command is typed. Parsing, help, completion and the bots all work from this."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from rules.parsing.reading import MoveParser


class ArgumentType(NamedTuple):
    """What a field holds. `read` turns what was typed, or None, into a move's value."""

    metavar: str
    shape: Literal["word", "words", "whole", "number", "flag"] = "word"
    read: Callable[["MoveParser", Any], Any] | None = None
    least: float = 0
    most: float | None = None
    choices: tuple[str, ...] = ()
    signed: bool = False  # "-20" is one of these, and no option


FLAG = ArgumentType("", "flag")


class Argument(NamedTuple):
    """Annotates a field that people type: an option if it has `flags`, or else an argument."""

    kind: ArgumentType
    flags: str = ""
    optional: bool = False  # an argument that may be left out, though its field has no default


MAX_TIMES = 100
TIMES = Argument(ArgumentType("N", "whole", least=1, most=MAX_TIMES), "--times")


class Implied(NamedTuple):
    """Annotates a move's field that nobody types, since the table knows it."""

    read: Callable[["MoveParser"], Any]


class Syntax(NamedTuple):
    """A command's names, and what follows the name in each example. `help.NAME` explains it."""

    names: str
    examples: tuple[str, ...] = ("",)

    @property
    def name(self) -> str:
        return self.names.partition("|")[0]


@cache
def annotations(command: type) -> dict[str, Argument | Implied]:
    """The annotated fields of a command's dataclass, in order."""
    bases = reversed(command.__mro__[:-1])
    types = {name: t for base in bases for name, t in base.__annotations__.items()}
    return {name: t.__metadata__[0] for name, t in types.items() if hasattr(t, "__metadata__")}


def arguments_of(command: type) -> dict[str, Argument]:
    return {name: how for name, how in annotations(command).items() if isinstance(how, Argument)}
