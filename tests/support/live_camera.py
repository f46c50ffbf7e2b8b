"""A real `launcher camera` process, watching a simulated pile through a stream on loopback."""

import os
import signal
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from launcher.camera.deck import deck_path, editing_deck
from launcher.camera.pictures import encode_jpeg
from launcher.camera.simulated.pile import SimulatedPile
from launcher.camera.sources import FRAMES_PER_S
from launcher.paths import Home
from tests.support.camera import deck_of
from tests.support.daemon import LAUNCHER, TEST_TIMEOUT_S, wait_until


def store_deck(home, book, without=()):
    """A taught deck, less the lessons of the faces in `without`."""
    with editing_deck(deck_path(Home.at(str(home)), book)) as deck:
        deck.lessons = [each for each in deck_of(book).lessons if each.card.face not in without]
        deck.last_id = deck_of(book).last_id


class StreamedPile:
    """It plays in real time, to one viewer. Between actions, its last frame repeats."""

    def __init__(self):
        self._pile, self._lock = SimulatedPile(seed=1), threading.Lock()
        self._jpeg, self._at_rest = None, threading.Event()
        self.is_plugged_in = True
        stream = self._stream

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(OSError):
                    stream(self.wfile)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self._server.server_port}/video"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def begin(self, action, *args, **more):
        with self._lock:
            self._pile.wait(0.3)  # A camera that has just begun must first see the pile at rest.
            getattr(self._pile, action)(*args, **more)
            self._pile.wait(0.3)
            self._at_rest.clear()

    def do(self, action, *args, **more):
        """Returns once every frame of it has been sent."""
        self.begin(action, *args, **more)
        assert self._at_rest.wait(TEST_TIMEOUT_S)

    def close(self):
        self.is_plugged_in = False
        self._server.shutdown()
        self._server.server_close()

    def _stream(self, viewer):
        if self.is_plugged_in:
            viewer.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace\r\n\r\n")
        while self.is_plugged_in:
            with self._lock:
                if frame := next(iter(self._pile), None):
                    self._jpeg = encode_jpeg(frame.picture)
                else:
                    self._at_rest.set()
            viewer.write(self._jpeg)
            time.sleep(1 / FRAMES_PER_S)


class CameraProcess:
    def __init__(self, daemon, source, *arguments):
        self.daemon, self.log = daemon, daemon.home / f"camera-{id(self)}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*LAUNCHER, "camera", "--source", source, *arguments],
                env={**os.environ, "LAUNCHER_HOME": str(daemon.home)},
                stderr=log,
            )

    def becomes(self, health):
        def is_so():
            assert self.process.poll() is None, self.log.read_text()
            return (self.daemon.state["camera"] or {}).get("health") == health

        wait_until(is_so)
        return self

    def has_a_picture(self):
        wait_until(lambda: self.daemon.client.get("/api/camera/view").get("picture"))
        return self

    def end(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(TEST_TIMEOUT_S)

    def close(self):
        if self.process.poll() is None:
            self.end(signal.SIGKILL)
