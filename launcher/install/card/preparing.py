"""Checking that a folder on a laptop is a new Pi's boot partition, and adding Launcher to it."""

import json
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

from launcher.errors import LauncherError
from launcher.files import replace_file
from launcher.install.card import user_data
from launcher.install.card.wheel import own_wheel, with_unix_lines
from launcher.install.card_files import FOLDER, OPTIONS, SCRIPT, STATUS, TOKEN
from launcher.install.sources import own_source, update_url_for
from launcher.install.units import UNITS
from launcher.limits import DEFAULT_PORT

_DEFAULT_HOSTNAME = "raspberrypi"
_USE_IMAGER = "write Raspberry Pi OS Lite (Trixie or later) with Raspberry Pi Imager 2 or later"
_NOT_STARTED = b"""\
Launcher is ready to be installed, but the Pi has not begun.

If the Pi has been on for ten minutes with this card, it was probably started once before
`launcher prepare-card` was first run. Write the card again with Imager, and prepare it again.
"""


class BootPartition:
    """The boot partition of an SD card. Creating one checks the folder, and changes nothing."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        _require_boot_partition(folder)
        self._old_user_data = (folder / "user-data").read_bytes()
        text = user_data.decode(self._old_user_data)
        self._new_user_data = user_data.with_command(text).encode()
        settings = user_data.parse(text)
        _require_free_user_names(settings)
        self.hostname = _hostname(settings)
        self.wheel = own_wheel()

    @property
    def has_wifi(self) -> bool:
        path = self._folder / "network-config"
        return path.is_file() and bool(re.search(rb"(?m)^[^#\n]*wifis", path.read_bytes()))

    def prepare(self, *, hotspot: bool) -> str:
        """Add Launcher, and return the address that lets a phone join."""
        token = self._waiting_token() or secrets.token_urlsafe(16)
        options = {"hotspot": hotspot or None, "update_url": update_url_for(own_source())}
        wheel = f"{FOLDER}/{self.wheel.file_name}"
        # The script and user-data come last, so that the Pi never starts on half of the files.
        files = {
            wheel: self.wheel.data,
            OPTIONS: json.dumps(options).encode(),
            TOKEN: token.encode(),
            STATUS: _NOT_STARTED,
            SCRIPT: with_unix_lines(Path(__file__).with_name("start.sh")),
        }
        if self._new_user_data != self._old_user_data:
            files["user-data"] = self._new_user_data
        try:
            for old in [self._folder / SCRIPT, *(self._folder / FOLDER).glob("launcher-*.whl")]:
                old.unlink(missing_ok=True)
            for name, data in files.items():
                replace_file(self._folder / name, data, secret=name == TOKEN)
        except OSError as error:
            raise LauncherError(
                f"Cannot write to {self._folder} ({error.strerror}): check that the card is not "
                "locked or full, and run this again",
                "system",
            ) from None
        return f"http://{self.hostname}.local:{DEFAULT_PORT}/?token={token}"

    def _waiting_token(self) -> str | None:
        """The token of an earlier run that the Pi has not taken yet, which may be on paper."""
        with suppress(OSError):
            if re.fullmatch(rb"[\w-]{22}", token := (self._folder / TOKEN).read_bytes()):
                return token.decode()
        return None


def _require_boot_partition(folder: Path) -> None:
    if not folder.is_dir():
        raise LauncherError(
            f"There is no folder {folder}: Imager ejects the card, so take it out, put it in "
            "again, and name its drive `bootfs`"
        )
    if not (folder / "config.txt").is_file():
        raise LauncherError(
            f"{folder} is not a Raspberry Pi's boot partition, as it has no config.txt: name the "
            "card's drive `bootfs`"
        )
    for name in ("user-data", "meta-data"):
        if not (folder / name).is_file():
            raise LauncherError(f"{folder} has no {name} for cloud-init: {_USE_IMAGER}")
    if (folder / "firstrun.sh").exists():
        raise LauncherError(f"{folder} was set up by an older Imager: {_USE_IMAGER}")


def _require_free_user_names(settings: dict[str, Any]) -> None:
    """A service must not run as the owner, who may use sudo."""
    listed = settings.get("users")
    users = [settings.get("user"), *(listed if isinstance(listed, list) else [listed])]
    names = [user.get("name") if isinstance(user, dict) else user for user in users]
    for unit in UNITS:
        if unit.user in names:
            raise LauncherError(
                f"Launcher needs the user name `{unit.user}` for itself: write the card again "
                "with another user name. The hostname may stay"
            )


def _hostname(settings: dict[str, Any]) -> str:
    given = str(settings.get("hostname") or settings.get("fqdn") or _DEFAULT_HOSTNAME)
    name = given.partition(".")[0].lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,62}", name):
        raise LauncherError(
            f"Phones cannot look up the hostname {given[:70]!r}: write the card again with one of "
            "letters, digits and hyphens"
        )
    return name
