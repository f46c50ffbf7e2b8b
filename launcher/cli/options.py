"""The options that every command takes."""

import os
from typing import TYPE_CHECKING

import click

from launcher.client.remote import Remote, find_remote
from launcher.paths import Home, find_home
from launcher.views.language import TABLE_LANGUAGE
from launcher.views.shapes import ResultJson
from rules.wording import ENGLISH, Translator

if TYPE_CHECKING:
    from pathlib import Path

    from launcher.client.daemon import Daemon
    from launcher.config.settings import Settings


class Options:
    """`private` is `--mock`: no daemon, and nothing stored."""

    def __init__(self) -> None:
        self.private = self.json = False
        self.config: str | None = None
        self.language: str | None = None
        self.url: str | None = None
        self.answer: ResultJson | None = None  # to a command that the shortcut has sent already
        self._home: Home | None = None

    @property
    def mock_pins(self) -> bool:
        return self.private or os.environ.get("GPIOZERO_PIN_FACTORY", "").lower() == "mock"

    @property
    def asked_language(self) -> str | None:
        """Unasked, JSON stays English, and text is in the table's language."""
        return self.language or (None if self.json else TABLE_LANGUAGE)

    @property
    def home(self) -> Home:
        self._home = self._home or find_home()
        return self._home

    @home.setter
    def home(self, home: Home) -> None:
        self._home = home

    @property
    def remote(self) -> Remote | None:
        """The daemon on another computer that is meant, if any. `--mock` means none."""
        return None if self.private else find_remote(self.url)

    def daemon(self) -> "Daemon":
        """The remote one, or else this home's."""
        from launcher.client.daemon import Daemon

        return Daemon(self.remote or self.home, self.asked_language)

    @property
    def config_path(self) -> "Path":
        from pathlib import Path

        return Path(self.home.config if self.config is None else self.config)

    def wording(self) -> Translator:
        """For a command that has no daemon to ask."""
        table = self.settings().table
        usual = ENGLISH if self.json else table.language
        return Translator(self.language or usual, drink=table.drink)

    def settings(self) -> "Settings":
        from launcher.config.reader import load_settings

        return load_settings(self.config_path, required=self.config is not None)


pass_options = click.make_pass_decorator(Options, ensure=True)


def examples(*lines: str) -> str:
    """A command's epilog."""
    return "\b\nExamples:" + "".join(f"\n  launcher {line}" for line in lines)
