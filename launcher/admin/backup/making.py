"""Making a backup. It changes nothing, and play can go on meanwhile."""

import io
import json
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from functools import partial
from http.client import HTTPResponse
from pathlib import Path
from typing import IO, Protocol
from zipfile import ZIP_DEFLATED, ZipFile

from launcher.admin.backup import BackupError, contents, settings
from launcher.admin.backup.games import JournalOutline, outline_journal
from launcher.admin.backup.reading import Backup
from launcher.client.daemon import Daemon, Json
from launcher.errors import LauncherError, NoAnswerError
from launcher.journal.frames import DamagedJournalError, DamagedRowError, MissingRowsError
from launcher.journal.journal import Journal
from launcher.paths import Home

ROUTES = "/api/journal"
_REPLY_TIMEOUT_S = 120
FILE_NAME = "launcher-backup-%Y-%m-%d.zip"  # This is a pattern for strftime.
_COMPRESSION_LEVEL = 2
_BUFFER_BYTES = 1 << 18


class Rows(Protocol):
    """`Journal.all_rows`, of a journal in this process or in the daemon."""

    def __call__(self, *, despite_damage: bool = False) -> Iterator[bytes]: ...


def with_daemons_settings(home: Home) -> Home:
    """The home, with the settings file that its daemon was started with, if one runs."""
    daemon = Daemon(home)
    if not daemon.is_running():
        return home
    found = copy(home)
    found.config = raise_if_refused(daemon.get(f"{ROUTES}/status"))["config"]
    found.real = home.real if home.is_simulated else found
    return found


@contextmanager
def acknowledged_rows(home: Home) -> Iterator[Rows]:
    """The home's rows. A running daemon is asked, as only it knows unsaved moves."""
    daemon = Daemon(home)
    if daemon.is_running():
        yield partial(_rows_from, daemon)
    else:
        with closing(Journal(Path(home.journal), read_only=True)) as journal:
            yield journal.all_rows


@contextmanager
def open_response(daemon: Daemon, method: str, path: str) -> Iterator[HTTPResponse]:
    """Send a request, and yield the response before its body is read. A refusal raises."""
    with daemon.response(method, path, timeout_s=_REPLY_TIMEOUT_S) as response:
        if response.status != 200:
            raise_if_refused(json.load(response))
            raise NoAnswerError("The daemon does not answer")
        yield response


def raise_if_refused(answer: Json) -> Json:
    if error := answer.get("error"):
        raise BackupError(error["message"])
    return answer


def _rows_from(daemon: Daemon, *, despite_damage: bool = False) -> Iterator[bytes]:
    """Stream the daemon's rows. A last line of JSON tells a whole answer from a cut one."""
    path = f"{ROUTES}/rows" + ("?despite-damage=1" if despite_damage else "")
    with open_response(daemon, "GET", path) as response:
        for line in response:
            if not line.endswith(b"\n"):
                break
            if line.startswith(b"{"):
                end = json.loads(line)
                if end["error"]:
                    kind = DamagedJournalError if end["damaged"] else MissingRowsError
                    raise kind(end["error"])
                return
            yield line.removesuffix(b"\n")
    raise MissingRowsError("the daemon did not send all of its games")


@dataclass
class NewBackup:
    """A backup in memory: the zip, what it can restore, and warnings about what it cannot."""

    data: bytes
    games: JournalOutline
    files: dict[str, bytes]
    warnings: list[str]
    is_simulated: bool

    def lacks(self, earlier: Backup) -> list[str]:
        """What would be lost if this backup replaced the earlier one."""
        lost = sum(
            (copy := self.games.copy_of(game)) is None or game.is_ahead_of(copy)
            for game in earlier.games.played
        )
        lacking = [f"the points of {lost} game{'s' * (lost > 1)}"] if lost else []
        ours = _with_content(self.files)
        theirs = _with_content({name: earlier.file(name) for name in earlier.files})
        lacking += [name for name in theirs if name not in ours]
        if self.is_simulated and not earlier.is_simulated:
            lacking.append("the real table's data")
        return lacking


