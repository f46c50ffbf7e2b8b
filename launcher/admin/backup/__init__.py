"""Settings, games and taught decks in one file, and putting them back."""

from launcher.errors import LauncherError


class BackupError(LauncherError):
    """A backup that cannot be made, read or restored."""

    code = "backup"
