"""Opening and closing a journal's file together with its RAM log."""

from pathlib import Path

from launcher.journal.disk import Disk
from launcher.journal.ram_log import RamLog
from launcher.journal.schema import decode_machine_state


def open_disk(path: Path | None, *, read_only: bool) -> tuple[Disk, RamLog | None]:
    """The disk's backlog is given what the last run saved and did not get to write."""
    disk = Disk(path, read_only=read_only)
    ram_log = RamLog.of(path, create=not read_only) if path and not disk.unreadable else None
    if not ram_log:
        return disk, None
    written = decode_machine_state(disk.machine_state())
    for save in ram_log.saves_after(written.journal_id, written.serial):
        disk.add(save)
    if read_only:
        ram_log.close(remove=False)
        return disk, None
    ram_log.drop_the_rest()
    return disk, ram_log


def close_disk(disk: Disk, ram_log: RamLog | None) -> None:
    """The RAM log is kept, for whoever opens it next."""
    disk.store.close()
    if ram_log:
        ram_log.close(remove=False)
