"""The journal's rows, and their stored form. Fields are only ever added, with defaults."""

from dataclasses import dataclass, field
from typing import Literal

from launcher.journal.frames import DamagedRowError, Row, frame
from rules import codec
from rules.state import Game


@dataclass
class Job:
    """Cards that have been decided and have not yet left the Launcher."""

    kind: Literal["hit", "throw"]
    cards: int
    player: str | None = None
    angle_deg: float | None = None
    entry_id: int | None = None
    counts: Literal["all", "extra", "none"] = "none"  # which of its cards add to the hand
    holdable: bool = True
    until_cards: bool = False
    presses: bool | None = None  # its one card stands for a press of the toy; None if not stored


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
    serial: int = 0  # of the save that wrote it


@dataclass
class MachineState:
    """The machine as of the latest save."""

    top_id: int = 0
    seq: int = 0
    angle_deg: float = 0.0
    stopped: bool = False
    fault: str | None = None
    jobs: list[Job] = field(default_factory=list)
    serial: int = 0
    journal_id: str = ""


def encode(row: Entry | MachineState) -> bytes:
    data = vars(row)
    if isinstance(row, Entry) and row.game:
        data = data | {"game": codec.to_data(row.game)}
    return frame(data)


def decode_machine_state(row: Row | None) -> MachineState:
    if row is None:
        return MachineState()
    try:
        state = MachineState(**row.data)
        state.jobs = [Job(**job) for job in row.data["jobs"]]
        return state
    except (KeyError, TypeError, ValueError) as error:
        raise DamagedRowError("a row cannot be read") from error


def decode_entry(row: Row) -> Entry:
    data = dict(row.data)
    try:
        data["game"] = data["game"] and codec.from_data(data["game"])
        data["dropped"] = [Job(**job) for job in data["dropped"]]
        return Entry(**data)
    except (KeyError, TypeError, ValueError) as error:
        raise DamagedRowError("a row cannot be read") from error
