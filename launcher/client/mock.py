"""The private Launcher behind `connect(mock=True)`. It uses no file, port or daemon."""

import asyncio
import json
import math
import threading
import time
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import CancelledError, Future
from typing import cast

from launcher.app import App
from launcher.client.daemon import LONGEST_WAIT_S
from launcher.clock import VirtualTimeLoop
from launcher.config.reader import parse_settings
from launcher.config.settings import Settings
from launcher.errors import NoAnswerError, NoDaemonError
from launcher.table.event_bus import NumberedEvent
from launcher.views.events import KEPT_EVENTS, event_json
from launcher.views.shapes import EventJson, ResultJson


class MockTable:
    """An `App` on a thread of its own, so that the caller may have an asyncio loop running.

    Its clock jumps while a command runs, so that none takes time. Between commands it keeps real
    time, so that a question stays open as long as it would on a daemon.
    """

    def __init__(self, settings_toml: str, language: str | None) -> None:
        settings = parse_settings(settings_toml, "The mock's settings")
        self._language, self._running_commands, self._is_closed = language, 0, False
        self._events: deque[NumberedEvent] = deque(maxlen=KEPT_EVENTS)
        self._changed = threading.Condition()
        started: Future[App] = Future()
        self._thread = threading.Thread(
            target=self._serve, args=(settings, started), name="mock launcher", daemon=True
        )
        self._thread.start()
        self._app = started.result()

    def send(self, line: str, seq: int | None = None) -> ResultJson:
        with self._changed:
            if self._is_closed:
                raise NoDaemonError("This mock is closed")
            running = asyncio.run_coroutine_threadsafe(self._run(line, seq), self._app.loop)
        try:
            # Like a daemon's result, this is plain data that shares nothing with the table.
            return cast(ResultJson, json.loads(json.dumps(running.result())))
        except CancelledError:
            raise NoAnswerError("The mock was closed before it had finished") from None

    def events_after(self, n: int, timeout_s: float | None) -> Generator[EventJson, None, None]:
        translator = self._app.view.translator(self._language)
        while numbered := self._next_after(n, math.inf if timeout_s is None else timeout_s):
            event = (
                event_json(numbered, translator)
                if numbered.n == n + 1
                else {"n": numbered.n, "type": "behind"}
            )
            n = numbered.n
            yield json.loads(json.dumps(event))

    def close(self) -> None:
        with self._changed:
            if not self._is_closed:
                self._app.loop.call_soon_threadsafe(self._app.loop.stop)
            self._is_closed = True
            self._changed.notify_all()
        self._thread.join()

    def _serve(self, settings: Settings, started: Future[App]) -> None:
        try:
            app = App(settings, mock=True, virtual_time=True)
        except Exception as error:  # noqa: BLE001  # It is raised in the caller's thread.
            started.set_exception(error)
            return
        with app:
            cast(VirtualTimeLoop, app.loop).skip_only_while(lambda: self._running_commands)
            app.table.bus.listeners.append(self._keep_events)
            started.set_result(app)
            app.loop.run_forever()

    async def _run(self, line: str, seq: int | None) -> ResultJson:
        self._running_commands += 1
        try:
            return await self._app.run_line(line, seq, self._language)
        finally:
            self._app.table.bus.publish()
            self._running_commands -= 1

    def _keep_events(self, events: Sequence[NumberedEvent], changed: bool) -> None:
        with self._changed:
            self._events += events
            self._changed.notify_all()

    def _next_after(self, n: int, timeout_s: float) -> NumberedEvent | None:
        """Wait for the event after number `n`. If that is no longer kept, return the latest."""
        deadline_s = time.monotonic() + timeout_s
        with self._changed:
            while not self._is_closed:
                if self._events and (unread := self._events[-1].n - n):
                    return self._events[-unread if 0 < unread <= len(self._events) else -1]
                if (left_s := deadline_s - time.monotonic()) <= 0:
                    break
                self._changed.wait(min(left_s, LONGEST_WAIT_S))
        return None
