"""The camera as a client of the daemon: `launcher camera`.

The caller's thread watches frames. Another gives the `Follower` its sightings, messages and ticks,
in order, and may wait out a throw. The rest read the event stream, report, and answer the page.
"""

import asyncio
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
from launcher.camera.sources import Frame, Source
from launcher.camera.teacher import TeachingPrompt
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

_POLL_S = 0.25  # how soon a waiting thread sees that it is to end
_STUCK_S = 5.0
_MOST_QUEUED_TICKS = 100
log = logging.getLogger(__name__)
_Work = SimpleQueue[Callable[[], None]]


class CameraClient:
    """It waits for a daemon that is not there, and follows one that restarts."""

    def __init__(self, home: Home, source: Source, recording: Recording | None = None) -> None:
        self._home, self._source, self._recording = home, source, recording
        self._daemon = Daemon(home)
        self._name = secrets.token_hex(8)
        self._sight = Vision(home, lambda note: self._errands.put(partial(self._announce, note)))
        self._requests = SetupRequests(self._sight)
        self._plays: _Work = SimpleQueue()
        self._errands: _Work = SimpleQueue()
        self._ending, self._accepted = threading.Event(), threading.Event()
        self._failure: BaseException | None = None
        self._frame_s = time.monotonic()
        self._logged: str | None = None
        # These three belong to the thread that plays.
        self._state: dict[str, Any] | None = None
        self._follower: Follower | None = None
        self._watch: int | None = None

    def run(self) -> None:
        """Until `stop`, an exception, or the end of a film."""
        reporter = self._start("report", self._keep_reporting)
        self._start("stream", lambda: asyncio.run(self._keep_listening()))
        self._start("play", partial(self._keep_working, self._plays, self._keep_up))
        self._start("errands", partial(self._keep_working, self._errands, self._sight.refresh))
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
        """Any thread may call it."""
        self._ending.set()

    def _start(self, name: str, work: Callable[[], None]) -> threading.Thread:
        def run() -> None:
            try:
                work()
            except Exception as error:  # noqa: BLE001  # half a camera would look well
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
            if seen := self._sight.see(frame):
                self._plays.put(partial(self._see, *seen))
            if isinstance(frame, Frame):
                if self._plays.qsize() < _MOST_QUEUED_TICKS:
                    self._plays.put(partial(self._tick, frame.time_s))
                if self._recording:
                    self._recording.add(frame.picture)
        self._plays.put(self._ending.set)  # a film's last card is still played
        self._ending.wait()

    def _keep_working(self, work: _Work, between: Callable[[], object]) -> None:
        while not self._ending.is_set():
            with suppress(Empty, NoDaemonError):
                between()
                work.get(timeout=_POLL_S)()

    async def _keep_listening(self) -> None:
        async def listen() -> None:
            async with aclosing(follow(self._home)) as messages:
                async for message in messages:
                    self._plays.put(partial(self._hear, message))

        listening = asyncio.create_task(listen())
        while not (self._ending.is_set() or listening.done()):
            await asyncio.wait([listening], timeout=_POLL_S)
        if listening.done():
            listening.result()

    def _hear(self, message: StreamMessage) -> None:
        if message is DISCONNECTED:
            self._state = None
        elif message.name == "state":
            self._state = message.data
        elif message.data.get("type") == "game-started":
            self._sight.stop_teaching()
        if not self._keep_up() and self._follower and message.name != "alive":
            self._follower.hear(message.name, message.data)

    def _keep_up(self) -> bool:
        """Whether the `Follower` had to be replaced. Each spell of watching has its own."""
        self._sight.follow(_book_of(self._state) if self._accepted.is_set() else None)
        watch = self._sight.watch
        if watch == self._watch:
            return False
        self._watch, self._follower = watch, None
        if watch and self._state:
            self._follower = Follower(self._send, self._sight)
            self._follower.hear("state", self._state)
        return True

    def _see(self, watch: int, sighting: Sighting) -> None:
        self._keep_up()
        if self._follower and watch == self._watch:
            self._follower.see(sighting)

    def _tick(self, now_s: float) -> None:
        if self._follower:
            self._follower.tick(now_s)

    def _send(self, line: str, expect: Any = None) -> ResultJson:
        body = {"line": line, "expect": expect, "plain": True}
        try:
            return cast(ResultJson, self._daemon.request("POST", "/api/command", body, None))
        except NoDaemonError:
            self._follower = None  # it cannot know what became of its command
            self._sight.follow(None)
            raise

    def _keep_reporting(self) -> None:
        while not self._ending.is_set():
            is_stuck = time.monotonic() - self._frame_s > _STUCK_S
            health = "stalled" if is_stuck else self._sight.health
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
            self._log(f"Camera: {': '.join(filter(None, (health, self._sight.detail)))}")
            for request in reply["requests"]:
                self._errands.put(partial(self._answer, request))
        if not self._failure:  # after one, the silence is reported
            with suppress(NoDaemonError):
                self._report("off")

    def _report(self, health: str) -> dict[str, Any]:
        body = {"name": self._name, "health": health}
        return self._daemon.request("POST", "/api/camera/report", body)

    def _log(self, line: str) -> None:
        if line != self._logged:
            self._logged = line
            log.info("%s", line)

    def _answer(self, request: dict[str, Any]) -> None:
        answer = self._requests.answer(request["what"], request["params"], request["language"])
        path = f"/api/camera/answer?id={request['id']}&refused={int(not answer['ok'])}"
        self._daemon.request("POST", path, answer)

    def _announce(self, note: TeachingPrompt) -> None:
        card = ["--card", f"card={note.card}"] if note.card else []
        self._daemon.request(
            "POST", "/api/command", {"line": join_words(["announce", note.id, *card])}
        )


def _book_of(state: dict[str, Any] | None) -> Rulebook | None:
    book = GAMES.get(state["game"], {}).get(state["edition"]) if state else None
    return book if book and book.deck else None
