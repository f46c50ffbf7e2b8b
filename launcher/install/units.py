"""The systemd units. A new one is a file in systemd/ and a line here."""

from collections.abc import Callable
from typing import NamedTuple

from launcher.config.settings import Settings
from launcher.home import SERVICE_STATE

USER = "launcher"  # also the group, of every unit and of whoever may use the socket


class Unit(NamedTuple):
    """A service, with its own user, its Debian packages and any extra that the settings ask for."""

    user: str
    packages: tuple[str, ...]
    extra: Callable[[Settings], str | None] = lambda settings: None
    home: str = "/nonexistent"

    @property
    def name(self) -> str:
        return f"{self.user}.service"

    @property
    def path(self) -> str:
        return f"/etc/systemd/system/{self.name}"


DAEMON = Unit(USER, ("python3-lgpio",), home=SERVICE_STATE)
VOICE = Unit(
    "launcher-voice",
    ("espeak-ng", "alsa-utils"),
    extra=lambda settings: "voice" if settings.voice.piper else None,
)
UNITS = (DAEMON, VOICE)
