"""Storing each round's totals once, though every entry's game has them all.

A stored game holds only the rounds that are new or changed. `earlier_rounds` leads to the rest.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress

from launcher.journal.disk import Disk
from launcher.journal.frames import Row
from launcher.journal.records import EarlierRounds, Entry, MachineState, decode_entry
from launcher.machine.jobs import Job
from rules.schema import LOAD_ERRORS, Data

ReadBefore = Callable[[int], Row | None]


def shared_with(entry: Entry, below: Entry | None) -> EarlierRounds:
    """The first rounds of `entry` that are the same in the entry below it."""
    if not (below and below.game and entry.game and below.game_id == entry.game_id):
        return EarlierRounds()
    ours, theirs = entry.game.rounds, below.game.rounds
    rounds = min(len(ours), len(theirs))
    if ours is not theirs:
        rounds = next((n for n in range(rounds) if ours[n] != theirs[n]), rounds)
    further = below.earlier_rounds
    return EarlierRounds(below.id if rounds > further.rounds else further.entry_id, rounds)


def earlier_rounds(row: Row, above: Entry | None, read_before: ReadBefore) -> list[Data]:
    """The rounds that `row` leaves out. One that damage has taken comes back with no totals."""
    entry_id, wanted = _link(row)
    is_next = above is not None and above.id == row.number("id") + 1
    if above and above.game and is_next and wanted <= above.earlier_rounds.rounds:
        return [*map(dict, above.game.rounds[:wanted])]
    rounds: list[Data] = [{} for _ in range(wanted)]
    game_id = row.number("game_id")
    while wanted and (older := read_before(entry_id + 1)) and older.number("game_id") == game_id:
        entry_id, first = _link(older)
        with suppress(*LOAD_ERRORS):
            for number, totals in zip(range(first, wanted), older.data["game"]["rounds"]):  # noqa: B905
                rounds[number] = totals
        wanted = min(wanted, first)
    return rounds


def _link(row: Row) -> EarlierRounds:
    match row.data.get("earlier_rounds"):
        case [int(entry_id), int(rounds)] if 0 <= entry_id < row.number("id") and rounds > 0:
            return EarlierRounds(entry_id, rounds)
    return EarlierRounds()


# JOINED: Reading entries back from the disk, each with all of its game's rounds.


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
