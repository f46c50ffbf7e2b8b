"""The commands that act on the table. Parsing one gives a `Command`; nothing is done here."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import click

from launcher import limits
from launcher.errors import UsageError
from launcher.grammar.words import join_words, split_line


class Command(NamedTuple):
    """`args` holds the command's parameters by name, as typed."""

    name: str
    args: dict[str, Any]
    line: str


class _Finite(click.FloatRange):
    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return number if math.isfinite(number) else self.fail(f"{value} is no number.", param, ctx)


class _Whole(click.IntRange):
    name = "whole number"


def _option(names: str, about: str, metavar: str | None = None, **more: Any) -> click.Option:
    return click.Option(names.split(), help=about, metavar=metavar, **more)


def _flag(names: str, about: str) -> click.Option:
    return _option(names, about, is_flag=True)


def _words(name: str, metavar: str) -> click.Argument:
    return click.Argument([name], metavar=metavar, nargs=-1, required=True)


def _command(name: str, about: str, examples: Sequence[str], *params: Any) -> click.Command:
    shown = "".join(f"\n  launcher {name} {example}".rstrip() for example in examples or [""])
    return click.Command(name, help=about, params=list(params), epilog=f"\b\nExamples:{shown}")


_PLAYER = click.Argument(["player"], metavar="NAME")
_CARD_COUNT = _Whole(1, limits.TRAYFUL_CARDS)
_LID_POSITION = click.Choice(["open", "close"], case_sensitive=False)
_CARD = _words("card", "CARD")
_COLOR = _option("--color --colour color", "The colour that a wild calls.", "COLOUR")
_TIMES = _option("--times", "How many times.", "N", type=_Whole(1, limits.MAX_TIMES), default=1)
GAME_OPTIONS = [
    _option("--cards", "The size of a starting hand.", "N", type=_CARD_COUNT),
    _option("--house", "A house rule from `launcher rules`. Repeatable.", "RULE", multiple=True),
    _option("--edition", "classic or modern adds the cards of UNO Attack.", "NAME"),
    _option("--target", "The score that ends the game.", "POINTS", type=_Whole(1)),
]  # fmt: skip

_MACHINE = [
    _command(
        "fire", "Throw cards. No hand changes.", ["--times 2", "--cards 7 --at Ben"],
        _TIMES,
        _option("--cards", "Exactly this many each time.", "N", type=_CARD_COUNT),
        _option("--at", "Turn to this player or seat number first.", "SEAT"),
    ),
    _command(
        "aim", "Turn the Launcher.", ["2", "--angle 90"],
        click.Argument(["seat"], required=False),
        _option("--angle", "Degrees, clockwise.", "DEG", type=_Finite(0, 360)),
    ),
    _command("stop", "Motor off now. Nothing moves until resume.", []),
    _command(
        "resume", "Clear a fault, and throw the cards that were held.", ["", "--by-hand"],
        _flag("--by-hand", "The held cards were drawn by hand: count them, throw nothing."),
        _flag("--skip", "There are no cards left to draw: forget the held ones."),
    ),
    _command("reload", "The discard pile, less its top card, is back in the tray.", []),
    _command("status", "Show the table.", ["", "--json"]),
    _command(
        "wait", "Let time pass.", ["1.5"],
        click.Argument(["seconds"], type=_Finite(0, limits.MAX_WAIT_S)),
    ),
]  # fmt: skip

