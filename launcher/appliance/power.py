"""Switching the computer off. The daemon makes a file, and systemd watches for that file."""

from pathlib import Path

from launcher.errors import LauncherError
from launcher.paths import SERVICE_STATE, Home

REQUEST = "/run/launcher/switch-off"  # It is in RAM, so it is gone after the next boot.
SWITCH_OFF_UNIT = "/etc/systemd/system/launcher-switch-off.path"


def can_switch_off(home: Home) -> bool:
    """Whether this is the installed service. No other daemon may switch its computer off."""
    return home.state == SERVICE_STATE and Path(SWITCH_OFF_UNIT).is_file()


def ask_to_switch_off(home: Home) -> None:
    """Ask systemd to power off. It stops the daemon first, which cuts the motor and saves."""
    if not can_switch_off(home):
        raise LauncherError("Only the installed service can switch the computer off")
    try:
        Path(REQUEST).touch()
    except OSError as error:
        raise LauncherError(f"Cannot write {REQUEST}: {error.strerror}", "system") from None
