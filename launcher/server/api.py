"""The HTTP routes. They run on the server's own loop, and hand commands to the table's."""

import asyncio
import io
import json
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from launcher.errors import LauncherError, NoDaemonError
from launcher.grammar.commands import Command, parse_line
from launcher.journal import history
from launcher.limits import MAX_WAITS
from launcher.server.access import error_response, too_fast
from launcher.server.events import MAX_STREAMS, Broadcast, Stream
from launcher.server.repeats import Repeats
from launcher.server.sockets import page_address
from launcher.server.token import Token
from launcher.server.words import words_for_page
from launcher.station import Station
from launcher.table.outcome import Json, Outcome, accepted, refused
from rules.explain import explain
from rules.games import GAMES
from rules.wording import find_language

T = TypeVar("T")
MAX_BODY_BYTES = 32 * 1024
STOP_SYNC_S = 0.2  # how long the answer to `stop` waits for the disk
STATIC = Path(__file__).with_name("static")
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


@cache
def _static_files() -> dict[str, Path]:
    return {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*.*")}


def _json(data: object, status: int = 200) -> Response:
    return Response(json.dumps(data), status, media_type="application/json")


class _EventResponse(StreamingResponse):
    def __init__(self, stream: Stream, on_end: Callable[[Stream], None]) -> None:
        super().__init__(stream.read(), media_type="text/event-stream")
        self._stream, self._on_end = stream, on_end

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._on_end(self._stream)


class Api:
    """One set of routes, served on the Unix socket and at the page's address."""

    def __init__(
        self,
        station: Station,
        loop: asyncio.AbstractEventLoop,
        token: Token,
        address: tuple[str, int],
    ) -> None:
        self._station, self._table, self._loop = station, station.table, loop
        self._token, self._address = token, address
        self._stops = Repeats()
        self.broadcast = Broadcast()
        self._waits = 0
        self._reading_history = asyncio.Lock()
        self._table.feed.watchers.append(self._on_event)

    def app(self, *, for_owner: bool) -> Starlette:
        routes: list[BaseRoute] = [
            Route("/api/command", self._command, methods=["POST"]),
            Route("/api/state", self._state),
            Route("/api/events", self._events),
            Route("/api/rules", self._rules),
            Route("/api/words", self._words),
            Route("/api/history", self._history),
            Route("/api/history.csv", self._history),
            Route("/api/page", self._page),
            Route("/api/page.svg", self._qr_code),
            Route("/api/machine", self._machine),
            Route("/", self._static),
            Route("/static/{name:path}", self._static),
        ]
        if for_owner:
            routes.append(Route("/api/token", self._new_token, methods=["POST"]))
        handlers: dict[Any, Any] = {404: _no_route, 405: _no_route, LauncherError: _failed}
        return Starlette(routes=routes, exception_handlers=handlers)

    def _on_event(self, event: str, data: Json) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.broadcast.send, event, data)

    async def _on_table(self, work: Coroutine[Any, Any, T]) -> T:
        return await _result_of(asyncio.run_coroutine_threadsafe(work, self._station.loop))

    async def _current_state(self) -> Json:
        state: Json = (await self._on_table(self._table.run(Command("status", {}, ""))))["state"]
        return state

    async def _state(self, request: Request) -> Response:
        return _json(await self._current_state())

    async def _command(self, request: Request) -> Response:
        body = await _read_body(request)
        if isinstance(body, Response):
            return body
        line, seq = body
        try:
            command = parse_line(line)
        except LauncherError as error:
            return _json(refused(error.code, str(error), await self._current_state()), 409)
        if command.name == "stop" and self._stops.is_repeat(request):
            result = accepted(Outcome(), await self._current_state())
        elif command.name == "stop":
            result = await self._stop(command)
        elif request.scope.get("too_fast"):
            return too_fast()
        elif command.name == "wait":
            result = await self._wait(command, request)
        else:
            result = await self._on_table(self._table.run(command, seq))
        return _json(result, 200 if result["ok"] else 409)

    async def _stop(self, command: Command) -> Json:
        self._table.machine.stop()  # here and now, whatever the table's loop is doing
        try:
            return await asyncio.wait_for(self._on_table(self._table.run(command)), STOP_SYNC_S)
        except TimeoutError:  # it goes on being saved
            return accepted(Outcome(), await self._current_state())

    async def _wait(self, command: Command, request: Request) -> Json:
        """A wait holds a connection, so there are only so many, and each ends with its client."""
        if self._waits >= MAX_WAITS:
            message = f"At most {MAX_WAITS} clients can wait at once"
            return refused("busy", message, await self._current_state())
        self._waits += 1
        waiting = asyncio.run_coroutine_threadsafe(self._table.run(command), self._station.loop)
        hang_up = asyncio.ensure_future(request.receive())
        hang_up.add_done_callback(lambda _: waiting.cancel())
        try:
            return await _result_of(waiting)
        finally:
            self._waits -= 1
            hang_up.cancel()

    async def _events(self, request: Request) -> Response:
        stream = Stream()

        async def subscribe() -> None:
            # Through the same queue as the events, so that none is missed or out of order.
            self._loop.call_soon_threadsafe(self.broadcast.add, stream, self._table.state())

        await self._on_table(subscribe())
        if len(self.broadcast.streams) > MAX_STREAMS:  # counted now, as many may come together
            self.broadcast.remove(stream)
            return error_response(503, "busy", f"At most {MAX_STREAMS} can watch at once")
        return _EventResponse(stream, self.broadcast.remove)

    async def _rules(self, request: Request) -> Response:
        drink = self._station.settings.table.drink
        books = [book for editions in GAMES.values() for book in editions.values()]
        return _json({"games": [explain(book, drink) for book in books]})

    async def _words(self, request: Request) -> Response:
        usual = self._station.settings.table.language
        asked = find_language(request.query_params.get("lang", "").split(","))
        return _json(words_for_page(asked or usual, usual))

    async def _history(self, request: Request) -> Response:
        limit = request.query_params.get("limit", "999999999")
        if not (limit.isdecimal() and len(limit) < 10):
            return error_response(400, "usage", "limit must be a whole number")

        journal = self._table.journal
        async with self._reading_history:  # many at once would crowd the table's loop
            count = 0 if await request.is_disconnected() else int(limit)
            games = await asyncio.to_thread(list, islice(history.past_games(journal), count))
        if not request.scope["path"].endswith(".csv"):
            return _json({"games": games, "warnings": [*map(str, journal.warnings)]})
        saved_as = {"content-disposition": 'attachment; filename="launcher-history.csv"'}
        return Response(history.as_csv(games), headers=saved_as, media_type="text/csv")

    def _join_address(self) -> str:
        return f"{page_address(*self._address)}?token={self._token.value}"

    async def _page(self, request: Request) -> Response:
        return _json({"address": self._join_address()})

    async def _qr_code(self, request: Request) -> Response:
        import segno

        drawing = io.BytesIO()
        segno.make(self._join_address()).save(drawing, kind="svg", scale=8, light="#fff")
        return Response(drawing.getvalue(), media_type="image/svg+xml")

    async def _new_token(self, request: Request) -> Response:
        self._token.replace()
        self.broadcast.end_all()  # whoever watched with the old one must join again
        return await self._page(request)

    async def _machine(self, request: Request) -> Response:
        station = self._station
        return _json({"backend": station.rig.description, "mock": station.sim is not None})

    async def _static(self, request: Request) -> Response:
        path = _static_files().get(request.path_params.get("name", "index.html"))
        if path is None:
            return await _no_route(request, None)
        return Response(path.read_bytes(), media_type=_MEDIA_TYPES.get(path.suffix))


async def _result_of(future: Future[T]) -> T:
    try:
        # Shielded: a phone that goes away must not cancel a throw.
        return await asyncio.shield(asyncio.wrap_future(future))
    except asyncio.CancelledError:
        if future.cancelled():
            raise NoDaemonError("The daemon was stopped before it had finished") from None
        raise


async def _read_body(request: Request) -> tuple[str, int | None] | Response:
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                return error_response(413, "usage", f"A body has at most {MAX_BODY_BYTES} bytes")
        data = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        data = None
    line, seq = (data.get("line"), data.get("seq")) if isinstance(data, dict) else (None, None)
    if not isinstance(line, str) or not (seq is None or type(seq) is int):
        return error_response(400, "usage", 'Send JSON such as {"line": "play red 5", "seq": 4}')
    return line, seq


async def _no_route(request: Request, error: Exception | None) -> Response:
    return error_response(getattr(error, "status_code", 404), "no-route", "There is no such route")


async def _failed(request: Request, error: LauncherError) -> Response:
    return error_response(409, error.code, str(error))
