"""The web server. It has a thread of its own, so that no client can delay the machine's loop."""

import asyncio
import socket
import threading
from collections.abc import Sequence
from functools import partial
from typing import Any

import anyio
import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute
from starlette.types import ASGIApp

from launcher.app import App
from launcher.errors import LauncherError, UsageError
from launcher.server.access import AccessCheck, KeyCheck, Token
from launcher.server.api import Api
from launcher.server.camera_relay import CameraRelay
from launcher.server.connections import ConnectionLimiter
from launcher.server.history_routes import HistoryRoutes
from launcher.server.http_helpers import error_response
from launcher.server.page_files import PageFiles
from launcher.server.pairing_routes import PairingRoutes
from launcher.server.sockets import OwnerSocket, page_address


class WebServer:
    """Serves the page's TCP port, and the owner's socket, which has a few more routes."""

    def __init__(
        self,
        app: App,
        token: Token,
        owner: OwnerSocket,
        tcp: socket.socket,
        more_routes: Sequence[BaseRoute] = (),
        owner_routes: Sequence[BaseRoute] = (),
    ) -> None:
        self.loop = asyncio.SelectorEventLoop()  # Only this kind has `add_reader` on every system.
        self._servers: list[uvicorn.Server] = []
        self._limiters: list[ConnectionLimiter] = []
        self.api = Api(app, self.loop)
        host, port = tcp.getsockname()[:2]
        files, camera = PageFiles(lambda: app.settings.table.language), CameraRelay(app)
        pairing = PairingRoutes(app, token, partial(page_address, host, port), self.api.broadcast)
        history = HistoryRoutes(app.table.journal, app.view)
        parts = (self.api, files, camera, pairing, history)
        routes = [*(route for part in parts for route in part.routes()), *more_routes]

        for_owner = _starlette(
            *routes, *owner_routes, *camera.owner_routes(), pairing.token_route()
        )
        self._serve(KeyCheck(for_owner, owner.key) if owner.key else for_owner, owner.listener)
        hosts = app.settings.page.hosts
        self._serve(AccessCheck(_starlette(*routes), token, hosts, port, files), tcp)
        # Starlette would import anyio's backend during a request, and delay a `stop` behind it.
        self.loop.run_until_complete(anyio.sleep(0))
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)
        self._thread.start()

    def close(self) -> None:
        for limiter in self._limiters:
            self.loop.call_soon_threadsafe(limiter.close)
        self.loop.call_soon_threadsafe(self.api.broadcast.end_all)
        for server in self._servers:
            server.should_exit = True
        self._thread.join(timeout=5)

    def _serve(self, asgi_app: ASGIApp, listener: socket.socket) -> None:
        config = uvicorn.Config(
            asgi_app,
            http="h11",
            ws="none",
            lifespan="off",
            interface="asgi3",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
            log_config=None,
            log_level="error",
            access_log=False,  # It would hold the token.
        )
        server = uvicorn.Server(config)
        self._servers.append(server)
        self._limiters.append(ConnectionLimiter(self.loop, server, listener, self._limiters))

    def _run(self) -> None:
        # The servers get no sockets, because the limiters accept connections for them.
        tasks = [self.loop.create_task(server.serve([])) for server in self._servers]
        self.loop.run_until_complete(asyncio.gather(*tasks))


def _starlette(*routes: BaseRoute) -> Starlette:
    handlers: dict[Any, Any] = {404: _no_route, 405: _no_route, LauncherError: _launcher_error}
    return Starlette(routes=routes, exception_handlers=handlers)


async def _no_route(request: Request, error: HTTPException) -> Response:
    return error_response(error.status_code, "no-route", "There is no such route")


async def _launcher_error(request: Request, error: LauncherError) -> Response:
    status = getattr(error, "status", 400 if isinstance(error, UsageError) else 409)
    return error_response(status, error.code, str(error))
