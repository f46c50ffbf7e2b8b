"""Real buttons: each press becomes the `press` command of whoever sits there."""

import asyncio
from typing import Protocol

from launcher.grammar.commands import MakeMove
from launcher.grammar.words import join_words
from launcher.table.requests import Request, Result
from rules.common_moves import Press
from rules.refusal import Refusal, refusal
from rules.state import Game


class Commands(Protocol):
    """Where the buttons send their commands."""

    @property
    def game(self) -> Game | None: ...
    async def run(self, request: Request) -> Result: ...
    def refuse(self, request: Request, error: Refusal) -> Result: ...


class Buttons:
    """The big button, which is 0, and the seats'. With no game, a seat's button is its number."""

    def __init__(self, loop: asyncio.AbstractEventLoop, commands: Commands) -> None:
        self._loop, self._commands = loop, commands
        self.latest: asyncio.Task[Result] | None = None
        self._running: set[asyncio.Task[Result]] = set()  # the loop holds tasks only weakly

    def pressed(self, button: int) -> None:
        self.latest = self._loop.create_task(self._run(button))
        self._running.add(self.latest)
        self.latest.add_done_callback(self._running.discard)

    async def _run(self, button: int) -> Result:
        game = self._commands.game
        seats = game.seats if game else {}
        owner = next((name for name, seat in seats.items() if seat.button == button), None)
        by = (owner or str(button)) if button else None
        line = join_words(["press", "--by", by]) if by else "press"
        request = Request(MakeMove(Press, {"by": by}), line, button=button)
        if button and seats and owner is None:
            return self._commands.refuse(request, refusal("unknown-player.button", button=button))
        return await self._commands.run(request)
