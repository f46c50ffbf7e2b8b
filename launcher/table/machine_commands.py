"""The handlers of the commands that act on the machine and on the settings."""

import asyncio
from functools import partial

from launcher.commands import types as commands
from launcher.config.overrides import name_of_odds, settings_options
from launcher.limits import MAX_SAID_CHARS
from launcher.table import events
from launcher.table.advice import describe_fault
from launcher.table.requests import CommandRequest, CommandResult
from launcher.table.seats import find_seat, read_angles_deg
from launcher.table.table import Table, Work
from launcher.table.throw_queue import Cause
from launcher.text import printable
from rules.refusal import Refusal, refusal
from rules.wording import Message, WordList, find_language, languages


class MachineCommands:
    """The handlers that throw, aim, stop and resume."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._first_event_of_next_stop = 0
        table.add_immediate(commands.Status, self._status)
        table.add_immediate(commands.Wait, self._wait)
        table.add_immediate(commands.Say, self._say)
        table.add_immediate(commands.Stop, self._stop)
        table.add_immediate(commands.Resume, self._queue_resume)
        table.add_queued(commands.Fire, self._fire)
        table.add_queued(commands.Aim, self._aim)

    async def _status(self, status: commands.Status, request: CommandRequest) -> CommandResult:
        return CommandResult(self._table.snapshot())

    async def _wait(self, wait: commands.Wait, request: CommandRequest) -> CommandResult:
        await asyncio.sleep(wait.seconds)
        return await self._table.result_with_fault(self._table.bus.next_event)

    async def _say(self, say: commands.Say, request: CommandRequest) -> CommandResult:
        text = " ".join(" ".join(say.text).split())
        if not 1 <= len(text) <= MAX_SAID_CHARS:
            raise refusal("usage.say", most=MAX_SAID_CHARS, count=len(text))
        if printable(text) != text:
            raise refusal("usage.say.controls")
        with self._table.record_immediate(request) as said:
            self._table.questions.announce(Message("said", text=text))
        return CommandResult(self._table.snapshot(), tuple(said))

    async def _stop(self, stop: commands.Stop, request: CommandRequest) -> CommandResult:
        table = self._table
        table.machine.stop()
        table.questions.cancel()
        table.machine.obstacle_changed()  # This puts the stop into the result's state.
        # The web server stops the machine before this runs, so the event may already exist.
        first_event = self._first_event_of_next_stop
        self._first_event_of_next_stop = table.bus.next_event
        return await table.result_with_fault(first_event)

    async def _queue_resume(
        self, resume: commands.Resume, request: CommandRequest
    ) -> CommandResult:
        """Queue `resume` so that it cannot clear a fault or a stop that comes after it."""
        table = self._table
        if table.busy and not table.queue.fault:
            raise refusal("busy")
        return await table.run_queued(partial(self._resume, table.machine.stops), resume, request)

    async def _resume(self, stops: int, resume: commands.Resume, request: CommandRequest) -> Work:
        machine, queue = self._table.machine, self._table.queue
        if machine.stops != stops:
            raise refusal("stopped.again")
        if resume.by_hand and resume.skip:
            raise refusal("usage.resume")
        throws = not (resume.by_hand or resume.skip)
        # People open the lid to draw by hand, so only a throw needs it shut.
        obstacle = machine.rig.obstacle
        if obstacle and (throws or not queue.held):
            raise Refusal(obstacle, describe_fault(obstacle))
        if throws and queue.manual_draw_reason and not machine.stopped:
            queue.require_no_fault()
        machine.stopped = False
        if resume.by_hand:
            queue.count_as_drawn_by_hand()
        held = queue.release()
        return Work(held if throws else (), Cause.RESUME, then_face_next_player=True)

    async def _fire(self, fire: commands.Fire, request: CommandRequest) -> Work:
        table, player, angle_deg = self._table, None, None
        if not table.settings.has_wires:
            raise refusal("not-fitted.wires")
        if fire.at is not None:
            player, angle_deg = find_seat(table.game, table.settings, fire.at)
            table.seating.require_reach(angle_deg)
        table.queue.require_no_fault()
        return Work(table.planner.bursts(fire.times, fire.cards, player, angle_deg))

    async def _aim(self, aim: commands.Aim, request: CommandRequest) -> Work:
        table = self._table
        if aim.seat is not None and aim.angle_deg is None:
            player, angle_deg = find_seat(table.game, table.settings, aim.seat)
        elif aim.angle_deg is not None and aim.seat is None:
            player, angle_deg = None, aim.angle_deg
        else:
            raise refusal("usage.aim")
        table.seating.require_reach(angle_deg)
        table.queue.require_no_fault()
        return Work(aim=(player, angle_deg))


class SettingsCommands:
    """The handlers that change the live settings."""

    def __init__(self, table: Table) -> None:
        self._table = table
        table.add_queued(commands.PlaceChairs, self._place_chairs)
        table.add_queued(commands.SetSound, self._set_sound)
        table.add_queued(commands.ChangeSettings, self._change_settings)

    async def _place_chairs(self, chairs: commands.PlaceChairs, request: CommandRequest) -> None:
        angles_deg = read_angles_deg(chairs.angles_deg)
        self._table.overrides.set({"turntable.seat_angles_deg": angles_deg})
        self._table.bus.emit(events.ChairsPlaced(tuple(angles_deg)))
        self._table.seating.apply_calibration(always=True)

    async def _set_sound(self, sound: commands.SetSound, request: CommandRequest) -> None:
        self._table.overrides.set({"voice.level": sound.level, "voice.volume": sound.volume})
        voice = self._table.settings.voice
        self._table.bus.emit(events.SoundSet(voice.level, voice.volume))

    async def _change_settings(
        self, change: commands.ChangeSettings, request: CommandRequest
    ) -> None:
        table, given = self._table, vars(change)
        values = {key: given[name] for name, key in settings_options().items()}
        if (language := given["language"]) is not None:
            values["table.language"] = _read_language(language)
        if given["odds"] and table.settings.toy_picks_count:
            raise refusal("not-exact.odds")
        try:
            table.overrides.set(values | {"odds": given["odds"]})
        except ValueError as error:
            if str(error).startswith("table.drink"):
                raise refusal("usage.drink") from None
            raise refusal("usage", command="settings", detail=str(error)) from None
        if given["odds"]:
            table.history.change_game_odds(given["odds"], request.line)
        game, now = table.game, table.settings
        odds = game.odds if game and game.odds and not game.winner else name_of_odds(now)
        event = events.SettingsSet(now.table.language, odds, now.turntable.follow, now.table.drink)
        table.bus.emit(event)


def _read_language(text: str) -> str:
    if language := find_language([text]):
        return language
    raise refusal("usage.language", text=text[:40], choices=WordList(languages()))
