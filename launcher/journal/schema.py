"""The stored form of the journal's rows. A game's is in `rules.codec`."""

from contextlib import suppress
from typing import get_args, get_type_hints

from launcher.journal.frames import Row, frame, frame_text, to_json
from launcher.journal.game_encoder import GameEncoder
from launcher.journal.rows import EarlierRounds, Entry, MachineState, NotUnderstood
from launcher.journal.upgrades import FORMAT, upgraded
from launcher.machine.jobs import Job, Task
from launcher.machine.rig import Fault
from rules import codec
from rules.schema import (
    FLAG,
    NOT_UNDERSTOOD,
    NUMBER,
    OBJECT,
    TEXT,
    WHOLE,
    Codec,
    Data,
    Schema,
    by_name,
    one_of,
    optional,
    several,
)
from rules.wording import Message

_JOB_TYPES = get_type_hints(Job)
JOB = Schema(
    Job,
    ("kind", "kind", one_of(get_args(_JOB_TYPES["kind"]))),
    ("cards", "cards", WHOLE),
    ("player", "player", optional(TEXT)),
    ("angle_deg", "angle_deg", optional(NUMBER)),
    ("entry_id", "entry_id", optional(WHOLE)),
    ("counts", "counts", one_of(get_args(_JOB_TYPES["counts"]))),
    ("holdable", "holdable", FLAG),
    ("until_cards", "until_cards", FLAG),
    ("presses", "presses", optional(FLAG)),
    ("landed", "landed", WHOLE),
    ("pressing", "pressing", FLAG),
    sparse=("landed", "pressing"),
)
TASK = Schema(
    Task,
    ("player", "player", TEXT),
    ("hits", "hits", WHOLE),
    ("cards", "cards", WHOLE),
    ("until_cards", "until_cards", FLAG),
)
EARLIER_ROUNDS = Schema(EarlierRounds, ("entry_id", "entry_id", WHOLE), ("rounds", "rounds", WHOLE))
ENTRY = Schema(
    Entry,
    ("id", "id", WHOLE),
    ("game_id", "game_id", WHOLE),
    ("serial", "serial", WHOLE),
    ("line", "line", TEXT),
    ("unix_time_s", "unix_time_s", NUMBER),
    ("game", "game", optional(Codec(codec.from_data))),  # `encode_entry` dumps it
    ("earlier_rounds", "earlier_rounds", EARLIER_ROUNDS.as_list),
    ("thrown", "thrown", by_name(WHOLE)),
    ("dropped", "dropped", several(JOB.as_object, list)),
    ("spilled", "spilled", WHOLE),
    ("summary", "summary", optional(Codec(Message.from_data, Message.to_data))),
    ("passed", "passed", by_name(TEXT)),
    ("to_do", "to_do", several(TASK.as_list)),
    ("reopened", "reopened", FLAG),
    sparse=("to_do", "reopened"),
)
MACHINE_STATE = Schema(
    MachineState,
    ("top_id", "top_id", WHOLE),
    ("serial", "serial", WHOLE),
    ("journal_id", "journal_id", TEXT),
    ("seq", "seq", WHOLE),
    ("angle_deg", "angle_deg", NUMBER),
    ("stopped", "stopped", FLAG),
    ("fault", "fault", optional(one_of(Fault))),
    ("jobs", "jobs", several(JOB.as_object, list)),
    ("next_event", "next_event", WHOLE),
    ("choices", "choices", OBJECT),
    ("gentle", "gentle", by_name(WHOLE)),
    ("put_back", "put_back", by_name(WHOLE)),
    ("give_back", "give_back", by_name(TEXT)),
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
    with suppress(*NOT_UNDERSTOOD):
        data = upgraded(data)
        if game := data["game"]:
            data["game"] = game | {"rounds": [*earlier_rounds, *game.get("rounds", ())]}
        return ENTRY.load(data)
    known, entry_id = ENTRY.understood_part(data), row.number("id")
    is_free_play = data.get("game", ...) is None
    game = None if is_free_play else codec.GAME.understood_part(data.get("game"))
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
    with suppress(*NOT_UNDERSTOOD):
        data = upgraded(data)
    known = MACHINE_STATE.understood_part(data)
    state = MACHINE_STATE.load(known)
    unknown = data.keys() - known.keys() - {"format"}
    if unknown & {"jobs", "fault"}:
        state.fault = Fault.INTERRUPTED
    state.unknown_fields = {name: data[name] for name in unknown - MACHINE_STATE.fields.keys()}
    return state
