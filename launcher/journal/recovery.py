"""Noticing a damaged journal, keeping a copy of it, and recovering the rows that can be read."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from launcher.journal.frames import DamagedRowError, Row, Save, find_rows, frame, read_row
from launcher.journal.store import Store, connect_read_only, require_room, size_bytes
from launcher.platforms import system

_SUFFIXES = ("", "-wal")
_NO_STATE = read_row(frame({"top_id": 0}))


def check_latest_save(path: Path) -> None:
    """Raise if the latest save is damaged or missing. The file is not changed."""
    log = Path(f"{path}-wal")
    # SQLite silently ignores all of its log after one bad frame, so the log is searched directly.
    logged = find_rows(log) if log.exists() else ()
    logged_serial = max((row.number("serial") for row in logged if row.is_machine_state), default=0)
    if not path.exists() and not logged_serial:
        return
    with closing(Store(path, read_only=True)) as store:
        state = store.machine_state() or _NO_STATE
        top = store.entry_before(state.number("top_id") + 1)
    top_id = top.number("id") if top else 0
    if state.number("serial") < logged_serial or top_id != state.number("top_id"):
        raise DamagedRowError("its latest moves are missing")


def set_aside(path: Path, reason: str, *, with_log: bool = True) -> Path:
    """Copy the journal to an unused name. Call this before SQLite can write to it again."""
    require_room(path.parent, size_bytes(path))
    names = (path.with_name(f"{path.name}.{reason}-{number}") for number in count(1))
    aside = next(name for name in names if not any(Path(f"{name}{s}").exists() for s in _SUFFIXES))
    try:
        for suffix in _SUFFIXES if with_log else ("",):
            if Path(f"{path}{suffix}").exists():
                shutil.copyfile(f"{path}{suffix}", f"{aside}{suffix}")
                system.sync(Path(f"{aside}{suffix}"))
    except OSError:
        remove(aside)
        raise
    return aside


def copy_readable_rows(damaged: Path, into: Store) -> None:
    """Write every row that passes its checksum into another store.

    Freed pages hold old copies of rows, so the copy from the latest save is used.
    """
    state = _NO_STATE
    latest: dict[int, tuple[int, bytes]] = {}
    for row in _readable_rows(damaged):
        serial, entry_id = row.number("serial"), row.number("id")
        if row.is_machine_state:
            state = row if serial >= state.number("serial") else state
        elif entry_id and serial >= latest.get(entry_id, (0, b""))[0]:
            latest[entry_id] = serial, row.stored
    kept = {
        entry_id: stored
        for entry_id, (serial, stored) in sorted(latest.items())
        if entry_id <= state.number("top_id") or serial > state.number("serial")
    }
    top_id = max(kept, default=0)
    serial = max([state.number("serial"), *(serial for serial, _ in latest.values())])
    data = state.data | {"top_id": top_id, "serial": serial}
    if top_id != state.number("top_id"):  # The held cards do not belong to the recovered game.
        data |= {"jobs": [], "fault": None}
    into.write(Save(serial, top_id, kept, frame(data)))


def rebuild(path: Path, aside: Path) -> None:
    """Replace the journal with the readable rows of its copy. After a crash this runs again."""
    with _replacing(path) as draft, closing(Store(draft)) as store:
        copy_readable_rows(aside, store)


def write_again(path: Path, store: Store) -> None:
    """Replace whatever is at `path` with a whole copy of `store`."""
    with _replacing(path) as draft:
        require_room(path.parent, store.size_bytes())
        store.copy_to(draft)


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """Yield the path of a draft, which replaces the journal unless the block raises."""
    draft = path.with_name(f"{path.name}.new")
    remove(draft)
    try:
        yield draft
        if Path(f"{draft}-wal").exists():  # Closing could not move the log into the file.
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        for suffix in ("-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        system.replace(draft, path)
        system.sync(path.parent)
    finally:
        remove(draft)


def remove(path: Path) -> None:
    """Delete a journal and SQLite's files beside it, ignoring errors."""
    for suffix in (*_SUFFIXES, "-shm"):
        with suppress(OSError):
            Path(f"{path}{suffix}").unlink()


def _readable_rows(path: Path) -> Iterator[Row]:
    # Both ways are needed. Only SQLite can join a row that spans pages, and only a search of the
    # bytes finds rows that SQLite can no longer reach.
    for query in ("standing", "entries", "entries ORDER BY id DESC"):
        with (
            suppress(sqlite3.Error, DamagedRowError, UnicodeError),
            closing(connect_read_only(path, with_log=False)) as database,
        ):
            for (body,) in database.execute(f"SELECT body FROM {query}"):
                with suppress(DamagedRowError):
                    yield read_row(body)
    for suffix in _SUFFIXES:
        with suppress(OSError):
            yield from find_rows(Path(f"{path}{suffix}"))
