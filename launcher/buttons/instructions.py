"""The printed card that explains the buttons."""

from typing import Any

from launcher.config.settings import PinsSettings
from rules.wording import Message, Translator


def instructions_json(pins: PinsSettings, translator: Translator) -> dict[str, Any]:
    """The title and the lines, for the buttons and the lid switch that are fitted."""
    seats = ".seats" if pins.seats else ""
    keys = (
        f"press{seats}",
        "menu.button" if pins.menu else "menu" if pins.lid else "menu.no-lid",
        *(["offers"] if pins.menu or pins.lid else []),
        "choose",
        f"who{seats}",
        "how-many",
        "cancel",
    )
    lines = [translator.say(Message(f"buttons.{key}")) for key in keys]
    return {"title": translator.say(Message("buttons.title")), "lines": lines}
