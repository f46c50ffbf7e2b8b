"""Recognising a `stop` that a phone has sent more than once."""

import asyncio
import io
import logging
from collections import deque
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from launcher.app import App
from launcher.buttons.instructions import instructions_json
from launcher.commands.types import Status, Stop, Wait
from launcher.errors import LauncherError, NoDaemonError, UsageError
from launcher.limits import MAX_WAITS
from launcher.machine.rig import Fault
from launcher.server import request_parsing
from launcher.server.access import Token, error_response, too_fast
from launcher.server.camera_relay import CameraRelay
from launcher.server.event_stream import MAX_STREAMS, Broadcast, EventForwarder, EventStream
from launcher.server.history_routes import HistoryRoutes
from launcher.server.leaving import EventResponse
from launcher.server.page_files import PageFiles, words_for_page
from launcher.server.pairing_routes import PairingRoutes
from launcher.server.sockets import page_address
from launcher.server.state_formatter import StateFormatter, settle, to_json
from launcher.table import requests
from launcher.table.advice import advice
from launcher.table.requests import CommandResult, Refused, Snapshot
from launcher.threads import result_of
from rules.explain import explain
from rules.games import GAMES, every_rulebook
from rules.refusal import refusal
from rules.wording import Message, Translator, find_language

_KEYS_REMEMBERED = 256


class IdempotencyKeys:
    """The latest `Idempotency-Key` headers. A request without one is never a repeat."""

    def __init__(self) -> None:
        self._heard: deque[int] = deque(maxlen=_KEYS_REMEMBERED)

    def is_repeat(self, request: Request) -> bool:
        key = request.headers.get("idempotency-key")
        if not key:
            return False
        if hash(key) in self._heard:
            return True
        self._heard.append(hash(key))
        return False


# JOINED: The HTTP routes. They run on the server's own loop, and hand commands to the table's.


T = TypeVar("T")
STOP_SYNC_S = 0.2  # how long the answer to `stop` waits for the disk
STOP_STATE_S = 0.1  # and how much longer for the table's loop and a package's code
log = logging.getLogger(__name__)


def _json(data: object) -> Response:
    return _json_text(to_json(data))


def _json_text(text: str, status: int = 200) -> Response:
    return Response(text, status, media_type="application/json")


