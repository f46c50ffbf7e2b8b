"""The errors that are shown to users, and the shell's exit statuses.

An error's `code` is stable, so that programs can test it. Its message names the cause.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The guard process imports this module, and must start quickly.
    from rules.wording import Message

REFUSED = 1
BAD_USAGE = 2
UNAVAILABLE = 3

# Players never see these codes, so they are not translated. Every other code is in the
# catalogues, as `error.CODE`.
OTHER_CODES = {
    "backup": "A backup cannot be made, read or restored.",
    "bad-host": "The request's Host is not the table's.",
    "bad-origin": "The request came from another site's page.",
    "camera": "A picture, film, camera or taught deck cannot be used.",
    "config": "The settings, the journal or a folder cannot be used.",
    "install": "The installer could not finish.",
    "no-camera-extra": "The extra `camera` is not installed.",
    "no-daemon": "No daemon answers.",
    "no-hardware": "The pins or the board are not available.",
    "no-route": "There is no such route.",
    "no-token": "The request lacks the table's token.",
    "refused": "A tool could not go on.",
    "running": "A daemon, or a camera process, is running already.",
    "system": "The operating system refused something.",
    "too-fast": "One address has sent too many requests.",
}


class LauncherError(Exception):
    """The base class of every error that is shown to users."""

    code = "refused"

    def __init__(self, message: "Message | str", code: str | None = None) -> None:
        """Give a `Message` if players may see the error. One for the owner may be in English."""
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


class NoAnswerError(NoDaemonError):
    """A request was sent and no answer came, so a command may or may not have been carried out."""


class HardwareError(LauncherError):
    """The pins or the board are not available."""

    code = "no-hardware"


def exit_status(code: str) -> int:
    if code in (UsageError.code, ConfigError.code):
        return BAD_USAGE
    return UNAVAILABLE if code in (NoDaemonError.code, HardwareError.code) else REFUSED
