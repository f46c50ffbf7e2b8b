"""The daemon's part in `launcher backup` and `launcher restore`, on the owner's socket alone.

A restore pauses play, reads the rows for its own backup, and then hands over the backup. The
daemon merges that with its games, and starts again.
"""

import asyncio
import json
import logging
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import Receive, Scope, Send

from launcher.app import App
from launcher.errors import LauncherError, UsageError
from launcher.journal.frames import DamagedJournalError
from launcher.paths import Home
from launcher.threads import call_unless_closed, result_of

if TYPE_CHECKING:
    from launcher.admin.backup.new_journal import NewJournal

THROW_PATIENCE_S = 30
LONGEST_PAUSE_S = 600  # in case the shell that asked for it is suspended
_ROWS_AT_ONCE = 200
log = logging.getLogger(__name__)


class Restorer:
    """Close it after the app, with the home's lock still held."""

    _station: App

    def __init__(self, home: Home) -> None:
        self._home = home
        self._pause: Future[None] | None = None  # Cancelling it lets play go on.
        self._is_preparing = False
        self._ready: NewJournal | None = None
        self.wants_restart = False

    def route(self, app: App) -> BaseRoute:
        self._station = app
        routes = [
            Route("/status", self._status),
            Route("/rows", self._rows),
            Route("/pause", self._pause_play, methods=["POST"]),
            Route("/restore", self._restore, methods=["POST"]),
        ]
        return Mount("/api/journal", routes=routes)

    def close(self) -> None:
        if self._ready:
            try:
                self._ready.take_over(self._station.table.journal.machine_state)
                log.info("The games were restored from a backup")
            except (LauncherError, OSError) as error:
                log.error("The games were not restored: %s", error)

    async def _status(self, request: Request) -> Response:
        return JSONResponse(
            {
                "config": str(Path(self._home.config).absolute()),
                "journal_id": self._station.table.journal.machine_state.journal_id,
                "restarting": self.wants_restart,
            }
        )

    async def _rows(self, request: Request) -> Response:
        despite_damage = "despite-damage" in request.query_params
        rows = self._station.table.journal.all_rows(despite_damage=despite_damage)
        return StreamingResponse(_chunks(rows), media_type="text/plain")  # read in a thread

    async def _pause_play(self, request: Request) -> Response:
        """It answers once the command under way is over. Later ones wait until it hangs up."""
        if self._is_paused or self._is_preparing or self._ready:
            raise LauncherError("Another restore is under way", "backup")
        begun: Future[None] = Future()
        pause = asyncio.run_coroutine_threadsafe(self._reserve_table(begun), self._station.loop)
        self._pause = pause
        try:
            await asyncio.wait_for(result_of(begun), THROW_PATIENCE_S)
        except TimeoutError:
            pause.cancel()
            raise LauncherError(
                "The Launcher is busy: try again when it is still", "backup"
            ) from None
        return _Pause(pause)

    @property
    def _is_paused(self) -> bool:
        return self._pause is not None and not self._pause.done()

    async def _reserve_table(self, begun: Future[None]) -> None:
        table = self._station.table
        async with table.reserved():
            await table.journal.sync()
            begun.set_result(None)
            await asyncio.sleep(LONGEST_PAUSE_S)

    async def _restore(self, request: Request) -> Response:
        journal_id, is_another_build = await _order(request)
        if not self._is_paused or self._is_preparing or self._ready:
            raise LauncherError("Play is not paused for this restore: run it again", "backup")
        self._is_preparing = True
        try:
            journal = await asyncio.to_thread(self._prepare, journal_id, is_another_build)
            ending = asyncio.run_coroutine_threadsafe(self._end(journal), self._station.loop)
            await asyncio.wrap_future(ending)
            if not self._ready:
                await asyncio.to_thread(journal.discard)
                raise LauncherError("Play went on during the restore: run it again", "backup")
        finally:
            self._is_preparing = False
        return await self._status(request)

    def _prepare(self, journal_id: str, is_another_build: bool) -> "NewJournal":
        from launcher.admin.backup.contents import handed_over
        from launcher.admin.backup.new_journal import NewJournal
        from launcher.admin.backup.reading import Backup

        try:
            with handed_over(self._home).open("rb") as file:
                return NewJournal(
                    Path(self._home.journal),
                    partial(self._station.table.journal.all_rows, despite_damage=True),
                    Backup(file, "that"),
                    journal_id,
                    is_another_build=is_another_build,
                )
        except OSError as error:
            raise LauncherError(f"The daemon cannot restore: {error}", "backup") from None

    async def _end(self, journal: "NewJournal") -> None:
        """Only if the pause has lasted, as the new journal would lack any move made since."""
        if self._is_paused:
            self._ready, self.wants_restart = journal, True
            loop = self._station.loop
            loop.call_soon(loop.stop)  # after this task has answered


class _Pause(Response):
    """An answer that lasts until the client hangs up, and ends the pause with it."""

    def __init__(self, pause: Future[None]) -> None:
        self._pause = pause

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def hang_up() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass

        listening = asyncio.ensure_future(hang_up())
        loop = asyncio.get_running_loop()
        self._pause.add_done_callback(lambda _: call_unless_closed(loop, listening.cancel))
        try:
            await send({"type": "http.response.start", "status": 200, "headers": []})
            await asyncio.wait([listening])
            await send({"type": "http.response.body"})
        finally:
            with suppress(RuntimeError):  # The table's loop may have closed.
                self._pause.cancel()


def _chunks(rows: Iterator[bytes]) -> Iterator[bytes]:
    """The rows, one to a line, and then a line of JSON that says whether they were all."""
    end: dict[str, object] = {"error": None}
    try:
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            yield b"\n".join(some) + b"\n"
    except LauncherError as error:
        end = {"error": str(error), "damaged": isinstance(error, DamagedJournalError)}
    yield json.dumps(end).encode() + b"\n"


async def _order(request: Request) -> tuple[str, bool]:
    try:
        order = await request.json()
        return bytes.fromhex(order["journal_id"])[:8].hex(), bool(order["is_another_build"])
    except (ValueError, KeyError, TypeError):
        raise UsageError("Use `launcher restore FILE`") from None
