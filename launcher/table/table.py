"""The table: the one path that every command takes, from a button, a shell, a phone or a bot."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any, TypeVar

from launcher.commands.types import Command
from launcher.config.overrides import SettingsOverrides
from launcher.config.settings import Settings
from launcher.journal.journal import Journal
from launcher.journal.records import MachineState
from launcher.limits import MAX_WAITING_COMMANDS
from launcher.machine.jobs import Job
from launcher.machine.machine import Machine
from launcher.machine.rig import Fault
from launcher.table.by_hand import PendingCardReturns
from launcher.table.camera_health import CameraHealth
from launcher.table.event_bus import EventBus, NumberedEvent
from launcher.table.events import ButtonRefused, FaultBegun, FaultCleared
from launcher.table.planning import Planner
from launcher.table.questions import Questions
from launcher.table.remarks import RemarkFinder
from launcher.table.requests import (
    CommandRequest,
    CommandResult,
    HostStatus,
    LastCommand,
    Refused,
    RevisionTracker,
    Snapshot,
)
from launcher.table.seats import PhoneSeats, Seating, WiredSeats, owner_of_button
from launcher.table.sighted_card import SightedCard
from launcher.table.throw_queue import Cause, ThrowQueue
from launcher.table.undo_history import UndoHistory
from rules.events import BaseEvent
from rules.refusal import Refusal, refusal
from rules.state import Game
from rules.wording import Message

C = TypeVar("C", bound=Command)

# This is added to the stored event number, so that none is reused after a kill or a full disk.
RESERVED_EVENTS = 100_000


@dataclass(frozen=True)
class Work:
    """What the machine must do for a queued command that has been accepted."""

    jobs: Sequence[Job] = ()
    cause: Cause = Cause.COMMAND
    aim: tuple[str | None, float] | None = None  # The player and the angle to turn to.
    then_face_next_player: bool = False  # Afterwards it turns to whoever is on turn.


QueuedHandler = Callable[[C, CommandRequest], Awaitable[Work | None]]
"""A handler that raises `Refusal` before changing anything, or returns the machine's work."""

ImmediateHandler = Callable[[C, CommandRequest], Awaitable[CommandResult]]


