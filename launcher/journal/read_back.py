"""Reading entries back from the disk, each with all of its game's rounds."""

from collections.abc import Iterable

from launcher.journal.disk import Disk
from launcher.journal.rounds import earlier_rounds
from launcher.journal.rows import Entry, MachineState
from launcher.journal.schema import decode_entry
from launcher.machine.jobs import Job


def read_entry(disk: Disk, below_id: int, above: Entry | None = None) -> Entry | None:
    row = disk.entry_before(below_id)
    return row and decode_entry(row, earlier_rounds(row, above, disk.entry_before))


def read_back(disk: Disk, below_id: int, oldest_id: int, above: Entry | None) -> list[Entry]:
    entries = []
    while below_id > oldest_id and (above := read_entry(disk, below_id, above)):
        entries.append(above)
        below_id = above.id
    return entries[::-1]


def read_recent(disk: Disk, state: MachineState, at_least: int = 1) -> list[Entry]:
    """The latest entries, back to that of the oldest held cards."""
    oldest_id = oldest_needed(state.jobs, state.top_id + 1 - at_least)
    return read_back(disk, state.top_id + 1, oldest_id, None)


def oldest_needed(jobs: Iterable[Job], entry_id: int) -> int:
    return min([entry_id, *(job.entry_id for job in jobs if job.entry_id)])
