"""Edges from pigpiod, each judged against the level that its pin had when watching began.

pigpio's own client samples the levels once, as it connects. After a boot that is before the
pull-ups are on, so it takes the first press for no change at all.
"""

import socket
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from launcher.machine.backends.lease import ANSWER_S
from launcher.machine.backends.pigpio_wire import HOST, ask, read_exactly

OnEdge = Callable[[int, int, int], None]
"""Told the pin, its new level and pigpiod's tick, in the reader's thread."""

_REPORT = struct.Struct("HHII")  # serial number, flags, tick, then every pin's level
_OPEN_IN_BAND = 99


class EdgeReader:
    """A socket on which pigpiod reports levels, and the thread that reads it."""

    def __init__(self, pi: Any, port: int, on_lost: Callable[[], None]) -> None:
        self._pi, self._on_lost = pi, on_lost
        self._lock = threading.Lock()
        self._watchers: dict[int, OnEdge] = {}
        self._levels: dict[int, int] = {}
        self._closing = False
        self._socket = socket.create_connection((HOST, port), ANSWER_S)
        self._handle = ask(self._socket, _OPEN_IN_BAND)
        if self._handle < 0:
            self._socket.close()
            raise ConnectionRefusedError
        self._socket.settimeout(None)
        self._thread = threading.Thread(target=self._read, name="pigpio edges", daemon=True)
        self._thread.start()

    def watch(self, pin: int, on_edge: OnEdge) -> None:
        with self._lock:
            self._watchers[pin] = on_edge
            self._pi.notify_begin(self._handle, sum(1 << each for each in self._watchers))
            self._levels[pin] = self._pi.read(pin)  # afterwards, so that no change falls between

    def forget(self, pin: int) -> None:
        with self._lock:
            self._watchers.pop(pin, None)

    def close(self) -> None:
        """pigpiod frees the handle when its socket closes."""
        self._closing = True
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._thread.join(2 * ANSWER_S)
        self._socket.close()

    def _read(self) -> None:
        try:
            while True:
                _, flags, tick, levels = _REPORT.unpack(read_exactly(self._socket, _REPORT.size))
                if not flags:  # the others are keep-alives and the like
                    self._report(levels, tick)
        except OSError:
            if not self._closing:
                self._on_lost()

    def _report(self, levels: int, tick: int) -> None:
        with self._lock:
            before = self._levels
            self._levels = now = {pin: levels >> pin & 1 for pin in self._watchers}
            edges = [(tell, pin, now[pin]) for pin, tell in self._watchers.items()]
            edges = [(tell, pin, level) for tell, pin, level in edges if level != before.get(pin)]
        for tell, pin, level in edges:
            tell(pin, level, tick)
