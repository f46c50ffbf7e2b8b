"""Real buttons: each press becomes the `press` command of whoever sits there."""

import asyncio
from typing import TYPE_CHECKING

from launcher.errors import LauncherError
from launcher.grammar.commands import Command
from launcher.grammar.words import join_words
from launcher.sim.simulator import Simulator
from launcher.table.outcome import Json, refused

if TYPE_CHECKING:
    from launcher.table.table import Table


class Buttons:
    """Button 0 is the big one. With no game started, a seat's button is its number."""

    def __init__(self, loop: asyncio.AbstractEventLoop, table: "Table") -> None:
        self._loop, self._table = loop, table
        self._latest: asyncio.Task[Json] | None = None
        self._running: set[asyncio.Task[Json]] = set()  # the loop holds tasks only weakly

    def pressed(self, button: int) -> None:
        self._latest = self._loop.create_task(self._run(button))
        self._running.add(self._latest)
        self._latest.add_done_callback(self._running.discard)

    async def press_in_simulator(self, sim: Simulator, button: int, *, rest_first: bool) -> Json:
        """Work the button's pin, and return the result of the command that this leads to."""
        if rest_first:
            await sim.rest_hand(button)
        earlier = self._latest
        await sim.press(button)
        if self._latest is None or self._latest is earlier:
            raise LauncherError("That press came too soon after the last, and was dropped", "busy")
        return await asyncio.shield(self._latest)

    async def _run(self, button: int) -> Json:
        table = self._table
        seats = table.game.seats if table.game else {}
        owner = next((name for name, seat in seats.items() if seat.button == button), None)
        if button and seats and owner is None:
            result = refused("unknown-player", f"Nobody sits at button {button}", table.state())
        else:
            by = (owner or str(button)) if button else None
            command = Command(
                "press", {"by": by}, join_words(["press", "--by", by] if by else ["press"])
            )
            result = await table.run(command, by_button=True)
        if not result["ok"]:  # a button has no screen of its own
            table.feed.tell("refused", result["error"])
        return result
