"""The connection to the Arduino: finding its port, one session on that port, and reconnecting."""

import asyncio
import errno
import logging
import os
import secrets
import termios
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from serial import Serial
from serial.tools import list_ports

from launcher.config.settings import Settings
from launcher.errors import HardwareError
from launcher.machine.backends import serial_protocol
from launcher.machine.backends.lease import Heartbeat
from launcher.machine.backends.serial_protocol import (
    BAUD,
    BoardStatus,
    FrameParser,
    Hello,
    Orders,
    ThrowOutcome,
    frame,
)

STABLE_NAMES = Path("/dev/serial/by-id")
USB_IDS = {
    (0x2341, 0x0001),  # Uno
    (0x2341, 0x0043),
    (0x2341, 0x0243),
    (0x2A03, 0x0043),
    (0x0403, 0x6001),  # FT232R, in the Nano and many other devices
    (0x1A86, 0x7523),  # CH340, in most clones and many other devices
}


def find_port(given: str) -> Path:
    """The given port, or else the only likely one, under a name that survives replugging if any."""
    if given:
        return _stable_name(Path(given))
    likely = [port for port in list_ports.comports() if (port.vid, port.pid) in USB_IDS]
    paths = sorted(_stable_name(Path(port.device)) for port in likely)
    if not paths:
        raise HardwareError(
            "No Arduino was found on USB. Plug it in, or name its port in machine.serial_port"
        )
    # Opening a port resets its board, and the other one may be in the middle of a job.
    if len(paths) > 1:
        raise HardwareError(
            f"More than one port could be the Arduino: {', '.join(map(str, paths))}. "
            "Name the right one in machine.serial_port"
        )
    return paths[0]


def open_port(path: Path) -> Serial:
    try:
        port = Serial(str(path), BAUD, timeout=0, exclusive=True)
    except (OSError, termios.error) as error:
        raise HardwareError(_explain_open_error(path, error)) from None
    with suppress(ValueError, NotImplementedError):  # Most drivers have no such mode.
        port.set_low_latency_mode(True)  # Otherwise an FT232R delays a press by up to 16 ms.
    return port


def _stable_name(path: Path) -> Path:
    if path.is_symlink():  # Somebody chose this name, so keep it.
        return path
    return next((name for name in STABLE_NAMES.glob("*") if name.resolve() == path), path)


def _explain_open_error(path: Path, error: Exception) -> str:
    match getattr(error, "errno", None):
        case errno.ENOENT | errno.ENODEV | errno.ENXIO:
            return f"There is no Arduino at {path}. Plug it in, or correct machine.serial_port"
        case errno.EACCES | errno.EPERM:
            return (
                f"This user may not open {path}. "
                "Run `sudo usermod -aG dialout $USER`, and log in again"
            )
        case errno.EBUSY | errno.EAGAIN:
            return (
                f"{path} is in use by another program, such as a Launcher daemon or a serial "
                "monitor. End that one first"
            )
    return f"{path} cannot be used as a serial port ({error}). Check machine.serial_port"


BEAT_S = 0.04  # The board stops the motor after five missed beats.
# Timeouts are counted in beats, so that a delay in our own loop is not blamed on the board.
HANDSHAKE_BEATS = 125  # Opening the port resets the board, which takes up to 3 s.
SILENCE_BEATS = 25
READ_BYTES = 4096
FLASH_ADVICE = "Flash it with `make -C firmware flash PORT={port}`"


