"""Tab completion, from the commands' declarations and the table's current state."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import click

from launcher.cli.options import Options
from launcher.commands.parsing import click_command, declarations
from launcher.commands.quoting import split_line
from launcher.commands.types import SEAT
from launcher.errors import LauncherError
from rules.cards import ANY_COLOR
from rules.games import GAMES
from rules.syntax import PLAYER, arguments_of


def suggestions(before: list[str], prefix: str, state: Mapping[str, Any] | None) -> list[str]:
    """The words that start with `prefix` and may follow the complete words in `before`."""
    found = dict.fromkeys(_candidates([word.lower() for word in before], prefix, state or {}))
    return [word for word in found if word.casefold().startswith(prefix.casefold())]


def suggestions_in_shell(line: str, prefix: str) -> list[str]:
    state = None
    with suppress(LauncherError):
        state = Options().daemon().get("/api/state")
    return suggestions(split_line(line), prefix, state)


def _candidates(words: list[str], prefix: str, state: Mapping[str, Any]) -> list[str]:
    if not words:
        return [name.split()[0] for name in declarations()]
    if words == ["sim"]:
        return [name.split()[1] for name in declarations() if name.startswith("sim ")]
    length = 2 if words[0] == "sim" else 1
    name, given = " ".join(words[:length]), words[length:]
    if name not in declarations():
        return []
    command = click_command(name)
    options = {n: p for p in command.params if isinstance(p, click.Option) for n in p.opts}
    if prefix.startswith("-"):
        return list(options)
    if given and given[-1] in options and not options[given[-1]].is_flag:
        return _values(options[given[-1]].name, command.name, given, state)
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    if len(given) >= len(arguments) and not (arguments and arguments[-1].nargs == -1):
        return []
    return _values(arguments[min(len(given), len(arguments) - 1)].name, command.name, given, state)


def _values(
    parameter: str | None, command: str | None, given: list[str], state: Mapping[str, Any]
) -> list[str]:
    book = GAMES.get(state.get("game", ""), {}).get(state.get("edition", ""))
    editions = GAMES.get(given[0] if given else "", {})
    if arguments_of(declarations()[command or ""])[parameter or ""].kind in (PLAYER, SEAT):
        return list(state.get("hands", ()))
    match parameter:
        case "card" if command:
            cards = [card.split() for card in state.get("can", {}).get(command, ())]
            return [card[len(given)] for card in cards if card[:-1][: len(given)] == given]
        case "points" if book and command == "score":
            return list(book.face)
        case "color" if book:
            return [*book.colors, ANY_COLOR]
        case "face" if book:
            return list(book.die)
        case "game":
            return list(GAMES)
        case "edition":
            return list(editions)
        case "house":
            return [rule for edition in editions.values() for rule in edition.house_rules]
        case "to" | "direction":
            return ["left", "right"]
        case "position":
            return ["open", "close"]
        case _:
            return []
