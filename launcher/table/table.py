"""The one path that every command takes, from a button, a shell, a phone or a bot."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from random import Random

from launcher.commands.types import (
    Admit,
    Aim,
    MakeMove,
    QuestionCommand,
    Resume,
    Status,
    Stop,
    Undo,
    Wait,
)
from launcher.config.overrides import SettingsOverrides
from launcher.config.settings import Settings
from launcher.host import Host
from launcher.journal.journal import Journal
from launcher.journal.rows import MachineState
from launcher.limits import MAX_WAITING_COMMANDS
from launcher.machine.jobs import Job
from launcher.machine.machine import Machine
from launcher.machine.rig import Fault
from launcher.pairing import Pairing
from launcher.table.camera_health import CameraHealth
from launcher.table.chores import PendingCardReturns
from launcher.table.client_questions import carry_out
from launcher.table.decisions import Decisions
from launcher.table.event_bus import EventBus, NumberedEvent
from launcher.table.events import ButtonRefused, FaultBegun, FaultCleared
from launcher.table.planning import Planner
from launcher.table.questions import Questions
from launcher.table.requests import CommandRequest, CommandResult, LastCommand, Refused, Snapshot
from launcher.table.revisions import RevisionTracker
from launcher.table.seats import owner_of_button
from launcher.table.throw_queue import Cause, ThrowQueue
from launcher.table.undo_history import UndoHistory
from rules.common_moves import Press
from rules.effects import Hit
from rules.event import Event
from rules.odds import Odds
from rules.refusal import Refusal, refusal
from rules.state import Game
from rules.wording import Message

# The stored number runs this far ahead, so that none is used again after a kill or a full disk.
RESERVED_EVENTS = 100_000


class Table:
    """Where rules, journal and dealer meet, on the loop.

    Commands that decide something run one at a time; the rest never wait.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        settings: Settings,
        machine: Machine,
        journal: Journal,
        chance: Random,
        surroundings: Callable[[], object] = lambda: None,
    ) -> None:
        self._surroundings = surroundings
        self.machine, self.journal = machine, journal
        stored = journal.machine_state
        machine.stopped = stored.stopped
        self.feed = EventBus(loop, stored.seq, stored.next_event)
        self._record = UndoHistory(journal, can_limit=not settings.toy_picks_count)
        self._choices = SettingsOverrides(settings, stored.choices)
        odds = Odds(self.settings.odds, chance)
        self._marker, self._chores = (
            RevisionTracker(),
            PendingCardReturns(stored.put_back, stored.give_back),
        )
        self.questions = Questions(
            loop, self.feed, lambda: self.changed(moved=False), has_buttons=settings.has_wires
        )
        self.camera = CameraHealth(
            loop, self.feed, self.questions, lambda: self.game, lambda: self.changed(moved=False)
        )
        self.computer = Host(
            loop,
            self.feed,
            lambda: self.changed(moved=False),
            lambda: self.questions.review(self.snapshot),
        )
        self.door = Pairing(loop.time)
        self._planner = planner = Planner(settings, odds)
        self._dealer = dealer = ThrowQueue(
            machine,
            settings,
            odds,
            self._tell,
            self._on_cards,
            lambda player: planner.hits(Hit(player), player, None, None, self.game)[0].cards,
            self._record.add_tasks,
            self._record_queue,
        )
        self._decisions = Decisions(
            self._choices, self._record, machine, dealer, planner, self.computer, chance, self._tell
        )
        self._one_at_a_time = asyncio.Lock()
        self._waiting = 0
        self._events: list[NumberedEvent] | None = None  # of the command that is under way
        self._last: tuple[int, str, list[NumberedEvent]] | None = None
        self._machine_seen = self._machine_now()
        self._after_last_stop = 0
        self._fault_told: NumberedEvent | None = None
        held = list(map(self._record.counting_on_arrival, stored.jobs))
        dealer.restore(held, Fault(stored.fault) if stored.fault else None)
        has_moved = self._decisions.follow_calibration()
        if has_moved or list(dealer.jobs) != stored.jobs or dealer.halted_by != stored.fault:
            self.feed.changed(moved=True)
        self._tell_of_fault()
        self._save()
        self._reserving = loop.create_task(journal.sync())
        journal.on_warnings = lambda: self.feed.changed(moved=False)
        journal.on_readable = self._merge_stored_games

    @property
    def game(self) -> Game | None:
        return self._record.game

    @property
    def settings(self) -> Settings:
        return self._choices.settings

    @property
    def busy(self) -> bool:
        return self._dealer.busy

    def snapshot(self) -> Snapshot:
        dealer, machine, last = self._dealer, self.machine, self._last
        return Snapshot(
            seq=self.feed.seq,
            last_event=self.feed.next_event - 1,
            marks=self._marker.marks(self.journal.top, self.feed.seq),
            settings=self.settings,
            game=self.game,
            lineup=self._record.lineup,
            chores=self._chores,
            to_do=self._record.to_do,
            fault=dealer.fault,
            fault_persists=machine.fault is not None,
            advice=self._decisions.advice(),
            held=dealer.held,
            by_hand=dealer.needs_hands is not None,
            busy=dealer.busy,
            angle_deg=machine.heading_deg if machine.can_rotate else None,
            facing=self._decisions.facing(),
            undoable=self._record.undoable,
            last=LastCommand(last[0], last[1], tuple(last[2])) if last else None,
            warnings=tuple(self.journal.warnings),
            question=self.questions.open,
            camera=self.camera.health,
            computer=self.computer.state,
            surroundings=self._surroundings(),
        )

    async def run(self, request: CommandRequest) -> CommandResult:
        """Return once the command's throws are over and it is on the disk."""
        match request.command:
            case Status():
                return CommandResult(self.snapshot())
            case Wait(seconds):
                await asyncio.sleep(seconds)
                return await self.acknowledge(self.feed.next_event)
            case Stop():
                self.machine.stop()
                self.questions.cancel()
                self.machine.obstacle_changed()  # so that the result shows it
                # The server stops the machine ahead of this, so its event may be out already.
                first_event, self._after_last_stop = self._after_last_stop, self.feed.next_event
                return await self.acknowledge(first_event)
        try:
            if isinstance(request.command, QuestionCommand | Admit):
                return self._at_once(request.command, request)
            result = await self._in_its_turn(request)
            return await self._once_saved(result, partial(request.meanwhile, result.state))
        except Refusal as error:
            return self.refuse(request, error)

    def refuse(self, request: CommandRequest, error: Refusal) -> CommandResult:
        refused = Refused(str(error.code), error.message)
        if request.button is not None and isinstance(error.message, Message):
            owner = owner_of_button(self.game, request.button)
            self.feed.add(ButtonRefused(request.button, owner, refused.code, error.message))
        return CommandResult(self.snapshot(), refused=refused)

    async def acknowledge(self, first_event: int) -> CommandResult:
        """The result of something done to the machine from outside the queue, as a stop is."""
        told = self._fault_told
        self.feed.publish()
        events = (told,) if told and told.n >= first_event else ()
        return await self._once_saved(CommandResult(self.snapshot(), events))

    def machine_changed(self) -> None:
        if self._machine_now() != self._machine_seen:
            self.changed(moved=not self._dealer.busy or self.machine.fault is not None)

    def changed(self, *, moved: bool = True) -> None:
        self._machine_seen = self._machine_now()
        self._tell_of_fault()
        self.feed.changed(moved=moved)
        self._save()
        self.questions.review(self.snapshot)

    @asynccontextmanager
    async def reserved(self) -> AsyncIterator[None]:
        """Wait for the command under way, and keep later ones waiting. `stop` still works."""
        async with self._one_at_a_time:
            yield

    def close(self) -> None:
        self._save(reserved_events=0)

    async def _merge_stored_games(self) -> None:
        """The journal could not be read at start-up, and now it can."""
        async with self._one_at_a_time:
            if await self.journal.merge():
                stored = self.journal.machine_state
                self.machine.stopped |= stored.stopped
                self._record.reload()
                self._choices.load(stored.choices)
                self._planner.use_odds(self.settings.odds)
                self._chores = PendingCardReturns(stored.put_back, stored.give_back)
                held = list(map(self._record.counting_on_arrival, stored.jobs))
                self._dealer.restore(held, Fault(stored.fault) if stored.fault else None)
                self._decisions.follow_calibration()
                self.changed()

    def _at_once(self, command: QuestionCommand | Admit, request: CommandRequest) -> CommandResult:
        self.require_meant(request, in_mid_throw=self.busy)
        with self.feed.recording() as events:
            if isinstance(command, Admit):
                self.door.admit_typed(command.code)
                self.questions.announce(Message("door.admitted"))
            else:
                carry_out(command, self.questions, self.snapshot())
        return CommandResult(self.snapshot(), tuple(events))

    def require_meant(self, request: CommandRequest, *, in_mid_throw: bool) -> None:
        self.feed.require_fresh(request.seq, in_mid_throw=in_mid_throw)
        if request.applies and not request.applies(self.snapshot()):
            raise refusal("stale")

    async def _in_its_turn(self, request: CommandRequest) -> CommandResult:
        command, dealer = request.command, self._dealer
        in_mid_throw, stops = dealer.busy, self.machine.stops
        resumes = isinstance(command, Resume)
        # Neither may be saved up, to restart a throw that meets a fault later.
        if in_mid_throw and (_is_move(command, Press) or (resumes and not dealer.fault)):
            raise refusal("busy")
        if self._waiting >= MAX_WAITING_COMMANDS:
            raise refusal("busy.queue")
        self._waiting += 1
        try:
            async with self._one_at_a_time:
                if isinstance(command, Undo):
                    await self.journal.prepare_pop()
                self.require_meant(request, in_mid_throw=in_mid_throw)
                if self.computer.state.switching_off:
                    raise refusal("switching-off")
                if resumes and self.machine.stops != stops:
                    raise refusal("stopped.again")
                events = self._events = []
                try:
                    finished = await self._carry_out(request, events)
                finally:
                    self._events = None
                    self.feed.publish()
                return CommandResult(self.snapshot(), tuple(events), unfinished=not finished)
        finally:
            self._waiting -= 1

    async def _carry_out(self, request: CommandRequest, events: list[NumberedEvent]) -> bool:
        """Decide, record, throw. Say whether all of the command's own cards were thrown."""
        command, by_button = request.command, request.button is not None
        was_held = bool(self._dealer.held)
        aim = self._decisions.where_to_aim(command) if isinstance(command, Aim) else None
        jobs = [] if aim else self._decisions.decide(request)
        self._last = self.feed.seq + 1, request.line, events
        finished = True
        try:
            if aim:
                await self._dealer.aim(*aim)
            elif jobs:
                cause = Cause.COMMAND
                if by_button:
                    cause = Cause.BUTTON
                elif isinstance(command, Resume) or _is_move(command, Press):
                    cause = Cause.RESUME if was_held else Cause.PRESS
                self._dealer.accept(jobs)
                self._before_the_motor()
                finished = await self._dealer.work(cause, first=self.journal.recorded)
            if not (command.kind if isinstance(command, MakeMove) else command).keeps_aim:
                self._face_whoever_is_next(warn=not by_button)
        finally:
            self.changed(moved=not jobs)
        return finished

    def _before_the_motor(self) -> None:
        """As `changed`, less whatever can wait for the first card."""
        if self._fault_told and isinstance(self._fault_told.event, FaultBegun):
            self._tell_of_fault()
        self.feed.changed(moved=True)
        self._save()

    async def _record_queue(self) -> None:
        self._save()
        await self.journal.recorded()

    async def _once_saved(
        self, result: CommandResult, meanwhile: Callable[[], object] = lambda: None
    ) -> CommandResult:
        await self.journal.sync(meanwhile)
        has_disk_news = tuple(self.journal.warnings) != result.state.warnings
        return replace(result, state=self.snapshot()) if has_disk_news else result

    def _face_whoever_is_next(self, *, warn: bool) -> None:
        game = self.game
        if game and game.on_button and self.settings.turntable.follow and not self._dealer.fault:
            self.machine.aim_soon(game.seats[game.on_button].angle_deg, warn=warn)

    def _on_cards(self, job: Job, cards: int, extra: int) -> None:
        self._record.credit(job, cards, extra)
        if self._dealer.busy:
            self.changed(moved=False)

    def _tell(self, event: Event) -> NumberedEvent:
        numbered = self.feed.add(event)
        self._marker.hear(event)
        self._chores = self._chores.after(event)
        if self._events is not None:
            self._events.append(numbered)
        return numbered

    def _tell_of_fault(self) -> None:
        fault, told = self._dealer.fault, self._fault_told and self._fault_told.event
        if fault != (told.fault if isinstance(told, FaultBegun) else None):
            advice = self._decisions.advice()
            event = FaultBegun(fault, advice) if fault and advice else FaultCleared()
            self._fault_told = self._tell(event)

    def _machine_now(self) -> tuple[object, ...]:
        return self.machine.fault, self.machine.heading_deg

    def _save(self, reserved_events: int = RESERVED_EVENTS) -> None:
        self.journal.save(
            MachineState(
                seq=self.feed.seq,
                angle_deg=self.machine.heading_deg,
                stopped=self.machine.stopped,
                fault=self._dealer.halted_by,
                jobs=list(self._dealer.jobs),
                next_event=self.feed.next_event + reserved_events,
                choices=self._choices.stored,
                gentle=dict(self._record.limits),
                put_back=dict(self._chores.put_back),
                give_back=dict(self._chores.give_back),
            )
        )


def _is_move(command: object, kind: type) -> bool:
    return isinstance(command, MakeMove) and command.kind is kind
