"""Merging a stand-in journal into the stored one.

While the journal cannot be read, play goes on in a stand-in: a temporary second journal beside it,
whose ids also start at 1. Its entries are renumbered and appended once the journal can be read.
"""

import os
from dataclasses import fields, replace
from pathlib import Path

from launcher.journal import ram_log
from launcher.journal.disk import Disk, delete_files
from launcher.journal.frames import Row, Save, frame, read_row
from launcher.journal.records import JOB, MachineState, decode_machine_state, encode_machine_state
from launcher.machine.jobs import Job
from rules.schema import Data


def stand_in_for(journal: Path) -> Path:
    return journal.with_name(f"{journal.name}.unmerged")


def has_stand_in(journal: Path) -> bool:
    """Whether a stand-in exists. On a full disk, only its RAM log may exist."""
    stand_in = stand_in_for(journal)
    return os.access(stand_in, os.F_OK) or bool(ram_log.left_behind(stand_in))


def remove_stand_in(journal: Path) -> None:
    """Delete the stand-in. The RAM log goes last, or the file might look unmerged."""
    stand_in = stand_in_for(journal)
    delete_files(stand_in)
    for path in ram_log.left_behind(stand_in):
        path.unlink(missing_ok=True)


def is_merged(stand_in: Disk, stored_disk: Disk) -> bool:
    """Whether the stand-in was merged already, and a crash kept it from being deleted."""
    return decode_machine_state(stored_disk.machine_state()).merged == _fingerprint(stand_in)


def merged(stand_in: Disk, stored_disk: Disk) -> Save:
    """Return the save that appends the stand-in's entries to the stored ones."""
    stored = decode_machine_state(stored_disk.machine_state())
    state_row, bodies = stand_in.snapshot()
    state = merged_state(decode_machine_state(state_row), stored)
    state.merged = _fingerprint(stand_in)
    offset, entries = stored.top_id, {}
    for row in map(read_row, bodies):
        entries[row.number("id") + offset] = renumbered(row, offset, state.serial)
    if entries and stored.jobs:
        # As when any game begins, the last one's held cards are dropped until it is undone.
        first = read_row(entries[min(entries)])
        dropped = [*map(JOB.dump, stored.jobs), *first.data.get("dropped", ())]
        entries[min(entries)] = frame(first.data | {"dropped": dropped})
    return Save(state.serial, state.top_id, entries, encode_machine_state(state))


def renumbered(row: Row, offset: int, serial: int) -> bytes:
    """An entry's row with `offset` added to its own id, and to each id that it refers to."""

    def shifted(job: Data) -> Data:
        return job | {"entry_id": job["entry_id"] + offset} if job.get("entry_id") else job

    data: Data = row.data | {"serial": serial}
    for name in ("id", "game_id"):
        data[name] = row.number(name) + offset
    match data.get("earlier_rounds"):
        case [int(entry_id), rounds] if entry_id:
            data["earlier_rounds"] = [entry_id + offset, rounds]
    if dropped := row.data.get("dropped"):
        data["dropped"] = [*map(shifted, dropped)]
    return frame(data)


def renumbered_jobs(jobs: list[Job], offset: int) -> list[Job]:
    return [replace(job, entry_id=job.entry_id and job.entry_id + offset) for job in jobs]


def merged_state(later: MachineState, stored: MachineState) -> MachineState:
    """Combine the stand-in's state with the stored one. Dicts are merged key by key."""
    offset = stored.top_id
    state = replace(
        later,
        angle_deg=later.angle_deg or stored.angle_deg,  # A stand-in starts at 0.
        seq=max(later.seq, stored.seq),
        next_event=max(later.next_event, stored.next_event),
        blanks=max(later.blanks, stored.blanks),
        highest_seat_pressed=max(later.highest_seat_pressed, stored.highest_seat_pressed),
        jobs=renumbered_jobs(later.jobs, offset),
        top_id=later.top_id + offset,
        serial=stored.serial + 1,
        journal_id=stored.journal_id or os.urandom(8).hex(),
    )
    if not later.top_id:  # No game was begun meanwhile, so the stored one continues unchanged.
        state.jobs = stored.jobs + state.jobs
        state.fault, state.stopped = later.fault or stored.fault, later.stopped or stored.stopped
    for field in fields(state):
        if isinstance(values := getattr(later, field.name), dict):
            setattr(state, field.name, getattr(stored, field.name) | values)
    return state


def _fingerprint(stand_in: Disk) -> str:
    """A text that identifies the stand-in's entries. Any change rewrites the top entry."""
    state = decode_machine_state(stand_in.machine_state())
    top = stand_in.entry_before(state.top_id + 1)
    return f"{state.journal_id} {state.top_id} {top.number('serial') if top else state.serial}"
