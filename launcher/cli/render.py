"""Results and the table, as text. Colour only ever repeats what the words say."""

import json
import os
import unicodedata
from functools import partial

import click

from launcher.errors import REFUSED, exit_status
from launcher.text import printable
from launcher.views.shapes import EventJson, ResultJson, StateJson
from rules.wording import ENGLISH, Message, Translator, Words

_TERMINAL_COLORS = {
    "red": "red",
    "yellow": "yellow",
    "green": "green",
    "blue": "blue",
    "pink": "magenta",
}
_MAX_BAR_CHARS = 20
# These events only repeat the command, or the summary beneath it.
_NOT_PRINTED = ("game-started", "started", "played", "color-called", "kept", "counted", "fault")


def wants_color() -> bool:
    return not os.environ.get("NO_COLOR")


def show(text: str, *, err: bool = False) -> None:
    click.echo(text, err=err, color=None if wants_color() else False)


def show_json(data: object) -> None:
    click.echo(json.dumps(data))


def show_text(*lines: str, err: bool = False) -> None:
    """Print lines that may contain users' text, with control characters escaped."""
    for line in lines:
        show(printable(line), err=err)


def show_error(message: str) -> None:
    show(click.style(printable(message), fg="red"), err=True)


def status_of(result: ResultJson) -> int:
    if not result["ok"]:
        return exit_status(result["error"]["code"])
    return REFUSED if result["unfinished"] else 0


def event_lines(events: list[EventJson]) -> list[str]:
    """The text of each event that is worth printing."""
    return [printable(e["text"]) for e in events if e["text"] and e["type"] not in _NOT_PRINTED]


def _say(state: StateJson, message_id: str, **params: Words) -> str:
    """Format a message in the state's language."""
    words = {"drink": state["drink"], "drinks": state["drinks_word"], **params}
    return printable(_translator(state).say(Message(message_id, **words)))


def _translator(state: StateJson) -> Translator:
    return Translator(state["language"], house=tuple(state["house"]))


def alerts(state: StateJson) -> list[str]:
    lines = [_say(state, "shell.warning", text=warning) for warning in state["warnings"]]
    if state["fault_is_play"]:
        lines.append(printable(state["advice"] or ""))
    elif fault := state["fault"]:
        lines.append(_say(state, "shell.fault", fault=fault, advice=state["advice"] or ""))
        if state["by_hand"]:
            lines.append(_say(state, "shell.by-hand"))
        elif state["held_for"]:
            shares = ", ".join(f"{name} {held}" for name, held in state["held_for"].items())
            lines.append(_say(state, "shell.held-for", shares=shares))
        if fault == "no-cards" and state["held"]:
            lines.append(_say(state, "shell.by-hand-or-skip"))
    elif state["reload"]:
        lines.append(_say(state, "shell.reload"))
    return [click.style(line, fg="yellow", bold=True) for line in lines]


def top_card(state: StateJson) -> str:
    top, color = state["top"] or "", state["color"] or ""
    translator, (*own_color, face) = _translator(state), top.split()
    # In English it is spelled as scripts spell it, unless a house rule has renamed it.
    is_renamed = any(translator.knows(f"face.{face}.{rule}") for rule in translator.house)
    if is_renamed or (translator.language != ENGLISH and translator.knows(f"face.{face}")):
        face = translator.say(Message(f"face.{face}"))
    # A package's colour is not translated, because loading the package would slow `status`.
    color_id = f"color.{color}" if color else "shell.any-color"
    color_name = translator.say(Message(color_id)) if translator.knows(color_id) else color
    words = _say(state, "card.colored", color=color_name, face=face)
    words = words if own_color else f"{face}, {color_name}"
    return click.style(f"[{words}]", fg=_TERMINAL_COLORS.get(color), bold=True)


def summary(state: StateJson) -> list[str]:
    """The top card, whose turn it is, and anything that needs attention."""
    if state["game"] == "free":
        return alerts(state)
    prompt = printable(state["prompt"])
    headline = f"{top_card(state)} {prompt}" if state["turn"] else prompt
    return [headline, *map(printable, (*state["to_do_text"], *state["questions"])), *alerts(state)]


