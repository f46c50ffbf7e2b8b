"""The handlers of the `sim` commands, which work the simulated toy as people would."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from launcher.buttons.buttons import Buttons
from launcher.commands import types as commands
from launcher.limits import MENU_BUTTON
from launcher.machine.sim.simulator import DEBOUNCE_WAIT_S, Simulator
from launcher.table import events
from launcher.table.event_bus import NumberedEvent
from launcher.table.requests import CommandRequest, CommandResult
from launcher.table.seats import find_button
from launcher.table.table import Table
from rules.events import Reloaded, Scored, Totals
from rules.refusal import refusal

# People press at the wrong moment all the time. That is no error, and an event says why.
_IGNORED_PRESSES = ("out-of-turn", "hits-done", "too-soon", "too-late")


class SimulatedPlayers:
    """Simulated people who sit down, gather cards and work the switches, through the pins alone."""

    def __init__(self, sim: Simulator, table: Table, buttons: Buttons) -> None:
        self._sim, self._table, self._buttons = sim, table, buttons
        self._people: list[str] = []
        for kind in commands.commands_in("sim").values():
            table.add_immediate(kind, self._run)
        table.bus.listeners.append(self._react_to_events)
        self._react_to_events((), True)

    async def _run(self, command: commands.Command, request: CommandRequest) -> CommandResult:
        sim, table = self._sim, self._table
        table.require_current(request, in_mid_throw=table.busy)
        first_event = table.bus.next_event
        match command:
            case commands.SimPress() as press:
                return await self._press_repeatedly(press)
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
        table.bus.changed()
        return await table.result_with_fault(first_event)

    async def _press_repeatedly(self, press: commands.SimPress) -> CommandResult:
        if [press.seat is not None, press.button is not None, press.menu].count(True) > 1:
            raise refusal("usage.sim-press")
        button = MENU_BUTTON if press.menu else press.button
        if button is None:
            button = find_button(self._table.game, self._table.settings, press.seat)
        recorded: list[NumberedEvent] = []
        for _ in range(press.times):
            result = await self._press(button, press.hold_s or 0)
            recorded += result.events
            if result.refused:
                break
        return replace(result, events=tuple(recorded))

    async def _press(self, button: int, hold_s: float) -> CommandResult:
        """Press the button's pin, and return the result of the command or answer that it gave."""
        table, buttons = self._table, self._buttons
        if not table.busy:
            await self._sim.rest_hand(button)
        if not table.questions.open:
            loop = asyncio.get_running_loop()
            await asyncio.sleep(max(0.0, table.questions.too_late_until_s - loop.time()))
        earlier, was_busy, was_asked = buttons.latest, table.busy, table.questions.open
        with table.bus.recording() as recorded:
            await self._sim.press(button, hold_s)
            if buttons.latest is earlier:  # The press may count only when the button is released.
                await asyncio.sleep(DEBOUNCE_WAIT_S)
        if buttons.latest and buttons.latest is not earlier:
            result = await asyncio.shield(buttons.latest)
            if not result.refused or result.refused.code not in _IGNORED_PRESSES:
                return result
        elif was_busy and not was_asked:
            raise refusal("busy.press")
        return CommandResult(table.snapshot(), tuple(recorded))

    def _react_to_events(self, new_events: Sequence[NumberedEvent], changed: bool) -> None:
        """Do to the simulated toy what people would do after these events."""
        sim, game = self._sim, self._table.game
        sim.seat(game.seats if game else {})
        earlier, self._people = self._people, list(game.markers) if game else []
        changes = [
            (old, new) for old, new in zip(earlier, self._people, strict=False) if old != new
        ]
        if len(changes) == 1:  # Somebody has been renamed, and their cards stay with them.
            sim.landed[changes[0][1]] = sim.landed.pop(changes[0][0], 0)
        for numbered in new_events:
            match numbered.event:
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
