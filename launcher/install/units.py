"""The systemd units. A new one is a file in systemd/ and a line here."""

import sys
from collections.abc import Callable
from typing import NamedTuple

from launcher.config.settings import Settings
from launcher.paths import SERVICE_STATE

UNITS_FOLDER = "/etc/systemd/system"
USER = "launcher"  # also the group, of every unit and of whoever may use the socket


class Unit(NamedTuple):
    """A service, with its own user, its Debian packages and any extra that the settings ask for."""

    user: str
    packages: tuple[str, ...]
    extra: Callable[[Settings], str | None] = lambda settings: None
    home: str = "/nonexistent"
    owner_groups: tuple[str, ...] = ()  # so that the owner can do by hand what it does

    @property
    def name(self) -> str:
        return f"{self.user}.service"

    @property
    def path(self) -> str:
        return f"{UNITS_FOLDER}/{self.name}"


DAEMON = Unit(USER, ("python3-lgpio",), home=SERVICE_STATE, owner_groups=("gpio", "dialout"))
VOICE = Unit(
    "launcher-voice",
    ("espeak-ng", "alsa-utils"),
    extra=lambda settings: "voice" if settings.voice.piper else None,
)
CAMERA = Unit("launcher-camera", (), extra=lambda settings: "camera", owner_groups=("video",))
MQTT = Unit("launcher-mqtt", (), extra=lambda settings: "mqtt")
UNITS = (DAEMON, VOICE, CAMERA, MQTT)


def units_to_install(settings: Settings, *, with_camera: bool) -> tuple[Unit, ...]:
    units = [unit for unit in UNITS if unit is not MQTT or settings.mqtt.broker]
    if not with_camera:
        return tuple(unit for unit in units if unit is not CAMERA)
    packages = ("rpicam-apps-lite",) if settings.camera.source.lower() == "pi" else ()
    camera = CAMERA._replace(packages=packages)
    if sys.maxsize < 2**32:  # PyPI has no OpenCV for a 32-bit system, whatever its kernel
        debians = (*packages, "python3-opencv", "python3-pil")
        camera = camera._replace(packages=debians, extra=lambda settings: None)
    return tuple(camera if unit is CAMERA else unit for unit in units)
