"""Saves that are on their way to the disk, in a file in RAM: it outlives a kill, and is quick."""

import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from launcher.journal.frames import DamagedRowError, Save, read_row
from launcher.paths import SERVICE_SOCKET
from launcher.platforms import IS_LINUX

_MOST_BYTES = 16_000_000  # reached only if the disk takes nothing for evenings on end


class RamLog:
    """One save after another, each ending in its machine's state. Only its user can open it."""

    def __init__(self, path: Path, *, create: bool) -> None:
        flags = os.O_RDWR | os.O_NOFOLLOW | (os.O_CREAT if create else 0)
        self._path, self._file = path, os.open(path, flags, 0o600)
        self._end: int | None = 0  # None once a save has been left out
        status = os.fstat(self._file)
        if status.st_uid != os.getuid() or status.st_mode & 0o077 or status.st_nlink != 1:
            os.close(self._file)
            raise PermissionError(f"{path} is not this user's alone")

    @classmethod
    def of(cls, journal: Path, *, create: bool) -> "RamLog | None":
        """The one that was left behind, else a new one, else None: there is no place for it."""
        if not IS_LINUX:  # nothing else has a folder in RAM
            return None
        paths = [folder / _name(journal, os.getuid()) for folder in ram_folders()]
        for path in sorted(paths, key=lambda path: not os.access(path, os.F_OK)):
            with suppress(OSError):
                return cls(path, create=create)
        return None

    def saves_after(self, journal_id: str, serial: int) -> list[Save]:
        """Those that carry on from that save of that journal. New ones will follow them.

        A journal whose first save never reached the disk has no id there.
        """
        saves: list[Save] = []
        for save, its_journal_id, end in self._read():
            if journal_id in ("", its_journal_id) and save.serial == serial + len(saves) + 1:
                saves.append(save)
                self._end = end
        return saves

    def drop_the_rest(self) -> None:
        """Forget whatever `saves_after` passed over."""
        os.ftruncate(self._file, self._end or 0)

    def add(self, save: Save, *, afresh: bool) -> bool:
        """Say whether it is kept. `afresh` means that the disk has all the earlier ones."""
        start = 0 if afresh else self._end
        data, self._end = b"".join((*save.entries.values(), save.machine_state)), None
        if start is None or start >= _MOST_BYTES:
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
    """Those that only the home's owner can read, if that is another user, such as the service."""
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
    """The service's, the user's and everyone's, as far as they exist and are really in RAM."""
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
