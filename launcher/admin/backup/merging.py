"""Joining a backup's games with those that are here, so that a restore loses no game or point."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from launcher.admin.backup.games import Games, StoredGame, checked
from launcher.journal.frames import read_row
from launcher.journal.merging import renumbered
from launcher.journal.rows import MachineState
from launcher.journal.schema import decode_machine_state
from rules.parsing.names import same_name

Offsets = dict[int, int]  # For each game that is kept, by its id: what to add to its entries' ids.


@dataclass
class Merge:
    """Which games of each journal are kept, where they go, and how the machine stands after it."""

    ours: Offsets
    theirs: Offsets
    state: MachineState


def plan_merge(ours: Games, theirs: Games, *, is_another_build: bool) -> Merge:
    """A game that both have is the backup's, unless more of it has been scored here.

    The games go in the order in which they began, except that the backup's latest one comes last,
    and so is on the table. If that one has been scored further here, the table stays as it is.
    """
    from_backup = [game for game in theirs.games if not _is_behind(game, ours)]
    replaced = {copy.id for game in from_backup if (copy := ours.copy_of(game))}
    from_here = [game for game in ours.games if game.id not in replaced]
    our_offsets: Offsets = {}
    their_offsets: Offsets = {}
    here = [(game, our_offsets) for game in from_here]
    there = [(game, their_offsets) for game in from_backup]
    takes_table = bool(there) and from_backup[-1] is theirs.games[-1]
    latest = there if takes_table or not here else here
    on_table = [latest.pop()] if latest else []
    next_id = 1
    for game, offsets in (
        *heapq.merge(there, here, key=lambda kept: kept[0].first_move),
        *on_table,
    ):
        offsets[game.id] = next_id - game.id
        next_id += game.ids_taken

    our_state, their_state = (decode_machine_state(one.machine_state) for one in (ours, theirs))
    if takes_table:
        state = _moved(their_state, theirs, their_offsets)
    else:
        state = _moved(our_state, ours, our_offsets)
    choices = {
        key: choice
        for key, choice in their_state.choices.items()
        if not (is_another_build and key.startswith("turntable."))
    }
    our_limits = {
        name: most
        for name, most in our_state.gentle.items()
        if not any(same_name(name, other) for other in their_state.gentle)
    }
    state = replace(
        state,
        top_id=next_id - 1,
        serial=max(our_state.serial, their_state.serial),
        seq=max(our_state.seq, their_state.seq),
        next_event=max(our_state.next_event, their_state.next_event),
        choices=our_state.choices | choices,
        gentle=our_limits | their_state.gentle,
        merged=our_state.merged,
    )
    return Merge(our_offsets, their_offsets, state)


def kept_rows(lines: Iterable[bytes], offsets: Offsets) -> Iterator[tuple[int, bytes]]:
    """The rows of the games that are kept, each with its new id."""
    for move in checked(lines)[1]:
        if (offset := offsets.get(move.game_id)) is not None:
            row = read_row(move.stored) if offset else None
            stored = renumbered(row, offset, row.number("serial")) if row else move.stored
            yield move.id + offset, stored


def _is_behind(game: StoredGame, others: Games) -> bool:
    copy = others.copy_of(game)
    return copy is not None and copy.is_ahead_of(game)


def _moved(state: MachineState, games: Games, offsets: Offsets) -> MachineState:
    """Its held cards stay held, and follow their entries. Nothing throws them before `resume`."""
    latest = games.games[-1].id if games.games else 0
    offset = offsets.get(latest)
    jobs = [
        replace(job, entry_id=job.entry_id + (offset or 0)) if job.entry_id else job
        for job in state.jobs
        if not job.entry_id or (offset is not None and job.entry_id >= latest)
    ]
    return replace(state, jobs=jobs, fault=None)