class Api:
    """One set of routes, served on the Unix socket and at the page's address."""

    def __init__(
        self,
        app: App,
        loop: asyncio.AbstractEventLoop,
        token: Token,
        address: tuple[str, int],
    ) -> None:
        self._station, self._table = app, app.table
        self._token, self._address = token, address
        self.page_files = PageFiles(lambda: self._table.settings.table.language)
        self._stops = IdempotencyKeys()
        self._view, self._texts = app.view, StateFormatter(app.view)
        self.broadcast = Broadcast(self._texts, self._table.bus.first_unpublished)
        self._handover = EventForwarder(self._table, loop, self.broadcast)
        self._camera = CameraRelay(app.view, self._note_camera)
        self._joining = PairingRoutes(app, token)
        self._waits = 0
        self._at_start = self._table.snapshot()
        self._history = HistoryRoutes(self._table.journal, app.view)

    def asgi_app(self, more_routes: Sequence[BaseRoute], *, for_owner: bool) -> ASGIApp:
        routes: list[BaseRoute] = [
            Route("/api/command", self._command, methods=["POST"]),
            Route("/api/state", self._state),
            Route("/api/events", self._events),
            Route("/api/rules", self._rules),
            Route("/api/buttons", self._buttons),
            Route("/api/words", self._words),
            *self._history.routes(),
            Route("/api/page", self._page),
            Route("/api/page.svg", self._qr_code),
            Route("/api/machine", self._machine),
            *self._camera.routes(for_owner=for_owner),
            *self._joining.routes(),
            *more_routes,
            Route("/", self.page_files.serve),
            Route("/static/{name:path}", self.page_files.serve),
        ]
        if for_owner:
            routes.append(Route("/api/token", self._new_token, methods=["POST"]))
        handlers: dict[Any, Any] = {404: _no_route, 405: _no_route, LauncherError: _failed}
        handlers[Exception] = _crashed
        router = ExceptionMiddleware(Router(routes), handlers)

        async def asgi_app(scope: Scope, receive: Receive, send: Send) -> None:
            """As `Starlette`, less its pages for debugging, which slow the start."""
            scope["app"] = asgi_app  # so that a wrong route raises
            await router(scope, receive, send)

        return asgi_app

    def is_watched(self) -> bool:
        """Whether a page is open, or a program may be passing questions on. Any thread may ask."""
        return any(stream.is_attended for stream in list(self.broadcast.streams))

    def _note_camera(self, health: str) -> None:
        self._station.loop.call_soon_threadsafe(self._table.camera.report, health)

    async def _on_table(self, work: Coroutine[Any, Any, T]) -> T:
        return await _result_of(asyncio.run_coroutine_threadsafe(work, self._station.loop))

    async def _snapshot(self) -> Snapshot:
        taken: Future[Snapshot] = Future()
        self._station.loop.call_soon_threadsafe(settle, self._table.snapshot, taken)
        return await result_of(taken)

    async def _state(self, request: Request) -> Response:
        wording = request_parsing.wording_for(request, self._view)
        return _json_text(await self._texts.state(await self._snapshot(), wording))

    async def _command(self, request: Request) -> Response:
        asked = await request_parsing.read_command(request)
        try:
            order = self._station.request(asked.line)
            if isinstance(order.command, Stop):  # first, whatever else is wrong with the request
                return _json_text(await self._stop(order, asked, request))
            if request.scope.get("too_fast"):
                return too_fast()
            result = await self._run(order, asked, request)
        except UsageError as error:
            result = CommandResult(
                await self._snapshot(), refused=Refused(error.code, error.message)
            )
        text = await self._texts.result(result, self._wording_of(asked))
        return _json_text(text, 409 if result.refused else 200)

    def _wording_of(self, asked: request_parsing.CommandBody) -> Translator:
        try:
            return self._view.wording(asked.language, shell=not asked.plain)
        except UsageError:  # the result says so, unless it is a stop's
            return self._view.wording()

    async def _run(
        self, order: requests.CommandRequest, asked: request_parsing.CommandBody, request: Request
    ) -> CommandResult:
        view = self._view
        is_late = self._lateness(request)

        def applies(now: Snapshot) -> bool:
            holds = not asked.expect or request_parsing.matches_expected(
                asked.expect, view.state(now, view.wording())
            )
            if is_late and is_late():
                raise refusal("stale.late")
            return holds

        if asked.language:
            language = view.wording(asked.language).language
            order = replace(order, language=language, english_first=False)
        order = replace(
            order,
            seq=asked.seq,
            applies=applies if asked.expect or is_late else None,
        )
        if isinstance(order.command, Status):
            return CommandResult(await self._snapshot())
        if isinstance(order.command, Wait):
            return await self._wait(order, request)
        return await self._on_table(self._station.table.run(order))

    def _lateness(self, request: Request) -> Callable[[], bool] | None:
        """With `within_ms`, a command is late once that time has passed or a `stop` has come."""
        if (within_ms := request.query_params.get("within_ms")) is None:
            return None
        machine, clock = self._table.machine, self._station.loop.time
        deadline_s = clock() + request_parsing.whole_number(within_ms, "within_ms") / 1000
        stops = machine.stops
        return lambda: clock() > deadline_s or machine.stops != stops

    async def _stop(
        self, order: requests.CommandRequest, asked: request_parsing.CommandBody, request: Request
    ) -> str:
        """Every wait here has a limit, so that the answer comes even if another thread has hung."""
        result, wording = None, self._wording_of(asked)
        if not self._stops.is_repeat(request):
            self._table.machine.stop()  # here and now, whatever the table's loop is doing
            with suppress(TimeoutError):  # it goes on being saved
                result = await asyncio.wait_for(self._on_table(self._table.run(order)), STOP_SYNC_S)
        with suppress(TimeoutError):
            async with asyncio.timeout(STOP_STATE_S):
                result = result or CommandResult(await self._snapshot())
                return await self._texts.result(result, wording)
        return self._texts.result_at_once(result or CommandResult(self._last_known()), wording)

    def _last_known(self) -> Snapshot:
        """For when the table's loop does not answer: the latest snapshot, with the stop added."""
        now, sim = self._texts.latest or self._at_start, self._station.sim
        if not self._table.machine.stopped:  # A repeat can arrive after `resume`.
            return now
        return replace(
            now,
            fault=Fault.STOPPED,
            fault_persists=True,
            advice=advice(
                Fault.STOPPED, persists=True, held=now.held, game=None, settings=now.settings
            ),
            busy=False,
            simulator=sim and sim.view(),
        )

    async def _wait(self, order: requests.CommandRequest, request: Request) -> CommandResult:
        """A wait holds a connection, so there are only so many, and each ends with its client."""
        if self._waits >= MAX_WAITS:
            refused = Refused("busy", Message("error.busy.waits", most=MAX_WAITS))
            return CommandResult(await self._snapshot(), refused=refused)
        self._waits += 1
        waiting = asyncio.run_coroutine_threadsafe(self._table.run(order), self._station.loop)
        hang_up = asyncio.ensure_future(request.receive())
        hang_up.add_done_callback(lambda _: waiting.cancel())
        try:
            return await _result_of(waiting)
        finally:
            self._waits -= 1
            hang_up.cancel()

    async def _events(self, request: Request) -> Response:
        after = request.query_params.get("after")
        if after is not None:
            after = request.headers.get("last-event-id") or after
        wording = partial(request_parsing.wording_for, request, self._view)
        wording()  # a language that there is not is refused before the stream begins
        stream = _kind_of_stream(request)(
            self.broadcast,
            wording,
            states=after is None or request_parsing.is_on(request, "state"),
            events=after is not None,
            after=None
            if after is None or after == "now"
            else request_parsing.whole_number(after, "after"),
        )
        stream.is_attended = not request_parsing.is_on(request, "unattended")
        await self._on_table(self._handover.subscribe(stream))
        await asyncio.sleep(0)  # its adding is on this loop's queue by now, but may not have run
        if len(self.broadcast.streams) > MAX_STREAMS:  # counted now, as many may come together
            self.broadcast.remove(stream)
            return error_response(503, "busy", f"At most {MAX_STREAMS} can watch at once")
        return EventResponse(stream, self.broadcast.remove)

    async def _rules(self, request: Request) -> Response:
        wording = request_parsing.wording_for(request, self._view)
        house = request.query_params.get("house", "").split(",")[:10]
        packages = [one.to_data() for one in GAMES.load()]

        def explained() -> list[object]:
            return [explain(book, wording, house) for book in every_rulebook()]

        games = await result_of(self._texts.worker.submit(explained)) if packages else explained()
        return _json({"games": games, "packages": packages})

    async def _buttons(self, request: Request) -> Response:
        wording = request_parsing.wording_for(request, self._view)
        return _json(instructions_json(self._station.settings.pins, wording))

    async def _words(self, request: Request) -> Response:
        usual = self._table.settings.table.language
        asked = find_language(request.query_params.get("lang", "").split(","))
        return _json(words_for_page(asked or usual, usual))

    def _join_address(self) -> str:
        return self._token.added_to(page_address(*self._address))

    async def _page(self, request: Request) -> Response:
        return _json({"address": self._join_address()})

    async def _qr_code(self, request: Request) -> Response:
        import segno

        drawing = io.BytesIO()
        segno.make(self._join_address()).save(drawing, kind="svg", scale=8, light="#fff")
        return Response(drawing.getvalue(), media_type="image/svg+xml")

    async def _new_token(self, request: Request) -> Response:
        self._token.replace()
        self._station.pairing.reject_all()
        self.broadcast.end_all()  # whoever watched with the old one must join again
        return await self._page(request)

    async def _machine(self, request: Request) -> Response:
        app = self._station
        return _json({"backend": app.rig.description, "mock": app.sim is not None})


def _kind_of_stream(request: Request) -> type[EventStream]:
    if not request_parsing.is_on(request, "lines"):
        return EventStream
    from launcher.server.lines import StreamWithLines

    return StreamWithLines


async def _result_of(future: Future[T]) -> T:
    """A phone that goes away cancels no throw."""
    try:
        return await result_of(future)
    except CancelledError:
        raise NoDaemonError("The daemon was stopped before it had finished") from None


async def _no_route(request: Request, error: Exception | None) -> Response:
    return error_response(getattr(error, "status_code", 404), "no-route", "There is no such route")


async def _crashed(request: Request, error: Exception) -> Response:
    log.error("A request to %r failed", request.scope["path"], exc_info=error)
    return PlainTextResponse("Internal Server Error", 500)


async def _failed(request: Request, error: LauncherError) -> Response:
    status = getattr(error, "status", 400 if isinstance(error, UsageError) else 409)
    return error_response(status, error.code, str(error))
