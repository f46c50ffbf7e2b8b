"""The main HTTP routes. They run on the server's loop, and pass commands to the table's loop."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from launcher.app import App
from launcher.buttons.instructions import instructions_json
from launcher.commands.types import Status, Stop, Wait
from launcher.errors import NoDaemonError, UsageError
from launcher.limits import MAX_WAITS
from launcher.machine.rig import Fault
from launcher.server.access import too_fast_response
from launcher.server.event_stream import (
    MAX_STREAMS,
    Broadcast,
    EventForwarder,
    EventStream,
    with_voice_lines,
)
from launcher.server.http_helpers import (
    CommandBody,
    StreamWithCleanup,
    error_response,
    json_response,
    matches_expected,
    query_flag,
    read_command,
    translator_for,
    whole_number,
)
from launcher.server.state_formatter import StateFormatter, run_into_future
from launcher.table.advice import advice
from launcher.table.requests import CommandRequest, CommandResult, Refused, Snapshot
from launcher.threads import result_of
from launcher.views.state import result_json
from rules.explain import explain
from rules.games import GAMES, every_rulebook
from rules.refusal import refusal
from rules.wording import Message, Translator

T = TypeVar("T")
STOP_SYNC_S = 0.2  # The answer to `stop` waits this long for the disk.
STOP_STATE_S = 0.1  # Then it waits this long for the table's loop and a package's code.
_KEYS_REMEMBERED = 256


class Api:
    """The routes for commands, the state, the event stream and the rules."""

    def __init__(self, app: App, loop: asyncio.AbstractEventLoop) -> None:
        self._app, self._table, self._view = app, app.table, app.view
        self._formatter = StateFormatter(app.view)
        self.broadcast = Broadcast(self._formatter, app.table.bus.first_unpublished)
        self._forwarder = EventForwarder(app.table, loop, self.broadcast)
        self._stop_keys: deque[int] = deque(maxlen=_KEYS_REMEMBERED)
        self._results_by_key: dict[int, asyncio.Task[CommandResult]] = {}  # The oldest is first.
        self._waits = 0
        self._first_snapshot = app.table.snapshot()

    def routes(self) -> list[Route]:
        return [
            Route("/api/command", self._command, methods=["POST"]),
            Route("/api/state", self._state),
            Route("/api/events", self._events),
            Route("/api/rules", self._rules),
            Route("/api/buttons", self._buttons),
            Route("/api/machine", self._machine),
        ]

    def is_watched(self) -> bool:
        """Whether a person may be reading an event stream. Any thread may call this."""
        return any(stream.is_attended for stream in list(self.broadcast.streams))

    async def _on_table_loop(self, work: Coroutine[Any, Any, T]) -> T:
        return await _wait_for_table(asyncio.run_coroutine_threadsafe(work, self._app.loop))

    async def _snapshot(self) -> Snapshot:
        snapshot: Future[Snapshot] = Future()
        self._app.loop.call_soon_threadsafe(run_into_future, self._table.snapshot, snapshot)
        return await result_of(snapshot)

    async def _state(self, request: Request) -> Response:
        translator = translator_for(request, self._view)
        return json_response(await self._formatter.state(await self._snapshot(), translator))

    async def _command(self, request: Request) -> Response:
        body = await read_command(request)
        try:
            parsed = self._app.request(body.line)
            if isinstance(parsed.command, Stop):  # It runs whatever else is wrong with the request.
                return await self._stop(parsed, body, request)
            key = _idempotency_key(request, parsed)
            if request.scope.get("too_fast") and key not in self._results_by_key:
                return too_fast_response()
            run = partial(self._run, parsed, body, request)
            result = await (run() if key is None else self._run_once(key, run))
        except UsageError as error:
            refused = Refused(error.code, error.message)
            result = CommandResult(await self._snapshot(), refused=refused)
        return await self._respond(result, self._translator_for(body))

    async def _run_once(
        self, key: int, run: Callable[[], Coroutine[Any, Any, CommandResult]]
    ) -> CommandResult:
        """Run the first command with this key. A repeat waits for it, and gets the same result."""
        results = self._results_by_key
        if key not in results:
            results[key] = asyncio.create_task(run())
            if len(results) > _KEYS_REMEMBERED:
                del results[next(iter(results))]
        return await asyncio.shield(results[key])

    async def _respond(self, result: CommandResult, translator: Translator) -> Response:
        state = await self._formatter.state(result.state, translator)
        return json_response(result_json(result, state, translator), 409 if result.refused else 200)

    def _translator_for(self, body: CommandBody) -> Translator:
        try:
            return self._view.translator(body.language, shell=not body.plain)
        except UsageError:  # `_run` has reported the unknown language, and `stop` ignores it.
            return self._view.translator()

    async def _run(
        self, parsed: CommandRequest, body: CommandBody, request: Request
    ) -> CommandResult:
        view, is_late = self._view, self._lateness_check(request)

        def applies(now: Snapshot) -> bool:
            ok = not body.expect or matches_expected(
                body.expect, view.state(now, view.translator())
            )
            if is_late and is_late():
                raise refusal("stale.late")
            return ok

        if body.language:
            language = view.translator(body.language).language
            parsed = replace(parsed, language=language, english_first=False)
        parsed = replace(parsed, seq=body.seq, applies=applies if body.expect or is_late else None)
        if isinstance(parsed.command, Status):
            return CommandResult(await self._snapshot())
        if isinstance(parsed.command, Wait):
            return await self._wait(parsed, request)
        return await self._on_table_loop(self._table.run(parsed))

    def _lateness_check(self, request: Request) -> Callable[[], bool] | None:
        """With `within_ms`, a command is late once that time has passed or a `stop` has come."""
        if (within_ms := request.query_params.get("within_ms")) is None:
            return None
        machine, clock = self._table.machine, self._app.loop.time
        deadline_s = clock() + whole_number(within_ms, "within_ms") / 1000
        stops = machine.stops
        return lambda: clock() > deadline_s or machine.stops != stops

    async def _stop(self, stop: CommandRequest, body: CommandBody, request: Request) -> Response:
        """Stop the motor. Every wait here has a limit, so a hung thread cannot delay the answer."""
        result, translator = None, self._translator_for(body)
        if not self._is_repeated_stop(request):
            self._table.machine.stop()  # This thread cuts the motor, whatever the table is doing.
            with suppress(TimeoutError):  # The stop is still saved after a timeout.
                async with asyncio.timeout(STOP_SYNC_S):
                    result = await self._on_table_loop(self._table.run(stop))
        with suppress(TimeoutError):
            async with asyncio.timeout(STOP_STATE_S):
                result = result or CommandResult(await self._snapshot())
                return await self._respond(result, translator)
        result = result or CommandResult(self._last_known_snapshot())
        state = self._formatter.state_without_waiting(result.state, translator)
        return json_response(result_json(result, state, translator))

    def _is_repeated_stop(self, request: Request) -> bool:
        """Clients send a `stop` again under one `Idempotency-Key` until it is answered."""
        if key := request.headers.get("idempotency-key"):
            if hash(key) in self._stop_keys:
                return True
            self._stop_keys.append(hash(key))
        return False

    def _last_known_snapshot(self) -> Snapshot:
        """The latest snapshot with the stop added, for when the table's loop does not answer."""
        now, sim = self._formatter.latest or self._first_snapshot, self._app.sim
        if not self._table.machine.stopped:  # A repeated `stop` can arrive after `resume`.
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

    async def _wait(self, wait: CommandRequest, request: Request) -> CommandResult:
        """Run a `wait`, which ends if its client disconnects. Only `MAX_WAITS` may run at once."""
        if self._waits >= MAX_WAITS:
            refused = Refused("busy", Message("error.busy.waits", most=MAX_WAITS))
            return CommandResult(await self._snapshot(), refused=refused)
        self._waits += 1
        waiting = asyncio.run_coroutine_threadsafe(self._table.run(wait), self._app.loop)
        disconnect = asyncio.ensure_future(request.receive())
        disconnect.add_done_callback(lambda _: waiting.cancel())
        try:
            return await _wait_for_table(waiting)
        finally:
            self._waits -= 1
            disconnect.cancel()

    async def _events(self, request: Request) -> Response:
        after = request.query_params.get("after")
        if after is not None:
            after = request.headers.get("last-event-id") or after
        translator_for(request, self._view)  # This refuses an unknown language before streaming.
        stream = EventStream(
            self.broadcast,
            partial(translator_for, request, self._view),
            states=after is None or query_flag(request, "state"),
            events=after is not None,
            after=None if after is None or after == "now" else whole_number(after, "after"),
        )
        stream.is_attended = not query_flag(request, "unattended")
        async with AsyncExitStack() as cleanup:
            cleanup.callback(self.broadcast.remove, stream)
            await self._on_table_loop(self._forwarder.subscribe(stream))
            await asyncio.sleep(0)  # `Broadcast.add` is queued on this loop, but may not have run.
            # Streams are counted after they are added, because many may arrive together.
            if len(self.broadcast.streams) > MAX_STREAMS:
                return error_response(503, "busy", f"At most {MAX_STREAMS} can watch at once")
            has_lines = stream.wants_both and query_flag(request, "lines")
            frames = with_voice_lines(stream) if has_lines else stream.read()
            return StreamWithCleanup(frames, cleanup.pop_all(), media_type="text/event-stream")

    async def _rules(self, request: Request) -> Response:
        translator = translator_for(request, self._view)
        house = request.query_params.get("house", "").split(",")[:10]
        packages = [one.to_data() for one in GAMES.load()]

        def explain_all() -> list[object]:
            return [explain(book, translator, house) for book in every_rulebook()]

        games = await self._formatter.in_worker(explain_all) if packages else explain_all()
        return json_response({"games": games, "packages": packages})

    async def _buttons(self, request: Request) -> Response:
        translator = translator_for(request, self._view)
        return json_response(instructions_json(self._app.settings.pins, translator))

    async def _machine(self, request: Request) -> Response:
        return json_response({"backend": self._app.rig.description, "mock": bool(self._app.sim)})


def _idempotency_key(request: Request, parsed: CommandRequest) -> int | None:
    """What identifies a command that a client may send again. A repeated `wait` does no harm."""
    key = request.headers.get("idempotency-key")
    return hash((key, parsed.line)) if key and not isinstance(parsed.command, Wait) else None


async def _wait_for_table(future: Future[T]) -> T:
    """Wait for work on the table's loop. The work goes on even if the client disconnects."""
    try:
        return await result_of(future)
    except CancelledError:
        raise NoDaemonError("The daemon was stopped before it had finished") from None
