"""The live settings: those that people can change at the table, and that the journal keeps."""

import json
from collections.abc import Mapping
from dataclasses import Field, fields, is_dataclass, replace
from operator import attrgetter
from typing import Any

from launcher.config.settings import Settings
from launcher.limits import OWN_ODDS
from rules.odds import PRESETS

LIVE_SETTINGS: Mapping[str, Field[Any]] = {
    f"{name}.{field.name}": field
    for name, section in vars(Settings()).items()
    if is_dataclass(section)
    for field in fields(section)
    if field.metadata["live"]
}
"""Every setting that is declared with `live=True`, by a key such as "turntable.follow"."""

# Journals up to release 0.3 record a file with no odds of its own as this table.
_USUAL_UNTIL_0_3 = {
    str(cards): weight
    for cards, weight in enumerate((200, 4, 7, 14, 16, 16, 14, 11, 9, 4, 2, 2, 1))
}


def settings_options() -> dict[str, str]:
    """The keys that the `settings` command changes, by the name of its option."""
    return {f.name: key for key, f in LIVE_SETTINGS.items() if not f.metadata["own_command"]}


class SettingsOverrides:
    """The settings in force: the file's, with the changes that were made at the table.

    An override lasts until the same key is changed in the file.
    """

    def __init__(self, from_file: Settings, stored: dict[str, Any]) -> None:
        self.from_file = from_file
        self.load(stored)

    def load(self, stored: dict[str, Any]) -> None:
        """Start again from the file, and apply these stored overrides."""
        self.settings = self.from_file
        self.stored: dict[str, Any] = {}
        for key, override in stored.items():
            try:
                in_file, was_in_file = self._in_file(key), override["instead_of"]
                if was_in_file == in_file or (was_in_file, in_file) == (_USUAL_UNTIL_0_3, "usual"):
                    self.set({key: override["value"]})
            except (AttributeError, LookupError, TypeError, ValueError):
                self.stored[key] = override  # A later release may have stored it, so it is kept.

    def set(self, values: Mapping[str, object]) -> None:
        """Apply all of these values, or none of them. A value of None changes nothing.

        Raise KeyError for a key that is not live, and ValueError for a value that is not allowed.
        """
        settings, stored = self.settings, dict(self.stored)
        for key, value in values.items():
            if key != "odds" and key not in LIVE_SETTINGS:
                raise KeyError(key)
            if value is not None:
                settings = self._with(settings, key, value)
                value = value if key == "odds" else _as_json(attrgetter(key)(settings))
                stored[key] = {"value": value, "instead_of": self._in_file(key)}
        self.settings, self.stored = settings, stored

    def _with(self, settings: Settings, key: str, value: object) -> Settings:
        if key == "odds":  # At the table, odds are chosen by name.
            named = {name: name for name in PRESETS} | {OWN_ODDS: self.from_file.odds}
            return replace(settings, odds=named[str(value)])
        section, _, name = key.partition(".")
        if isinstance(LIVE_SETTINGS[key].default, bool) and isinstance(value, str):
            value = {"on": True, "off": False}.get(value, value)
        try:
            value = LIVE_SETTINGS[key].metadata["kind"].read(value)
        except ValueError as fix:
            raise ValueError(f"{key}: {fix}") from None
        return replace(settings, **{section: replace(getattr(settings, section), **{name: value})})

    def _in_file(self, key: str) -> object:
        return _as_json(attrgetter(key)(self.from_file))


def name_of_odds(settings: Settings) -> str:
    return settings.odds if isinstance(settings.odds, str) else OWN_ODDS


def _as_json(value: object) -> object:
    """The value as it will be when it comes back from the journal."""
    return json.loads(json.dumps(value))
