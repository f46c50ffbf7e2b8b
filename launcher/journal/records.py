"""What the journal holds. `schema` says how it is stored."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress, count
from operator import is_not
from typing import Any, NamedTuple, get_args, get_type_hints

from launcher.journal.frames import Row, frame, frame_text, to_json
from launcher.journal.upgrades import FORMAT, upgraded
from launcher.machine.jobs import Job, Task
from launcher.machine.rig import Fault
from rules import codec
from rules.codec import GAME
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


class EarlierRounds(NamedTuple):
    """So many of a game's first rounds are stored with that entry, or with those it leads to."""

    entry_id: int = 0
    rounds: int = 0


class NotUnderstood(NamedTuple):
    """A sound row that this release cannot use, and the stored fields of its game that it can."""

    stored: bytes
    game: dict[str, Any] | None


@dataclass
class Entry:
    """One command that changed a game, and the game with that command's cards landed."""

    id: int
    game_id: int  # the entry that began this game
    line: str
    unix_time_s: float
    game: Game | None  # None is free play
    thrown: dict[str, int] = field(default_factory=dict)
    dropped: list[Job] = field(default_factory=list)  # held cards that it made moot
    spilled: int = 0  # cards fired at nobody while it was the latest
    summary: Message | None = None  # what undoing it takes back
    passed: dict[str, str] = field(default_factory=dict)  # hands, from giver to receiver
    to_do: tuple[Task, ...] = ()  # People still owe these after this command.
    reopened: bool = False  # An undo has come back to it from a later game.

    # The journal fills in the rest.
    serial: int = 0  # of the save that wrote it
    earlier_rounds: EarlierRounds = EarlierRounds()  # noqa: RUF009
    not_understood: NotUnderstood | None = None


@dataclass
class MachineState:
    """The machine as of the latest save."""

    seq: int = 0
    angle_deg: float = 0.0
    stopped: bool = False
    fault: str | None = None
    jobs: list[Job] = field(default_factory=list)
    next_event: int = 1
    choices: dict[str, Any] = field(default_factory=dict)  # made at the table, as JSON
    gentle: dict[str, int] = field(default_factory=dict)  # The most cards in one hit by name, or 0.
    put_back: dict[str, int] = field(default_factory=dict)  # Undos have left these two to do.
    give_back: dict[str, str] = field(default_factory=dict)

    # The journal fills in the rest.
    top_id: int = 0
    serial: int = 0
    journal_id: str = ""
    merged: str = ""  # The last stand-in journal that was merged, so that none is merged twice.
    unknown_fields: dict[str, Any] = field(default_factory=dict)


# JOINED: A game's stored JSON, made quickly: a press waits for it before the motor starts.


_FIELDS = [
    (f'{"," if place else ""}"{name}":', kind.dump, name in GAME.sparse)
    for place, (name, (_, kind)) in enumerate(GAME.fields.items())
]
_ROUNDS = list(GAME.fields).index("rounds")


class GameEncoder:
    """Encodes only the fields that differ from the last game's. Being frozen, the rest cannot."""

    def __init__(self) -> None:
        self._values: tuple[object, ...] = (object(),) * len(_FIELDS)
        self._parts = [""] * len(_FIELDS)

    def encode(self, game: Game, first_round: int) -> str:
        """The game with only its rounds from `first_round` on."""
        values = [*GAME.values(game)]
        values[_ROUNDS] = game.rounds[first_round:]
        for place in compress(count(), map(is_not, values, self._values)):
            (label, dump, is_sparse), value = _FIELDS[place], values[place]
            if is_sparse and not value:
                self._parts[place] = ""
                continue
            text = str(value) if type(value) is int else to_json(dump(value) if dump else value)
            self._parts[place] = label + text
        self._values = tuple(values)
        return f"{{{''.join(self._parts)}}}"


# JOINED: The stored form of the journal's rows. A game's is in `rules.codec`.


_JOB_TYPES = get_type_hints(Job)
JOB = Schema(
    Job,
    ("kind", "kind", one_of(get_args(_JOB_TYPES["kind"]))),
    ("cards", "cards", INTEGER),
    ("player", "player", optional(TEXT)),
    ("angle_deg", "angle_deg", optional(NUMBER)),
    ("entry_id", "entry_id", optional(INTEGER)),
    ("counts", "counts", one_of(get_args(_JOB_TYPES["counts"]))),
    ("holdable", "holdable", FLAG),
    ("until_cards", "until_cards", FLAG),
    ("presses", "presses", optional(FLAG)),
    ("landed", "landed", INTEGER),
    ("pressing", "pressing", FLAG),
    sparse=("landed", "pressing"),
)
TASK = Schema(
    Task,
    ("player", "player", TEXT),
    ("hits", "hits", INTEGER),
    ("cards", "cards", INTEGER),
    ("until_cards", "until_cards", FLAG),
)
EARLIER_ROUNDS = Schema(
    EarlierRounds, ("entry_id", "entry_id", INTEGER), ("rounds", "rounds", INTEGER)
)
ENTRY = Schema(
    Entry,
    ("id", "id", INTEGER),
    ("game_id", "game_id", INTEGER),
    ("serial", "serial", INTEGER),
    ("line", "line", TEXT),
    ("unix_time_s", "unix_time_s", NUMBER),
    ("game", "game", optional(Codec(codec.from_data))),  # `encode_entry` dumps it
    ("earlier_rounds", "earlier_rounds", EARLIER_ROUNDS.as_list),
    ("thrown", "thrown", dict_of(INTEGER)),
    ("dropped", "dropped", list_of(JOB.as_object, list)),
    ("spilled", "spilled", INTEGER),
    ("summary", "summary", optional(Codec(Message.from_data, Message.to_data))),
    ("passed", "passed", dict_of(TEXT)),
    ("to_do", "to_do", list_of(TASK.as_list)),
    ("reopened", "reopened", FLAG),
    sparse=("to_do", "reopened"),
)
MACHINE_STATE = Schema(
    MachineState,
    ("top_id", "top_id", INTEGER),
    ("serial", "serial", INTEGER),
    ("journal_id", "journal_id", TEXT),
    ("seq", "seq", INTEGER),
    ("angle_deg", "angle_deg", NUMBER),
    ("stopped", "stopped", FLAG),
    ("fault", "fault", optional(one_of(Fault))),
    ("jobs", "jobs", list_of(JOB.as_object, list)),
    ("next_event", "next_event", INTEGER),
    ("choices", "choices", OBJECT),
    ("gentle", "gentle", dict_of(INTEGER)),
    ("put_back", "put_back", dict_of(INTEGER)),
    ("give_back", "give_back", dict_of(TEXT)),
    ("merged", "merged", TEXT),
    sparse=("merged", "gentle", "put_back", "give_back"),
)


def encode_entry(entry: Entry, games: GameEncoder | None = None) -> bytes:
    if entry.not_understood:
        return entry.not_understood.stored
    text = to_json(ENTRY.dump(entry) | {"game": None, "format": FORMAT})
    if entry.game:
        game = (games or GameEncoder()).encode(entry.game, entry.earlier_rounds.rounds)
        text = text.replace(',"game":null', f',"game":{game}', 1)  # no string holds a bare quote
    return frame_text(text)


def decode_entry(row: Row, earlier_rounds: list[Data]) -> Entry:
    """This never fails: a row that is not understood is an entry that says so."""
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
    """As much as is understood. If held cards or a fault are not, the hands need checking."""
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
