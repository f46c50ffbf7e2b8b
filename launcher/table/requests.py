"""What goes into the table (a request), and what comes out (a result with a snapshot).

A snapshot has revision numbers, by which a later request can say which game, round, turn or entry
it means.
"""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass

from launcher.commands.types import Command
from launcher.config.settings import Settings
from launcher.journal.records import Entry
from launcher.machine.jobs import Job, Task
from launcher.machine.rig import Fault
from launcher.table.by_hand import PendingCardReturns
from launcher.table.event_bus import EventBus, NumberedEvent
from launcher.table.events import Undone
from launcher.table.question_types import OpenQuestion, Option
from rules.events import BaseEvent, Played, RoundStarted
from rules.state import Game
from rules.wording import ENGLISH, Message


@dataclass(frozen=True)
class Revisions:
    """The `seq` at which each of these last changed. The API calls them `marks`."""

    game: int = 0
    round: int = 0
    turn: int = 0
    entry: int = 0


class RevisionTracker:
    """Tracks the revisions. Only `current` notices changes, so call it after each command."""

    def __init__(self, bus: EventBus) -> None:
        self._bus, self._rounds, self._turns = bus, 0, 0
        self._seen: tuple[object, ...] = (object(),) * 4
        self._revisions = Revisions()
        bus.on_event.append(self._on_event)

    def _on_event(self, event: BaseEvent) -> None:
        """Count the events that begin a new round or turn even if the game looks the same."""
        self._rounds += isinstance(event, RoundStarted)
        self._turns += isinstance(event, Played | Undone)

    def current(self, top: Entry | None) -> Revisions:
        game, game_id = top and top.game, top and top.game_id
        this_round = game and (game_id, self._rounds, len(game.rounds), game.phase == "score")
        this_turn = game and (
            (this_round, self._turns, game.phase, game.turn, game.step),
            (game.top, game.color, game.penalties, game.stack),
        )
        now = (game_id, this_round, this_turn, top and top.id)
        if now != self._seen:
            each = zip(now, self._seen, astuple(self._revisions), strict=True)
            self._revisions = Revisions(
                *(n if new == old else self._bus.seq for new, old, n in each)
            )
            self._seen = now
        return self._revisions


@dataclass(frozen=True)
class LastCommand:
    """The latest command that was accepted, with its events so far."""

    seq: int
    line: str
    events: tuple[NumberedEvent, ...]


@dataclass(frozen=True)
class Undoable:
    """What `undo` would take back: the entry's id, the command's line, and a description of it."""

    id: int
    line: str
    what: Message


@dataclass(frozen=True)
class HostStatus:
    """The state of the computer that the table runs on. The defaults are for one with no daemon."""

    has_daemon: bool = False
    can_switch_off: bool = False
    switching_off: bool = False
    under_voltage: bool = False
    has_audience: bool = True  # Announcements reach a speaker, an open page or a program.
    page_address: Callable[[], str] = str
    voice_problem: Message | None = None  # Why the voice cannot be heard.


@dataclass(frozen=True)
class Snapshot:
    """The table at one moment. Nothing in it changes, so any thread may read it."""

    seq: int
    last_event: int  # This is the number of the latest event.
    marks: Revisions
    settings: Settings
    game: Game | None
    lineup: Game | None  # This is the current game, or else the last one.
    card_returns: PendingCardReturns
    to_do: tuple[Task, ...]
    fault: Fault | None
    fault_persists: bool
    advice: Message | None
    held: tuple[Job, ...]
    by_hand: bool  # The held cards cannot be thrown, and must be drawn by hand.
    busy: bool
    angle_deg: float | None
    facing: str | None
    undoable: Undoable | None
    last: LastCommand | None
    warnings: tuple[Message, ...]
    question: OpenQuestion | None
    camera: str | None  # This is one of `camera_health.HEALTHS`.
    host: HostStatus
    simulator: object  # On mock pins, this is the simulator's own view of the toy.
    phone_seats: frozenset[str]  # These players use a phone as their seat button.
    everybody_has_a_button: bool
    round_had_a_hit: bool  # A hit that was undone counts too.

    def has_button(self, player: str) -> bool:
        """Whether the settings list a seat button for this player, or they use a phone as one."""
        game, listed = self.game, len(self.settings.pins.seats)
        return game is not None and (
            game.seats[player].button <= listed or player in self.phone_seats
        )

    def player_options(self, players: Iterable[str]) -> tuple[Option, ...]:
        """The answers to "who?", each with the player's own button if they have one."""
        assert self.game
        seats = self.game.seats
        return tuple(
            Option(name, name, seats[name].button if self.has_button(name) else None)
            for name in players
        )


@dataclass(frozen=True)
class CommandRequest:
    """A command, and how it arrived."""

    command: Command
    line: str
    language: str = ENGLISH  # Cards may be typed in this language.
    seq: int | None = None  # The sender saw the state with this `seq`.
    applies: Callable[[Snapshot], bool] | None = None  # The command is stale unless this holds.
    button: int | None = None  # This real button sent it.
    english_first: bool = False  # Nobody asked for `language`, so English words are tried first.
    exact_names: bool = False  # Nobody typed the names, so "R&B" is one player.
    waits_for_throw: bool = False  # This press is queued during a throw, and not refused.


@dataclass(frozen=True)
class Refused:
    """Why a command changed nothing."""

    code: str
    message: Message | str


@dataclass(frozen=True)
class CommandResult:
    """The outcome of a command."""

    state: Snapshot
    events: tuple[NumberedEvent, ...] = ()
    refused: Refused | None = None
    unfinished: bool = False  # A fault kept some of its cards from being thrown.
