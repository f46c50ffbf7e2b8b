"""The two records that the journal holds, and how they are stored and read back.

A game's stored form is in `rules.codec`. Each round's totals are stored only once: a row holds the
rounds that are new or changed, and its `earlier_rounds` links to the row with those before them.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol, get_args, get_type_hints

from launcher.journal.frames import Row, frame
from launcher.journal.upgrades import FORMAT, upgraded
from launcher.machine.jobs import Job, Task
from launcher.machine.rig import Fault
from rules import codec
from rules.schema import (
    FLAG,
    INTEGER,
    LOAD_ERRORS,
    NUMBER,
    OBJECT,
    TEXT,
    Codec,
    Data,
    Schema,
    dict_of,
    list_of,
    one_of,
    optional,
)
from rules.state import Game
from rules.wording import Message


@dataclass(frozen=True)
class EarlierRounds:
    """A link: the game's first `rounds` rounds are in that entry, or in those it links to."""

    entry_id: int = 0
    rounds: int = 0


@dataclass(frozen=True)
class NotUnderstood:
    """An undamaged row that this release cannot load, and its game's fields that do load."""

    stored: bytes
    game: dict[str, Any] | None


@dataclass(frozen=True)
class Highlights:
    """What has happened so far in a game, as far as the caller's remarks need it."""

    blanks_in_a_row: int = 0
    biggest_hit: int | None = None  # No hit had more cards. It is None if one was not counted.
    attackers: dict[str, str] = field(default_factory=dict)  # Who last attacked each player.
    # How many remarks of each kind this round had. Every hit counts as one of the kind `hit`.
    remarks: dict[str, int] = field(default_factory=dict)


@dataclass
class Entry:
    """One command that changed a game, and the game as it is once its cards have landed."""

    id: int
    game_id: int  # The id of the entry that began this game.
    line: str
    unix_time_s: float
    game: Game | None  # None means free play.
    thrown: dict[str, int] = field(default_factory=dict)  # Cards thrown to each player.
    dropped: list[Job] = field(default_factory=list)  # Held throws that this command cancelled.
    spilled: int = 0  # Cards fired at nobody while this was the latest entry.
    summary: Message | None = None  # What `undo` says that it takes back.
    passed: dict[str, str] = field(default_factory=dict)  # Passed hands, from giver to receiver.
    to_do: tuple[Task, ...] = ()  # What people must still do by hand after this command.
    reopened: bool = False  # An undo has come back to this entry from a later game.
    blanks: int = 0  # The odds' count of blanks, once this command's hits were drawn.
    highlights: Highlights | None = None  # Releases up to 0.3 kept none.

    # The journal fills in the rest.
    serial: int = 0  # The number of the save that wrote this entry.
    earlier_rounds: EarlierRounds = field(default_factory=EarlierRounds)
    not_understood: NotUnderstood | None = None


@dataclass
class MachineState:
    """Everything outside the game that a restart keeps, as of the latest save."""

    seq: int = 0
    angle_deg: float = 0.0
    stopped: bool = False
    fault: str | None = None
    jobs: list[Job] = field(default_factory=list)
    next_event: int = 1
    changed_settings: dict[str, Any] = field(default_factory=dict)
    gentle: dict[str, int] = field(default_factory=dict)  # Cards per hit by player; 0 is no limit.
    put_back: dict[str, int] = field(default_factory=dict)  # Cards to return after an undo.
    give_back: dict[str, str] = field(default_factory=dict)  # Hands to return after an undo.
    blanks: int = 0  # The hits since the last throw, which the odds remember.
    highest_seat_pressed: int = 0  # No wired seat button with a higher number was ever pressed.

    # The journal fills in the rest.
    top_id: int = 0  # The id of the latest entry.
    serial: int = 0  # The number of the latest save.
    journal_id: str = ""
    merged: str = ""  # The last stand-in journal that was merged, so that none is merged twice.
    unknown_fields: dict[str, Any] = field(default_factory=dict)  # Written by a later release.


_JOB_TYPES = get_type_hints(Job)
JOB = Schema(
    Job,
    kind=one_of(get_args(_JOB_TYPES["kind"])),
    cards=INTEGER,
    player=optional(TEXT),
    angle_deg=optional(NUMBER),
    entry_id=optional(INTEGER),
    counts=one_of(get_args(_JOB_TYPES["added_to_hand"])),
    holdable=FLAG,
    until_cards=FLAG,
    presses=optional(FLAG),
    landed=INTEGER,
    pressing=FLAG,
    attributes={"counts": "added_to_hand", "presses": "cards_are_presses"},
    sparse=("landed", "pressing"),
)
TASK = Schema(Task, player=TEXT, hits=INTEGER, cards=INTEGER, until_cards=FLAG)
EARLIER_ROUNDS = Schema(EarlierRounds, entry_id=INTEGER, rounds=INTEGER)
HIGHLIGHTS = Schema(
    Highlights,
    blanks_in_a_row=INTEGER,
    biggest_hit=optional(INTEGER),
    attackers=dict_of(TEXT),
    remarks=dict_of(INTEGER),
)
ENTRY = Schema(
    Entry,
    id=INTEGER,
    game_id=INTEGER,
    serial=INTEGER,
    line=TEXT,
    unix_time_s=NUMBER,
    game=optional(Codec(codec.from_data, codec.to_data)),
    earlier_rounds=EARLIER_ROUNDS.as_list,
    thrown=dict_of(INTEGER),
    dropped=list_of(JOB.as_object, list),
    spilled=INTEGER,
    summary=optional(Codec(Message.from_data, Message.to_data)),
    passed=dict_of(TEXT),
    to_do=list_of(TASK.as_list),
    reopened=FLAG,
    blanks=INTEGER,
    highlights=optional(HIGHLIGHTS.as_list),
    sparse=("to_do", "reopened", "blanks", "highlights"),
)
MACHINE_STATE = Schema(
    MachineState,
    top_id=INTEGER,
    serial=INTEGER,
    journal_id=TEXT,
    seq=INTEGER,
    angle_deg=NUMBER,
    stopped=FLAG,
    fault=optional(one_of(Fault)),
    jobs=list_of(JOB.as_object, list),
    next_event=INTEGER,
    choices=OBJECT,
    gentle=dict_of(INTEGER),
    put_back=dict_of(INTEGER),
    give_back=dict_of(TEXT),
    merged=TEXT,
    blanks=INTEGER,
    highest_seat_pressed=INTEGER,
    attributes={"choices": "changed_settings"},
    sparse=("merged", "gentle", "put_back", "give_back", "blanks", "highest_seat_pressed"),
)


