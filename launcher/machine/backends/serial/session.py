"""One conversation with the board, from opening its port until anything goes wrong."""

import asyncio
import os
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from serial import Serial

from launcher.config.settings import Settings
from launcher.machine.backends.heartbeat import Heartbeat
from launcher.machine.backends.serial import messages
from launcher.machine.backends.serial.frames import FrameParser, frame
from launcher.machine.backends.serial.messages import Hello, Orders, Outcome, Status

BEAT_S = 0.04  # the board gives up after five
# Patience is counted in beats, so that a loop which was held up does not blame the board.
HANDSHAKE_BEATS = 125  # opening the port resets the board, which is then deaf for up to 3 s
SILENCE_BEATS = 25
READ_BYTES = 4096
FLASH_IT = "Flash it with `make -C firmware flash PORT={port}`"


class Session:
    """The handshake, orders and statuses on one open port.

    It writes nothing until the board has said what it is. No order outlives its session.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        port: Serial,
        settings: Settings,
        on_status: Callable[[Status], None],
        on_lost: Callable[[str], None],
    ) -> None:
        """Both are called on the loop; `on_lost` once, with the reason. The port stays open."""
        self._loop, self._on_status, self._on_lost = loop, on_status, on_lost
        self._fd, self._name = port.fileno(), port.port
        self._lock = threading.Lock()  # a cut comes from other threads
        self._orders = Orders(session=1 + secrets.randbelow(2**32 - 1))
        self._setup = messages.pack_setup(self._orders.session, settings)
        self._parser = FrameParser()
        self._greeted = False
        self._beats_left = HANDSHAKE_BEATS
        self.status: Status | None = None
        self.ended = False
        self.heartbeat = Heartbeat(loop)
        loop.add_reader(self._fd, self._read)
        self._timer = loop.call_later(BEAT_S, self._beat)

    @property
    def throw_status(self) -> Status | None:
        """The status, once the board has taken the latest throw."""
        taken = self.status and self.status.throw_number == self._orders.throw_number
        return self.status if taken else None

    @property
    def throwing(self) -> bool:
        return not self.throw_status or self.throw_status.outcome is Outcome.THROWING

    def begin_throw(self, cards: int) -> None:
        number = (self._orders.throw_number + 1) % messages.THROW_NUMBERS
        self.order(throw_number=number, cards=min(cards, messages.MOST_CARDS))

    def order(self, **changes: Any) -> None:
        """Change some of the orders, and send them all. Safe from any thread."""
        with self._lock:
            if self.status and not self.ended:
                sequence = (self._orders.sequence + 1) % messages.SEQUENCES
                self._orders = self._orders._replace(sequence=sequence, **changes)
                self._write(messages.pack_orders(self._orders))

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
        for message in map(messages.unpack, self._parser.feed(data)):
            if isinstance(message, Hello) and not self._greeted and not self.ended:
                self._take_hello(message)
            elif isinstance(message, Status) and not self.ended:
                self._take_status(message)

    def _take_hello(self, hello: Hello) -> None:
        if hello.version == messages.VERSION:
            self._greeted = True
            self._write(self._setup)
        else:
            self._lose(
                f"The firmware on {self._name} speaks version {hello.version} of the protocol, "
                f"and this program version {messages.VERSION}. {FLASH_IT.format(port=self._name)}"
            )

    def _take_status(self, status: Status) -> None:
        if status.session != self._orders.session:
            if self.status:
                self._lose(f"The Arduino on {self._name} was reset. Check its power")
        elif not self.status or messages.is_newer(status.sequence, self.status.sequence):
            is_first, self.status, self._beats_left = not self.status, status, SILENCE_BEATS
            if is_first:
                self.order()  # the board ignores its buttons until it has orders
            self._on_status(status)

    def _lose(self, reason: str) -> None:
        self.end()
        self._on_lost(reason)