class Table:
    """The controller that joins the rules, the journal and the machine. Use it on its loop.

    It knows no command itself: handlers register with `add_queued` and `add_immediate`.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        overrides: SettingsOverrides,
        machine: Machine,
        journal: Journal,
        rng: Random,
        view_simulator: Callable[[], object] | None = None,
    ) -> None:
        stored = journal.machine_state
        machine.stopped = stored.stopped
        self.machine, self.journal, self.overrides = machine, journal, overrides
        self.rng, self.host_status = rng, HostStatus()
        self.bus = bus = EventBus(loop, stored.seq, stored.next_event)
        self.history = history = UndoHistory(journal, self.settings)
        self.planner = Planner(overrides, history, rng)
        self.queue = ThrowQueue(machine, overrides, history, self.planner, bus)
        self.seating = Seating(machine, overrides, history, self.queue, bus)
        self.questions = Questions(loop, bus, has_buttons=self.settings.has_wires)
        self.camera = CameraHealth(loop, bus, history)
        self.sighted_card = SightedCard(loop, history)
        self.phone_seats = PhoneSeats(loop, bus)
        self.wired_seats = WiredSeats(
            self.settings, bus, stored.highest_seat_pressed, is_simulated=bool(view_simulator)
        )
        self._view_simulator = view_simulator
        self._handlers: dict[type[Command], ImmediateHandler[Any]] = {}
        self._revisions = RevisionTracker(bus)
        self._card_returns = PendingCardReturns(stored.put_back, stored.give_back)
        self._command_lock = asyncio.Lock()
        self._waiting = 0
        # This filter is set during set-up, when people's hands are near the Launcher. A queued
        # command is refused unless the filter returns true for it.
        self.only_for: Callable[[CommandRequest], bool] | None = None
        self._last: tuple[int, str, list[NumberedEvent]] | None = None
        self._fault_and_heading = machine.fault, machine.heading_deg
        self._fault_event: NumberedEvent | None = None
        bus.on_event.append(self._track_card_returns)

        history.stop_counting_if_needed()
        self._restore_held_cards(stored)
        self._remarks = RemarkFinder(bus, history, self.queue, stored.jobs)
        has_moved = self.seating.apply_calibration()
        if has_moved or [*self.queue.jobs] != stored.jobs or self.queue.halted_by != stored.fault:
            bus.changed_without_saving(is_move=True)
        self._on_change()
        bus.on_change.append(self._on_change)
        self.queue.before_motor = self._report_and_save
        self._first_sync = loop.create_task(journal.sync())  # asyncio holds tasks only weakly.
        journal.on_warnings = bus.changed_without_saving
        journal.on_readable = self._merge_stored_games

    @property
    def game(self) -> Game | None:
        return self.history.game

    @property
    def settings(self) -> Settings:
        return self.overrides.settings

    @property
    def busy(self) -> bool:
        return self.queue.busy

    @property
    def everybody_has_a_button(self) -> bool:
        """Whether every player is known to have a seat button, wired or on a phone."""
        game, phones, fitted = self.game, self.phone_seats.players, self.wired_seats.fitted
        return game is not None and all(
            name in phones or game.seats[name].button <= fitted for name in game.players
        )

    def add_queued(self, kind: type[C], handler: QueuedHandler[C]) -> None:
        """Register a command that always goes through `run_queued`."""
        self._handlers[kind] = partial(self.run_queued, handler)

    def add_immediate(self, kind: type[C], handler: ImmediateHandler[C]) -> None:
        """Register a command that runs at once, even during a throw, and makes its own result."""
        self._handlers[kind] = handler

    async def run(self, request: CommandRequest) -> CommandResult:
        """Run a command. A queued one returns once its throws are over and it is on the disk."""
        try:
            return await self._handlers[type(request.command)](request.command, request)
        except Refusal as error:
            return self.refuse(request, error)

    async def run_queued(
        self, handler: QueuedHandler[C], command: C, request: CommandRequest
    ) -> CommandResult:
        """Wait for earlier commands, run the handler and the machine, and save the outcome."""
        if self._waiting >= MAX_WAITING_COMMANDS:
            raise refusal("busy.queue")
        in_mid_throw = self.busy
        self._waiting += 1
        try:
            async with self._command_lock:
                self.require_current(request, in_mid_throw=in_mid_throw)
                if self.host_status.switching_off:
                    raise refusal("switching-off")
                if self.only_for and not self.only_for(request):
                    raise refusal("busy.setup")
                with self.bus.recording(dialogue=False) as events:
                    work = await handler(command, request)
                    self._last = self.bus.seq + 1, request.line, events
                    finished = await self._move_machine(work or Work(), request)
                result = CommandResult(self.snapshot(), tuple(events), unfinished=not finished)
        finally:
            self._waiting -= 1
        return await self._once_saved(result)

    def refuse(self, request: CommandRequest, error: Refusal) -> CommandResult:
        """The result of a refused command. A refused button is announced, as it has no screen."""
        refused = Refused(str(error.code), error.message)
        if request.button is not None and isinstance(error.message, Message):
            owner = owner_of_button(self.game, request.button)
            event = ButtonRefused(request.button, owner, refused.code, error.message)
            self.bus.emit(event, dialogue=True)
        return CommandResult(self.snapshot(), refused=refused)

    def require_current(self, request: CommandRequest, *, in_mid_throw: bool) -> None:
        """Refuse a command as stale if the table is no longer as its sender saw it."""
        self.bus.require_fresh(request.seq, in_mid_throw=in_mid_throw)
        if request.applies and not request.applies(self.snapshot()):
            raise refusal("stale")

    def record_immediate(
        self, request: CommandRequest
    ) -> AbstractContextManager[list[NumberedEvent]]:
        """For an immediate command: refuse it if it is stale, and otherwise collect its events."""
        self.require_current(request, in_mid_throw=self.busy)
        return self.bus.recording()

    async def result_with_fault(self, first_event: int) -> CommandResult:
        """Wait for the disk, and return a result with any fault event since `first_event`."""
        fault_event = self._fault_event
        self.bus.publish()
        events = (fault_event,) if fault_event and fault_event.n >= first_event else ()
        return await self._once_saved(CommandResult(self.snapshot(), events))

    def snapshot(self) -> Snapshot:
        queue, last = self.queue, self._last
        return Snapshot(
            seq=self.bus.seq,
            last_event=self.bus.next_event - 1,
            marks=self._revisions.current(self.journal.top),
            settings=self.settings,
            game=self.game,
            lineup=self.history.lineup,
            card_returns=self._card_returns,
            to_do=self.history.to_do,
            fault=queue.fault,
            fault_persists=self.machine.fault is not None,
            advice=queue.advice(),
            held=queue.held,
            by_hand=queue.manual_draw_reason is not None,
            busy=queue.busy,
            angle_deg=self.seating.heading_deg,
            facing=self.seating.facing(),
            undoable=self.history.undoable,
            last=LastCommand(last[0], last[1], tuple(last[2])) if last else None,
            warnings=tuple(self.journal.warnings),
            question=self.questions.open,
            camera=self.camera.health,
            host=self.host_status,
            simulator=self._view_simulator and self._view_simulator(),
            phone_seats=self.phone_seats.players,
            everybody_has_a_button=self.everybody_has_a_button,
            round_had_a_hit="hit" in self.history.highlights.remarks,
        )

    def machine_changed(self) -> None:
        """Take note if the machine has a new fault or a new heading."""
        if (self.machine.fault, self.machine.heading_deg) != self._fault_and_heading:
            self.bus.changed(is_move=not self.busy or self.machine.fault is not None)

    def reserved(self) -> asyncio.Lock:
        """A context that waits for the command under way, and keeps later queued ones waiting."""
        return self._command_lock

    def close(self) -> None:
        self._save(reserved_events=0)

    async def _move_machine(self, work: Work, request: CommandRequest) -> bool:
        """Do the work, and return whether all of its cards were thrown."""
        finished, by_button = True, request.button is not None
        try:
            if work.aim:
                await self.queue.aim(*work.aim)
            elif work.jobs:
                cause = Cause.BUTTON if by_button else work.cause
                finished = await self.queue.run(work.jobs, cause)
            if work.then_face_next_player:
                self.seating.face_next_player(warn=not by_button)
        finally:
            self.bus.changed(is_move=not work.jobs)
        return finished

    async def _once_saved(self, result: CommandResult) -> CommandResult:
        await self.journal.sync()
        has_new_warnings = tuple(self.journal.warnings) != result.state.warnings
        return replace(result, state=self.snapshot()) if has_new_warnings else result

    async def _merge_stored_games(self) -> None:
        """Load the stored games once a journal that was unreadable at start-up can be read."""
        async with self._command_lock:
            if await self.journal.merge():
                stored = self.journal.machine_state
                self.machine.stopped |= stored.stopped
                self.history.reload()
                self.wired_seats.highest_pressed = stored.highest_seat_pressed
                self.overrides.load(stored.changed_settings)
                self._card_returns = PendingCardReturns(stored.put_back, stored.give_back)
                self._restore_held_cards(stored)
                self.seating.apply_calibration()
                self.bus.changed()

    def _restore_held_cards(self, stored: MachineState) -> None:
        held = [self.history.upgrade_format_1_deal(job) for job in stored.jobs]
        self.queue.restore(held, Fault(stored.fault) if stored.fault else None)

    def _track_card_returns(self, event: BaseEvent) -> None:
        self._card_returns = self._card_returns.after(event)

    def _on_change(self) -> None:
        self._fault_and_heading = self.machine.fault, self.machine.heading_deg
        self._report_and_save()

    def _report_and_save(self) -> None:
        self._report_fault()
        self._save()
        self.questions.close_if_outdated(self.snapshot)

    def _report_fault(self) -> None:
        """Emit an event if the fault is not the one that was last reported."""
        fault, reported = self.queue.fault, self._fault_event and self._fault_event.event
        if fault != (reported.fault if isinstance(reported, FaultBegun) else None):
            advice = self.queue.advice()
            event = FaultBegun(fault, advice) if fault and advice else FaultCleared()
            self._fault_event = self.bus.emit(event)

    def _save(self, reserved_events: int = RESERVED_EVENTS) -> None:
        self.journal.save(
            MachineState(
                seq=self.bus.seq,
                angle_deg=self.machine.heading_deg,
                stopped=self.machine.stopped,
                fault=self.queue.halted_by,
                jobs=list(self.queue.jobs),
                next_event=self.bus.next_event + reserved_events,
                changed_settings=self.overrides.stored,
                gentle=dict(self.history.limits),
                blanks=self.history.blanks,
                highest_seat_pressed=self.wired_seats.highest_pressed,
                put_back=dict(self._card_returns.put_back),
                give_back=dict(self._card_returns.give_back),
            )
        )
