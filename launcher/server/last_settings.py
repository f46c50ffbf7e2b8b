"""A copy of the settings for `motor-off`, since the real file may be edited or broken later."""

import json
from contextlib import suppress
from pathlib import Path

from launcher.config.reader import load_settings
from launcher.config.settings import Settings
from launcher.errors import ConfigError
from launcher.files import replace_file

# Each is a number or one of a few words, so no secret can be among them.
_NEEDED = {
    "machine": ("backend", "wiring", "pigpio_port"),
    "pins": ("forward", "reverse", "enable", "finger", "button", "servo", "buzzer"),
    "finger": ("up_us", "down_us"),
    "turntable": ("pulses",),
}
# These are turned off, because their default pins could clash with the pins above.
_NO_OTHER_PINS = "pins.sensor = false\npins.lid = false\npins.seats = []\n"


def record_settings(settings: Settings, path: Path) -> None:
    text = "# The daemon writes this for `launcher motor-off`.\n"
    for section, keys in _NEEDED.items():
        for key in keys:
            value = getattr(getattr(settings, section), key)
            text += f"{section}.{key} = {json.dumps(False if value is None else value)}\n"
    data = (text + _NO_OTHER_PINS).encode()
    with suppress(OSError):
        if not path.exists() or path.read_bytes() != data:
            replace_file(path, data)


def remove_secrets_from_settings(path: Path) -> None:
    """Earlier releases wrote all of the settings, with any password in `camera.source`."""
    with suppress(OSError):
        if b"[camera]" in path.read_bytes():
            with suppress(ConfigError):
                record_settings(load_settings(path), path)
            if b"[camera]" in path.read_bytes():  # It is unreadable, or the disk is full.
                path.unlink()
