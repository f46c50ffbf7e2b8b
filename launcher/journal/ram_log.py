"""The RAM log: a file in RAM with the saves that have not been written to the disk yet.

Writing to it never waits for the disk, and it survives a kill of the daemon.
"""

import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from launcher.journal.frames import DamagedRowError, Save, read_row
from launcher.paths import SERVICE_SOCKET
from launcher.platforms import IS_LINUX

_MAX_BYTES = 16_000_000  # This is reached only if disk writes fail for many hours of play.


class RamLog:
    """An open RAM log. Each save is its entries' rows, followed by the machine state's row."""

    def __init__(self, path: Path, *, create: bool) -> None:
        flags = os.O_RDWR | os.O_NOFOLLOW | (os.O_CREAT if create else 0)
        self._path, self._file = path, os.open(path, flags, 0o600)
        self._end: int | None = 0  # It is None after a failed `add`.
        status = os.fstat(self._file)
        if status.st_uid != os.getuid() or status.st_mode & 0o077 or status.st_nlink != 1:
            os.close(self._file)
            raise PermissionError(f"{path} is not this user's alone")

    @classmethod
    def of(cls, journal: Path, *, create: bool) -> "RamLog | None":
        """Open a journal's existing RAM log or create one. None if there is no folder in RAM."""
        if not IS_LINUX:  # Other systems have no folder in RAM.
            return None
        paths = [folder / _name(journal, os.getuid()) for folder in ram_folders()]
        for path in sorted(paths, key=lambda path: not os.access(path, os.F_OK)):
            with suppress(OSError):
                return cls(path, create=create)
        return None

    def saves_after(self, journal_id: str, serial: int) -> list[Save]:
        """The saves that follow save number `serial` of that journal without a gap.

        New saves will be appended after them. `journal_id` is empty if the journal's first save
        never reached the disk.
        """
        saves: list[Save] = []
        for save, its_journal_id, end in self._read():
            if journal_id in ("", its_journal_id) and save.serial == serial + len(saves) + 1:
                saves.append(save)
                self._end = end
        return saves

    def drop_unused_saves(self) -> None:
        """Truncate the file after the last save that `saves_after` returned."""
        os.ftruncate(self._file, self._end or 0)

    def add(self, save: Save, *, from_start: bool) -> bool:
        """Append a save, and return whether that worked.

        `from_start` means that the disk has all the earlier saves, so they may be overwritten.
        """
        start = 0 if from_start else self._end
        data, self._end = b"".join((*save.entries.values(), save.machine_state)), None
        if start is None or start >= _MAX_BYTES:
            return False
        try:
            if os.pwrite(self._file, data, start) == len(data):
                self._end = start + len(data)
        except OSError:
            return False
        return self._end is not None

    def close(self, *, remove: bool) -> None:
        os.close(self._file)
        if remove:
            with suppress(OSError):
                self._path.unlink()

    def _read(self) -> Iterator[tuple[Save, object, int]]:
        """Each whole save, with its journal's id and where it ends."""
        data, end = os.pread(self._file, os.fstat(self._file).st_size, 0), 0
        entries: dict[int, bytes] = {}
        with suppress(DamagedRowError):
            while row := read_row(data, end):
                end += len(row.stored)
                if row.is_machine_state:
                    save = Save(row.number("serial"), row.number("top_id"), entries, row.stored)
                    yield save, row.data.get("journal_id"), end
                    entries = {}
                else:
                    entries[row.number("id")] = row.stored


def left_behind(journal: Path) -> list[Path]:
    """This user's RAM logs for that journal."""
    return _find(journal, os.getuid(), ram_folders()) if IS_LINUX else []


def left_by_the_owner(journal: Path) -> list[Path]:
    """The RAM logs of the folder's owner, if that is another user, such as the service."""
    if not (IS_LINUX and journal.parent.is_dir()):
        return []
    owner_id, folders = journal.parent.stat().st_uid, [Path(SERVICE_SOCKET).parent, *ram_folders()]
    return [] if owner_id == os.getuid() else _find(journal, owner_id, folders)


def _find(journal: Path, user_id: int, folders: list[Path]) -> list[Path]:
    """Anybody can make a file of that name in /dev/shm, so its owner is checked."""
    found = []
    for path in (folder / _name(journal, user_id) for folder in folders):
        with suppress(OSError):
            if path.lstat().st_uid == user_id:
                found.append(path)
    return found


def _name(journal: Path, user_id: int) -> str:
    return f"launcher-{user_id}-{zlib.crc32(os.fsencode(journal.resolve())):08x}.saves"


def ram_folders() -> list[Path]:
    """The runtime folders of the service, the user and the system that really are in RAM."""
    named = os.environ.get("RUNTIME_DIRECTORY"), os.environ.get("XDG_RUNTIME_DIR"), "/dev/shm"
    return [Path(folder) for folder in named if folder and _is_in_ram(folder)]


def _is_in_ram(folder: str) -> bool:
    try:
        device = Path(folder).stat().st_dev
        mounts = Path("/proc/self/mountinfo").read_bytes().splitlines()
    except OSError:
        return False
    number = b"%d:%d" % (os.major(device), os.minor(device))
    return any(mount.split()[2] == number and b" - tmpfs " in mount for mount in mounts)
