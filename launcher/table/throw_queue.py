"""The queue of throws, which runs jobs on the machine.

After a fault, the unfinished jobs are "held": they stay in the queue until a command releases them.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto

from launcher.config.overrides import SettingsOverrides
from launcher.config.settings import Settings
from launcher.machine.jobs import Job
from launcher.machine.machine import Machine
from launcher.machine.rig import Fault
from launcher.table import events
from launcher.table.advice import advice
from launcher.table.by_hand import as_task, instructions, is_for_people, merged, with_tasks
from launcher.table.event_bus import EventBus
from launcher.table.planning import Planner
from launcher.table.undo_history import UndoHistory
from rules.effects import Hit
from rules.engine.gentle import most_cards
from rules.engine.seating import same_person
from rules.refusal import Refusal
from rules.state import Game
from rules.wording import Message

NEED_A_RESUME = (Fault.NO_CARDS, Fault.INTERRUPTED)  # These faults remain with no cards held.
_MANUAL_DRAW_FAULTS = (Fault.OUT_OF_REACH, Fault.NOT_EXACT)


class Cause(Enum):
    """What asked for the jobs.

    With no turntable, every cause but `COMMAND` implies that people have aimed the toy by hand.
    """

    COMMAND = auto()
    PRESS = auto()  # This is the `press` command.
    RESUME = auto()  # This is a command that releases held cards.
    BUTTON = auto()  # Somebody has a hand on a real button, so the buzzer need not warn them.


class ThrowQueue:
    """The jobs that have yet to be thrown. Held jobs never restart unless they are released."""

    def __init__(
        self,
        machine: Machine,
        overrides: SettingsOverrides,
        history: UndoHistory,
        planner: Planner,
        bus: EventBus,
    ) -> None:
        self._machine, self._overrides, self._history = machine, overrides, history
        self._planner, self._bus = planner, bus
        self._jobs: list[Job] = []
        self.halted_by: Fault | None = None
        self.busy = False
        self.before_motor: Callable[[], None] = lambda: None  # The table saves here.

    @property
    def _settings(self) -> Settings:
        return self._overrides.settings

    @property
    def jobs(self) -> tuple[Job, ...]:
        return tuple(self._jobs)

    @property
    def held(self) -> tuple[Job, ...]:
        return () if self.busy or not self._jobs else self.jobs

    @property
    def fault(self) -> Fault | None:
        return self._machine.fault or self.manual_draw_reason or self.halted_by

    @property
    def manual_draw_reason(self) -> Fault | None:
        """Why the held cards must be drawn by hand, if none of them can be thrown."""
        if self.busy or not self._jobs or self._next_job_index() is not None:
            return None
        return self._why_by_hand(self._jobs[0])

    def restore(self, jobs: Sequence[Job], halted_by: Fault | None) -> None:
        """Hold the jobs that were waiting when the daemon last ended."""
        self._jobs, self.halted_by = list(jobs), halted_by
        self._count_interrupted_press()
        self._jobs = [*map(self._adapt_to_wiring, self._jobs)]
        if halted_by in (None, *_MANUAL_DRAW_FAULTS) and any(job.cards for job in self._jobs):
            self.halted_by = Fault.INTERRUPTED
        self._drop_unholdable_jobs()

    def advice(self) -> Message | None:
        """What people should do about the fault, if there is one."""
        if not (fault := self.fault):
            return None
        persists, game = fault is self._machine.fault, self._history.game
        return advice(fault, persists=persists, held=self.held, game=game, settings=self._settings)

    def require_no_fault(self) -> None:
        if fault := self.fault:
            raise Refusal(fault, self.advice() or "")

    def release(self) -> list[Job]:
        """Clear the halt, and remove and return the held jobs."""
        held, self._jobs, self.halted_by = self._jobs, [], None
        return held

    def drop(self, should_drop: Callable[[Job], bool]) -> list[Job]:
        dropped = list(filter(should_drop, self._jobs))
        self._jobs = [job for job in self._jobs if not should_drop(job)]
        if not self._jobs and self.halted_by not in NEED_A_RESUME:
            self.halted_by = None
        return dropped

    def limit_hits(self, before: Game, after: Game) -> list[Job]:
        """Reduce each held hit to its player's limit. Return the removed cards, as jobs."""
        cut_off = []
        for index, job in enumerate(self._jobs):
            # A player who has just been renamed has the limit that is stored for the new name.
            player = job.player and same_person(job.player, before, after)
            if job.kind == "hit" and (most := most_cards(after, player or job.player)):
                allowed = max(0, most - job.landed)
                if job.cards > allowed:
                    self._jobs[index] = replace(job, cards=allowed)
                    rest, landed = job.cards - allowed, job.landed + allowed
                    cut_off.append(replace(job, cards=rest, landed=landed, until_cards=False))
        if cut_off:
            self.drop(lambda job: job.cards == 0 and job.landed > 0)
        return cut_off

    def hold_again(self, jobs: Sequence[Job]) -> None:
        if jobs:
            self.halted_by = self.fault or Fault.INTERRUPTED
            self._jobs[:0] = map(self._adapt_to_wiring, jobs)

    def update_for_seat_changes(self, before: Game, after: Game) -> None:
        """Keep held cards with their player after a change of name or seat."""

        def redirected(job: Job) -> Job:
            name = job.player and same_person(job.player, before, after)
            if not (job.player and name and name in after.seats):
                return job
            angle_deg = after.seats[name].angle_deg
            has_moved = angle_deg != before.seats[job.player].angle_deg
            return replace(job, player=name, angle_deg=angle_deg if has_moved else job.angle_deg)

        self._jobs = list(map(redirected, self._jobs))
        if self.halted_by in _MANUAL_DRAW_FAULTS and not self.manual_draw_reason:
            self.halted_by = Fault.INTERRUPTED

    def tray_reloaded(self) -> None:
        if self.halted_by is Fault.NO_CARDS and not self._jobs:
            self.halted_by = None

    def count_as_drawn_by_hand(self) -> None:
        while self._jobs:
            job = self._jobs.pop(0)
            cards = self._planner.guessed_cards if job.cards_are_presses else job.cards
            self._bus.emit(events.DrawnByHand(job.player, cards, bool(job.cards_are_presses)))
            self._credit(job, cards)
            if cards:
                self._end_hits_until_cards(job)

    async def aim(self, player: str | None, angle_deg: float) -> None:
        self._bus.emit(events.Aimed(player, angle_deg, for_cards=False))
        self.busy = True
        try:
            self._machine.begin_work()
            await self._machine.warn()
            await self._machine.aim(angle_deg)
        finally:
            self.busy = False

    async def run(self, jobs: Sequence[Job], cause: Cause) -> bool:
        """Add jobs and throw until a fault comes. Return whether these jobs were all thrown."""
        cards_held_before = self._cards_waiting()
        self._jobs += jobs
        self.busy = True
        try:
            self._bus.changed_without_saving(is_move=True)
            await self._record_jobs()
            if self._settings.draws_by_hand:
                self._assign_manual_tasks(cause)
            self.halted_by = self.fault or await self._throw_all(cause)
            return self._cards_waiting() <= cards_held_before
        except BaseException:
            self._count_interrupted_press()
            self.halted_by = Fault.INTERRUPTED
            raise
        finally:
            self.busy = False
            self._drop_unholdable_jobs()

    def _assign_manual_tasks(self, cause: Cause) -> None:
        """Tell people to do the jobs that this build cannot. Play does not wait for them."""
        jobs = to_ask = merged(self.drop(lambda job: is_for_people(job, self._settings)))
        first = jobs[0] if jobs else None
        # With no wires, `press` means that somebody has already made the first press.
        is_report = cause is Cause.PRESS and not self._settings.has_wires
        if is_report and first and first.cards_are_presses and not first.until_cards:
            self._bus.emit(events.PressReported(first.player))
            to_ask = merged([replace(first, cards=first.cards - 1), *jobs[1:]])
        tasks = list(map(as_task, to_ask))
        for instruction in instructions(tasks):
            self._bus.emit(instruction)
        self._history.to_do = with_tasks(self._history.to_do, tasks)
        for job in jobs:
            cards_each = self._planner.guessed_cards if job.cards_are_presses else 1
            self._credit(job, job.cards * cards_each)

    async def _throw_all(self, cause: Cause) -> Fault | None:
        if not self._jobs:
            return None
        machine = self._machine
        # A job with no seat uses the heading in the state, even if the turntable has yet to move.
        is_turn_pending = machine.heading_deg != machine.turntable.target_deg
        ahead_deg = machine.heading_deg if is_turn_pending else None
        machine.begin_work()
        warned = cause is Cause.BUTTON
        turned_by_hand = cause is not Cause.COMMAND and not machine.can_rotate
        faced_deg = self._jobs[0].angle_deg if turned_by_hand else None
        while (index := self._next_job_index()) is not None:
            job = self._jobs[index]
            if job.angle_deg is not None and job.angle_deg != faced_deg:
                if not machine.can_rotate:
                    return Fault.NEEDS_TURNING
                self._bus.emit(events.Aimed(job.player, job.angle_deg, for_cards=True))
                faced_deg = job.angle_deg
            if job.cards or cause is Cause.COMMAND:
                if not warned:
                    await machine.warn()
                    warned = True
                angle_deg = ahead_deg if job.angle_deg is None else job.angle_deg
                if fault := await machine.aim(angle_deg):
                    return fault
            elif job.angle_deg is not None:  # An empty hit does not wait for the turntable.
                machine.aim_soon(job.angle_deg, warn=not warned)
            if fault := await self._throw(index):
                return fault
        return self._why_by_hand(self._jobs[0]) if self._jobs else None

    async def _throw(self, index: int) -> Fault | None:
        job, landed, has_no_sensor = self._jobs[index], 0, self._settings.pins.sensor is None

        def on_card() -> None:
            nonlocal landed
            landed += 1
            left = max(0, job.cards - landed)
            self._jobs[index] = replace(job, cards=left, landed=job.landed + landed)
            self._bus.emit(events.CardLanded(job.player))
            self._credit(job, 1, int(landed > job.cards))

        self._begin(job)
        if job.cards_are_presses and job.cards:
            # A restart must know that this press may have been made.
            self._jobs[index] = replace(job, pressing=True)
            await self._record_jobs()
        fault = await self._machine.throw(job.cards, on_card) if job.cards else None
        self._jobs[index] = replace(self._jobs[index], pressing=False)
        pressed = bool(job.cards_are_presses and fault is None)
        if finished := pressed or landed >= job.cards:
            del self._jobs[index]
        if guessed := pressed and has_no_sensor:
            landed = self._planner.guessed_cards
            self._credit(job, landed)
        estimate = has_no_sensor and job.cards > 0
        self._bus.emit(events.Thrown(job.player, job.kind, landed, estimate, finished, guessed))
        if finished and landed:
            self._end_hits_until_cards(job)
        elif finished:
            self._machine.chirp()
        return fault

    def _count_interrupted_press(self) -> None:
        """Count an interrupted press as made, because the toy throws even if the daemon ends."""
        for job in [job for job in self._jobs if job.pressing]:
            self._jobs.remove(job)
            cards = self._planner.guessed_cards
            self._credit(job, cards)
            self._bus.emit(events.Thrown(job.player, job.kind, cards, True, True, guessed=True))

    async def _record_jobs(self) -> None:
        """Save the move and its jobs before the motor starts, so that a kill loses neither."""
        self.before_motor()
        await self._history.recorded()

    def _credit(self, job: Job, cards: int, extra: int = 0) -> None:
        """Record cards that have left, of which `extra` were more than the job asked for."""
        self._history.credit(job, cards, extra)
        if self.busy:
            self._bus.changed(is_move=False)

    def _begin(self, job: Job) -> None:
        begun = events.HitBegun if job.kind == "hit" else events.ThrowBegun
        self._bus.emit(begun(job.player))

    def _cards_waiting(self) -> int:
        return sum(job.cards for job in self._jobs)

    def _next_job_index(self) -> int | None:
        return next((n for n, job in enumerate(self._jobs) if not self._why_by_hand(job)), None)

    def _why_by_hand(self, job: Job) -> Fault | None:
        if not job.cards:
            return None
        if self._settings.toy_picks_count and not job.cards_are_presses:
            return Fault.NOT_EXACT
        if job.angle_deg is None or not self._machine.can_rotate:
            return None
        return None if self._machine.turntable.reaches(job.angle_deg) else Fault.OUT_OF_REACH

    def _adapt_to_wiring(self, job: Job) -> Job:
        """Adapt a held job, which may be from before the wiring was changed."""
        if job.cards_are_presses is None:
            presses = self._settings.toy_picks_count and job.kind == "hit" and job.cards == 1
            return replace(job, cards_are_presses=presses)
        if job.cards_are_presses and not self._settings.toy_picks_count:
            (hit,) = self._planner.hits(Hit(job.player), job.player, None, None, self._history.game)
            return replace(job, cards=hit.cards, cards_are_presses=False)
        return job

    def _end_hits_until_cards(self, job: Job) -> None:
        if job.until_cards:
            self.drop(lambda other: other.entry_id == job.entry_id)

    def _drop_unholdable_jobs(self) -> None:
        """After a fault, drop the jobs that cannot be held, and report empty hits as done."""
        if self.halted_by is Fault.NEEDS_TURNING:
            return  # Reporting the empty hits now would reveal that the other hits have cards.
        for job in self._jobs:
            if job.cards == 0:
                self._begin(job)
                self._bus.emit(
                    events.Thrown(job.player, job.kind, 0, estimate=False, finished=True)
                )
        self.drop(lambda job: job.cards == 0 or not job.holdable)
