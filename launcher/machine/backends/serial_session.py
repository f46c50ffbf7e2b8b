"""Finding the board's port and opening it. Both can block, and neither writes to it."""

import asyncio
import errno
import logging
import os
import secrets
import termios
import threading
from collections.abc import Callable
from contextlib import suppress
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
    (0x0403, 0x6001),  # FT232R: the Nano, and much else
    (0x1A86, 0x7523),  # CH340: most clones, and much else
}


def find_port(given: str) -> Path:
    """The given port or the only likely one, by a name that outlasts replugging if it has one."""
    if given:
        return _stable_name(Path(given))
    likely = [port for port in list_ports.comports() if (port.vid, port.pid) in USB_IDS]
    paths = sorted(_stable_name(Path(port.device)) for port in likely)
    if not paths:
        raise HardwareError(
            "No Arduino was found on USB. Plug it in, or name its port in machine.serial_port"
        )
    if len(paths) > 1:  # opening resets a board, and the other may be in the middle of a job
        raise HardwareError(
            f"More than one port could be the Arduino: {', '.join(map(str, paths))}. "
            "Name the right one in machine.serial_port"
        )
    return paths[0]


def open_port(path: Path) -> Serial:
    try:
        port = Serial(str(path), BAUD, timeout=0, exclusive=True)
    except (OSError, termios.error) as error:
        raise HardwareError(_why_not(path, error)) from None
    with suppress(ValueError, NotImplementedError):  # most drivers have no such mode
        port.set_low_latency_mode(True)  # or an FT232R holds a press back for up to 16 ms
    return port


def _stable_name(path: Path) -> Path:
    if path.is_symlink():  # somebody chose this name
        return path
    return next((name for name in STABLE_NAMES.glob("*") if name.resolve() == path), path)


def _why_not(path: Path, error: Exception) -> str:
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


# JOINED: One conversation with the board, from opening its port until anything goes wrong.


BEAT_S = 0.04  # the board gives up after five
# Patience is counted in beats, so that a loop which was held up does not blame the board.
HANDSHAKE_BEATS = 125  # opening the port resets the board, which is then deaf for up to 3 s
SILENCE_BEATS = 25
READ_BYTES = 4096
FLASH_IT = "Flash it with `make -C firmware flash PORT={port}`"