def make_backup(home: Home) -> NewBackup:
    """Make a backup with every acknowledged game, or raise a `BackupError`."""
    try:
        with acknowledged_rows(home) as rows:
            backup = _make(home, rows(), _files_of(home))
    except (DamagedJournalError, DamagedRowError) as error:
        raise BackupError(
            f"Cannot make a backup, as games may be missing: {error}. Start the daemon afresh, "
            "which saves all that can still be read, and then back up again"
        ) from None
    except (OSError, LauncherError) as error:
        raise BackupError(f"Cannot make a backup: {error}") from None
    if not (backup.games.games or _with_content(backup.files) or backup.warnings):
        raise BackupError(
            f"There is nothing to back up: {home.state} has no games, settings or taught decks"
        )
    if not backup.games.played:
        backup.warnings.append(f"The backup holds no games, as {home.journal} has none")
    return backup


def make_backup_before_restore(home: Home, rows: Rows, new_settings: bytes) -> NewBackup:
    """A backup of what a restore is about to change, however empty or damaged that is."""
    try:
        files = _files_of(home)
        files[contents.CONFIG] = settings.with_defaults_stated(files[contents.CONFIG], new_settings)
        # A journal that meets damage recovers its other rows, so the second attempt works.
        with suppress(DamagedJournalError):
            return _make(home, rows(despite_damage=True), files)
        return _make(home, rows(despite_damage=True), files)
    except (OSError, DamagedRowError, LauncherError) as error:
        raise BackupError(
            f"Nothing was restored, as what is here cannot be kept: {error}"
        ) from None


def _files_of(home: Home) -> dict[str, bytes]:
    names = contents.CONFIG, *contents.taught_decks(home)
    paths = {name: contents.path_of(name, home) for name in names}
    return {name: path.read_bytes() if path.exists() else b"" for name, path in paths.items()}


def _make(home: Home, rows: Iterable[bytes], files: dict[str, bytes]) -> NewBackup:
    """Build the zip in memory, so that a full disk does not prevent a backup."""
    out, usable, warnings = io.BytesIO(), {}, []
    files[contents.CONFIG], lacks_password = settings.for_backup(files[contents.CONFIG])
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION_LEVEL) as archive:
        member = archive.open(contents.JOURNAL, "w")
        with io.BufferedWriter(member, _BUFFER_BYTES) as buffered:
            games = outline_journal(_written_to(rows, buffered))
        for name, data in files.items():
            if warning := _why_unusable(name, data, contents.path_of(name, home)):
                archive.writestr(contents.UNUSABLE + name, data)
                warnings.append(warning)
            else:
                archive.writestr(name, data)
                usable[name] = data
        manifest = {
            "format": contents.FORMAT,
            "unix_time_s": int(time.time()),
            "members": archive.namelist(),
            "simulated": home.is_simulated,
            "lacks_password": lacks_password,
        }
        archive.writestr(contents.MANIFEST, json.dumps(manifest, indent=1))
    if contents.is_too_big(archive.infolist()):
        raise BackupError(f"it would be over the limits of {contents.LIMITS}")
    if home.is_simulated:
        warnings.append("This is a backup of the simulator, and not of the real table")
    return NewBackup(out.getvalue(), games, usable, warnings, home.is_simulated)


def _written_to(rows: Iterable[bytes], out: IO[bytes]) -> Iterator[bytes]:
    for row in rows:
        out.write(row + b"\n")
        yield row


def _why_unusable(name: str, data: bytes, path: Path) -> str | None:
    try:
        contents.check_file(name, data)
    except LauncherError as error:
        return f"{path} is in the backup, but would not be restored ({error})"
    return None


def _with_content(files: dict[str, bytes]) -> list[str]:
    return [name for name, data in files.items() if contents.has_content(name, data)]
