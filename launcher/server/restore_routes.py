"""The routes for `launcher backup` and `launcher restore`, on the owner's socket only.

A restore pauses play, reads the journal's rows to keep a backup of them, and then gives the daemon
the backup to restore. The daemon merges that with its own games, and restarts.
"""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import AsyncExitStack, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import BaseRoute, Mount, Route

from launcher.app import App
from launcher.errors import LauncherError, UsageError
from launcher.journal.frames import DamagedJournalError
from launcher.paths import Home
from launcher.server.http_helpers import StreamWithCleanup, json_response
from launcher.threads import result_of

if TYPE_CHECKING:
    from launcher.admin.backup.new_journal import NewJournal

THROW_TIMEOUT_S = 30
LONGEST_PAUSE_S = 600  # The shell that asked for the pause may have been suspended.
_ROWS_AT_ONCE = 200
log = logging.getLogger(__name__)


class Restorer:
    """The daemon's side of a restore. Close it after the app, with the home's lock still held."""

    _app: App

    def __init__(self, home: Home) -> None:
        self._home = home
        self._pause: Future[None] | None = None  # Cancelling it lets play go on.
        self._is_preparing = False
        self._new_journal: NewJournal | None = None
        self.wants_restart = False

    def route(self, app: App) -> BaseRoute:
        self._app = app
        routes = [
            Route("/status", self._status),
            Route("/rows", self._rows),
            Route("/pause", self._pause_play, methods=["POST"]),
            Route("/restore", self._restore, methods=["POST"]),
        ]
        return Mount("/api/journal", routes=routes)

    def close(self) -> None:
        if self._new_journal:
            try:
                self._new_journal.replace_old(self._app.table.journal.machine_state)
                log.info("The games were restored from a backup")
            except (LauncherError, OSError) as error:
                log.error("The games were not restored: %s", error)

    async def _status(self, request: Request) -> Response:
        return json_response(
            {
                "config": str(Path(self._home.config).absolute()),
                "journal_id": self._app.table.journal.machine_state.journal_id,
                "restarting": self.wants_restart,
            }
        )

    async def _rows(self, request: Request) -> Response:
        despite_damage = "despite-damage" in request.query_params
        rows = self._app.table.journal.all_rows(despite_damage=despite_damage)
        # Starlette reads a plain iterator in a thread, so the disk does not delay this loop.
        return StreamingResponse(_chunks(rows), media_type="text/plain")

    async def _pause_play(self, request: Request) -> Response:
        """Wait for the current command, then hold back later ones until the client disconnects."""
        if self._is_paused or self._is_preparing or self._new_journal:
            raise LauncherError("Another restore is under way", "backup")
        paused: Future[None] = Future()
        pause = asyncio.run_coroutine_threadsafe(self._reserve_table(paused), self._app.loop)
        self._pause = pause
        try:
            await asyncio.wait_for(result_of(paused), THROW_TIMEOUT_S)
        except TimeoutError:
            pause.cancel()
            raise LauncherError(
                "The Launcher is busy: try again when it is still", "backup"
            ) from None
        cleanup = AsyncExitStack()
        cleanup.callback(_end_pause, pause)
        return StreamWithCleanup(_empty_body_until_done(pause), cleanup)

    @property
    def _is_paused(self) -> bool:
        return self._pause is not None and not self._pause.done()

    async def _reserve_table(self, paused: Future[None]) -> None:
        table = self._app.table
        async with table.reserved():
            await table.journal.sync()
            paused.set_result(None)
            await asyncio.sleep(LONGEST_PAUSE_S)

    async def _restore(self, request: Request) -> Response:
        journal_id, is_another_build = await _read_restore_body(request)
        if not self._is_paused or self._is_preparing or self._new_journal:
            raise LauncherError("Play is not paused for this restore: run it again", "backup")
        self._is_preparing = True
        try:
            journal = await asyncio.to_thread(self._prepare, journal_id, is_another_build)
            ending = asyncio.run_coroutine_threadsafe(self._stop_daemon(journal), self._app.loop)
            await asyncio.wrap_future(ending)
            if not self._new_journal:
                await asyncio.to_thread(journal.discard)
                raise LauncherError("Play went on during the restore: run it again", "backup")
        finally:
            self._is_preparing = False
        return await self._status(request)

    def _prepare(self, journal_id: str, is_another_build: bool) -> "NewJournal":
        # These are imported here to keep the daemon small: it restarts after a restore.
        from launcher.admin.backup.contents import handover_path
        from launcher.admin.backup.new_journal import NewJournal
        from launcher.admin.backup.reading import Backup

        try:
            with handover_path(self._home).open("rb") as file:
                return NewJournal(
                    Path(self._home.journal),
                    partial(self._app.table.journal.all_rows, despite_damage=True),
                    Backup(file, "that"),
                    journal_id,
                    is_another_build=is_another_build,
                )
        except OSError as error:
            raise LauncherError(f"The daemon cannot restore: {error}", "backup") from None

    async def _stop_daemon(self, journal: "NewJournal") -> None:
        """Do nothing if the pause has ended, since the new journal would lack any later move."""
        if self._is_paused:
            self._new_journal, self.wants_restart = journal, True
            loop = self._app.loop
            loop.call_soon(loop.stop)  # This task must finish first, so that it answers.


async def _empty_body_until_done(pause: Future[None]) -> AsyncIterator[bytes]:
    with suppress(CancelledError):  # This is the pause's cancellation, and not this task's.
        await result_of(pause)
    yield b""


def _end_pause(pause: Future[None]) -> None:
    with suppress(RuntimeError):  # The table's loop may have closed.
        pause.cancel()


def _chunks(rows: Iterator[bytes]) -> Iterator[bytes]:
    """Yield the rows, one to a line, and then a line of JSON with any error in reading them."""
    end: dict[str, object] = {"error": None}
    try:
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            yield b"\n".join(some) + b"\n"
    except LauncherError as error:
        end = {"error": str(error), "damaged": isinstance(error, DamagedJournalError)}
    yield json.dumps(end).encode() + b"\n"


async def _read_restore_body(request: Request) -> tuple[str, bool]:
    try:
        body = await request.json()
        return bytes.fromhex(body["journal_id"])[:8].hex(), bool(body["is_another_build"])
    except (ValueError, KeyError, TypeError):
        raise UsageError("Use `launcher restore FILE`") from None