def encode_entry(entry: Entry) -> bytes:
    if entry.not_understood:
        return entry.not_understood.stored
    data = ENTRY.dump(entry)
    if game := data["game"]:
        game["rounds"] = game["rounds"][entry.earlier_rounds.rounds :]
    return frame(data | {"format": FORMAT})


def decode_entry(row: Row, earlier_rounds: list[Data]) -> Entry:
    """Load an entry. A row that cannot be loaded gives an entry with `not_understood` set."""
    data = row.data
    with suppress(*LOAD_ERRORS):
        data = upgraded(data)
        if game := data["game"]:
            data["game"] = game | {"rounds": [*earlier_rounds, *game.get("rounds", ())]}
        return ENTRY.load(data)
    known, entry_id = ENTRY.loadable_fields(data), row.number("id")
    is_free_play = data.get("game", ...) is None
    game = None if is_free_play else codec.GAME.loadable_fields(data.get("game"))
    return Entry(
        entry_id,
        min(row.number("game_id") or entry_id, entry_id),
        known.get("line", ""),
        known.get("unix_time_s", 0),
        None,
        not_understood=NotUnderstood(row.stored, game),
    )


def encode_machine_state(state: MachineState) -> bytes:
    return frame({**MACHINE_STATE.dump(state), **state.unknown_fields, "format": FORMAT})


def decode_machine_state(row: Row | None) -> MachineState:
    """Load the fields that this release understands.

    If the held cards or the fault cannot be loaded, the fault becomes `interrupted`, so that people
    check their hands.
    """
    data = row.data if row else {}
    with suppress(*LOAD_ERRORS):
        data = upgraded(data)
    known = MACHINE_STATE.loadable_fields(data)
    state = MACHINE_STATE.load(known)
    unknown = data.keys() - known.keys() - {"format"}
    if unknown & {"jobs", "fault"}:
        state.fault = Fault.INTERRUPTED
    state.unknown_fields = {name: data[name] for name in unknown - MACHINE_STATE.fields.keys()}
    return state


class RowSource(Protocol):
    """Where stored entries are read from, which is a `Disk`."""

    def entry_before(self, entry_id: int) -> Row | None: ...


def link_to_shared_rounds(entry: Entry, below: Entry | None) -> EarlierRounds:
    """The link to the first rounds of `entry` that are the same in the entry below it."""
    if not (below and below.game and entry.game and below.game_id == entry.game_id):
        return EarlierRounds()
    ours, theirs = entry.game.rounds, below.game.rounds
    rounds = min(len(ours), len(theirs))
    if ours is not theirs:
        rounds = next((n for n in range(rounds) if ours[n] != theirs[n]), rounds)
    further = below.earlier_rounds
    return EarlierRounds(below.id if rounds > further.rounds else further.entry_id, rounds)


def _read_earlier_rounds(row: Row, above: Entry | None, disk: RowSource) -> list[Data]:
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


def read_entry(disk: RowSource, below_id: int, above: Entry | None = None) -> Entry | None:
    row = disk.entry_before(below_id)
    return decode_entry(row, _read_earlier_rounds(row, above, disk)) if row else None


def read_back(disk: RowSource, below_id: int, oldest_id: int, above: Entry | None) -> list[Entry]:
    """The entries from `oldest_id` up to but not including `below_id`, oldest first."""
    entries = []
    while below_id > oldest_id and (above := read_entry(disk, below_id, above)):
        entries.append(above)
        below_id = above.id
    return entries[::-1]


def read_recent(disk: RowSource, state: MachineState, at_least: int = 1) -> list[Entry]:
    """The latest entries, back to the oldest one that still has cards held."""
    oldest_id = oldest_needed(state.jobs, state.top_id + 1 - at_least)
    return read_back(disk, state.top_id + 1, oldest_id, None)


def oldest_needed(jobs: Iterable[Job], entry_id: int) -> int:
    """`entry_id`, or the id of an older entry that one of the jobs throws cards for."""
    return min([entry_id, *(job.entry_id for job in jobs if job.entry_id)])
