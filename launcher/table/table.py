"""The one path that every command takes, from a button, a shell, a phone or a bot."""

import asyncio
from random import Random

from launcher.config.settings import Settings
from launcher.errors import LauncherError
from launcher.grammar.commands import SIM_COMMANDS, Command, parse_line
from launcher.journal.journal import Journal
from launcher.journal.rows import Job, MachineState
from launcher.limits import MAX_WAITING_COMMANDS
from launcher.machine.machine import Machine
from launcher.machine.rig import Fault
from launcher.sim.simulator import Simulator
from launcher.table import reading
from launcher.table.buttons import Buttons
from launcher.table.dealer import Cause, Dealer
from launcher.table.decisions import Decisions
from launcher.table.feed import Feed
from launcher.table.outcome import Json, Outcome, accepted, refused
from launcher.table.people import People
from launcher.table.planning import Planner
from launcher.table.record import Record
from launcher.table.view import game_view
from rules import Game, Refusal
from rules.odds import Odds

_LEAVE_IT_FACING = {"fire", "reload"}


class Table:
    """Lives on the loop. Commands that decide something run one at a time; the rest never wait."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        settings: Settings,
        machine: Machine,
        journal: Journal,
        sim: Simulator | None,
        chance: Random,
    ) -> None:
        self._settings = settings
        self.machine, self.journal = machine, journal
        stored, odds = journal.machine_state, Odds(settings.odds, chance)
        machine.stopped = stored.stopped
        self._record = Record(journal)
        self._dealer = Dealer(machine, settings, odds, stored, self._on_cards)
        self._decisions = Decisions(
            settings, self._record, machine, self._dealer, Planner(settings, odds), chance
        )
        self._people = People(sim, self.game) if sim else None
        self.feed = Feed(loop, stored.seq, self.state)
        self._one_at_a_time = asyncio.Lock()
        self._waiting = 0
        self._last: tuple[int, str, Outcome] | None = None
        self._viewed: tuple[Game | None, Json] = (None, game_view(None, settings))
        self._machine_seen = self._machine_now()
        self._buttons = Buttons(loop, self)
        if self._dealer.jobs != stored.jobs or self._dealer.halted_by != stored.fault:
            self._changed()
        journal.on_warnings = lambda: self.feed.changed(moved=False)
        machine.observe(self)

    @property
    def game(self) -> Game | None:
        return self._record.game

    def state(self) -> Json:
        if self._viewed[0] is not self.game:
            self._viewed = self.game, game_view(self.game, self._settings)
        dealer, top = self._dealer, self.journal.top
        state = {
            "seq": self.feed.seq,
            **self._viewed[1],
            "fault": dealer.fault,
            "fault_persists": self.machine.fault is not None,
            "held": dealer.held_cards,
            "held_for": dealer.held_for,
            "by_hand": dealer.needs_hands is not None,
            "advice": self._decisions.advice(),
            "busy": dealer.busy,
            "estimated": dealer.estimates,
            "exact": not self._settings.toy_picks_count,
            "angle": round(self.machine.heading_deg, 1) if self.machine.can_rotate else None,
            "facing": self._decisions.facing(),
            "drink": self._settings.table.drink,
            "undo": top and top.line,
            "last": self._last_view(),
            "warnings": [*map(str, self.journal.warnings)],
        }
        if state["went_out"] and state["went_out"] == state["facing"] and not state["owes"]:
            state["can"] = state["can"] | {"press": False}
        return state | {"sim": self._people.sim.view()} if self._people else state

    async def run_line(self, line: str, seq: int | None = None) -> Json:
        try:
            command = parse_line(line)
        except LauncherError as error:
            return refused(error.code, str(error), self.state())
        return await self.run(command, seq)

    async def run(
        self, command: Command, seq: int | None = None, *, by_button: bool = False
    ) -> Json:
        """Return the result object, once the command's throws are over and it is on the disk."""
        outcome = Outcome()
        try:
            match command.name:
                case "status":
                    return accepted(outcome, self.state())
                case "stop":
                    self.machine.stop()
                    self.machine.obstacle_changed()  # so that the result shows it
                case "wait":
                    await asyncio.sleep(command.args["seconds"])
                case name if name in SIM_COMMANDS:
                    self.feed.require_fresh(seq, in_mid_throw=self._dealer.busy)
                    if result := await self._simulate(command):
                        return result
                case _:
                    await self._take_turn(command, seq, outcome, by_button)
        except (LauncherError, Refusal) as error:
            return refused(str(error.code), str(error), self.state())
        state, warnings = self.state(), self.journal.warnings  # before the next command
        await self.journal.sync()
        return accepted(outcome, state if self.journal.warnings == warnings else self.state())

    def pressed(self, button: int) -> None:
        self._buttons.pressed(button)

    def machine_changed(self) -> None:
        if self._machine_now() != self._machine_seen:
            self._changed(moved=not self._dealer.busy or self.machine.fault is not None)

    def _machine_now(self) -> tuple[object, ...]:
        return self.machine.fault, self.machine.heading_deg

    async def _take_turn(
        self, command: Command, seq: int | None, outcome: Outcome, by_button: bool
    ) -> None:
        in_mid_throw, stops = self._dealer.busy, self.machine.stops
        # Neither may be saved up, to restart a throw that meets a fault later.
        too_early = command.name == "press" or (command.name == "resume" and not self._dealer.fault)
        if in_mid_throw and too_early:
            raise LauncherError("The Launcher is still moving", "busy")
        if self._waiting >= MAX_WAITING_COMMANDS:
            raise LauncherError("Too many commands are waiting for the Launcher", "busy")
        self._waiting += 1
        try:
            async with self._one_at_a_time:
                if command.name == "undo":
                    await self.journal.prepare_pop()
                self.feed.require_fresh(seq, in_mid_throw=in_mid_throw)
                if command.name == "resume" and self.machine.stops != stops:
                    raise LauncherError("The Launcher has been stopped again since", Fault.STOPPED)
                if command.name == "aim":
                    await self._aim(command, outcome)
                else:
                    await self._decide_and_throw(command, outcome, by_button)
        finally:
            self._waiting -= 1

    async def _aim(self, command: Command, outcome: Outcome) -> None:
        player, angle_deg = self._decisions.aim(command)
        self._last = self.feed.seq + 1, command.line, outcome
        outcome.did.append({"do": "aim", "player": player, "angle": angle_deg})
        try:
            await self._dealer.turn(angle_deg)
        finally:
            self._changed()

    async def _decide_and_throw(self, command: Command, outcome: Outcome, by_button: bool) -> None:
        before = self.game
        jobs = self._decisions.decide(command, outcome)
        self._last = self.feed.seq + 1, command.line, outcome
        pressed = command.name in ("press", "resume")
        if self._people:
            self._people.follow_game(command, before, self.game)
            if jobs and pressed and not self.machine.can_rotate:
                self._people.turn_by_hand(jobs[0])
        try:
            if jobs:
                self._dealer.jobs += jobs
                self._dealer.busy = True
                self._changed()
                await self.journal.recorded()  # before the motor starts
                cause = Cause.BUTTON if by_button else Cause.PRESS if pressed else Cause.COMMAND
                await self._dealer.work(outcome, cause)
                outcome.unfinished = any(job.cards for job in jobs)
            if command.name not in _LEAVE_IT_FACING:
                self._follow(warn=not by_button)
        finally:
            self._changed(moved=not jobs)

    def _follow(self, *, warn: bool) -> None:
        game = self.game
        if game and game.on_button and self._settings.turntable.follow and not self._dealer.fault:
            self.machine.aim_soon(game.seats[game.on_button].angle_deg, warn=warn)

    def _on_cards(self, job: Job, cards: int, extra: int) -> None:
        self._record.credit(job, cards, extra)
        if self._dealer.busy:
            self._changed(moved=False)

    def _changed(self, *, moved: bool = True) -> None:
        dealer, machine = self._dealer, self.machine
        self._machine_seen = self._machine_now()
        self.feed.changed(moved=moved)
        self.journal.save(
            MachineState(
                seq=self.feed.seq,
                angle_deg=machine.heading_deg,
                stopped=machine.stopped,
                fault=dealer.halted_by,
                jobs=dealer.jobs,
            )
        )

    def _last_view(self) -> Json | None:
        if self._last is None:
            return None
        seq, line, outcome = self._last
        did = [dict(step) for step in outcome.did]
        return {"seq": seq, "line": line, "did": did, "say": list(outcome.say)}

    async def _simulate(self, command: Command) -> Json | None:
        if self._people is None:
            raise LauncherError("sim commands need mock pins: add --mock", "not-mock")
        if command.name != "sim press":
            await self._people.act(command)
            self._changed()
            return None
        button = reading.read_button(self.game, self._settings, command.args["seat"])
        return await self._buttons.press_in_simulator(
            self._people.sim, button, rest_first=not self._dealer.busy
        )
