"""Switching the computer off. The service may make one file, and systemd watches for it."""

from pathlib import Path

from launcher.errors import LauncherError
from launcher.paths import SERVICE_STATE, Home

REQUEST = "/run/launcher/switch-off"  # in RAM, so that it is gone at the next start
SWITCH_OFF_UNIT = "/etc/systemd/system/launcher-switch-off.path"


def can_switch_off(home: Home) -> bool:
    """Only the installed service can: any other daemon is a guest on its computer."""
    return home.state == SERVICE_STATE and Path(SWITCH_OFF_UNIT).is_file()


def ask_to_switch_off(home: Home) -> None:
    """systemd then stops the service as usual, which cuts the motor and closes the journal."""
    if not can_switch_off(home):
        raise LauncherError("Only the installed service can switch the computer off")
    try:
        Path(REQUEST).touch()
    except OSError as error:
        raise LauncherError(f"Cannot write {REQUEST}: {error.strerror}", "system") from None
