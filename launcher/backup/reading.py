"""Reading a backup, which may be anything that somebody has given that name."""

import json
import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from launcher.backup import BackupError, contents, games
from launcher.errors import LauncherError
from launcher.journal import upgrades
from launcher.journal.frames import DamagedRowError, Row
from launcher.limits import MAX_DECK_BYTES

_FOREIGN = "it is not a Launcher backup"
_LATER = "a later release made it, so upgrade Launcher first"
_TOO_BIG = f"it is over the limits of {contents.LIMITS}"
_MOST_INDEX_BYTES = 64 * 1024  # for the manifest, and for the zip's own list
# A zip ends with a record that gives its list's size, unless a zip64 locator comes before that.
_ZIP_END = struct.Struct("<4s16x4s8xI6x")
_DAMAGE = (
    *(BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, DamagedRowError),
    *(ValueError, KeyError, TypeError, OverflowError, OSError),
)


class Backup:
    """Opening looks only at the index. Whatever is wrong raises a `BackupError` that says so."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self._name = name
        with self._refusing():
            self._archive = _open_zip(file)
            members = self._archive.infolist()
            if contents.MANIFEST not in self._archive.namelist():
                raise BackupError(_FOREIGN)
            if contents.is_too_big(members):
                raise BackupError(_TOO_BIG)
            if {member.compress_type for member in members} - {ZIP_STORED, ZIP_DEFLATED}:
                raise BackupError(_FOREIGN)  # the other kinds are unpacked with no bound
            manifest = json.loads(self._read(contents.MANIFEST, _MOST_INDEX_BYTES))
            if manifest["format"] > contents.FORMAT:
                raise BackupError(_LATER)
            self.unix_time_s = min(max(int(manifest["unix_time_s"]), 0), 2**32)
            self.files = self._file_names(manifest["members"])

    def check(self) -> int:
        """Read all that a restore would use. Return how many moves it holds."""
        for name in self.files:
            data = self.file(name)
            with self._refusing():
                contents.check_file(name, data)
        return sum(not row.is_machine_state for row in self.rows())

    def file(self, name: str) -> bytes:
        with self._refusing():
            return self._read(name, MAX_DECK_BYTES)

    def rows(self) -> Iterator[Row]:
        with self._refusing(), self._archive.open(contents.JOURNAL) as member:
            for row in games.checked(games.lines_of(member)):
                if row.number("format") > upgrades.FORMAT:
                    raise BackupError(_LATER)
                yield row

    def _read(self, name: str, most_bytes: int) -> bytes:
        if self._archive.getinfo(name).file_size > most_bytes:
            raise BackupError(f"{name} is over its limit of {most_bytes // 1024} KiB")
        with self._archive.open(name) as member:
            return member.read(most_bytes + 1)

    def _file_names(self, listed: list[str]) -> list[str]:
        names = self._archive.namelist()
        if sorted(names) != sorted({*listed, contents.MANIFEST}):
            raise BackupError("it is damaged, as its files are not those that it lists")
        for name in set(names) - {contents.MANIFEST, contents.JOURNAL}:
            if not contents.is_file_name(name.removeprefix(contents.UNUSABLE)):
                raise BackupError(f"no backup holds a file named {name[:60]!r}")
        return list(filter(contents.is_file_name, names))

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except LauncherError as error:
            raise BackupError(f"Cannot restore {self._name}: {error}") from None
        except _DAMAGE as error:
            cause = f"it is damaged ({str(error)[:100]})"
            raise BackupError(f"Cannot restore {self._name}: {cause}") from None


def read_whole(path: Path) -> bytes:
    """So that what is restored is what was checked."""
    if not path.is_file():
        raise BackupError(f"Cannot restore {path}: there is no such file")
    if path.stat().st_size > contents.MOST_FILE_BYTES:
        raise BackupError(f"Cannot restore {path}: {_TOO_BIG}")
    return path.read_bytes()


def is_backup(path: Path) -> bool:
    if path.is_file():
        with suppress(BackupError), path.open("rb") as file:
            return bool(Backup(file, path.name))
    return False


def _open_zip(file: BinaryIO) -> ZipFile:
    """zipfile would read a list of any length."""
    file.seek(0)
    if file.read(4) != b"PK\3\4" or file.seek(0, os.SEEK_END) < _ZIP_END.size:
        raise BackupError(_FOREIGN)
    file.seek(-_ZIP_END.size, os.SEEK_END)
    locator, end, list_bytes = _ZIP_END.unpack(file.read())
    if end != b"PK\5\6":
        raise BackupError(f"it is cut short, or else {_FOREIGN}")
    if locator == b"PK\6\7" or list_bytes > _MOST_INDEX_BYTES:
        raise BackupError(_TOO_BIG)
    return ZipFile(file)
