"""Storing each round's totals once, though every entry's game has them all.

A stored game holds only the rounds that are new or changed. `earlier_rounds` leads to the rest.
"""

from collections.abc import Callable
from contextlib import suppress

from launcher.journal.frames import Row
from launcher.journal.rows import EarlierRounds, Entry
from rules.schema import NOT_UNDERSTOOD, Data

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
        with suppress(*NOT_UNDERSTOOD):
            for number, totals in zip(range(first, wanted), older.data["game"]["rounds"]):  # noqa: B905
                rounds[number] = totals
        wanted = min(wanted, first)
    return rounds


def _link(row: Row) -> EarlierRounds:
    match row.data.get("earlier_rounds"):
        case [int(entry_id), int(rounds)] if 0 <= entry_id < row.number("id") and rounds > 0:
            return EarlierRounds(entry_id, rounds)
    return EarlierRounds()
