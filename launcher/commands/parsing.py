"""Parsing a line of text into a command, with click parsers made from the declarations."""

import math
from dataclasses import MISSING
from difflib import get_close_matches
from functools import cache
from typing import Any

import click

from launcher.commands.quoting import join_words, split_line
from launcher.commands.tools import is_tool
from launcher.commands.types import COMMANDS, Command, MakeMove, commands_in
from launcher.config.overrides import LIVE_SETTINGS, settings_options
from launcher.errors import UsageError
from rules.games import every_rulebook
from rules.installed_package import PackageError
from rules.referee import typed_moves
from rules.syntax import CARD, Argument, ArgumentType, Syntax, arguments_of
from rules.wording import Message, Translator


@cache
def declarations() -> dict[str, type[Any]]:
    """Every command and move that can be typed, by name."""
    _disable_packages_with_reserved_names()
    return {**commands_in("machine"), **commands_in("game"), **typed_moves(), **COMMANDS}


def _disable_packages_with_reserved_names() -> None:
    """Disable any package with a move that is named like one of the shell's own commands."""
    for book in every_rulebook():
        for name in (move.syntax.name for move in book.handlers if move.syntax):
            if book.package and (is_tool(name) or name in ("sim", "launcher")):
                book.package.set_aside(PackageError(f"the command {name} is taken"))


def declaration(name: str) -> type[Any] | None:
    """The type of the command or move with that name. Only a move loads the game packages."""
    return COMMANDS.get(name) or declarations().get(name)


def parse_line(line: str) -> tuple[Command, str]:
    """Return the command, and the line in the normalised form that the journal keeps."""
    return parse_words(split_line(line))


def parse_words(words: list[str]) -> tuple[Command, str]:
    """Like `parse_line`, for a line that is already split into words."""
    if words and words[0].lower() == "launcher":  # The line was pasted from a shell.
        words = words[1:]
    if not words:
        raise UsageError(Message("error.usage.empty"))
    length = 2 if words[0].lower() == "sim" else 1
    name = " ".join(words[:length]).lower()
    if is_tool(name):
        raise UsageError(Message("error.usage.tool", command=name))
    declared = declaration(name)
    if declared is None:
        known = [other for other in declarations() if length == 1 or other.startswith("sim ")]
        raise unknown_command(name, known)
    is_bare = len(words) == length and not arguments_of(declared)  # This keeps `stop` quick.
    given = {} if is_bare else _read_fields(name, _join_card_words(declared, words[length:]))
    command = declared(**given) if issubclass(declared, Command) else MakeMove(declared, given)
    return command, join_words(words)


def _join_card_words(declared: type, words: list[str]) -> list[str]:
    """Join the words that follow an option such as `--top`, so that a card needs no quotes."""
    flags = [one.flags for one in arguments_of(declared).values() if one.kind is CARD]
    joined: list[str] = []
    for word in words:
        if len(joined) > 1 and joined[-2].lower() in flags and not word.startswith("--"):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def _read_fields(name: str, words: list[str]) -> dict[str, Any]:
    try:
        context = click_command(name).make_context(
            name, words, help_option_names=[], token_normalize_func=str.lower
        )
    except click.UsageError as error:
        raise UsageError(Message("error.usage", command=name, detail=one_line(error))) from None
    return context.params


@cache
def click_command(name: str, translator: Translator = Translator()) -> click.Command:
    """The click command that parses and explains a declared command."""
    declared: Any = declaration(name)
    syntax: Syntax = declared.syntax
    key = f"help.{name.replace(' ', '-')}"
    params = []
    for field, argument in arguments_of(declared).items():
        about = f"{key}.{field}" if Translator().knows(f"{key}.{field}") else f"help.option.{field}"
        default = declared.__dataclass_fields__[field].default
        if translator.knows(about) or name != "settings":
            text = translator.say(Message(about))
        else:
            text = LIVE_SETTINGS[settings_options()[field]].metadata["about"]
        params.append(_parameter(field, argument, default, text))
    examples = "".join(f"\n  launcher {name} {example}".rstrip() for example in syntax.examples)
    epilog = f"\b\n{translator.say(Message('shell.examples'))}{examples}"
    signed = any(argument.kind.signed for argument in arguments_of(declared).values())
    about = translator.say(Message(key))
    return click.Command(name, {"ignore_unknown_options": signed}, None, params, about, epilog)


def unknown_command(name: str, known: list[str]) -> UsageError:
    if close := get_close_matches(name, known, n=1):
        return UsageError(Message("error.usage.close", command=name, close=close[0]))
    return UsageError(Message("error.usage.unknown", command=name, commands=", ".join(known)))


def one_line(error: click.ClickException) -> str:
    return " ".join(error.format_message().split())


def _parameter(field: str, argument: Argument, default: object, about: str) -> click.Parameter:
    kind, names = argument.kind, [*argument.flags.split(), field]
    if kind.shape == "flag":
        return click.Option(names, help=about, is_flag=True)
    more: dict[str, Any] = {"type": _click_type(kind), "metavar": kind.metavar}
    if isinstance(default, int):
        more["default"] = default
    if argument.flags:
        return click.Option(
            names, help=about, multiple=kind.shape == "words" and not kind.read_as, **more
        )
    required = default is MISSING and not argument.optional
    if kind.shape == "words":
        more["nargs"] = -1
    elif not required:
        more["metavar"] = f"[{kind.metavar}]"
    return click.Argument(names, required=required, **more)


def _click_type(kind: ArgumentType) -> Any:
    if kind.shape == "whole":
        least = None if kind.signed else int(kind.least)
        return _Whole(least, None if kind.most is None else int(kind.most))
    if kind.shape == "number":
        return _Finite(kind.least, kind.most)
    return click.Choice(kind.choices, case_sensitive=False) if kind.choices else click.STRING


class _Finite(click.FloatRange):
    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return number if math.isfinite(number) else self.fail(f"{value} is no number.", param, ctx)


class _Whole(click.IntRange):
    name = "whole number"
