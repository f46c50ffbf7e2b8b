"""Results and the table, as text. Colour only ever repeats what the words say."""

import json
import os
import unicodedata

import click

from launcher.cli.client import Json
from launcher.errors import REFUSED, exit_status
from launcher.text import printable

_INKS = {"red": "red", "yellow": "yellow", "green": "green", "blue": "blue", "pink": "magenta"}
_MOST_PIPS = 20


def wants_color() -> bool:
    return not os.environ.get("NO_COLOR")


def show(text: str, *, err: bool = False) -> None:
    click.echo(text, err=err, color=None if wants_color() else False)


def show_json(data: object) -> None:
    click.echo(json.dumps(data))


def show_error(message: str) -> None:
    show(click.style(printable(message), fg="red"), err=True)


def status_of(result: Json) -> int:
    if not result["ok"]:
        return exit_status(result["error"]["code"])
    return REFUSED if result["unfinished"] else 0


def cards(number: int) -> str:
    return "1 card" if number == 1 else f"{number or 'no'} cards"


def news(result: Json) -> list[str]:
    """What a command did, from its result or from a state's `last`."""
    return [printable(line) for line in (*result["say"], *map(_step, result["did"]))]


def _step(step: Json) -> str:
    player = step["player"]
    if step["do"] == "aim":
        return f"Turns to {player or _place(step)}."
    number = ("about " if step.get("estimate") else "") + cards(step["cards"])
    return {
        "hit": f"Hit on {player}: {number}." if player else f"Hit: {number}.",
        "throw": f"Throws {number} to {player}." if player else f"Throws {number}.",
        "draw": f"{player or 'The table'} draws {number} by hand.",
        "put-back": f"{player} puts back {number}.",
    }[step["do"]]


def _place(step: Json) -> str:
    return f"{step['angle']:g}°" if "angle" in step else "the seat"


def alerts(state: Json) -> list[str]:
    lines = [f"Warning: {warning}" for warning in state["warnings"]]
    if state["fault"]:
        lines.append(f"Fault ({state['fault']}): {state['advice']}")
        if state["held_for"] and not state["by_hand"] and state["fault"] != "needs-turning":
            shares = ", ".join(f"{name} {held}" for name, held in state["held_for"].items())
            lines.append(f"Held for: {shares}.")
        if state["by_hand"]:
            lines.append("`resume --by-hand` counts them as drawn.")
        elif state["fault"] == "no-cards" and state["held"]:
            lines.append("`resume --by-hand` counts them as drawn; `resume --skip` forgets them.")
    elif state["reload"]:
        lines.append("Time to reload: shuffle the pile into the tray, then `reload`.")
    return [click.style(printable(line), fg="yellow", bold=True) for line in lines]


def top_card(state: Json) -> str:
    top, color = state["top"], state["color"]
    words = top if top.startswith(color) else f"{top}, {color}"
    return click.style(f"[{words}]", fg=_INKS.get(color), bold=True)


def summary(state: Json) -> list[str]:
    """Where things stand, in a line or two."""
    if state["game"] == "free":
        return alerts(state)
    prompt = printable(state["prompt"])
    questions = [
        printable(f"Is {name}'s last card an action card? Then: own-up {name}")
        for name in state["can"]["own-up"]
    ]
    return [f"{top_card(state)} {prompt}" if state["turn"] else prompt, *questions, *alerts(state)]


def table(state: Json) -> list[str]:
    heading = [state["title"], *state["house"]]
    if state["edition"] not in (None, "standard"):
        heading.insert(1, state["edition"])
    if state["target"]:
        heading.append(f"to {state['target']}")
    if state["turn"]:
        heading.append(f"play goes {state['direction']}")
    lines = [click.style(", ".join(heading), bold=True)]
    width = max(map(display_width, state["hands"]), default=0)
    lines += [_seat(state, number, name, width) for number, name in enumerate(state["hands"], 1)]
    if state["game"] == "free":
        lines.append(state["prompt"])
    if state["estimated"]:
        lines.append("There is no card sensor, so counts are estimates.")
    return [*lines, *summary(state)]


def _seat(state: Json, number: int, name: str, width: int) -> str:
    held, on_turn = state["hands"][name], name == state["turn"]
    cells = [f"{'>' if on_turn else ' '}{number:>2}", padded(printable(name), width)]
    if state["target"]:
        cells.append(f"{state['scores'][name]:>4} points")
    else:
        cells.append(f"{printable(state['drink'])} tally {state['drinks'][name]:>2}")
    if state["top"] or state["phase"] == "start":  # in casual play, nobody counts the hands
        cells.append(f"{cards(held):>9} {'|' * min(held, _MOST_PIPS)}")
    if name == state["catchable"]:
        cells.append("has not called")
    if name == state["facing"]:
        cells.append("<- Launcher")
    return click.style("  ".join(cells), bold=on_turn)


def display_width(text: str) -> int:
    visible = [c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf")]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)


def padded(text: str, width: int) -> str:
    return text + " " * (width - display_width(text))


def show_result(result: Json, *, whole_table: bool = False, where: str = "") -> None:
    if not result["ok"]:
        show_error(where + result["error"]["message"])
        return
    state = result["state"]
    show("\n".join([*news(result), *(table if whole_table else summary)(state)]) or "Done.")
