"""Keeping a copy of a journal of an older format, before it takes today's."""

import errno
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from launcher.platforms import system


def keep_copy(database: sqlite3.Connection, path: Path, its_format: int) -> None:
    """The copy has its name only once it is whole, and on the card."""
    copy = path.with_name(f"{path.name}.format-{its_format}")
    draft = copy.with_name(f"{copy.name}.new")
    draft.unlink(missing_ok=True)
    require_room(path.parent, size_bytes(path))
    try:
        with closing(sqlite3.connect(draft)) as target:
            target.execute("PRAGMA journal_mode = OFF")
            database.backup(target)
        system.sync(draft)
        system.replace(draft, copy)
        system.sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def require_room(folder: Path, needed_bytes: int) -> None:
    """Raise if a copy would not fit. Without this, each retry would fill the disk."""
    if shutil.disk_usage(folder).free < needed_bytes:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def size_bytes(path: Path) -> int:
    """Of the journal with SQLite's log."""
    files = path, Path(f"{path}-wal")
    return sum(file.stat().st_size for file in files if os.access(file, os.F_OK))
