"""Working through jobs on the machine, and holding them when it is at fault."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto

from launcher.config.settings import Settings
from launcher.machine.jobs import Job
from launcher.machine.machine import Machine
from launcher.machine.rig import Fault
from launcher.table.by_hand import instructions, is_for_people, merged
from launcher.table.events import (
    Aimed,
    CardLanded,
    DrawnByHand,
    HitBegun,
    PressReported,
    ThrowBegun,
    Thrown,
)
from rules.engine.seating import same_person
from rules.event import Event
from rules.odds import Odds
from rules.state import Game

_NEED_A_RESUME = (Fault.NO_CARDS, Fault.INTERRUPTED)
_BY_HAND = (Fault.OUT_OF_REACH, Fault.NOT_EXACT)


class Cause(Enum):
    """What asked for the jobs."""

    COMMAND = auto()
    PRESS = auto()  # the `press` command: the table has turned the toy, if it must
    RESUME = auto()  # likewise, for cards that were held
    BUTTON = auto()  # a hand on a real button, which needs no warning


class ThrowQueue:
    """The owner of the queue of jobs. Nothing restarts by itself: held jobs wait for `release`."""

    def __init__(
        self,
        machine: Machine,
        settings: Settings,
        odds: Odds,
        tell: Callable[[Event], object],
        on_cards: Callable[[Job, int, int], None],
        gamble: Callable[[str | None], int],
        on_left_to_people: Callable[[Sequence[Job]], None],
        save: Callable[[], Awaitable[None]],
    ) -> None:
        """`on_cards` is given a job, the cards that left, and how many of them were extra.

        `gamble` gives the cards of one hit on a player. `save` returns once the queue is recorded.
        """
        self._machine, self._tell, self._on_cards, self._gamble = machine, tell, on_cards, gamble
        self._settings, self._toy_picks_count = settings, settings.toy_picks_count
        self._on_left_to_people, self._save = on_left_to_people, save
        self._estimates = settings.pins.sensor is None
        self._guessed_cards = max(1, round(odds.mean_cards))
        self._jobs: list[Job] = []
        self._halted_by: Fault | None = None
        self._busy = False
        self._cards_of_others = 0

    @property
    def jobs(self) -> tuple[Job, ...]:
        return tuple(self._jobs)

    @property
    def held(self) -> tuple[Job, ...]:
        return () if self._busy or not self._jobs else self.jobs

    @property
    def busy(self) -> bool:
        return self._busy

    @property
    def halted_by(self) -> Fault | None:
        return self._halted_by

    @property
    def fault(self) -> Fault | None:
        return self._machine.fault or self.needs_hands or self._halted_by

    @property
    def needs_hands(self) -> Fault | None:
        """Why the held cards must be drawn by hand, if none of them can be thrown."""
        if self._busy or not self._jobs or self._next_place() is not None:
            return None
        return self._why_by_hand(self._jobs[0])

    def restore(self, jobs: Sequence[Job], halted_by: Fault | None) -> None:
        """Hold what was waiting when the last run ended."""
        self._jobs, self._halted_by = list(jobs), halted_by
        self._count_interrupted_press()
        self._jobs = [*map(self._for_this_wiring, self._jobs)]
        if halted_by in (None, *_BY_HAND) and any(job.cards for job in self._jobs):
            self._halted_by = Fault.INTERRUPTED
        self._hold()

    def accept(self, jobs: Iterable[Job]) -> None:
        """Become busy with these jobs, until `work` returns."""
        self._cards_of_others = self._cards_waiting()
        self._jobs += jobs
        self._busy = True

    def release(self) -> list[Job]:
        """Clear the halt, and give up the held jobs to be accepted afresh."""
        held, self._jobs, self._halted_by = self._jobs, [], None
        return held

    def drop(self, is_moot: Callable[[Job], bool]) -> list[Job]:
        dropped = list(filter(is_moot, self._jobs))
        self._jobs = [job for job in self._jobs if not is_moot(job)]
        if not self._jobs and self._halted_by not in _NEED_A_RESUME:
            self._halted_by = None
        return dropped

    def cut_hits(self, most_cards: Callable[[str | None], int | None]) -> list[Job]:
        """Keep each held hit within its player's limit. Return what is cut off, as jobs."""
        cut_off = []
        for place, job in enumerate(self._jobs):
            if job.kind == "hit" and (most := most_cards(job.player)):
                allowed = max(0, most - job.landed)
                if job.cards > allowed:
                    self._jobs[place] = replace(job, cards=allowed)
                    rest, landed = job.cards - allowed, job.landed + allowed
                    cut_off.append(replace(job, cards=rest, landed=landed, until_cards=False))
        if cut_off:
            self.drop(lambda job: job.cards == 0 and job.landed > 0)
        return cut_off

    def hold_again(self, jobs: Sequence[Job]) -> None:
        if jobs:
            self._halted_by = self.fault or Fault.INTERRUPTED
            self._jobs[:0] = map(self._for_this_wiring, jobs)

    def follow_people(self, before: Game, after: Game) -> None:
        """Held cards stay with their player, through a new name or a new seat."""

        def followed(job: Job) -> Job:
            name = job.player and same_person(job.player, before, after)
            if not (job.player and name and name in after.seats):
                return job
            angle_deg = after.seats[name].angle_deg
            has_moved = angle_deg != before.seats[job.player].angle_deg
            return replace(job, player=name, angle_deg=angle_deg if has_moved else job.angle_deg)

        self._jobs = list(map(followed, self._jobs))
        if self._halted_by in _BY_HAND and not self.needs_hands:
            self._halted_by = Fault.INTERRUPTED

    def tray_reloaded(self) -> None:
        if self._halted_by is Fault.NO_CARDS and not self._jobs:
            self._halted_by = None

    def count_by_hand(self) -> None:
        while self._jobs:
            job = self._jobs.pop(0)
            cards = self._guessed_cards if job.presses else job.cards
            self._tell(DrawnByHand(job.player, cards, estimate=bool(job.presses)))
            self._on_cards(job, cards, 0)
            if cards:
                self._end_hits_until_cards(job)

    async def aim(self, player: str | None, angle_deg: float) -> None:
        self._tell(Aimed(player, angle_deg, for_cards=False))
        self._busy = True
        try:
            self._machine.begin_work()
            await self._machine.warn()
            await self._machine.aim(angle_deg)
        finally:
            self._busy = False

    async def work(self, cause: Cause, first: Callable[[], Awaitable[None]]) -> bool:
        """Await `first`, then throw as far as any fault. Say if the accepted jobs were all done."""
        try:
            await first()
            if self._settings.people_draw:
                self._leave_to_people(cause)
            self._halted_by = self.fault or await self._throw_all(cause)
            return self._cards_waiting() <= self._cards_of_others
        except BaseException:
            self._count_interrupted_press()
            self._halted_by = Fault.INTERRUPTED
            raise
        finally:
            self._busy = False
            self._hold()

    def _leave_to_people(self, cause: Cause) -> None:
        """They are told, and play goes on. Nothing waits for them to say that it is done."""
        jobs = to_ask = merged(self.drop(lambda job: is_for_people(job, self._settings)))
        first = jobs[0] if jobs else None
        is_report = cause is Cause.PRESS and not self._settings.has_wires
        if is_report and first and first.presses and not first.until_cards:
            self._tell(PressReported(first.player))
            to_ask = merged([replace(first, cards=first.cards - 1), *jobs[1:]])
        for instruction in instructions(to_ask):
            self._tell(instruction)
        self._on_left_to_people(to_ask)
        for job in jobs:
            self._on_cards(job, job.cards * (self._guessed_cards if job.presses else 1), 0)

    async def _throw_all(self, cause: Cause) -> Fault | None:
        if not self._jobs:
            return None
        machine = self._machine
        # With no seat named, cards go where the table has been told that it faces.
        ahead_deg = (
            machine.heading_deg if machine.heading_deg != machine.turntable.target_deg else None
        )
        machine.begin_work()
        warned = cause is Cause.BUTTON
        turned_by_hand = cause is not Cause.COMMAND and not machine.can_rotate
        faced_deg = self._jobs[0].angle_deg if turned_by_hand else None
        while (place := self._next_place()) is not None:
            job = self._jobs[place]
            if job.angle_deg is not None and job.angle_deg != faced_deg:
                if not machine.can_rotate:
                    return Fault.NEEDS_TURNING
                self._tell(Aimed(job.player, job.angle_deg, for_cards=True))
                faced_deg = job.angle_deg
            if job.cards or cause is Cause.COMMAND:
                if not warned:
                    await machine.warn()
                    warned = True
                if fault := await machine.aim(
                    ahead_deg if job.angle_deg is None else job.angle_deg
                ):
                    return fault
            elif job.angle_deg is not None:  # an empty press holds nobody up
                machine.aim_soon(job.angle_deg, warn=not warned)
            if fault := await self._throw(place):
                return fault
        return self._why_by_hand(self._jobs[0]) if self._jobs else None

    async def _throw(self, place: int) -> Fault | None:
        job, landed = self._jobs[place], 0

        def on_card() -> None:
            nonlocal landed
            landed += 1
            left = max(0, job.cards - landed)
            self._jobs[place] = replace(job, cards=left, landed=job.landed + landed)
            self._tell(CardLanded(job.player))
            self._on_cards(job, 1, int(landed > job.cards))

        self._begin(job)
        if job.presses and job.cards:  # A restart must know that this press may have been made.
            self._jobs[place] = replace(job, pressing=True)
            await self._save()
        fault = await self._machine.throw(job.cards, on_card) if job.cards else None
        self._jobs[place] = replace(self._jobs[place], pressing=False)
        pressed = bool(job.presses and fault is None)
        if finished := pressed or landed >= job.cards:
            del self._jobs[place]
        if guessed := pressed and self._estimates:
            landed = self._guessed_cards
            self._on_cards(job, landed, 0)
        estimate = self._estimates and job.cards > 0
        self._tell(Thrown(job.player, job.kind, landed, estimate, finished, guessed))
        if finished and landed:
            self._end_hits_until_cards(job)
        elif finished:
            self._machine.chirp()
        return fault

    def _count_interrupted_press(self) -> None:
        """The toy throws even if the daemon has ended, so that press is not made again."""
        for job in [job for job in self._jobs if job.pressing]:
            self._jobs.remove(job)
            self._on_cards(job, self._guessed_cards, 0)
            self._tell(Thrown(job.player, job.kind, self._guessed_cards, True, True, guessed=True))

    def _begin(self, job: Job) -> None:
        self._tell(HitBegun(job.player) if job.kind == "hit" else ThrowBegun(job.player))

    def _cards_waiting(self) -> int:
        return sum(job.cards for job in self._jobs)

    def _next_place(self) -> int | None:
        return next((n for n, job in enumerate(self._jobs) if not self._why_by_hand(job)), None)

    def _why_by_hand(self, job: Job) -> Fault | None:
        if not job.cards:
            return None
        if self._toy_picks_count and not job.presses:
            return Fault.NOT_EXACT
        if job.angle_deg is None or not self._machine.can_rotate:
            return None
        return None if self._machine.turntable.reaches(job.angle_deg) else Fault.OUT_OF_REACH

    def _for_this_wiring(self, job: Job) -> Job:
        """A held job may be from before the wiring was changed."""
        if job.presses is None:
            presses = self._toy_picks_count and job.kind == "hit" and job.cards == 1
            return replace(job, presses=presses)
        if job.presses and not self._toy_picks_count:
            return replace(job, cards=self._gamble(job.player), presses=False)
        return job

    def _end_hits_until_cards(self, job: Job) -> None:
        if job.until_cards:
            self.drop(lambda other: other.entry_id == job.entry_id)

    def _hold(self) -> None:
        """Keep only what is worth waiting for. An empty hit needs no machine, so it is done."""
        if self._halted_by is Fault.NEEDS_TURNING:
            return  # skipping the empty hits would give the gamble away
        for job in self._jobs:
            if job.cards == 0:
                self._begin(job)
                self._tell(Thrown(job.player, job.kind, 0, estimate=False, finished=True))
        self.drop(lambda job: job.cards == 0 or not job.holdable)
