"""The type of every command that acts on the table. A game's moves are declared in `rules`.

A field's annotation says how people enter it, and the message `help.NAME` explains the command.
Parsing, help, completion and the manual's table are all made from these declarations.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, TypeVar, dataclass_transform

from launcher import limits
from launcher.config.overrides import LIVE_SETTINGS, settings_options
from rules.syntax import FLAG, TIMES, Argument, ArgumentType, Syntax

if TYPE_CHECKING:
    from rules.common_moves import Move

SEAT = ArgumentType("SEAT")
CARD_COUNT = ArgumentType("N", "whole", least=1, most=limits.FULL_TRAY_CARDS)
DEGREES = ArgumentType("DEG", "number", most=360)
_ODDS = ArgumentType("NAME", choices=("mild", "usual", "wild", limits.OWN_ODDS))


def _one_of(*choices: str) -> ArgumentType:
    return ArgumentType("{" + "|".join(choices) + "}", choices=choices)


@dataclass(frozen=True)
class Command:
    """The base class of all commands."""

    syntax: ClassVar[Syntax]
    group: ClassVar[str]


C = TypeVar("C", bound=Command)
COMMANDS: dict[str, type[Command]] = {}
"""Every declared command, by the name that is typed."""


@dataclass_transform(frozen_default=True)
def command(group: Literal["machine", "game", "program", "sim"]) -> Callable[[type[C]], type[C]]:
    """Declare a command as a frozen dataclass, which `launcher help` lists in that group."""

    def declare(kind: type[C]) -> type[C]:
        kind.group = group
        COMMANDS[kind.syntax.name] = kind
        return dataclass(frozen=True)(kind)

    return declare


def commands_in(group: str) -> dict[str, type[Command]]:
    return {name: kind for name, kind in COMMANDS.items() if kind.group == group}


@dataclass(frozen=True)
class MakeMove(Command):
    """A move as it was typed. Its words are parsed only when it runs, against the game then."""

    kind: "type[Move]"
    words: Mapping[str, object]


@command("machine")
class Fire(Command):
    times: Annotated[int, TIMES] = 1
    cards: Annotated[int | None, Argument(CARD_COUNT, "--cards")] = None
    at: Annotated[str | None, Argument(SEAT, "--at")] = None

    syntax = Syntax("fire", ("--times 2", "--cards 7 --at Ben"))


@command("machine")
class Aim(Command):
    seat: Annotated[str | None, Argument(SEAT)] = None
    angle_deg: Annotated[float | None, Argument(DEGREES, "--angle")] = None

    syntax = Syntax("aim", ("2", "--angle 90"))


@command("machine")
class PlaceChairs(Command):
    angles_deg: Annotated[tuple[str, ...], Argument(ArgumentType("DEG...", "words"))]

    syntax = Syntax("chairs", ("0 40 90 200 270",))


@command("machine")
class SetSound(Command):
    level: Annotated[
        str | None, Argument(ArgumentType("LEVEL", choices=limits.VOICE_LEVELS), "--level")
    ] = None
    volume: Annotated[int | None, Argument(ArgumentType("N", "whole", most=100), "--volume")] = None

    syntax = Syntax("sound", ("--level quiet --volume 60",))


def _option_for(name: str, key: str) -> object:
    """The annotation of the option that changes one live setting."""
    is_flag = isinstance(LIVE_SETTINGS[key].default, bool)
    kind = _one_of("on", "off") if is_flag else ArgumentType(name.upper())
    return Annotated[str | None, Argument(kind, f"--{name.replace('_', '-')}")]


def _with_live_settings(kind: type[C]) -> type[C]:
    """Add an optional field to a command's class for each live setting."""
    for name, key in settings_options().items():
        kind.__annotations__[name] = _option_for(name, key)
        setattr(kind, name, None)
    return kind


@command("machine")
@_with_live_settings
class ChangeSettings(Command):
    odds: Annotated[str | None, Argument(_ODDS, "--odds")] = None

    syntax = Syntax("settings", ("", "--language de --odds mild", "--follow off --drink sip"))


@command("machine")
class Admit(Command):
    code: Annotated[str, Argument(ArgumentType("CODE"))]

    syntax = Syntax("admit", ("354",))


@command("machine")
class Say(Command):
    text: Annotated[tuple[str, ...], Argument(ArgumentType("TEXT", "words"))]

    syntax = Syntax("say", ('"Dinner is ready"',))


@command("machine")
class SwitchOff(Command):
    syntax = Syntax("switch-off")


@command("machine")
class Stop(Command):
    syntax = Syntax("stop")


@command("machine")
class Resume(Command):
    by_hand: Annotated[bool, Argument(FLAG, "--by-hand")] = False
    skip: Annotated[bool, Argument(FLAG, "--skip")] = False

    syntax = Syntax("resume", ("", "--by-hand"))


@command("machine")
class Status(Command):
    syntax = Syntax("status", ("", "--json"))


@command("machine")
class Wait(Command):
    seconds: Annotated[float, Argument(ArgumentType("SECONDS", "number", most=limits.MAX_WAIT_S))]

    syntax = Syntax("wait", ("1.5",))


