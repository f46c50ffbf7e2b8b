"""The motor's line on lgpio: the daemon's end of the guard process."""

import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from launcher.config.settings import FingerSettings
from launcher.errors import HardwareError
from launcher.machine.backends import guard
from launcher.machine.backends.kernel_pwm import Channel
from launcher.machine.backends.lease import ANSWER_S, OnLost
from launcher.machine.backends.lgpio_chip import pull_low

START_S = 8.0  # an interpreter, from a cold SD card; within the service's watchdog


class Guarded:
    """A `Line`. If the guard dies or freezes, this process calls `turn_off` in its place."""

    def __init__(
        self, arguments: list[object], turn_off: Callable[[], None], on_lost: OnLost
    ) -> None:
        self._turn_off, self._on_lost = turn_off, on_lost
        self._lock = threading.Lock()
        self._ended = False
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-m", guard.__name__, *map(str, arguments)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=Path(__file__).parents[2],  # so that it finds this very package
                start_new_session=True,  # out of reach of signals to the daemon's group
            )
        greeting = b""
        with suppress(OSError):
            self._socket.settimeout(START_S)
            greeting = self._socket.recv(1024)
        if greeting != guard.READY:
            self._end_guard()
            raise HardwareError(greeting.decode() or "The motor's guard process did not start")
        self._socket.settimeout(ANSWER_S)

    def on(self) -> None:
        self._order(guard.ON)

    def off(self) -> None:
        self._order(guard.OFF)

    def renew(self) -> None:
        self._order(guard.RENEW)

    def close(self) -> None:
        self.off()
        with self._lock:
            self._socket.close()  # the guard takes that as its leave
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(ANSWER_S)
            self._end_guard()

    def _order(self, order: bytes) -> None:
        with self._lock:
            if self._ended:
                return
            with suppress(OSError):
                self._socket.send(order)
                # Any other echo is of an order that Ctrl-C cut short.
                while echo := self._socket.recv(1):
                    if echo == order:
                        return
            self._end_guard()
            with suppress(HardwareError, OSError):
                self._turn_off()
            self._on_lost("The motor's guard process stopped answering")

    def _end_guard(self) -> None:
        self._ended = True
        self._socket.close()
        self._process.kill()
        self._process.wait()


class GuardedLine(Guarded):
    """A pin."""

    def __init__(self, chip: int, pin: int, on_lost: OnLost) -> None:
        super().__init__([chip, pin], lambda: pull_low(pin), on_lost)


class GuardedFinger(Guarded):
    """A finger, on a channel that is set up."""

    def __init__(self, channel: Channel, build: FingerSettings, on_lost: OnLost) -> None:
        duty_file = str(channel.folder / "duty_cycle")
        arguments: list[object] = [guard.FINGER, duty_file, build.up_us, build.down_us]
        super().__init__(arguments, lambda: guard.send_pulse(duty_file, build.up_us), on_lost)