class SerialSession:
    """The handshake, orders and statuses on one open port.

    It writes nothing until the board has said what it is. No order outlives its session.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        port: Serial,
        settings: Settings,
        on_status: Callable[[BoardStatus], None],
        on_lost: Callable[[str], None],
    ) -> None:
        """Both are called on the loop; `on_lost` once, with the reason. The port stays open."""
        self._loop, self._on_status, self._on_lost = loop, on_status, on_lost
        self._fd, self._name = port.fileno(), port.port
        self._lock = threading.Lock()  # a cut comes from other threads
        self._orders = Orders(session=1 + secrets.randbelow(2**32 - 1))
        self._setup = serial_protocol.pack_setup(self._orders.session, settings)
        self._parser = FrameParser()
        self._greeted = False
        self._beats_left = HANDSHAKE_BEATS
        self.status: BoardStatus | None = None
        self.ended = False
        self.heartbeat = Heartbeat(loop)
        loop.add_reader(self._fd, self._read)
        self._timer = loop.call_later(BEAT_S, self._beat)

    @property
    def throw_status(self) -> BoardStatus | None:
        """The status, once the board has taken the latest throw."""
        taken = self.status and self.status.throw_number == self._orders.throw_number
        return self.status if taken else None

    @property
    def throwing(self) -> bool:
        return not self.throw_status or self.throw_status.outcome is ThrowOutcome.THROWING

    def begin_throw(self, cards: int) -> None:
        number = (self._orders.throw_number + 1) % serial_protocol.THROW_NUMBERS
        self.order(throw_number=number, cards=min(cards, serial_protocol.MOST_CARDS))

    def order(self, **changes: Any) -> None:
        """Change some of the orders, and send them all. Safe from any thread."""
        with self._lock:
            if self.status and not self.ended:
                sequence = (self._orders.sequence + 1) % serial_protocol.SEQUENCES
                self._orders = self._orders._replace(sequence=sequence, **changes)
                self._write(serial_protocol.pack_orders(self._orders))

    def end(self) -> None:
        """Order every output off, in case the board still listens."""
        if self.ended:
            return
        self.order(cards=0, servo_us=0, buzzer=False)
        with self._lock:
            self.ended = True
        self._timer.cancel()
        self._loop.remove_reader(self._fd)

    def _beat(self) -> None:
        """The sign of life: it comes from the loop that drives the machine, or not at all."""
        self._timer = self._loop.call_later(BEAT_S, self._beat)
        self.heartbeat.beat()
        self._beats_left -= 1
        if self._beats_left < 0:
            self._lose(self._explain_silence())
        elif self.status:
            self.order()
        elif self._greeted:
            self._write(self._setup)

    def _explain_silence(self) -> str:
        if self._greeted:
            return f"The Arduino on {self._name} does not answer. Check its cable and its power"
        flash_it = FLASH_IT.format(port=self._name)
        return f"Nothing on {self._name} says that it runs Launcher's firmware. {flash_it}"

    def _write(self, message: bytes) -> None:
        # pyserial's own write spins while the port is full. What is lost here goes again with
        # the next beat, and a port that has gone shows in the next read.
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
            self._lose(f"The Arduino on {self._name} was unplugged")
        for message in map(serial_protocol.unpack, self._parser.feed(data)):
            if isinstance(message, Hello) and not self._greeted and not self.ended:
                self._take_hello(message)
            elif isinstance(message, BoardStatus) and not self.ended:
                self._take_status(message)

    def _take_hello(self, hello: Hello) -> None:
        if hello.version == serial_protocol.VERSION:
            self._greeted = True
            self._write(self._setup)
        else:
            self._lose(
                f"The firmware on {self._name} speaks version {hello.version} of the protocol, "
                f"and this program version {serial_protocol.VERSION}. {FLASH_IT.format(port=self._name)}"
            )

    def _take_status(self, status: BoardStatus) -> None:
        if status.session != self._orders.session:
            if self.status:
                self._lose(f"The Arduino on {self._name} was reset. Check its power")
        elif not self.status or serial_protocol.is_newer(status.sequence, self.status.sequence):
            is_first, self.status, self._beats_left = not self.status, status, SILENCE_BEATS
            if is_first:
                self.order()  # the board ignores its buttons until it has orders
            self._on_status(status)

    def _lose(self, reason: str) -> None:
        self.end()
        self._on_lost(reason)


# JOINED: Keeping a session with the board: when one is lost, the port is opened afresh.


RETRY_S = 0.5
log = logging.getLogger(__name__)


class Reconnector:
    """The holder of the `session`, or of None. `on_change` follows each status and each loss."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, settings: Settings, on_change: Callable[[], None]
    ) -> None:
        self._loop, self._settings, self._on_change = loop, settings, on_change
        self._first_answer: asyncio.Future[None] = loop.create_future()
        self._retry: asyncio.TimerHandle | asyncio.Future[Serial] | None = None
        self._port: Serial | None = None
        self._trouble = ""
        self.session: SerialSession | None = None
        self.path = find_port(settings.machine.serial_port)
        self._begin(open_port(self.path))

    def await_first_answer(self) -> None:
        """Run the loop until the handshake is over. Raise HardwareError if it failed."""
        self._loop.run_until_complete(self._first_answer)

    def close(self) -> None:
        if self._retry:
            self._retry.cancel()
        self.session = None
        self._latest.end()
        if self._port:
            self._port.close()

    def _begin(self, port: Serial) -> None:
        self._port = port
        self._latest = SerialSession(
            self._loop, port, self._settings, self._on_status, self._on_lost
        )

    def _on_status(self, status: BoardStatus) -> None:
        self.session = self._latest
        if not self._first_answer.done():
            self._first_answer.set_result(None)
        if self._trouble:
            self._trouble = ""
            log.info("The Arduino is back, on %s", self.path)
        self._on_change()

    def _on_lost(self, reason: str) -> None:
        self.session = None
        if not self._first_answer.done():
            self._first_answer.set_exception(HardwareError(reason))
            return
        if reason != self._trouble:
            self._trouble = reason
            log.warning("%s", reason)
        self._retry = self._loop.call_later(RETRY_S, self._reopen_off_the_loop)
        self._on_change()

    def _reopen_off_the_loop(self) -> None:
        old_port, self._port = self._port, None
        self._retry = self._loop.run_in_executor(None, self._reopen, old_port)
        self._retry.add_done_callback(self._on_reopened)

    def _reopen(self, old_port: Serial | None) -> Serial:
        if old_port:
            with suppress(OSError, termios.error):
                old_port.reset_output_buffer()  # or closing would wait for it to drain
            old_port.close()
        # A symlink in /dev/serial follows the board. A bare ttyUSB0 may be another device by now.
        if not self.path.is_symlink() and not self._settings.machine.serial_port:
            self.path = find_port("")
        return open_port(self.path)

    def _on_reopened(self, opening: asyncio.Future[Serial]) -> None:
        if opening.cancelled():
            return
        try:
            self._begin(opening.result())
        except (HardwareError, OSError) as error:
            self._on_lost(str(error))
