"""The web server's connections, kept few enough that one more, with a `stop`, always gets in.

uvicorn alone counts no connection that stays silent, waits for a request for ever, and accepts
thousands at a time, until the process has no file left.
"""

import asyncio
import socket
from typing import Any

import h11
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from launcher.platforms import system

# For each of the two sockets. Together they stay far below the 1024 files that the machine's
# loop can select() from, and each has room for every stream, wait and queued command.
MAX_CONNECTIONS = 192
REQUEST_DEADLINE_S = 10
_BACKLOG = 2048
_ACCEPTED_AT_ONCE = 8
_NEWCOMERS = 4 * _ACCEPTED_AT_ONCE  # whose requests the loop may not have read yet
_OTHER_FILES = 128  # for the journal, the pins, and connections on their way in or out
_NO_FILE_PAUSE_S = 0.005


class LimitedConnection(H11Protocol):
    """One connection, which has only so long to send each request."""

    _overdue: asyncio.TimerHandle | None = None

    def __init__(self, entrance: "ConnectionLimiter", **more: Any) -> None:
        super().__init__(**more)
        self._entrance = entrance

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch_request()
        self._entrance.add(self)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._watch_request()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._overdue:
            self._overdue.cancel()
        self._entrance.discard(self)
        super().connection_lost(exc)

    @property
    def waits_for_client(self) -> bool:
        return self._awaits_request or self.transport.get_write_buffer_size() > 0

    @property
    def _awaits_request(self) -> bool:
        return self.conn.their_state in (h11.IDLE, h11.SEND_BODY)

    def _watch_request(self) -> None:
        if self._awaits_request and self._overdue is None:
            self._overdue = self.loop.call_later(REQUEST_DEADLINE_S, self.transport.abort)
        elif not self._awaits_request and self._overdue:
            self._overdue.cancel()
            self._overdue = None


class ConnectionLimiter:
    """One listening socket and its connections. When it is full, an old one makes way."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        server: uvicorn.Server,
        listener: socket.socket,
        entrances: list["ConnectionLimiter"],
    ) -> None:
        """`entrances` is all of this process's, since they share its files."""
        self._loop, self._server, self._listener = loop, server, listener
        self._connections: list[LimitedConnection] = []  # oldest first
        self._arriving: set[asyncio.Task[Any]] = set()
        self._closed = False
        files = system.max_open_files()
        self._room = min(MAX_CONNECTIONS, max(_NEWCOMERS, (files - _OTHER_FILES) // 2))
        self._entrances = entrances
        listener.setblocking(False)
        listener.listen(_BACKLOG)
        self._listen()

    def close(self) -> None:
        self._closed = True
        self._loop.remove_reader(self._listener)

    def add(self, connection: LimitedConnection) -> None:
        self._connections.append(connection)
        if len(self._connections) > self._room:
            self._make_way()

    def discard(self, connection: LimitedConnection) -> None:
        if connection in self._connections:
            self._connections.remove(connection)

    def _make_way(self) -> None:
        if self._connections:
            stalled = (c for c in self._connections[:-_NEWCOMERS] if c.waits_for_client)
            leaver = next(stalled, self._connections[0])
            self.discard(leaver)
            leaver.transport.abort()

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
                if not accepted:  # with no file left, accept() fails even if nobody is waiting
                    self._free_a_file()
                return
            arrival = self._loop.create_task(
                self._loop.connect_accepted_socket(self._protocol, connection)
            )
            self._arriving.add(arrival)
            arrival.add_done_callback(self._arriving.discard)

    def _free_a_file(self) -> None:
        max(self._entrances, key=lambda entrance: len(entrance._connections))._make_way()
        self._loop.remove_reader(self._listener)
        self._loop.call_later(_NO_FILE_PAUSE_S, self._listen)

    def _protocol(self) -> LimitedConnection:
        server = self._server
        return LimitedConnection(
            self, config=server.config, server_state=server.server_state, app_state={}
        )
