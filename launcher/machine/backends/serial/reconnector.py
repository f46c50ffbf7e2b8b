"""Keeping a session with the board: when one is lost, the port is opened afresh."""

import asyncio
import logging
import termios
from collections.abc import Callable
from contextlib import suppress

from serial import Serial

from launcher.config.settings import Settings
from launcher.errors import HardwareError
from launcher.machine.backends.serial.messages import Status
from launcher.machine.backends.serial.ports import find_port, open_port
from launcher.machine.backends.serial.session import Session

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
        self.session: Session | None = None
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
        self._latest = Session(self._loop, port, self._settings, self._on_status, self._on_lost)

    def _on_status(self, status: Status) -> None:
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
