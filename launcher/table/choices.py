"""Settings that are chosen at the table, and kept in the journal."""

import json
from dataclasses import fields, replace
from typing import Any

from launcher.config.settings import Settings


class Choices:
    """The settings in force. A choice overrides the file until that key of the file is changed."""

    def __init__(self, from_file: Settings, stored: dict[str, Any]) -> None:
        self._from_file = self.settings = from_file
        self.stored: dict[str, Any] = {}
        for key, choice in stored.items():
            try:
                if choice["instead_of"] == self._in_file(key):
                    self.choose(key, choice["value"])
            except (AttributeError, LookupError, TypeError, ValueError):
                self.stored[key] = choice  # a later release's

    def choose(self, key: str, value: object) -> None:
        """`key` is as in "turntable.follow". Raises ValueError for what the file would refuse."""
        name, _, field = key.partition(".")
        section = getattr(self.settings, name)
        kind = {one.name: one.metadata["kind"] for one in fields(section)}[field]
        section = replace(section, **{field: kind.read(value)})
        self.settings = replace(self.settings, **{name: section})
        self.stored = {**self.stored, key: {"value": value, "instead_of": self._in_file(key)}}

    def _in_file(self, key: str) -> object:
        name, _, field = key.partition(".")
        return json.loads(json.dumps(getattr(getattr(self._from_file, name), field)))
