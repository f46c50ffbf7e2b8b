"""The USB cable: a pty behind a name that stays the same, as one in /dev/serial/by-id does."""

import os
import select
import tty
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

Noise = Callable[[bytes], bytes]


class Cable:
    """The cable. A test can replace `to_board` and `to_host` to corrupt the bytes that pass."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.to_board: Noise = bytes
        self.to_host: Noise = bytes
        self.host_has_it_open = False
        self._fd: int | None = None
        self.plug_in()

    def plug_in(self) -> None:
        self._fd, host_end = os.openpty()
        tty.setraw(host_end)
        os.set_blocking(self._fd, False)
        self.path.symlink_to(os.ttyname(host_end))
        os.close(host_end)

    def unplug(self) -> None:
        if self._fd is not None:
            self.path.unlink()
            os.close(self._fd)
        self._fd, self.host_has_it_open = None, False

    def read(self) -> bytes:
        if self._fd is None:
            return b""
        try:
            data = os.read(self._fd, 4096)
        except OSError as error:  # Reads fail with EIO while nobody has the other end open.
            self.host_has_it_open = isinstance(error, BlockingIOError)
            return b""
        self.host_has_it_open = True
        return self.to_board(data)

    def write(self, data: bytes) -> None:
        if data and self._fd is not None and self.host_has_it_open:
            with suppress(OSError):  # A host that does not read loses what does not fit.
                os.write(self._fd, self.to_host(data))

    def await_host(self, timeout_s: float) -> bool:
        """Wait, in real time, for the host to write or to close the port. Return whether it did."""
        return self._fd is None or bool(select.select([self._fd], [], [], timeout_s)[0])
