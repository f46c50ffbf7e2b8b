"""`launcher backup`."""

import time
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.cli.service_config import stored_home
from launcher.text import printable

if TYPE_CHECKING:
    from launcher.admin.backup.making import NewBackup


@click.command(epilog=examples("backup launcher.zip", "backup /media/stick"))
@click.argument("file", type=click.Path(path_type=Path))
@pass_options
def backup(options: Options, file: Path) -> None:
    """Save the settings, the games and the taught decks in one file.

    Play can go on meanwhile. In a folder, the file is named for the day. It replaces an earlier
    backup of that name only if it holds all that the earlier one does.
    """
    from launcher.admin.backup import BackupError
    from launcher.admin.backup.making import FILE_NAME, make_backup, with_daemons_settings
    from launcher.files import replace_file

    home = stored_home(options)
    if not (file.is_dir() or file.parent.is_dir()):
        raise BackupError(f"There is no folder {file.parent}")
    made = make_backup(with_daemons_settings(home) if options.config is None else home)
    path, warnings = file, made.warnings
    if file.is_dir():
        path = first = file / time.strftime(FILE_NAME)
        names = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
        while reason := _reason_to_keep(path, made):
            warnings.append(f"{reason}, so it is kept")
            path = next(names)
    elif reason := _reason_to_keep(path, made):
        raise BackupError(f"{reason}: choose another name")
    replaces = path.exists()
    try:
        replace_file(path, made.data, secret=True)
    except OSError as error:
        raise BackupError(f"Cannot write {path}: {error.strerror}") from None
    if options.json:
        render.show_json({"ok": True, "file": str(path), "warnings": warnings})
        return
    for warning in warnings:
        render.show(printable(warning), err=True)
    render.show(printable(f"Saved {path}{', in place of the earlier one' * replaces}."))


def _reason_to_keep(path: Path, made: "NewBackup") -> str | None:
    """Why the new backup must not replace what has that name."""
    from launcher.admin.backup import BackupError
    from launcher.admin.backup.reading import Backup

    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return None
    if not path.is_file():
        return f"{path} is there already, and is no backup"
    try:
        with path.open("rb") as file:
            earlier = Backup(file, path.name)
            earlier.check()
            lacking = made.lacks(earlier)
    except (BackupError, OSError):
        return f"{path} is there already, and is no backup that this release can read"
    return f"{path} holds what this backup would not ({', '.join(lacking)})" if lacking else None
