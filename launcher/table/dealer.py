"""Working through jobs on the machine, and holding them when it is at fault."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

from launcher.config.settings import Settings
from launcher.journal.rows import Job, MachineState
from launcher.machine.machine import Machine
from launcher.machine.rig import Fault
from launcher.table.outcome import Json, Outcome
from rules import Hit
from rules.odds import Odds

_NEED_A_RESUME = (Fault.NO_CARDS, Fault.INTERRUPTED)
_BY_HAND = (Fault.OUT_OF_REACH, Fault.NOT_EXACT)


class Cause(Enum):
    """What asked for the jobs."""

    COMMAND = auto()
    PRESS = auto()  # the `press` or `resume` command: the table has turned the toy, if it must
    BUTTON = auto()  # a hand on a real button, which needs no warning


class Dealer:
    """Nothing restarts by itself: held jobs move only when `work` is next called."""

    def __init__(
        self,
        machine: Machine,
        settings: Settings,
        odds: Odds,
        stored: MachineState,
        on_cards: Callable[[Job, int, int], None],
    ) -> None:
        """`on_cards` is given a job, the cards that left, and how many of them were extra."""
        self._machine, self._on_cards = machine, on_cards
        self._toy_picks_count = settings.toy_picks_count
        self.estimates = settings.pins.sensor is None
        self._guessed_cards = round(odds.mean_cards)
        self._odds = odds
        self.jobs = list(map(self._for_this_wiring, stored.jobs))
        self.halted_by = Fault(stored.fault) if stored.fault else None
        self.busy = False
        if self.halted_by in (None, *_BY_HAND) and any(job.cards for job in self.jobs):
            self.halted_by = Fault.INTERRUPTED
        self._hold(Outcome())

    @property
    def fault(self) -> Fault | None:
        return self._machine.fault or self.needs_hands or self.halted_by

    @property
    def needs_hands(self) -> Fault | None:
        """Why the held cards must be drawn by hand, if none of them can be thrown."""
        if self.busy or not self.jobs or self._next_job():
            return None
        return self._why_by_hand(self.jobs[0])

    @property
    def held_for(self) -> dict[str, int]:
        held: dict[str, int] = {}
        for job in [] if self.busy else self.jobs:
            if job.player:
                held[job.player] = held.get(job.player, 0) + job.cards
        return held

    @property
    def held_cards(self) -> int:
        return 0 if self.busy else sum(job.cards for job in self.jobs)

    def drop(self, is_moot: Callable[[Job], bool]) -> list[Job]:
        dropped = list(filter(is_moot, self.jobs))
        self.jobs = [job for job in self.jobs if not is_moot(job)]
        self._forget_passing_fault()
        return dropped

    def hold_again(self, jobs: list[Job]) -> None:
        if jobs:
            self.jobs = [*map(self._for_this_wiring, jobs), *self.jobs]
            self.halted_by = self.fault or Fault.INTERRUPTED

    def count_by_hand(self, outcome: Outcome) -> None:
        while self.jobs:
            job = self.jobs.pop(0)
            cards = self._guessed_cards if job.presses else job.cards
            guessed = {"estimate": True} if job.presses else {}
            outcome.did.append({"do": "draw", "player": job.player, "cards": cards, **guessed})
            self._on_cards(job, cards, 0)
            if cards:
                self._end_hits_until_cards(job)

    async def turn(self, angle_deg: float) -> None:
        self.busy = True
        try:
            self._machine.begin_work()
            await self._machine.warn()
            await self._machine.aim(angle_deg)
        finally:
            self.busy = False

    async def work(self, outcome: Outcome, cause: Cause) -> None:
        """Throw every job, or as far as the first fault. The caller has set `busy`."""
        try:
            self.halted_by = self.fault or await self._throw_all(outcome, cause)
        except BaseException:
            self.halted_by = Fault.INTERRUPTED
            raise
        finally:
            self.busy = False
            self._hold(outcome)

    async def _throw_all(self, outcome: Outcome, cause: Cause) -> Fault | None:
        machine = self._machine
        heading_deg = machine.heading_deg
        about_to_turn = heading_deg != machine.turntable.target_deg
        machine.begin_work()
        warned = cause is Cause.BUTTON
        faced_deg = None if cause is Cause.COMMAND or machine.can_rotate else self.jobs[0].angle_deg
        while job := self._next_job():
            turns = job.angle_deg is not None and job.angle_deg != faced_deg
            if turns and not machine.can_rotate:
                return Fault.NEEDS_TURNING
            if turns:
                outcome.did.append({"do": "aim", "player": job.player})
                faced_deg = job.angle_deg
            if job.cards or cause is Cause.COMMAND:
                if not warned:
                    await machine.warn()
                    warned = True
                # With no seat named, cards go where the table has been told that it faces.
                ahead_deg = heading_deg if about_to_turn else None
                if fault := await machine.aim(
                    ahead_deg if job.angle_deg is None else job.angle_deg
                ):
                    return fault
            elif job.angle_deg is not None:  # an empty press holds nobody up
                machine.aim_soon(job.angle_deg, warn=not warned)
            if fault := await self._throw(job, outcome):
                return fault
        return self._why_by_hand(self.jobs[0]) if self.jobs else None

    def _next_job(self) -> Job | None:
        return next((job for job in self.jobs if not self._why_by_hand(job)), None)

    def _why_by_hand(self, job: Job) -> Fault | None:
        machine = self._machine
        if job.cards and self._toy_picks_count and not job.presses:
            return Fault.NOT_EXACT
        turns = job.cards and machine.can_rotate and job.angle_deg is not None
        beyond = turns and not machine.turntable.reaches(job.angle_deg or 0.0)
        return Fault.OUT_OF_REACH if beyond else None

    def _for_this_wiring(self, job: Job) -> Job:
        """A held job may be from before the wiring was changed."""
        if job.presses is None:
            presses = self._toy_picks_count and job.kind == "hit" and job.cards == 1
            return replace(job, presses=presses)
        if job.presses and not self._toy_picks_count:
            return replace(job, cards=self._odds.hits(Hit(None))[0], presses=False)
        return job

    async def _throw(self, job: Job, outcome: Outcome) -> Fault | None:
        step = self._step(job, outcome)

        def on_card() -> None:
            step["cards"] += 1
            extra = 0 if job.cards else 1
            job.cards = max(0, job.cards - 1)
            self._on_cards(job, 1, extra)

        fault = await self._machine.throw(job.cards, on_card) if job.cards else None
        if job.presses and fault is None:
            job.cards = 0
            if self.estimates:
                step["cards"] = self._guessed_cards
                self._on_cards(job, self._guessed_cards, 0)
        if job.cards == 0:
            self.jobs = [other for other in self.jobs if other is not job]
            if step["cards"]:
                self._end_hits_until_cards(job)
            else:
                self._machine.chirp()
        return fault

    def _step(self, job: Job, outcome: Outcome) -> Json:
        step: Json = {"do": job.kind, "player": job.player, "cards": 0}
        if self.estimates and job.cards:
            step["estimate"] = True
        outcome.did.append(step)
        return step

    def _end_hits_until_cards(self, job: Job) -> None:
        if job.until_cards:
            for needless in self.drop(lambda other: other.entry_id == job.entry_id):
                needless.cards = 0

    def _hold(self, outcome: Outcome) -> None:
        """Keep only what is worth waiting for. An empty hit needs no machine, so it is done."""
        if self.halted_by is Fault.NEEDS_TURNING:
            return  # skipping the empty hits would give the gamble away
        for job in self.jobs:
            if job.cards == 0:
                self._step(job, outcome)
        self.drop(lambda job: job.cards == 0 or not job.holdable)

    def _forget_passing_fault(self) -> None:
        if not self.jobs and self.halted_by not in _NEED_A_RESUME:
            self.halted_by = None