@command("game")
class New(Command):
    game: Annotated[str, Argument(ArgumentType("GAME"))]
    players: Annotated[tuple[str, ...], Argument(ArgumentType("NAME...", "words"))] = ()
    first: Annotated[str | None, Argument(ArgumentType("NAME"), "--first")] = None
    chairs: Annotated[str | None, Argument(ArgumentType("1,2,4"), "--chairs")] = None
    cards: Annotated[int | None, Argument(CARD_COUNT, "--cards")] = None
    house: Annotated[tuple[str, ...], Argument(ArgumentType("RULE", "words"), "--house")] = ()
    edition: Annotated[str | None, Argument(ArgumentType("NAME"), "--edition")] = None
    target: Annotated[
        int | None, Argument(ArgumentType("POINTS", "whole", least=1), "--target")
    ] = None
    odds: Annotated[str | None, Argument(ArgumentType("mild|usual|wild"), "--odds")] = None
    exact_names: Annotated[bool, Argument(FLAG, "--exact-names")] = False

    syntax = Syntax(
        "new", ("extreme Ana Ben Cy --house stack-hits", "madone Ana Ben --first Ben", "free")
    )


@command("game")
class Undo(Command):
    yes: Annotated[bool, Argument(FLAG, "--yes")] = False

    syntax = Syntax("undo", ("", "--yes"))


@command("game")
class Done(Command):
    syntax = Syntax("done")


_MESSAGE = ArgumentType("MESSAGE")
_COUNT = ArgumentType("N", "whole", most=limits.MAX_COUNTED)
_SECONDS = ArgumentType("S", "number", least=0.5, most=limits.MAX_QUESTION_WAIT_S)
_MARK = _one_of("turn", "round", "game", "entry", "open")


@dataclass(frozen=True, kw_only=True)
class WithParameters(Command):
    """A command that names a message of the catalogue. Each parameter is NAME=VALUE."""

    texts: Annotated[tuple[str, ...], Argument(ArgumentType("NAME=TEXT", "words"), "--text")] = ()
    numbers: Annotated[tuple[str, ...], Argument(ArgumentType("NAME=N", "words"), "--number")] = ()
    cards: Annotated[tuple[str, ...], Argument(ArgumentType("NAME=CARD", "words"), "--card")] = ()
    messages: Annotated[
        tuple[str, ...], Argument(ArgumentType("NAME=ID", "words"), "--message")
    ] = ()


@command("program")
class Ask(WithParameters):
    kind: Annotated[str, Argument(_one_of("who", "which", "how-many", "yes-no", "cancel"))]
    message_id: Annotated[str, Argument(_MESSAGE)]
    options: Annotated[tuple[str, ...], Argument(ArgumentType("OPTION", "words"), "--option")] = ()
    least: Annotated[int, Argument(_COUNT, "--least")] = 0
    most: Annotated[int, Argument(_COUNT, "--most")] = 20
    seconds: Annotated[float | None, Argument(_SECONDS, "--seconds")] = None
    mark: Annotated[str | None, Argument(_MARK, "--while")] = None
    at_once: Annotated[bool, Argument(FLAG, "--at-once")] = False
    by_hold: Annotated[bool, Argument(FLAG, "--by-hold")] = False

    syntax = Syntax("ask", ("who menu.out.who", "how-many menu.count.hand --text player=Ana"))


@command("program")
class GiveAnswer(Command):
    value: Annotated[str | None, Argument(ArgumentType("VALUE"))] = None
    question_id: Annotated[int | None, Argument(ArgumentType("ID", "whole"), "--question")] = None
    cancel: Annotated[bool, Argument(FLAG, "--cancel")] = False

    syntax = Syntax("answer", ("Ben", "--cancel"))


@command("program")
class Announce(WithParameters):
    message_id: Annotated[str | None, Argument(_MESSAGE)] = None
    effect: Annotated[str | None, Argument(ArgumentType("NAME"), "--effect")] = None

    syntax = Syntax("announce", ("prompt.turn --text player=Ana", "--effect tick"))


@command("program")
class PushButton(Command):
    seat: Annotated[str | None, Argument(SEAT)] = None

    syntax = Syntax("push-button", ("Ana", ""))


@command("program")
class TakeSeat(Command):
    seat: Annotated[str, Argument(SEAT)]
    off: Annotated[bool, Argument(FLAG, "--off")] = False

    syntax = Syntax("phone", ("Ana", "Ana --off"))


@command("program")
class Sighting(Command):
    stage: Annotated[str, Argument(_one_of("arriving", "laid", "entering", "settled"))]
    at: Annotated[str | None, Argument(SEAT, "--at")] = None

    syntax = Syntax("sighting", ("arriving", "entering --at Ben"))


@command("sim")
class SimPress(Command):
    seat: Annotated[str | None, Argument(SEAT)] = None
    hold_s: Annotated[
        float | None, Argument(ArgumentType("S", "number", most=limits.MAX_SIM_HOLD_S), "--hold")
    ] = None
    times: Annotated[int, TIMES] = 1
    button: Annotated[
        int | None, Argument(ArgumentType("N", "whole", most=limits.MAX_SEATS), "--button")
    ] = None
    menu: Annotated[bool, Argument(FLAG, "--menu")] = False

    syntax = Syntax("sim press", ("", "Ben", "--menu --hold 1.5", "--button 4 --times 2"))


@command("sim")
class SimLid(Command):
    position: Annotated[str, Argument(_one_of("open", "close"))]

    syntax = Syntax("sim lid", ("open",))


@command("sim")
class SimTray(Command):
    cards: Annotated[int, Argument(ArgumentType("N", "whole", most=limits.MAX_SIM_TRAY_CARDS))]

    syntax = Syntax("sim tray", ("40",))


@command("sim")
class SimJam(Command):
    syntax = Syntax("sim jam")


@command("sim")
class SimClear(Command):
    syntax = Syntax("sim clear")


@command("sim")
class SimStick(Command):
    syntax = Syntax("sim stick")


@command("sim")
class SimTake(Command):
    syntax = Syntax("sim take")
