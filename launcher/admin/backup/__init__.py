"""Saving the settings, the games and the taught decks in one file, and restoring them."""

from launcher.errors import LauncherError


class BackupError(LauncherError):
    """A backup that cannot be made, read or restored."""

    code = "backup"