def table(state: StateJson) -> list[str]:
    heading = [state["title"], *state["house"]]
    if state["edition"] and state["edition"] != "standard":
        heading.insert(1, state["edition"])
    if state["odds"]:
        heading.append(_say(state, "terms.odds", odds=Message(f"odds.{state['odds']}")))
    if state["target"]:
        heading.append(_say(state, "shell.target", points=state["target"]))
    if state["turn"]:
        side = Message(f"side.{state['direction']}")
        heading.append(_say(state, "shell.direction", direction=side))
    lines = [click.style(", ".join(heading), bold=True)]
    width = max(map(display_width, state["hands"]), default=0)
    lines += [_seat(state, number, name, width) for number, name in enumerate(state["hands"], 1)]
    if state["game"] == "free":
        lines.append(state["prompt"])
    if not state["counted"]:
        lines += [_say(state, "shell.uncounted")] if state["top"] else []
    elif state["estimated"] and state["exact"]:
        lines.append(_say(state, "shell.estimates"))
    return [*lines, *summary(state)]


def _seat(state: StateJson, number: int, name: str, width: int) -> str:
    held, on_turn = state["hands"][name], name == state["turn"]
    cells = [f"{'>' if on_turn else ' '}{number:>2}", padded(printable(name), width)]
    if state["tally"] == "points":
        cells.append(_say(state, "shell.points", points=f"{state['scores'][name]:>4}"))
    elif state["tally"]:
        cells.append(_say(state, "shell.tally", tally=f"{state['drinks'][name]:>2}"))
    is_refereed = state["top"] or state["phase"] == "start"  # Casual play counts no hands.
    if is_refereed and state["counted"]:
        cards = _say(state, "cards", count=held) if held else _say(state, "amount.none")
        cells.append(f"{cards:>9} {'|' * min(held, _MAX_BAR_CHARS)}")
    if most := state["gentle"].get(name):
        cells.append(_say(state, "terms.gentle", count=most))
    if name == state["catchable"]:
        cells.append(_say(state, "shell.uncalled"))
    if name == state["facing"]:
        cells.append("<- Launcher")
    return click.style("  ".join(cells), bold=on_turn)


def display_width(text: str) -> int:
    visible = [c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf")]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)


def padded(text: str, width: int) -> str:
    return text + " " * (width - display_width(text))


def _result_lines(result: ResultJson) -> list[str]:
    """What a command did. A deal that goes round card by card becomes one line for each player."""
    throws = [step for step in result["did"] if step["do"] == "throw" and step["player"]]
    cards = dict.fromkeys((step["player"] or "" for step in throws), 0)
    if len(throws) == len(cards):
        return event_lines(result["events"])
    for step in throws:
        cards[step["player"] or ""] += step["cards"]
    others = [event for event in result["events"] if event["type"] not in ("aimed", "thrown")]
    amounts = {player: Message("cards", count=count) for player, count in cards.items()}
    say = partial(_say, result["state"], "event.thrown.throw")
    return [
        *event_lines(others),
        *(say(player=name, amount=amount) for name, amount in amounts.items()),
    ]


def show_result(result: ResultJson, *, whole_table: bool = False, where: str = "") -> None:
    if not result["ok"]:
        show_error(where + result["error"]["message"])
        if result["error"]["code"] == "no-match" and result["state"]:
            show(_say(result["state"], "shell.set"), err=True)
        return
    state = result["state"]
    events = _result_lines(result)
    rest = (table if whole_table else summary)(state)
    # What a player must do by hand is in both the events and the summary, and is printed once.
    to_do = set(map(printable, state["to_do_text"]))
    lines = [*events, *(line for line in rest if not (line in to_do and line in events))]
    show("\n".join(lines) or _say(state, "shell.done"))


def show_answer(result: ResultJson, command: str, *, as_json: bool) -> int:
    """Print the result of a command in the shell, and return its exit status."""
    if as_json:
        show_json(result)
    else:
        show_result(result, whole_table=command in ("status", "new"))
    return status_of(result)
