"""Every error that is the user's to read. `code` is stable; the message names the cause."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rules.wording import Message

REFUSED = 1
BAD_USAGE = 2
UNAVAILABLE = 3


class LauncherError(Exception):
    """The root of them all."""

    code = "refused"

    def __init__(self, message: "Message | str", code: str | None = None) -> None:
        """What players may meet is a `Message`; what only an owner meets may be plain English."""
        super().__init__(message)
        self.message, self.code = message, code or self.code


class UsageError(LauncherError):
    """A command or a script that cannot be read."""

    code = "usage"


class ConfigError(LauncherError):
    """A settings file that cannot be used."""

    code = "config"


class NoDaemonError(LauncherError):
    """No daemon answers."""

    code = "no-daemon"


class HardwareError(LauncherError):
    """The pins or the board cannot be had."""

    code = "no-hardware"


def exit_status(code: str) -> int:
    if code in (UsageError.code, ConfigError.code):
        return BAD_USAGE
    return UNAVAILABLE if code in (NoDaemonError.code, HardwareError.code) else REFUSED
