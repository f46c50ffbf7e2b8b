"""Reading an HTTP/1.0 reply, which is never chunked, and ends at its length or its connection's."""

import math
import re
import socket
import time

_CHUNK_BYTES = 1 << 16
_MOST_HEAD_BYTES = 1 << 16
_MOST_BODY_BYTES = 1 << 27
LONGEST_WAIT_S = 0.25  # on Windows, Ctrl-C is heard only between two waits


class Reply:
    """Its methods raise `OSError` if the connection fails, and `ValueError` if it is not HTTP."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection, self._unread = connection, b""
        self._body_bytes = math.inf

    def read_status(self, timeout_s: float | None) -> int:
        """Read the head. It comes first."""
        data = b""
        while b"\r\n\r\n" not in data and len(data) < _MOST_HEAD_BYTES:
            if not (chunk := self.read_some(timeout_s)):
                raise ConnectionResetError
            data += chunk
        if not (found := re.match(rb"HTTP/1\.[01] (\d{3})", data)):
            raise ValueError("not HTTP")
        head, _, self._unread = data.partition(b"\r\n\r\n")
        length = head.partition(b"\r\ncontent-length: ")[2].partition(b"\r\n")[0]
        if length.isdigit():  # as a daemon spells it: any other reply is read to its end
            self._body_bytes = int(length)
        return int(found[1])

    def read_all(self, timeout_s: float | None) -> bytes:
        body = bytearray()
        while len(body) < self._body_bytes and (chunk := self.read_some(timeout_s)):
            body += chunk
            if len(body) > _MOST_BODY_BYTES:
                raise ValueError("too long")
        return bytes(body)

    def read_some(self, timeout_s: float | None) -> bytes:
        """What has come, or nothing at the end. Silence raises `TimeoutError`."""
        if self._unread:
            data, self._unread = self._unread, b""
            return data
        deadline_s = time.monotonic() + (math.inf if timeout_s is None else timeout_s)
        while True:
            left_s = deadline_s - time.monotonic()
            self._connection.settimeout(min(max(left_s, 0.001), LONGEST_WAIT_S))
            try:
                return self._connection.recv(_CHUNK_BYTES)
            except TimeoutError as error:
                if error.errno or left_s <= LONGEST_WAIT_S:  # an errno is the connection's own
                    raise

    def close(self) -> None:
        self._connection.close()