_GAME = [
    _command(
        "new", "Start a game: casual, extreme or madone. Name the players clockwise.",
        ["extreme Ana Ben Cy --house stack-hits", "madone Ana Ben --first Ben", "free"],
        click.Argument(["game"]),
        click.Argument(["players"], metavar="NAME...", nargs=-1),
        _option("--first", "Who starts; in MadOne, the youngest.", "NAME"),
        *GAME_OPTIONS,
    ),
    _command(
        "deal", "Throw a hand to everyone who has none yet.", ["", "--to Dee"],
        _option("--to", "Deal to this player only.", "NAME"),
    ),
    _command("start", "Enter the card turned up.", ["red 5", "wild --color blue"], _CARD, _COLOR),
    _command(
        "play", "The player on turn plays a card.",
        ["red 5", "extreme-hit --color blue --at Ben", "green discard-all --with 2 --uno"],
        _CARD,
        _COLOR,
        _option("--at", "The player that the card picks.", "NAME"),
        _option("--with beneath", "More cards go beneath it.", "N", type=_Whole(0), default=0),
        _option("--to", "The way that hands are passed.", "left|right"),
        _flag("--uno --mad call", "Call with this play."),
        _option("--by", "Refuse unless it is this player's move.", "NAME"),
    ),
    _command(
        "press", "Press the big button.", ["", "--by Ben"],
        _option("--by", "Press this player's own button.", "NAME"),
    ),
    _command("uno", "A player calls UNO.", ["Ana"], _PLAYER),
    _command("mad", "A player calls Mad.", ["Ana"], _PLAYER),
    _command("catch", "Catch a player who missed the call.", ["Ana"], _PLAYER),
    _command(
        "score", "Enter what is left in a loser's hand.", ["Ben 5 skip wild", "Ben 75"],
        _PLAYER, _words("items", "ITEM..."),
    ),
    _command(
        "count", "Correct the size of a hand.", ["Ben 9"],
        _PLAYER, click.Argument(["cards"], metavar="N", type=_Whole(0)),
    ),
    _command("undo", "Take back the last change to the game. It never fires.", []),
    _command(
        "join", "Seat a newcomer.", ["Dee --after Ana"],
        click.Argument(["name"]), _option("--after", "Sit to this player's left.", "NAME"),
    ),
    _command("leave", "A player leaves the game.", ["Dee"], _PLAYER),
    _command("keep", "MadOne: keep the drawn card, or discard nothing after a roll.", []),
    _command(
        "roll", "MadOne: roll the die, or enter how a real one fell.", ["", "pink", "+2"],
        click.Argument(["face"], required=False),
    ),
    _command("last", "MadOne: who was slowest after an Action card.", ["Cy"], _PLAYER),
    _command("own-up", "MadOne: a player's only card is an action card.", ["Cy"], _PLAYER),
    _command("hit", "Casual: turn to a player and hit.", ["Ben", "Ben --times 2"], _PLAYER, _TIMES),
    _command("out", "Casual: a player has gone out.", ["Ana"], _PLAYER),
]  # fmt: skip

SIM_COMMANDS = {
    command.name or "": command
    for command in [
        _command(
            "sim press", "Press the big button, or a seat's own.", ["", "Ben"],
            click.Argument(["seat"], required=False),
        ),
        _command(
            "sim lid", "Open or close the lid.", ["open"],
            click.Argument(["position"], type=_LID_POSITION),
        ),
        _command(
            "sim tray", "Set the number of cards in the tray.", ["40"],
            click.Argument(["cards"], metavar="N", type=_Whole(0, limits.MAX_SIM_TRAY_CARDS)),
        ),
        _command("sim jam", "Jam the roller.", []),
        _command("sim clear", "Clear the jam.", []),
        _command("sim stick", "The next throw leaves one more card sticking out.", []),
        _command("sim take", "Pull that card out.", []),
    ]
}  # fmt: skip
MACHINE_COMMANDS = {command.name or "": command for command in _MACHINE}
GAME_COMMANDS = {command.name or "": command for command in _GAME}
COMMANDS = MACHINE_COMMANDS | GAME_COMMANDS | SIM_COMMANDS
# The shell's own. Each has a module in `launcher.cli.tools`, with a function of the same name.
TOOLS = {
    "Look and play": ("console", "page", "watch", "history", "rules", "run", "demo", "simulate"),
    "Set up": ("install", "doctor", "calibrate", "daemon", "config", "motor-off"),
}


def parse_line(line: str) -> Command:
    return parse_words(split_line(line))


def parse_words(words: list[str]) -> Command:
    if words and words[0].lower() == "launcher":  # pasted from a shell
        words = words[1:]
    if not words:
        raise UsageError("The line holds no command")
    length = 2 if words[0].lower() == "sim" else 1
    name = " ".join(words[:length]).lower()
    if any(name in names for names in TOOLS.values()):
        raise UsageError(f"{name} does not act on the table: run `launcher {name}` in a shell")
    if name not in COMMANDS:
        raise UsageError(unknown_command(name, list(SIM_COMMANDS if length == 2 else COMMANDS)))
    try:
        context = COMMANDS[name].make_context(
            name, words[length:], help_option_names=[], token_normalize_func=str.lower
        )
    except click.UsageError as error:
        raise UsageError(f"{name}: {one_line(error)}") from None
    return Command(name, context.params, join_words(words))


def unknown_command(name: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    hint = f"did you mean {close[0]}?" if close else f"try {', '.join(known)}"
    return f"There is no command {name!r}: {hint}"


def one_line(error: click.ClickException) -> str:
    return " ".join(error.format_message().split())
