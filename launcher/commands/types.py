"""The commands that act on the table. A game's moves are declared in `rules`; the rest, here."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, ClassVar

from launcher import limits
from launcher.limits import MAX_SEATS, MAX_SIM_HOLD_S, MAX_SIM_TRAY_CARDS
from rules.parsing.syntax import FLAG, TIMES, ArgumentType, Syntax, Typed
from rules.value import Value

if TYPE_CHECKING:
    from rules.move import Move

SEAT = ArgumentType("SEAT")
CARD_COUNT = ArgumentType("N", "whole", least=1, most=limits.TRAYFUL_CARDS)
DEGREES = ArgumentType("DEG", "number", most=360)
_ODDS = ArgumentType("NAME", choices=("mild", "usual", "wild", limits.OWN_ODDS))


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
    angles_deg: Annotated[tuple[str, ...], Typed(ArgumentType("DEG...", "words"))]

    syntax = Syntax("chairs", ("0 40 90 200 270",))
    keeps_aim = True


class SetSound(Command):
    level: Annotated[
        str | None, Typed(ArgumentType("LEVEL", choices=limits.VOICE_LEVELS), "--level")
    ] = None
    volume: Annotated[int | None, Typed(ArgumentType("N", "whole", most=100), "--volume")] = None

    syntax = Syntax("sound", ("--level quiet --volume 60",))
    keeps_aim = True


class ChangeSettings(Command):
    language: Annotated[str | None, Typed(ArgumentType("CODE"), "--language")] = None
    odds: Annotated[str | None, Typed(_ODDS, "--odds")] = None
    follow: Annotated[
        str | None, Typed(ArgumentType("{on|off}", choices=("on", "off")), "--follow")
    ] = None
    drink: Annotated[str | None, Typed(ArgumentType("WORD"), "--drink")] = None

    syntax = Syntax("settings", ("", "--language de --odds mild", "--follow off --drink sip"))
    keeps_aim = True


class Admit(Command):
    code: Annotated[str, Typed(ArgumentType("CODE"))]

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
    seconds: Annotated[float, Typed(ArgumentType("SECONDS", "number", most=limits.MAX_WAIT_S))]

    syntax = Syntax("wait", ("1.5",))


class New(Command):
    game: Annotated[str, Typed(ArgumentType("GAME"))]
    players: Annotated[tuple[str, ...], Typed(ArgumentType("NAME...", "words"))] = ()
    first: Annotated[str | None, Typed(ArgumentType("NAME"), "--first")] = None
    chairs: Annotated[str | None, Typed(ArgumentType("1,2,4"), "--chairs")] = None
    cards: Annotated[int | None, Typed(CARD_COUNT, "--cards")] = None
    house: Annotated[tuple[str, ...], Typed(ArgumentType("RULE", "words"), "--house")] = ()
    edition: Annotated[str | None, Typed(ArgumentType("NAME"), "--edition")] = None
    target: Annotated[int | None, Typed(ArgumentType("POINTS", "whole", least=1), "--target")] = (
        None
    )
    odds: Annotated[str | None, Typed(ArgumentType("mild|usual|wild"), "--odds")] = None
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

# JOINED: The commands with which a program asks the table something, or has something said.


def _one_of(*choices: str) -> ArgumentType:
    return ArgumentType("{" + "|".join(choices) + "}", choices=choices)


_MESSAGE = ArgumentType("MESSAGE")
_COUNT = ArgumentType("N", "whole", most=limits.MAX_COUNTED)
_SECONDS = ArgumentType("S", "number", least=0.5, most=limits.MAX_QUESTION_WAIT_S)
_MARK = _one_of("turn", "round", "game", "entry", "open")


class QuestionCommand(Command):
    """The base of them all. None waits its turn, and none is kept in the journal."""


class WithParameters(QuestionCommand, kw_only=True):
    """A command that names a message of the catalogue. Each parameter is NAME=VALUE."""

    texts: Annotated[tuple[str, ...], Typed(ArgumentType("NAME=TEXT", "words"), "--text")] = ()
    numbers: Annotated[tuple[str, ...], Typed(ArgumentType("NAME=N", "words"), "--number")] = ()
    cards: Annotated[tuple[str, ...], Typed(ArgumentType("NAME=CARD", "words"), "--card")] = ()
    messages: Annotated[tuple[str, ...], Typed(ArgumentType("NAME=ID", "words"), "--message")] = ()


class Ask(WithParameters):
    kind: Annotated[str, Typed(_one_of("who", "which", "how-many", "yes-no", "cancel"))]
    message_id: Annotated[str, Typed(_MESSAGE)]
    options: Annotated[tuple[str, ...], Typed(ArgumentType("OPTION", "words"), "--option")] = ()
    least: Annotated[int, Typed(_COUNT, "--least")] = 0
    most: Annotated[int, Typed(_COUNT, "--most")] = 20
    seconds: Annotated[float | None, Typed(_SECONDS, "--seconds")] = None
    mark: Annotated[str | None, Typed(_MARK, "--while")] = None
    at_once: Annotated[bool, Typed(FLAG, "--at-once")] = False
    by_hold: Annotated[bool, Typed(FLAG, "--by-hold")] = False

    syntax = Syntax("ask", ("who menu.out.who", "how-many menu.count.hand --text player=Ana"))


class GiveAnswer(QuestionCommand):
    value: Annotated[str | None, Typed(ArgumentType("VALUE"))] = None
    question_id: Annotated[int | None, Typed(ArgumentType("ID", "whole"), "--question")] = None
    cancel: Annotated[bool, Typed(FLAG, "--cancel")] = False

    syntax = Syntax("answer", ("Ben", "--cancel"))


class Announce(WithParameters):
    message_id: Annotated[str | None, Typed(_MESSAGE)] = None
    effect: Annotated[str | None, Typed(ArgumentType("NAME"), "--effect")] = None

    syntax = Syntax("announce", ("prompt.turn --text player=Ana", "--effect tick"))


QUESTION_COMMANDS = {kind.syntax.name: kind for kind in (Ask, GiveAnswer, Announce)}

# JOINED: The commands that work the simulated Launcher's switches and tray.


class SimCommand(Command):
    """The base of them all."""


class SimPress(SimCommand):
    seat: Annotated[str | None, Typed(SEAT)] = None
    hold_s: Annotated[
        float | None, Typed(ArgumentType("S", "number", most=MAX_SIM_HOLD_S), "--hold")
    ] = None
    times: Annotated[int, TIMES] = 1
    button: Annotated[int | None, Typed(ArgumentType("N", "whole", most=MAX_SEATS), "--button")] = (
        None
    )

    syntax = Syntax("sim press", ("", "Ben", "--hold 1.5", "--button 4 --times 2"))


class SimLid(SimCommand):
    position: Annotated[str, Typed(ArgumentType("{open|close}", choices=("open", "close")))]

    syntax = Syntax("sim lid", ("open",))


class SimTray(SimCommand):
    cards: Annotated[int, Typed(ArgumentType("N", "whole", most=MAX_SIM_TRAY_CARDS))]

    syntax = Syntax("sim tray", ("40",))


class SimJam(SimCommand):
    syntax = Syntax("sim jam")


class SimClear(SimCommand):
    syntax = Syntax("sim clear")


class SimStick(SimCommand):
    syntax = Syntax("sim stick")


class SimTake(SimCommand):
    syntax = Syntax("sim take")


SIM_COMMANDS = {kind.syntax.name: kind for kind in SimCommand.__subclasses__()}
