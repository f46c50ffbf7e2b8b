"""Talking to pigpiod over its sockets, without the faults of pigpio's own client."""

import socket
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from launcher.errors import HardwareError
from launcher.machine.backends.lease import REPLY_TIMEOUT_S

HOST = "127.0.0.1"  # `localhost` can fail to resolve while Wi-Fi is off.
_MESSAGE = struct.Struct("IIIi")  # It holds a command, two arguments, and a length or a result.
_WRITE, _SERVO, _HARDWARE_REVISION, _DELETE_SCRIPT, _SCRIPT_STATUS = 4, 8, 17, 39, 45


def pigpiod_answers(port: int) -> bool:
    """Whether pigpiod is on this port. Unlike other programs, it echoes each command."""
    request = _MESSAGE.pack(_HARDWARE_REVISION, 0, 0, 0)
    try:
        with socket.create_connection((HOST, port), REPLY_TIMEOUT_S) as connection:
            return _exchange(connection, request)[:12] == request[:12]
    except OSError:
        return False


def refused_by_pigpiod(cause: object) -> HardwareError:
    return HardwareError(f"pigpiod refused a pin ({cause}): check [pins], and pigpiod's -x mask")


def send_command(connection: socket.socket, command: int, first: int = 0, second: int = 0) -> int:
    """Return the command's result, which is negative if it was refused."""
    reply = _exchange(connection, _MESSAGE.pack(command, first, second, 0))
    return int(_MESSAGE.unpack_from(reply)[3])


def _exchange(connection: socket.socket, request: bytes) -> bytes:
    connection.sendall(request)
    reply = read_exactly(connection, _MESSAGE.size)
    command, _, _, result = _MESSAGE.unpack(reply)
    return reply + read_exactly(connection, result if command == _SCRIPT_STATUS else 0)


def read_exactly(connection: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := connection.recv(size - len(data))):
            raise ConnectionResetError
        data += more
    return data


class MinimalClient:
    """The few calls of pigpio's client that `motor-off` needs, with no import or set-up time."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection

    def write(self, pin: int, level: int) -> int:
        return send_command(self._connection, _WRITE, pin, level)

    def set_servo_pulsewidth(self, pin: int, pulse_us: int) -> int:
        return send_command(self._connection, _SERVO, pin, pulse_us)

    def delete_script(self, script: int) -> int:
        return send_command(self._connection, _DELETE_SCRIPT, script)

    def script_status(self, script: int) -> tuple[int, tuple[int, ...]]:
        reply = _exchange(self._connection, _MESSAGE.pack(_SCRIPT_STATUS, script, 0, 0))
        numbers = [number for (number,) in struct.iter_unpack("i", reply[_MESSAGE.size :])]
        return (numbers[0], tuple(numbers[1:])) if numbers else (-1, ())


class CommandSocket:
    """A replacement for the socket of pigpio's client, which never hangs.

    The client waits for ever on a frozen pigpiod, and spins or raises `struct.error` on a dead one.
    This socket reports the loss once, and then answers 0 to everything so that every pin can still
    be closed.
    """

    def __init__(self, connection: socket.socket, on_lost: Callable[[], None]) -> None:
        self._connection, self._on_lost = connection, on_lost
        self._address = connection.getpeername()
        self._reply = b""
        self._is_reply_read, self._lost = True, False
        connection.settimeout(REPLY_TIMEOUT_S)

    def send(self, request: bytes) -> None:
        self._reply = b""
        if self._lost:
            return
        try:
            if not self._is_reply_read:
                self._reconnect()
            self._is_reply_read = False
            self._reply = _exchange(self._connection, request)
            self._is_reply_read = True
        except OSError:
            self._lost = True
            self._on_lost()

    sendall = send

    def recv(self, size: int) -> bytes:
        data, self._reply = self._reply[:size], self._reply[size:]
        return data.ljust(size, b"\0")

    def close(self) -> None:
        self._connection.close()

    def _reconnect(self) -> None:
        """Reconnect after Ctrl-C left a reply unread.

        The old command is allowed to finish first, or it could take effect after the next one.
        """
        with self._connection as old:
            old.shutdown(socket.SHUT_WR)
            while old.recv(4096):
                pass
        self._connection = socket.create_connection(self._address, REPLY_TIMEOUT_S)


OnEdge = Callable[[int, int, int], None]
"""A callback that gets the pin, its new level and pigpiod's tick, in the reader's thread."""

_REPORT = struct.Struct("HHII")  # It holds a serial number, flags, a tick and every pin's level.
_OPEN_IN_BAND = 99


class EdgeReader:
    """A socket on which pigpiod reports levels, and the thread that turns them into edges.

    Each pin is compared with the level that it had when watching began. pigpio's own client samples
    the levels only once, as it connects. After a boot that is before the pull-ups are on, so it
    would miss the first press.
    """

    def __init__(self, pi: Any, port: int, on_lost: Callable[[], None]) -> None:
        self._pi, self._on_lost = pi, on_lost
        self._lock = threading.Lock()
        self._watchers: dict[int, OnEdge] = {}
        self._levels: dict[int, int] = {}
        self._closing = False
        self._socket = socket.create_connection((HOST, port), REPLY_TIMEOUT_S)
        self._handle = send_command(self._socket, _OPEN_IN_BAND)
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
            # The pin is read after reports have begun, so that no change is missed.
            self._levels[pin] = self._pi.read(pin)

    def forget(self, pin: int) -> None:
        with self._lock:
            self._watchers.pop(pin, None)

    def close(self) -> None:
        """Close the socket, which also makes pigpiod free the handle."""
        self._closing = True
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._thread.join(2 * REPLY_TIMEOUT_S)
        self._socket.close()

    def _read(self) -> None:
        try:
            while True:
                _, flags, tick, levels = _REPORT.unpack(read_exactly(self._socket, _REPORT.size))
                if not flags:  # Reports with flags are keep-alives and the like.
                    self._report(levels, tick)
        except OSError:
            if not self._closing:
                self._on_lost()

    def _report(self, levels: int, tick: int) -> None:
        with self._lock:
            before = self._levels
            self._levels = now = {pin: levels >> pin & 1 for pin in self._watchers}
            changed = {pin: self._watchers[pin] for pin in now if now[pin] != before.get(pin)}
        for pin, on_edge in changed.items():
            on_edge(pin, now[pin], tick)
