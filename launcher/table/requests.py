"""What goes into the table, and what comes out of it."""

from collections.abc import Callable
from typing import NamedTuple

from launcher.commands.types import Command
from launcher.config.settings import Settings
from launcher.host import HostStatus
from launcher.machine.jobs import Job, Task
from launcher.machine.rig import Fault
from launcher.table.chores import PendingCardReturns
from launcher.table.event_bus import NumberedEvent
from launcher.table.question import OpenQuestion
from launcher.table.revisions import Revisions
from rules.state import Game
from rules.value import Value
from rules.wording import ENGLISH, Message


class LastCommand(NamedTuple):
    """The latest command that was accepted, with its events so far."""

    seq: int
    line: str
    events: tuple[NumberedEvent, ...]


class Undoable(NamedTuple):
    """What `undo` would take back."""

    line: str
    what: Message


class Snapshot(Value):
    """The table at one moment. Nothing in it changes, so any thread may read it."""

    seq: int
    last_event: int  # the number of the latest
    marks: Revisions
    settings: Settings  # with what has been chosen at the table
    game: Game | None
    lineup: Game | None  # the game that is on, or else the last one
    chores: PendingCardReturns
    to_do: tuple[Task, ...]
    fault: Fault | None
    fault_persists: bool
    advice: Message | None
    held: tuple[Job, ...]
    by_hand: bool
    busy: bool
    angle_deg: float | None
    facing: str | None
    undoable: Undoable | None
    last: LastCommand | None
    warnings: tuple[Message, ...]
    question: OpenQuestion | None
    camera: str | None  # its health
    computer: HostStatus
    surroundings: object  # whatever the table was given to look at, such as a simulator


class CommandRequest(NamedTuple):
    """A command, and how it came."""

    command: Command
    line: str
    language: str = ENGLISH  # that its cards may be typed in
    seq: int | None = None  # of the state that its sender saw
    applies: Callable[[Snapshot], bool] | None = None  # whether it still means what it meant
    button: int | None = None  # the real button that was pressed
    english_first: bool = False  # nobody asked for `language`, so English keeps its meaning
    exact_names: bool = False  # nobody typed them, so "R&B" is one player
    # Handed the result's state, by any thread, while only the disk is still awaited.
    meanwhile: Callable[[Snapshot], object] = lambda state: None


class Refused(NamedTuple):
    """Why a command changed nothing."""

    code: str
    message: Message | str


class CommandResult(Value):
    """What a command came to."""

    state: Snapshot
    events: tuple[NumberedEvent, ...] = ()
    refused: Refused | None = None
    unfinished: bool = False  # its own cards were not all thrown
