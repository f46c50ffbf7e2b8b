"""Reading and checking a backup, which is not trusted: it may be any file."""

import io
import json
import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from launcher.admin.backup import BackupError, contents
from launcher.admin.backup.games import JournalOutline, lines_of, outline_journal
from launcher.errors import LauncherError
from launcher.journal import upgrades
from launcher.journal.frames import DamagedRowError
from launcher.limits import MAX_DECK_BYTES

_NOT_A_BACKUP = "it is not a Launcher backup"
_FROM_A_LATER_RELEASE = "a later release made it, so upgrade Launcher first"
_TOO_BIG = f"it is over the limits of {contents.LIMITS}"
_MAX_INDEX_BYTES = 64 * 1024  # This limits the manifest, and the zip's own list of members.
# A zip ends with a record that gives its list's size, unless a zip64 locator comes before that.
_ZIP_END = struct.Struct("<4s16x4s8xI6x")
_BUFFER_BYTES = 1 << 18
_LEFT_BY_FILE_MANAGERS = (".DS_Store", "Thumbs.db", "desktop.ini")
_DAMAGE_ERRORS = (
    *(BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, DamagedRowError),
    *(ValueError, KeyError, TypeError, OverflowError, OSError),
)


class Backup:
    """An open backup. Opening reads only its index. Any fault raises a `BackupError`."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self._name = name
        with self._as_backup_error():
            self._archive = _open_zip(file)
            self._members = _members_of(self._archive)
            members = list(self._members.values())
            if contents.is_too_big(members):
                raise BackupError(_TOO_BIG)
            if {member.compress_type for member in members} - {ZIP_STORED, ZIP_DEFLATED}:
                raise BackupError(_NOT_A_BACKUP)  # zipfile unpacks other kinds with no limit.
            manifest = json.loads(self._read(contents.MANIFEST, _MAX_INDEX_BYTES))
            if manifest["format"] > contents.FORMAT:
                raise BackupError(_FROM_A_LATER_RELEASE)
            self.unix_time_s = min(max(int(manifest["unix_time_s"]), 0), 2**32)
            self.is_simulated = bool(manifest.get("simulated"))
            self.lacks_password = bool(manifest.get("lacks_password"))
            self._check_names(manifest["members"])
        self.files = list(filter(contents.is_file_name, self._members))
        self.unusable = [
            name.removeprefix(contents.UNUSABLE)
            for name in self._members
            if name.startswith(contents.UNUSABLE)
        ]

    def check(self) -> JournalOutline:
        """Read and check everything that a restore would use."""
        for name in self.files:
            data = self.file(name)
            with self._as_backup_error():
                contents.check_file(name, data)
        return self.games

    @cached_property
    def games(self) -> JournalOutline:
        with self._as_backup_error():
            games = outline_journal(self._lines())
            if games.latest_format > upgrades.FORMAT:
                raise BackupError(_FROM_A_LATER_RELEASE)
        return games

    def file(self, name: str) -> bytes:
        with self._as_backup_error():
            return self._read(name, MAX_DECK_BYTES)

    def rows(self) -> Iterator[bytes]:
        with self._as_backup_error():
            yield from self._lines()

    def _lines(self) -> Iterator[bytes]:
        with self._archive.open(self._members[contents.JOURNAL]) as member:
            yield from lines_of(io.BufferedReader(member, _BUFFER_BYTES))  # type: ignore[type-var]

    def _read(self, name: str, max_bytes: int) -> bytes:
        if self._members[name].file_size > max_bytes:
            raise BackupError(f"{name} is over its limit of {max_bytes // 1024} KiB")
        with self._archive.open(self._members[name]) as member:
            return member.read(max_bytes + 1)

    def _check_names(self, listed: list[str]) -> None:
        if self._members.keys() != {*listed, contents.MANIFEST}:
            raise BackupError("it is damaged, as its files are not those that it lists")
        for name in self._members.keys() - {contents.MANIFEST, contents.JOURNAL}:
            if not contents.is_file_name(name.removeprefix(contents.UNUSABLE)):
                raise BackupError(f"no backup holds a file named {name[:60]!r}")

    @contextmanager
    def _as_backup_error(self) -> Iterator[None]:
        try:
            yield
        except LauncherError as error:
            raise BackupError(f"Cannot restore {self._name}: {error}") from None
        except _DAMAGE_ERRORS as error:
            cause = f"it is damaged ({str(error)[:100]})"
            raise BackupError(f"Cannot restore {self._name}: {cause}") from None


def read_whole(path: Path) -> bytes:
    """Read the zip file, or zip a folder, so that it cannot change after it is checked."""
    if path.is_dir():
        return _zipped(path)
    if not path.is_file():
        raise BackupError(f"Cannot restore {path}: there is no such file")
    if path.stat().st_size > contents.MOST_FILE_BYTES:
        raise BackupError(f"Cannot restore {path}: {_TOO_BIG}")
    return path.read_bytes()


def _zipped(folder: Path) -> bytes:
    """Zip an unpacked backup again. Safari unpacks a zip file as it downloads it."""
    if not (folder / contents.MANIFEST).is_file():
        raise BackupError(f"Cannot restore {folder}: {_NOT_A_BACKUP}")
    paths = {name: folder / name for name in (contents.MANIFEST, contents.JOURNAL)}
    for pattern in ("*.toml", "*/*.toml", "*/*.json", "*/*/*.json"):
        for path in folder.glob(pattern):
            name = path.relative_to(folder).as_posix()
            if contents.is_file_name(name.removeprefix(contents.UNUSABLE)):
                paths[name] = path
    paths = {name: path for name, path in paths.items() if path.is_file()}
    size_bytes = sum(path.stat().st_size for path in paths.values())
    if size_bytes > contents.MOST_UNPACKED_BYTES or len(paths) > contents.MOST_MEMBERS:
        raise BackupError(f"Cannot restore {folder}: {_TOO_BIG}")
    out = io.BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        for name, path in paths.items():
            archive.write(path, name)
    return out.getvalue()


def _members_of(archive: ZipFile) -> dict[str, ZipInfo]:
    """The members by name, without the folder and the extra files that Finder adds."""
    if len(archive.infolist()) > 3 * contents.MOST_MEMBERS:
        raise BackupError(_TOO_BIG)
    files = [member for member in archive.infolist() if not _is_clutter(member.filename)]
    places = (member.filename.rpartition("/") for member in files)
    folders = [folder + slash for folder, slash, name in places if name == contents.MANIFEST]
    if not folders:
        raise BackupError(_NOT_A_BACKUP)
    members = {member.filename.removeprefix(min(folders, key=len)): member for member in files}
    if len(members) != len(files):
        raise BackupError("it is damaged, as it holds a file twice")
    return members


def _is_clutter(path: str) -> bool:
    name = path.rpartition("/")[2]
    return not name or name.startswith("._") or name in _LEFT_BY_FILE_MANAGERS


def _open_zip(file: BinaryIO) -> ZipFile:
    """Open a zip after checking the size of its list of members, which zipfile does not limit."""
    file.seek(0)
    if file.read(4) != b"PK\3\4" or file.seek(0, os.SEEK_END) < _ZIP_END.size:
        raise BackupError(_NOT_A_BACKUP)
    file.seek(-_ZIP_END.size, os.SEEK_END)
    locator, end, list_bytes = _ZIP_END.unpack(file.read())
    if end != b"PK\5\6":
        raise BackupError(f"it is cut short, or else {_NOT_A_BACKUP}")
    if locator == b"PK\6\7" or list_bytes > _MAX_INDEX_BYTES:
        raise BackupError(_TOO_BIG)
    return ZipFile(file)
