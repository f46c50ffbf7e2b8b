"""`launcher backup` and `launcher restore`."""

import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import click

from launcher.admin.backup import BackupError
from launcher.admin.backup.contents import DECKS
from launcher.admin.backup.making import FILE_NAME, NewBackup, make_backup, with_daemons_settings
from launcher.admin.backup.reading import Backup
from launcher.admin.backup.restoring import Restore
from launcher.cli import render
from launcher.cli.options import Options, examples, pass_options
from launcher.errors import UsageError
from launcher.files import replace_file
from launcher.install.units import DAEMON
from launcher.paths import SERVICE_STATE, Home, system_path


@click.command(epilog=examples("backup launcher.zip", "backup /media/stick"))
@click.argument("file", type=click.Path(path_type=Path))
@pass_options
def backup(options: Options, file: Path) -> None:
    """Save the settings, the games and the taught decks in one file.

    Play can go on meanwhile. In a folder, the file is named for the day. It replaces an earlier
    backup of that name only if it holds all that the earlier one does.
    """

    home = _stored_home(options)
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
    render.show_text(*warnings, err=True)
    render.show_text(f"Saved {path}{', in place of the earlier one' * replaces}.")


def _stored_home(options: Options) -> Home:
    """The home to back up or restore: the installed service's, even while it is stopped."""
    if options.private:
        raise UsageError("A private simulator stores nothing: leave out --mock")
    is_installed = system_path(DAEMON.path).exists()
    home = Home.of_service() if is_installed and not options.uses_another_home else options.home
    if options.config is not None:
        home.config = options.config
    return home


def _reason_to_keep(path: Path, made: NewBackup) -> str | None:
    """Why the new backup must not replace the file at `path`, or None if it may."""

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


_READ_BY_THE_INSTALLER = {"machine", "pins", "page", "mqtt"}
_READ_BY_CLIENTS = {"voice", "camera"}


@click.command(epilog=examples("restore launcher.zip", "restore launcher.zip --yes"))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--yes", is_flag=True, help="Do not ask first.")
@pass_options
def restore(options: Options, file: Path, yes: bool) -> None:
    """Bring back a backup's settings, games and taught decks.

    Whatever the backup says nothing about stays, and what it replaces is kept as another backup.
    FILE may be the folder that a browser unpacked. A running daemon finishes its throw, and then
    starts again by itself.
    """

    home = _stored_home(options)
    restoring = Restore(with_daemons_settings(home) if options.config is None else home, file)
    where = " into the simulator" if home.is_simulated else ""
    if not yes:
        render.show_text(*_summary(restoring), *restoring.left_out(), err=True)
        click.echo(f"Restore it{where}? [y/N] ", nl=False, err=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise BackupError("Nothing was changed. To restore without being asked, add --yes")
    restored = restoring.carry_out()
    advice = restoring.left_out()
    if home.state == SERVICE_STATE:
        advice += _advice(set(restoring.settings.changed_sections))
    if restored.daemon_has_ended:
        advice.insert(0, "The daemon has not started again: run `launcher doctor`.")
    if options.json:
        render.show_json({"ok": True, "kept": str(restored.kept), "warnings": advice})
    else:
        render.show_text(f"Restored{where}. What was here is kept in {restored.kept}.", *advice)


def _summary(restoring: Restore) -> list[str]:

    made = time.strftime("%Y-%m-%d %H:%M", time.localtime(restoring.backup.unix_time_s))
    decks = [Path(name).stem for name in restoring.backup.files if name.startswith(DECKS)]
    return [
        f"Made:              {made}",
        f"Games:             {len(restoring.backup.games.played)}",
        f"Taught decks:      {', '.join(decks) or 'none'}",
        f"Settings changed:  {', '.join(restoring.settings.changed_sections) or 'none'}",
    ]


def _advice(sections: set[str]) -> Iterator[str]:
    if sections & _READ_BY_THE_INSTALLER:
        yield "Settings that the installer reads may have changed: run `sudo launcher install`."
    elif sections & _READ_BY_CLIENTS:
        yield "For the other services' settings, run `sudo systemctl restart 'launcher-*'`."
