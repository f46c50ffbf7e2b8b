"""The options that every command takes."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from launcher.client.daemon import Daemon, Remote, find_remote
from launcher.paths import SERVICE_CONFIG, Home, find_home, system_path
from launcher.views.language import TABLE_LANGUAGE
from launcher.views.shapes import ResultJson
from rules.wording import ENGLISH, Translator

if TYPE_CHECKING:
    from launcher.config.settings import Settings


@dataclass
class Options:
    """The global options, and the home, daemon and settings that they select."""

    private: bool = False  # This is --mock: a simulator with no daemon, which stores nothing.
    json: bool = False
    config: str | None = None
    language: str | None = None
    url: str | None = None
    answer: ResultJson | None = None  # The daemon's result, if `main` has already sent the line.

    @property
    def mock_pins(self) -> bool:
        return self.private or os.environ.get("GPIOZERO_PIN_FACTORY", "").lower() == "mock"

    @property
    def asked_language(self) -> str | None:
        """The language to ask for. By default, JSON is in English and text is in the table's."""
        return self.language or (None if self.json else TABLE_LANGUAGE)

    @cached_property
    def home(self) -> Home:
        return find_home()

    @property
    def remote(self) -> Remote | None:
        """The daemon that --url or LAUNCHER_URL names, unless --mock was given."""
        return None if self.private else find_remote(self.url)

    def daemon(self) -> Daemon:
        """A client for the remote daemon, or else for this home's."""
        return Daemon(self.remote or self.home, self.asked_language)

    @property
    def config_path(self) -> Path:
        return Path(self.home.config if self.config is None else self.config)

    @property
    def uses_another_home(self) -> bool:
        """Whether the user has chosen the simulator or a named home instead of the service's."""
        return self.mock_pins or bool(os.environ.get("LAUNCHER_HOME")) or self.home.is_simulated

    def prefer_service_config(self) -> None:
        """Use the service's settings even while it is stopped, since they describe the hardware."""
        path = system_path(SERVICE_CONFIG)
        if self.config is None and not self.uses_another_home and os.access(path, os.R_OK):
            self.config = str(path)

    def translator(self) -> Translator:
        """A translator from the settings file, for a command that has no daemon to ask."""
        table = self.settings().table
        usual = ENGLISH if self.json else table.language
        return Translator(self.language or usual, drink=table.drink)

    def settings(self) -> "Settings":
        # This import would slow a move from the shell, which reads no settings.
        from launcher.config.reader import load_settings

        return load_settings(self.config_path, required=self.config is not None)


pass_options = click.make_pass_decorator(Options, ensure=True)


def examples(*lines: str) -> str:
    """Format example lines as the end of a command's help."""
    return "\b\nExamples:" + "".join(f"\n  launcher {line}" for line in lines)
