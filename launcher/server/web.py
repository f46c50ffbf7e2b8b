"""The web server, in a thread of its own so that no client can hold up the machine's loop."""

import asyncio
import socket
import threading
from collections.abc import Sequence
from typing import Any

import uvicorn
from starlette.routing import BaseRoute
from starlette.types import ASGIApp

from launcher.app import App
from launcher.clock import wait_for
from launcher.server.access import AccessCheck, KeyCheck, Token
from launcher.server.api import Api
from launcher.server.connections import ConnectionLimiter
from launcher.server.sockets import OwnerSocket


class _Server(uvicorn.Server):
    """A server that idles: it wakes once a second, for the Date header, in place of ten times."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.ending = asyncio.Event()

    async def main_loop(self) -> None:
        clock = asyncio.get_running_loop().time
        await self.on_tick(0)
        while not await wait_for(self.ending, clock() + 1):
            await self.on_tick(0)


class WebServer:
    """Serves the page's socket, and the owner's."""

    def __init__(
        self,
        app: App,
        token: Token,
        owner: OwnerSocket,
        tcp: socket.socket,
        more_routes: Sequence[BaseRoute] = (),
        owners_routes: Sequence[BaseRoute] = (),
    ) -> None:
        self.loop = asyncio.SelectorEventLoop()  # the only kind that has add_reader everywhere
        address = tcp.getsockname()[:2]
        self._api = Api(app, self.loop, token, address)
        self.is_watched = self._api.is_watched
        self._servers: list[_Server] = []
        self._entrances: list[ConnectionLimiter] = []
        owners_app = self._api.asgi_app([*more_routes, *owners_routes], for_owner=True)
        self._add(KeyCheck(owners_app, owner.key) if owner.key else owners_app, owner.listener)
        hosts = app.settings.page.hosts
        asgi_app, files = self._api.asgi_app(more_routes, for_owner=False), self._api.page_files
        self._add(AccessCheck(asgi_app, token, hosts, address[1], files), tcp)
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)
        self._thread.start()

    def close(self) -> None:
        for entrance in self._entrances:
            self.loop.call_soon_threadsafe(entrance.close)
        for server in self._servers:
            self.loop.call_soon_threadsafe(server.ending.set)
        self.loop.call_soon_threadsafe(self._api.broadcast.end_all)
        self._thread.join(timeout=5)

    def _add(self, asgi_app: ASGIApp, listener: socket.socket) -> None:
        quiet: dict[str, Any] = {"log_config": None, "log_level": "error", "access_log": False}
        config = uvicorn.Config(
            asgi_app,
            http="h11",
            ws="none",
            lifespan="off",
            interface="asgi3",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
            **quiet,  # an access log would hold the token
        )
        server = _Server(config)
        self._servers.append(server)
        self._entrances.append(ConnectionLimiter(self.loop, server, listener, self._entrances))

    def _run(self) -> None:
        async def serve() -> None:
            # With no sockets of their own: the entrances bring them their connections.
            await asyncio.gather(*(server.serve([]) for server in self._servers))

        self.loop.run_until_complete(serve())
