"""On mock pins, what the people round the table would do with their hands."""

import asyncio
from collections.abc import Sequence

from launcher.grammar import sim_commands as commands
from launcher.sim.simulator import Simulator
from launcher.table import events
from launcher.table.buttons import Buttons
from launcher.table.feed import Numbered
from launcher.table.requests import Request, Result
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

    async def run(self, request: Request) -> Result:
        """Carry out a `sim` command."""
        sim, table = self._sim, self._table
        table.feed.require_fresh(request.seq, in_mid_throw=table.busy)
        first_event = table.feed.next_event
        match request.command:
            case commands.SimPress(seat):
                return await self._press(find_button(table.game, table.settings, seat))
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

    async def _press(self, button: int) -> Result:
        """Work the button's pin, and return the result of the command that this leads to."""
        if not self._table.busy:
            await self._sim.rest_hand(button)
        earlier = self._buttons.latest
        await self._sim.press(button)
        if self._buttons.latest is None or self._buttons.latest is earlier:
            raise refusal("busy.press")
        return await asyncio.shield(self._buttons.latest)

    def _follow(self, news: Sequence[Numbered], changed: bool) -> None:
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
