"""A limit on the web server's connections, so that one more, with a `stop`, is always accepted.

By itself uvicorn does not count a connection that sends nothing, waits for a request for ever, and
accepts thousands of connections at a time, until the process runs out of file descriptors.

The page's port serves both HTTP and HTTPS. A connection's first byte shows which it is.
"""

import asyncio
import socket
from contextlib import suppress
from typing import Any

import h11
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from launcher.platforms import system
from launcher.server.certificate import Certificate

# This limit is for each of the two sockets. It has room for every stream, wait and queued command,
# and it keeps file descriptors below 1024, which the machine's loop needs for select().
MAX_CONNECTIONS = 192
REQUEST_DEADLINE_S = 10
_BACKLOG = 2048
_ACCEPTED_AT_ONCE = 4
_NEW_CONNECTIONS = 8 * _ACCEPTED_AT_ONCE  # The loop may not have read their requests yet.
_OTHER_DESCRIPTORS = 128  # The journal, the pins and half-open connections need these.
_NO_DESCRIPTOR_PAUSE_S = 0.005
_TLS_HANDSHAKE = b"\x16"
_TLS_SHUTDOWN_S = 1


class LimitedConnection(H11Protocol):
    """One connection, which is dropped if it takes too long to send a request."""

    _deadline: asyncio.TimerHandle | None = None
    is_open = False  # It is not open until it has sent a byte, and finished any TLS handshake.

    def __init__(self, limiter: "ConnectionLimiter", accepted: socket.socket, **more: Any) -> None:
        super().__init__(**more)
        self._limiter, self._socket = limiter, accepted
        self._opening = self.loop.create_task(self._open())
        self._opening.add_done_callback(self._close_unless_open)
        self._update_deadline()

    def abort(self) -> None:
        if self.is_open:
            self.transport.abort()
        else:
            self._opening.cancel()

    async def _open(self) -> None:
        certificate, tls = self._limiter.certificate, dict[str, Any]()
        with suppress(OSError):  # A browser ends the handshake when it warns of the certificate.
            if certificate and await _first_byte(self._socket) == _TLS_HANDSHAKE:
                tls = {"ssl": await certificate.context(), "ssl_shutdown_timeout": _TLS_SHUTDOWN_S}
            await self.loop.connect_accepted_socket(lambda: self, self._socket, **tls)

    def _close_unless_open(self, opening: asyncio.Task[None]) -> None:
        if not self.is_open:
            self._socket.close()
            self._forget()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.is_open = True

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._update_deadline()

    def connection_lost(self, exc: Exception | None) -> None:
        self._forget()
        super().connection_lost(exc)

    def _forget(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._limiter.discard(self)

    @property
    def waits_for_client(self) -> bool:
        return self._awaits_request or self.transport.get_write_buffer_size() > 0

    @property
    def _awaits_request(self) -> bool:
        return self.conn.their_state in (h11.IDLE, h11.SEND_BODY)

    def _update_deadline(self) -> None:
        if self._awaits_request and self._deadline is None:
            self._deadline = self.loop.call_later(REQUEST_DEADLINE_S, self.abort)
        elif not self._awaits_request and self._deadline:
            self._deadline.cancel()
            self._deadline = None


async def _first_byte(connection: socket.socket) -> bytes:
    """Wait for the first byte, and leave it to be read again."""
    connection.setblocking(False)
    with suppress(BlockingIOError):
        return connection.recv(1, socket.MSG_PEEK)
    loop, is_readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(connection, is_readable.set)
    try:
        await is_readable.wait()
    finally:
        loop.remove_reader(connection)
    return connection.recv(1, socket.MSG_PEEK)


class ConnectionLimiter:
    """One listening socket and its connections. At the limit, an old one is dropped."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        server: uvicorn.Server,
        listener: socket.socket,
        limiters: list["ConnectionLimiter"],
        certificate: Certificate | None,
    ) -> None:
        """`limiters` holds all of this process's limiters, since they share its descriptors."""
        self._loop, self._server, self._listener = loop, server, listener
        self._connections: list[LimitedConnection] = []  # The oldest is first.
        self.certificate = certificate
        self._closed = False
        files = system.max_open_files()
        self._capacity = min(
            MAX_CONNECTIONS, max(_NEW_CONNECTIONS, (files - _OTHER_DESCRIPTORS) // 2)
        )
        self._limiters = limiters
        listener.setblocking(False)
        listener.listen(_BACKLOG)
        self._listen()

    def close(self) -> None:
        self._closed = True
        self._loop.remove_reader(self._listener)
        for connection in self._connections:
            if not connection.is_open:  # uvicorn closes the others.
                connection.abort()

    def _add(self, connection: LimitedConnection) -> None:
        self._connections.append(connection)
        if len(self._connections) > self._capacity:
            self._drop_one()

    def discard(self, connection: LimitedConnection) -> None:
        if connection in self._connections:
            self._connections.remove(connection)

    def _drop_one(self) -> None:
        """Drop the oldest connection whose client has stalled, or else the oldest of all."""
        if self._connections:
            stalled = (c for c in self._connections[:-_NEW_CONNECTIONS] if c.waits_for_client)
            dropped = next(stalled, self._connections[0])
            self.discard(dropped)
            dropped.abort()

    def _listen(self) -> None:
        if not self._closed:
            self._loop.add_reader(self._listener, self._accept)

    def _accept(self) -> None:
        for accepted in range(_ACCEPTED_AT_ONCE):
            try:
                connection, _ = self._listener.accept()
            except (BlockingIOError, ConnectionError):
                return
            except OSError:
                # With no descriptor left, accept() fails even if nobody is waiting.
                if not accepted:
                    self._free_a_descriptor()
                return
            self._add(self._protocol(connection))

    def _free_a_descriptor(self) -> None:
        max(self._limiters, key=lambda limiter: len(limiter._connections))._drop_one()
        self._loop.remove_reader(self._listener)
        self._loop.call_later(_NO_DESCRIPTOR_PAUSE_S, self._listen)

    def _protocol(self, accepted: socket.socket) -> LimitedConnection:
        server = self._server
        return LimitedConnection(
            self, accepted, config=server.config, server_state=server.server_state, app_state={}
        )
