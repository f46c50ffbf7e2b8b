"""On mock pins, what the people round the table would do with their hands."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from launcher.buttons.buttons import Buttons
from launcher.commands import types as commands
from launcher.machine.sim.simulator import NOTICE_S, Simulator
from launcher.table import events
from launcher.table.event_bus import NumberedEvent
from launcher.table.requests import CommandRequest, CommandResult
from launcher.table.seats import find_button
from launcher.table.table import Table
from rules.events import Reloaded, Scored, Totals
from rules.refusal import refusal


class SimulatedPlayers:
    """People who sit, gather cards and work switches. They never say where a card should go."""

    def __init__(self, sim: Simulator, table: Table, buttons: Buttons) -> None:
        self._sim, self._table, self._buttons = sim, table, buttons
        self._people: list[str] = []
        table.feed.listeners.append(self._follow)
        self._follow((), True)

    async def run(self, request: CommandRequest) -> CommandResult:
        """Carry out a `sim` command."""
        sim, table = self._sim, self._table
        table.require_meant(request, in_mid_throw=table.busy)
        first_event = table.feed.next_event
        match request.command:
            case commands.SimPress() as press:
                return await self._presses(press)
            case commands.SimLid(position):
                await sim.set_lid(position == "open")
            case commands.SimTray(cards):
                sim.set_tray(cards)
            case commands.SimJam() | commands.SimClear() as roller:
                sim.shooter.jammed = isinstance(roller, commands.SimJam)
            case commands.SimStick():
                sim.shooter.will_stick = True
            case commands.SimTake():
                await sim.take_card()
        table.changed()
        return await table.acknowledge(first_event)

    async def _presses(self, press: commands.SimPress) -> CommandResult:
        button = press.button
        if button is None:
            button = find_button(self._table.game, self._table.settings, press.seat)
        elif press.seat is not None:
            raise refusal("usage.sim-press")
        told: list[NumberedEvent] = []
        for _ in range(press.times):
            result = await self._press(button, press.hold_s or 0)
            told += result.events
            if result.refused:
                break
        return replace(result, events=tuple(told))

    async def _press(self, button: int, hold_s: float) -> CommandResult:
        """Work the button's pin, and return what came of it: a command's result, or a question."""
        table, buttons = self._table, self._buttons
        if not table.busy:
            await self._sim.rest_hand(button)
        if not table.questions.open:
            loop = asyncio.get_running_loop()
            await asyncio.sleep(max(0.0, table.questions.too_late_until_s - loop.time()))
        earlier = buttons.latest
        with table.feed.recording() as told:
            await self._sim.press(button, hold_s)
            if buttons.latest is earlier:  # it may count as it comes up
                await asyncio.sleep(NOTICE_S)
        talked = any(isinstance(event, events.Asked | events.Answered) for _, event in told)
        if (talked or buttons.is_knocking) and (hold_s or buttons.latest is earlier):
            return CommandResult(table.snapshot(), tuple(told))
        if buttons.latest is None or buttons.latest is earlier:
            raise refusal("busy.press")
        return await asyncio.shield(buttons.latest)

    def _follow(self, news: Sequence[NumberedEvent], changed: bool) -> None:
        sim, game = self._sim, self._table.game
        sim.seat(game.seats if game else {})
        earlier, self._people = self._people, list(game.markers) if game else []
        changes = [
            (old, new) for old, new in zip(earlier, self._people, strict=False) if old != new
        ]
        if len(changes) == 1:  # a new name, or its undoing: the cards stay with the person
            sim.landed[changes[0][1]] = sim.landed.pop(changes[0][0], 0)
        for _, event in news:
            match event:
                case events.GameStarted() | events.GameEnded():
                    sim.landed.clear()
                    sim.gather_cards()
                case Totals() | Scored(player=None):
                    sim.gather_cards()
                case Reloaded(int(cards)) if game and game.turn:
                    sim.add_to_tray(cards)
                case Reloaded() | events.Refilled():
                    sim.refill()
                case events.HitBegun(str(player)) | events.ThrowBegun(str(player)):
                    if game and not self._table.machine.can_rotate and player in game.seats:
                        sim.platter.place(game.seats[player].angle_deg)
