"""The camera as a client of the daemon, which is what `launcher camera` runs.

The calling thread watches the frames. The `play` thread gives the `Follower` its sightings,
messages and ticks in order, and may block during a throw. Three more threads read the event stream,
report the camera's health, and answer the page.
"""

import asyncio
import base64
import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import aclosing, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, cast

from launcher.camera.play.follower import Follower
from launcher.camera.recording import Recording
from launcher.camera.setup_requests import SetupRequests
from launcher.camera.sightings import Sighting
from launcher.camera.sources import Frame, LiveSource, Source, phone_frames
from launcher.camera.teacher import Prompt
from launcher.camera.vision import Vision
from launcher.client.daemon import RETRY_S, Daemon
from launcher.client.messages import DISCONNECTED, StreamMessage
from launcher.client.stream import follow
from launcher.commands.quoting import join_words
from launcher.errors import NoDaemonError
from launcher.paths import Home
from launcher.views.shapes import ResultJson
from rules.games import GAMES
from rules.rulebook import Rulebook

_POLL_S = 0.5  # A waiting thread notices within this time that it must end.
_STUCK_S = 5.0
_MOST_QUEUED_TICKS = 100
log = logging.getLogger(__name__)
_Work = SimpleQueue[Callable[[], None]]


class CameraClient:
    """The camera's process. It waits for a daemon that is not running, and survives a restart."""

    def __init__(self, home: Home, source: Source, recording: Recording | None = None) -> None:
        self._home, self._source, self._recording = home, source, recording
        self._daemon = Daemon(home)
        self._name = secrets.token_hex(8)
        self._vision = Vision(
            home, lambda prompt: self._page_work.put(partial(self._announce, prompt))
        )
        self._requests = SetupRequests(self._vision)
        self._play_work: _Work = SimpleQueue()
        self._page_work: _Work = SimpleQueue()
        self._ending, self._accepted = threading.Event(), threading.Event()
        self._failure: BaseException | None = None
        self._frame_s = time.monotonic()
        self._logged: str | None = None
        self._live = source if isinstance(source, LiveSource) else None
        self._phone: str | None = None  # A phone that offers itself replaces any live camera.
        # Only the `play` thread uses these three.
        self._state: dict[str, Any] | None = None
        self._follower: Follower | None = None
        self._watch_id: int | None = None

    def run(self) -> None:
        """Run until `stop` is called, a thread fails, or a film ends."""
        reporter = self._start("report", self._keep_reporting)
        self._start("stream", lambda: asyncio.run(self._keep_listening()))
        self._start("play", partial(self._keep_working, self._play_work, self._update_follower))
        self._start("page", partial(self._keep_working, self._page_work, self._vision.refresh))
        try:
            self._watch_frames()
        except Exception as error:
            self._failure = error
            raise
        finally:
            self._ending.set()
            reporter.join(timeout=2)
        if self._failure:
            raise self._failure

    def stop(self) -> None:
        """End `run`. Any thread may call this."""
        self._ending.set()

    def _start(self, name: str, work: Callable[[], None]) -> threading.Thread:
        def run() -> None:
            try:
                work()
            except Exception as error:  # noqa: BLE001
                # The process must not seem healthy with a thread missing.
                self._failure = error
                self._ending.set()

        thread = threading.Thread(target=run, name=name, daemon=True)
        thread.start()
        return thread

    def _watch_frames(self) -> None:
        for frame in self._source:
            if self._ending.is_set():
                return
            self._frame_s = time.monotonic()
            if seen := self._vision.see(frame):
                self._play_work.put(partial(self._see, *seen))
            if isinstance(frame, Frame):
                if self._play_work.qsize() < _MOST_QUEUED_TICKS:
                    self._play_work.put(partial(self._tick, frame.time_s))
                if self._recording:
                    self._recording.add(frame.picture)
        # This is queued, so that a film's last card is still played.
        self._play_work.put(self._ending.set)
        self._ending.wait()

    def _keep_working(self, work: _Work, between: Callable[[], object]) -> None:
        while not self._ending.is_set():
            with suppress(Empty, NoDaemonError):
                between()
                work.get(timeout=_POLL_S)()

    async def _keep_listening(self) -> None:
        async with aclosing(follow(self._home)) as messages:
            async for message in messages:
                if self._ending.is_set():
                    return
                self._play_work.put(partial(self._on_message, message))

    def _on_message(self, message: StreamMessage) -> None:
        if message is DISCONNECTED:
            self._state = None
        elif message.name == "state":
            self._state = message.data
        elif message.data.get("type") == "game-started":
            self._vision.stop_teaching()
        if not self._update_follower() and self._follower and message.name != "alive":
            self._follower.hear(message.name, message.data)

    def _update_follower(self) -> bool:
        """Make a new `Follower` for each new `watch_id`. Return whether it was replaced."""
        self._vision.follow(_book_of(self._state) if self._accepted.is_set() else None)
        watch_id = self._vision.watch_id
        if watch_id == self._watch_id:
            return False
        old, self._watch_id, self._follower = self._follower, watch_id, None
        if old:
            old.close()
        if watch_id and self._state:
            self._follower = Follower(self._send, self._vision)
            self._follower.hear("state", self._state)
        return True

    def _see(self, watch_id: int, sighting: Sighting) -> None:
        self._update_follower()
        if self._follower and watch_id == self._watch_id:
            self._follower.see(sighting)

    def _tick(self, now_s: float) -> None:
        if self._follower:
            self._follower.tick(now_s)

    def _send(self, line: str, expect: Any = None) -> ResultJson:
        body = {"line": line, "expect": expect, "plain": True}
        try:
            return cast(ResultJson, self._daemon.request("POST", "/api/command", body, None))
        except NoDaemonError:
            self._follower = None  # The follower cannot know whether its command ran.
            self._vision.follow(None)
            raise

    def _keep_reporting(self) -> None:
        while not self._ending.is_set():
            is_stuck = time.monotonic() - self._frame_s > _STUCK_S
            health = "stalled" if is_stuck else self._vision.health
            try:
                reply = self._report(health)
            except NoDaemonError as error:
                reply = {"ok": False, "error": {"message": str(error)}}
            if not reply["ok"]:
                self._accepted.clear()
                self._log(f"Waiting. {reply['error']['message']}")
                self._ending.wait(RETRY_S)
                continue
            self._accepted.set()
            if self._live and reply["phone"] != self._phone:
                self._phone = reply["phone"]
                self._live.use(partial(phone_frames, self._daemon) if self._phone else None)
            self._log(f"Camera: {': '.join(filter(None, (health, self._vision.detail)))}")
            for request in reply["requests"]:
                self._page_work.put(partial(self._answer, request))
        if not self._failure:  # After a failure, the daemon notices the silence and reports it.
            with suppress(NoDaemonError):
                self._report("off")

    def _report(self, health: str) -> dict[str, Any]:
        needs_phone = self._live is not None and self._live.needs_phone
        body = {"name": self._name, "health": health, "needs_phone": needs_phone}
        return self._daemon.request("POST", "/api/camera/report", body)

    def _log(self, line: str) -> None:
        if line != self._logged:
            self._logged = line
            log.info("%s", line)

    def _answer(self, request: dict[str, Any]) -> None:
        if request["what"] == "hand":
            with self._daemon.response("GET", f"/api/camera/photo?id={request['id']}") as photo:
                request["params"]["picture"] = base64.b64encode(photo.read()).decode()
        answer = self._requests.answer(request["what"], request["params"], request["language"])
        path = f"/api/camera/answer?id={request['id']}&refused={int(not answer['ok'])}"
        self._daemon.request("POST", path, answer)

    def _announce(self, prompt: Prompt) -> None:
        card = ["--card", f"card={prompt.card}"] if prompt.card else []
        self._daemon.request(
            "POST", "/api/command", {"line": join_words(["announce", prompt.id, *card])}
        )


def _book_of(state: dict[str, Any] | None) -> Rulebook | None:
    book = GAMES.get(state["game"], {}).get(state["edition"]) if state else None
    return book if book and book.deck else None
