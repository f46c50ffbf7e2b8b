"""What the journal holds. `schema` says how it is stored."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from launcher.machine.jobs import Job, Task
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
