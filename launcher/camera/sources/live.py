"""A camera read by its own thread, so that only its newest frame is ever seen."""

import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from launcher.camera import CameraError
from launcher.camera.pictures import Picture
from launcher.camera.sources.source import FRAMES_PER_S, Frame, Outage

Feed = Generator[Callable[[], Picture], None, None]
"""One connection's frames, each decoded only if it is called. It raises when it is lost."""

STALL_S = 2.0
_RETRY_S = 0.5
_STALLED = Outage("stalled", "The camera sends no pictures")


class LiveSource:
    """Connects again whenever the feed is lost, and repeats an outage until then."""

    def __init__(self, connect: Callable[[], Feed], stall_s: float = STALL_S) -> None:
        self._connect, self._stall_s = connect, stall_s
        self._news = threading.Condition()
        self._closed = threading.Event()
        self._newest: Frame | None = None
        self._outage = _STALLED
        self._count = 0
        self._thread = threading.Thread(target=self._keep_reading, name="camera", daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[Frame | Outage]:
        wait_s = self._stall_s
        while True:
            with self._news:
                self._news.wait_for(lambda: self._newest or self._closed.is_set(), wait_s)
                frame, self._newest = self._newest, None
            if self._closed.is_set():
                return
            wait_s = self._stall_s if frame else min(self._stall_s, _RETRY_S)
            yield frame or self._outage

    def close(self) -> None:
        """Any thread may call it."""
        self._closed.set()
        with self._news:
            self._news.notify_all()
        self._thread.join(timeout=6)

    def _keep_reading(self) -> None:
        while not self._closed.is_set():
            try:
                with closing(self._connect()) as feed:
                    self._read(feed)
            except TimeoutError:
                self._outage = _STALLED
            except OSError as error:
                self._outage = Outage("unplugged", error.strerror or str(error))
            except CameraError as error:
                self._outage = Outage("bad-stream", str(error))
            self._closed.wait(_RETRY_S)

    def _read(self, feed: Feed) -> None:
        due_s = 0.0
        for decode in feed:
            now_s = time.monotonic()
            if self._closed.is_set():
                return
            if now_s < due_s:
                continue
            due_s = max(due_s + 1 / FRAMES_PER_S, now_s + 0.5 / FRAMES_PER_S)
            try:
                frame = Frame(decode(), self._count, now_s)
            except CameraError as error:  # Wi-Fi spoils a frame now and then
                self._outage = Outage("bad-stream", str(error))
                continue
            self._count += 1
            with self._news:
                self._newest, self._outage = frame, _STALLED
                self._news.notify_all()
        raise OSError("The camera stopped sending")
