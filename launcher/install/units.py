"""The systemd services that the installer manages. A new one needs a file in systemd/ too."""

import sys
from dataclasses import dataclass, replace

from launcher.config.settings import Settings
from launcher.paths import SERVICE_STATE

UNITS_FOLDER = "/etc/systemd/system"
# This is also the group of every service, and of everyone who may use the socket.
USER = "launcher"


@dataclass(frozen=True)
class Unit:
    """A systemd service, with its own user, its Debian packages and any pip extra."""

    user: str
    packages: tuple[str, ...]
    extra: str | None = None
    home: str = "/nonexistent"
    # The owner joins these, to do by hand what the service does.
    owner_groups: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.user}.service"

    @property
    def path(self) -> str:
        return f"{UNITS_FOLDER}/{self.name}"


DAEMON = Unit(USER, ("python3-lgpio",), home=SERVICE_STATE, owner_groups=("gpio", "dialout"))
VOICE = Unit("launcher-voice", ("espeak-ng", "alsa-utils"))
CAMERA = Unit("launcher-camera", ("python3-cryptography",), extra="camera", owner_groups=("video",))
MQTT = Unit("launcher-mqtt", (), extra="mqtt")
UNITS = (DAEMON, VOICE, CAMERA, MQTT)


def units_to_install(settings: Settings, *, with_camera: bool) -> list[Unit]:
    units = [DAEMON, replace(VOICE, extra="voice" if settings.voice.piper else None)]
    if with_camera:
        units.append(_camera_unit(settings))
    if settings.mqtt.broker:
        units.append(MQTT)
    return units


def _camera_unit(settings: Settings) -> Unit:
    packages = CAMERA.packages
    packages += (
        ("rpicam-apps-lite",) if settings.camera.source.lower().partition(":")[0] == "pi" else ()
    )
    if sys.maxsize < 2**32:  # PyPI has no OpenCV for a 32-bit system, so use Debian's.
        return replace(CAMERA, packages=(*packages, "python3-opencv", "python3-pil"), extra=None)
    return replace(CAMERA, packages=packages)
