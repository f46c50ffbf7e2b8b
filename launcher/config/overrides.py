"""Settings that are chosen at the table, and kept in the journal."""

import json
from collections.abc import Mapping
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any

from launcher.config.settings import Settings
from launcher.limits import OWN_ODDS
from rules.odds import PRESETS

# Whoever has a phone at the table may change these. No pin and no limit of the motor belongs here.
CHOOSABLE = frozenset(
    {
        "odds",
        "table.drink",
        "table.language",
        "turntable.follow",
        "turntable.seat_angles_deg",
        "voice.level",
        "voice.volume",
    }
)


class SettingsOverrides:
    """The settings in force. A choice overrides the file until that key of the file is changed."""

    def __init__(self, from_file: Settings, stored: dict[str, Any]) -> None:
        self._from_file = from_file
        self.load(stored)

    def load(self, stored: dict[str, Any]) -> None:
        """Start again from the file, and apply these stored choices."""
        self.settings = self._from_file
        self.stored: dict[str, Any] = {}
        for key, choice in stored.items():
            try:
                if choice["instead_of"] == self._in_file(key):
                    self.choose({key: choice["value"]})
            except (AttributeError, LookupError, TypeError, ValueError):
                self.stored[key] = choice  # a later release's

    def choose(self, values: Mapping[str, object]) -> None:
        """All of them or none. A key is as in "turntable.follow", and None leaves it as it is.

        Raises KeyError for one that is not `CHOOSABLE`, and ValueError if the file would refuse it.
        """
        settings, stored = self.settings, dict(self.stored)
        for key, value in values.items():
            if key not in CHOOSABLE:
                raise KeyError(key)
            if value is not None:
                settings = self._with(settings, key, value)
                stored[key] = {"value": value, "instead_of": self._in_file(key)}
        self.settings, self.stored = settings, stored

    def _with(self, settings: Settings, key: str, value: object) -> Settings:
        if key == "odds":  # by name
            return replace(settings, odds={**PRESETS, OWN_ODDS: self._from_file.odds}[str(value)])
        name, _, field = key.partition(".")
        section = getattr(settings, name)
        kind = {one.name: one.metadata["kind"] for one in fields(section)}[field]
        return replace(settings, **{name: replace(section, **{field: kind.read(value)})})

    def _in_file(self, key: str) -> object:
        return json.loads(json.dumps(attrgetter(key)(self._from_file)))


def name_of_odds(settings: Settings) -> str:
    return next((name for name, odds in PRESETS.items() if odds == settings.odds), OWN_ODDS)
