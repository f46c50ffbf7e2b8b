"""The commands that act on the table. A game's moves are declared in `rules`; the rest, here."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, ClassVar

from launcher import limits
from rules.syntax import FLAG, TIMES, Kind, Syntax, Typed
from rules.value import Value

if TYPE_CHECKING:
    from rules.move import Move

SEAT = Kind("SEAT")
CARD_COUNT = Kind("N", "whole", least=1, most=limits.TRAYFUL_CARDS)
DEGREES = Kind("DEG", "number", most=360)
_ODDS = Kind("NAME", choices=("mild", "usual", "wild", limits.OWN_ODDS))


class Command(Value):
    """The base of all commands."""

    syntax: ClassVar[Syntax]
    keeps_aim: ClassVar[bool] = False
    """The Launcher does not then turn to whoever is next."""


class MakeMove(Command):
    """A move as it was typed. Its words are read when its turn comes, in the game as it is then."""

    kind: "type[Move]"
    words: Mapping[str, object]


class Fire(Command):
    times: Annotated[int, TIMES] = 1
    cards: Annotated[int | None, Typed(CARD_COUNT, "--cards")] = None
    at: Annotated[str | None, Typed(SEAT, "--at")] = None

    syntax = Syntax("fire", ("--times 2", "--cards 7 --at Ben"))
    keeps_aim = True


class Aim(Command):
    seat: Annotated[str | None, Typed(SEAT)] = None
    angle_deg: Annotated[float | None, Typed(DEGREES, "--angle")] = None

    syntax = Syntax("aim", ("2", "--angle 90"))
    keeps_aim = True


class PlaceChairs(Command):
    angles_deg: Annotated[tuple[str, ...], Typed(Kind("DEG...", "words"))]

    syntax = Syntax("chairs", ("0 40 90 200 270",))
    keeps_aim = True


class SetSound(Command):
    level: Annotated[str | None, Typed(Kind("LEVEL", choices=limits.VOICE_LEVELS), "--level")] = (
        None
    )
    volume: Annotated[int | None, Typed(Kind("N", "whole", most=100), "--volume")] = None

    syntax = Syntax("sound", ("--level quiet --volume 60",))
    keeps_aim = True


class ChangeSettings(Command):
    language: Annotated[str | None, Typed(Kind("CODE"), "--language")] = None
    odds: Annotated[str | None, Typed(_ODDS, "--odds")] = None
    follow: Annotated[str | None, Typed(Kind("{on|off}", choices=("on", "off")), "--follow")] = None
    drink: Annotated[str | None, Typed(Kind("WORD"), "--drink")] = None

    syntax = Syntax("settings", ("", "--language de --odds mild", "--follow off --drink sip"))
    keeps_aim = True


class Admit(Command):
    code: Annotated[str, Typed(Kind("CODE"))]

    syntax = Syntax("admit", ("354",))


class SwitchOff(Command):
    syntax = Syntax("switch-off")
    keeps_aim = True


class Stop(Command):
    syntax = Syntax("stop")


class Resume(Command):
    by_hand: Annotated[bool, Typed(FLAG, "--by-hand")] = False
    skip: Annotated[bool, Typed(FLAG, "--skip")] = False

    syntax = Syntax("resume", ("", "--by-hand"))


class Status(Command):
    syntax = Syntax("status", ("", "--json"))


class Wait(Command):
    seconds: Annotated[float, Typed(Kind("SECONDS", "number", most=limits.MAX_WAIT_S))]

    syntax = Syntax("wait", ("1.5",))


class New(Command):
    game: Annotated[str, Typed(Kind("GAME"))]
    players: Annotated[tuple[str, ...], Typed(Kind("NAME...", "words"))] = ()
    first: Annotated[str | None, Typed(Kind("NAME"), "--first")] = None
    chairs: Annotated[str | None, Typed(Kind("1,2,4"), "--chairs")] = None
    cards: Annotated[int | None, Typed(CARD_COUNT, "--cards")] = None
    house: Annotated[tuple[str, ...], Typed(Kind("RULE", "words"), "--house")] = ()
    edition: Annotated[str | None, Typed(Kind("NAME"), "--edition")] = None
    target: Annotated[int | None, Typed(Kind("POINTS", "whole", least=1), "--target")] = None
    odds: Annotated[str | None, Typed(Kind("mild|usual|wild"), "--odds")] = None
    exact_names: Annotated[bool, Typed(FLAG, "--exact-names")] = False

    syntax = Syntax(
        "new", ("extreme Ana Ben Cy --house stack-hits", "madone Ana Ben --first Ben", "free")
    )


class Undo(Command):
    yes: Annotated[bool, Typed(FLAG, "--yes")] = False

    syntax = Syntax("undo", ("", "--yes"))


class Done(Command):
    syntax = Syntax("done")
    keeps_aim = True


MACHINE_COMMANDS: tuple[type[Command], ...] = (
    Fire,
    Aim,
    PlaceChairs,
    SetSound,
    ChangeSettings,
    Admit,
    SwitchOff,
    Stop,
    Resume,
    Status,
    Wait,
)
GAME_COMMANDS: tuple[type[Command], ...] = (New, Undo, Done)
