"""A Launcher with the camera's follower beside it, in one process."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from launcher.app import App
from launcher.camera.play.follower import Follower, PileViewer
from launcher.server.http_helpers import matches_expected
from launcher.table.event_bus import NumberedEvent
from launcher.table.requests import Snapshot
from launcher.views.events import event_json
from launcher.views.shapes import EventJson, ResultJson, StateJson


class FollowedTable:
    """An app that passes its events and states to a follower, as the daemon's stream would.

    `on_event` is also called with each event.
    """

    def __init__(
        self,
        app: App,
        viewer: PileViewer,
        on_event: Callable[[EventJson], None],
        language: str | None = None,
    ) -> None:
        self._app, self._on_event = app, on_event
        self._translator = app.view.translator(language, shell=False)
        self._pending: deque[NumberedEvent | Snapshot] = deque()
        self.follower = Follower(self.send, viewer)
        self.state = self.send("status")["state"]
        self.follower.hear("state", self.state)
        app.table.bus.listeners.append(self._queue)

    def send(self, line: str, expect: Mapping[str, object] | None = None) -> ResultJson:
        request = self._app.request(line)
        if expect:
            request = replace(
                request, applies=lambda now: matches_expected(expect, self._json(now))
            )
        return self._app.view.result(
            self._app.run_and_wait(self._app.table.run(request)), self._translator
        )

    def wait(self, seconds: float = 0) -> None:
        """Let time pass, then give the follower the pending events and states to act on."""
        self._app.run_and_wait(asyncio.sleep(seconds))
        self._deliver()
        self.follower.tick(self._app.loop.time())
        self._deliver()

    def _deliver(self) -> None:
        while self._pending:
            item = self._pending.popleft()
            if isinstance(item, Snapshot):
                self.state = self._json(item)
                self.follower.hear("state", self.state)
            else:
                event = event_json(
                    item, self._translator._replace(house=tuple(self.state["house"]))
                )
                self._on_event(event)
                self.follower.hear("event", event)

    def _queue(self, events: Sequence[NumberedEvent], changed: bool) -> None:
        self._pending.extend(events)
        if changed:
            self._pending.append(self._app.table.snapshot())

    def _json(self, now: Snapshot) -> StateJson:
        return self._app.view.state(now, self._translator)
