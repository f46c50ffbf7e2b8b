"""The card that lies on the table, and says how to work the buttons."""

from typing import Any

from launcher.config.settings import PinsSettings
from rules.wording import Message, Translator


def instructions_json(pins: PinsSettings, wording: Translator) -> dict[str, Any]:
    lines = list(map(wording.say, _lines(pins)))
    return {"title": wording.say(Message("buttons.title")), "lines": lines}


def _lines(pins: PinsSettings) -> list[Message]:
    """For the buttons and the lid switch that are fitted. With its title, eight lines at most."""
    seats = ".seats" if pins.seats else ""
    return [
        Message(f"buttons.press{seats}"),
        Message("buttons.menu.no-lid" if pins.lid is None else "buttons.menu"),
        Message("buttons.offers"),
        Message("buttons.choose"),
        Message(f"buttons.who{seats}"),
        Message("buttons.how-many"),
        Message("buttons.cancel"),
    ]
