"""The web server, in a thread of its own so that no client can hold up the machine's loop."""

import asyncio
import socket
import threading
from typing import Any

import h11
import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from launcher.server.access import AccessCheck
from launcher.server.api import Api
from launcher.server.token import Token
from launcher.station import Station

MAX_CONNECTIONS = 128
REQUEST_DEADLINE_S = 10


class BoundedProtocol(H11Protocol):
    """uvicorn counts no connection that stays silent, and waits for a request for ever."""

    _overdue: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._opened_s = self.loop.time()
        self._watch_request()
        if len(self.connections) > MAX_CONNECTIONS:
            # The one that has idled longest makes way, so that a stop can always get in.
            idle = [c for c in self.connections if isinstance(c, BoundedProtocol) and c._is_idle]
            oldest = min(idle, key=lambda connection: connection._opened_s)
            self.connections.discard(oldest)
            oldest.transport.abort()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._watch_request()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._overdue:
            self._overdue.cancel()
        super().connection_lost(exc)

    @property
    def _is_idle(self) -> bool:
        return self.conn.their_state in (h11.IDLE, h11.SEND_BODY)

    def _watch_request(self) -> None:
        if self._is_idle and self._overdue is None:
            self._overdue = self.loop.call_later(REQUEST_DEADLINE_S, self.transport.abort)
        elif not self._is_idle and self._overdue:
            self._overdue.cancel()
            self._overdue = None


class WebServer:
    """Serves the page's socket, and the Unix one if there is one."""

    def __init__(
        self, station: Station, token: Token, unix: socket.socket | None, tcp: socket.socket
    ) -> None:
        self._loop = asyncio.new_event_loop()
        address = tcp.getsockname()[:2]
        self._api = Api(station, self._loop, token, address)
        self._servers: list[tuple[uvicorn.Server, socket.socket]] = []
        if unix:
            self._add(self._api.app(for_owner=True), unix)
        hosts = station.settings.page.hosts
        self._add(AccessCheck(self._api.app(for_owner=False), token, hosts, address[1]), tcp)
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)
        self._thread.start()

    def close(self) -> None:
        for server, _ in self._servers:
            server.should_exit = True
        self._loop.call_soon_threadsafe(self._api.broadcast.end_all)
        self._thread.join(timeout=5)

    def _add(self, app: ASGIApp, listener: socket.socket) -> None:
        quiet: dict[str, Any] = {"log_config": None, "log_level": "error", "access_log": False}
        config = uvicorn.Config(
            app,
            http=BoundedProtocol,
            ws="none",
            lifespan="off",
            interface="asgi3",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
            **quiet,  # an access log would hold the token
        )
        self._servers.append((uvicorn.Server(config), listener))

    def _run(self) -> None:
        async def serve() -> None:
            await asyncio.gather(*(server.serve([sock]) for server, sock in self._servers))

        self._loop.run_until_complete(serve())
