"""Reading entries back from the disk, each with all of its game's rounds.

Each round's totals are stored only once: a row holds the rounds that are new or changed, and its
`earlier_rounds` links to the row with the rounds before those.
"""

from collections.abc import Iterable
from contextlib import suppress

from launcher.journal.disk import Disk
from launcher.journal.frames import Row
from launcher.journal.records import EarlierRounds, Entry, MachineState, decode_entry
from launcher.machine.jobs import Job
from rules.schema import LOAD_ERRORS, Data


def shared_with(entry: Entry, below: Entry | None) -> EarlierRounds:
    """The link to the first rounds of `entry` that are the same in the entry below it."""
    if not (below and below.game and entry.game and below.game_id == entry.game_id):
        return EarlierRounds()
    ours, theirs = entry.game.rounds, below.game.rounds
    rounds = min(len(ours), len(theirs))
    if ours is not theirs:
        rounds = next((n for n in range(rounds) if ours[n] != theirs[n]), rounds)
    further = below.earlier_rounds
    return EarlierRounds(below.id if rounds > further.rounds else further.entry_id, rounds)


def earlier_rounds(row: Row, above: Entry | None, disk: Disk) -> list[Data]:
    """The rounds that `row` leaves out. A round lost to damage has no totals.

    If `above` is the next entry and already has those rounds, the disk is not read.
    """
    link = _link(row)
    entry_id, wanted = link.entry_id, link.rounds
    is_next = above is not None and above.id == row.number("id") + 1
    if above and above.game and is_next and wanted <= above.earlier_rounds.rounds:
        return [*map(dict, above.game.rounds[:wanted])]
    rounds: list[Data] = [{} for _ in range(wanted)]
    game_id = row.number("game_id")
    while wanted and (older := disk.entry_before(entry_id + 1)):
        if older.number("game_id") != game_id:
            break
        link = _link(older)
        entry_id, first = link.entry_id, link.rounds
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


def read_entry(disk: Disk, below_id: int, above: Entry | None = None) -> Entry | None:
    row = disk.entry_before(below_id)
    return decode_entry(row, earlier_rounds(row, above, disk)) if row else None


def read_back(disk: Disk, below_id: int, oldest_id: int, above: Entry | None) -> list[Entry]:
    """The entries from `oldest_id` up to but not including `below_id`, oldest first."""
    entries = []
    while below_id > oldest_id and (above := read_entry(disk, below_id, above)):
        entries.append(above)
        below_id = above.id
    return entries[::-1]


def read_recent(disk: Disk, state: MachineState, at_least: int = 1) -> list[Entry]:
    """The latest entries, back to the oldest one that still has cards held."""
    oldest_id = oldest_needed(state.jobs, state.top_id + 1 - at_least)
    return read_back(disk, state.top_id + 1, oldest_id, None)


def oldest_needed(jobs: Iterable[Job], entry_id: int) -> int:
    """`entry_id`, or the id of an older entry that one of the jobs throws cards for."""
    return min([entry_id, *(job.entry_id for job in jobs if job.entry_id)])