class SerialSession:
    """The handshake, orders and statuses on one open port, until anything goes wrong.

    It writes nothing until the board has identified itself. No order outlives its session.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        port: Serial,
        settings: Settings,
        on_status: Callable[[BoardStatus], None],
        on_lost: Callable[[str], None],
    ) -> None:
        """Both callbacks run on the loop. `on_lost` runs once, and the port stays open after it."""
        self._loop, self._on_status, self._on_lost = loop, on_status, on_lost
        self._fd, self._name = port.fileno(), port.port
        self._lock = threading.Lock()  # A cut can come from any thread.
        self._orders = Orders(session=1 + secrets.randbelow(2**32 - 1))
        self._setup = serial_protocol.pack_setup(self._orders.session, settings)
        self._parser = FrameParser()
        self._got_hello = False
        self._beats_left = HANDSHAKE_BEATS
        self.status: BoardStatus | None = None
        self.ended = False
        self.heartbeat = Heartbeat(loop.time)
        loop.add_reader(self._fd, self._read)
        self._timer = loop.call_later(BEAT_S, self._beat)

    @property
    def throw_status(self) -> BoardStatus | None:
        """The board's status, or None until the board has received the latest throw."""
        is_current = self.status and self.status.throw_number == self._orders.throw_number
        return self.status if is_current else None

    @property
    def throwing(self) -> bool:
        return not self.throw_status or self.throw_status.outcome is ThrowOutcome.THROWING

    def begin_throw(self, cards: int) -> None:
        number = (self._orders.throw_number + 1) % serial_protocol.THROW_NUMBERS
        self.order(throw_number=number, cards=min(cards, serial_protocol.MAX_CARDS))

    def order(self, **changes: Any) -> None:
        """Change some of the orders, and send them all. Any thread may call this."""
        with self._lock:
            if self.status and not self.ended:
                sequence = (self._orders.sequence + 1) % serial_protocol.SEQUENCES
                self._orders = replace(self._orders, sequence=sequence, **changes)
                self._write(serial_protocol.pack_orders(self._orders))

    def end(self) -> None:
        """End the session. Every output is ordered off first, in case the board still listens."""
        if self.ended:
            return
        self.order(cards=0, servo_us=0, buzzer=False)
        with self._lock:
            self.ended = True
        self._timer.cancel()
        self._loop.remove_reader(self._fd)

    def _beat(self) -> None:
        """Send the heartbeat. It runs on the machine's loop, so it stops if that loop freezes."""
        self._timer = self._loop.call_later(BEAT_S, self._beat)
        self.heartbeat.beat()
        self._beats_left -= 1
        if self._beats_left < 0:
            self._fail(self._explain_silence())
        elif self.status:
            self.order()
        elif self._got_hello:
            self._write(self._setup)

    def _explain_silence(self) -> str:
        if self._got_hello:
            return f"The Arduino on {self._name} does not answer. Check its cable and its power"
        advice = FLASH_ADVICE.format(port=self._name)
        return f"Nothing on {self._name} says that it runs Launcher's firmware. {advice}"

    def _write(self, message: bytes) -> None:
        # pyserial's own write spins while the port's buffer is full. Whatever is dropped here is
        # sent again with the next beat, and the next read notices a port that has gone.
        with suppress(OSError):
            os.write(self._fd, frame(message))

    def _read(self) -> None:
        try:
            data = os.read(self._fd, READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self._fail(f"The Arduino on {self._name} was unplugged")
        for message in map(serial_protocol.unpack, self._parser.feed(data)):
            if isinstance(message, Hello) and not self._got_hello and not self.ended:
                self._on_hello(message)
            elif isinstance(message, BoardStatus) and not self.ended:
                self._handle_status(message)

    def _on_hello(self, hello: Hello) -> None:
        if hello.version == serial_protocol.VERSION:
            self._got_hello = True
            self._write(self._setup)
        else:
            self._fail(
                f"The firmware on {self._name} speaks version {hello.version} of the protocol, "
                f"and this program version {serial_protocol.VERSION}. "
                f"{FLASH_ADVICE.format(port=self._name)}"
            )

    def _handle_status(self, status: BoardStatus) -> None:
        if status.session != self._orders.session:
            if self.status:
                self._fail(f"The Arduino on {self._name} was reset. Check its power")
        elif not self.status or serial_protocol.is_newer(status.sequence, self.status.sequence):
            is_first, self.status, self._beats_left = not self.status, status, SILENCE_BEATS
            if is_first:
                self.order()  # The board ignores its buttons until it has had orders.
            self._on_status(status)

    def _fail(self, reason: str) -> None:
        self.end()
        self._on_lost(reason)


RETRY_S = 0.5
log = logging.getLogger(__name__)


class Reconnector:
    """The owner of the current `session`, which reopens the port whenever a session is lost.

    `session` is None while there is none. `on_change` is called after each status and each loss.
    """

    def __init__(
        self, loop: asyncio.AbstractEventLoop, settings: Settings, on_change: Callable[[], None]
    ) -> None:
        self._loop, self._settings, self._on_change = loop, settings, on_change
        self._handshake: asyncio.Future[None] = loop.create_future()
        self._retry: asyncio.TimerHandle | asyncio.Future[Serial] | None = None
        self._port: Serial | None = None
        self._last_error = ""
        self.session: SerialSession | None = None
        self.path = find_port(settings.machine.serial_port)
        self._start_session(open_port(self.path))

    def wait_for_handshake(self) -> None:
        """Run the loop until the handshake is over. Raise HardwareError if it failed."""
        self._loop.run_until_complete(self._handshake)

    def close(self) -> None:
        if self._retry:
            self._retry.cancel()
        self.session = None
        self._newest_session.end()
        if self._port:
            self._port.close()

    def _start_session(self, port: Serial) -> None:
        self._port = port
        self._newest_session = SerialSession(
            self._loop, port, self._settings, self._on_status, self._on_lost
        )

    def _on_status(self, status: BoardStatus) -> None:
        self.session = self._newest_session
        if not self._handshake.done():
            self._handshake.set_result(None)
        if self._last_error:
            self._last_error = ""
            log.info("The Arduino is back, on %s", self.path)
        self._on_change()

    def _on_lost(self, reason: str) -> None:
        self.session = None
        if not self._handshake.done():
            self._handshake.set_exception(HardwareError(reason))
            return
        if reason != self._last_error:
            self._last_error = reason
            log.warning("%s", reason)
        self._retry = self._loop.call_later(RETRY_S, self._reopen_in_thread)
        self._on_change()

    def _reopen_in_thread(self) -> None:
        old_port, self._port = self._port, None
        self._retry = self._loop.run_in_executor(None, self._reopen, old_port)
        self._retry.add_done_callback(self._on_reopened)

    def _reopen(self, old_port: Serial | None) -> Serial:
        if old_port:
            with suppress(OSError, termios.error):
                old_port.reset_output_buffer()  # Otherwise closing would wait for it to drain.
            old_port.close()
        # A symlink in /dev/serial follows the board. A bare ttyUSB0 may be another device by now.
        if not self.path.is_symlink() and not self._settings.machine.serial_port:
            self.path = find_port("")
        return open_port(self.path)

    def _on_reopened(self, opening: asyncio.Future[Serial]) -> None:
        if opening.cancelled():
            return
        try:
            self._start_session(opening.result())
        except (HardwareError, OSError) as error:
            self._on_lost(str(error))
