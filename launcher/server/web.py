"""The web server. It has a thread of its own, so that no client can delay the machine's loop."""

import asyncio
import socket
import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path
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
from launcher.appliance.address import announce_port
from launcher.errors import LauncherError, UsageError
from launcher.paths import Home
from launcher.server.access import AccessCheck, KeyCheck, Token
from launcher.server.api import Api
from launcher.server.camera_process import CameraProcess
from launcher.server.camera_relay import CameraRelay
from launcher.server.certificate import Certificate
from launcher.server.connections import ConnectionLimiter
from launcher.server.history_routes import HistoryRoutes
from launcher.server.http_helpers import error_response, translator_for
from launcher.server.page_files import PageFiles
from launcher.server.pairing_routes import PairingRoutes
from launcher.server.secure_address import secure_address_route
from launcher.server.sockets import PageSocket
from launcher.views.state import View


class WebServer:
    """Serves the page's TCP port, and the owner's socket, which has a few more routes.

    `owner` comes from `Home.listen`. With no `home`, as in a demo, there is no HTTPS and the
    camera's process cannot be started.
    """

    def __init__(
        self,
        app: App,
        token: Token,
        owner: tuple[socket.socket, str | None],
        page: PageSocket,
        more_routes: Sequence[BaseRoute] = (),
        owner_routes: Sequence[BaseRoute] = (),
        home: Home | None = None,
    ) -> None:
        self.loop = asyncio.SelectorEventLoop()  # Only this kind has `add_reader` on every system.
        # Starlette would import anyio's backend during a request, and delay a `stop` behind it.
        self.loop.run_until_complete(anyio.sleep(0))
        self._token, self._page, self._hosts = token, page, app.settings.page.hosts
        self._certificate = Certificate(Path(home.certificate)) if home else None
        self._servers: dict[uvicorn.Server, asyncio.Task[None]] = {}
        self._limiters: list[ConnectionLimiter] = []
        self.api, self._view = Api(app, self.loop), app.view
        self._files = PageFiles(lambda: app.settings.table.language)
        self._camera = CameraRelay(app, CameraProcess(home))
        pairing = PairingRoutes(app, token, page.working_address, self.api.broadcast)
        history = HistoryRoutes(app.table.journal, app.view)
        parts = (self.api, self._files, self._camera, pairing, history)
        self._routes = [*(route for part in parts for route in part.routes()), *more_routes]

        for_owner = _starlette(
            app.view,
            *self._routes,
            *owner_routes,
            *self._camera.owner_routes(),
            pairing.token_route(),
        )
        listener, key = owner
        self._serve(KeyCheck(for_owner, key) if key else for_owner, listener)
        page.when_listening(partial(self._on_listening, home))
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._page.stop_trying()
        self.loop.call_soon_threadsafe(self._end)
        self._thread.join(timeout=5)

    def _end(self) -> None:
        for limiter in self._limiters:
            limiter.close()
        self.api.broadcast.end_all()
        self._camera.close()
        for server in self._servers:
            server.should_exit = True

    def _on_listening(self, home: Home | None, listener: socket.socket) -> None:
        """Announce the port and serve it. This writes a file, so it runs on neither loop."""
        if home:
            host, port = listener.getsockname()[:2]
            announce_port(home, port, host)
        self.loop.call_soon_threadsafe(self._serve_page, listener)

    def _serve_page(self, listener: socket.socket) -> None:
        host, port = listener.getsockname()[:2]
        routes, certificate = list(self._routes), self._certificate
        if certificate:
            routes.append(secure_address_route(self._token, certificate, host))
        checked = AccessCheck(
            _starlette(self._view, *routes), self._token, self._hosts, port, self._files
        )
        self._serve(checked, listener, certificate)

    def _serve(
        self, asgi_app: ASGIApp, listener: socket.socket, certificate: Certificate | None = None
    ) -> None:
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
        # The server gets no socket, because the limiter accepts connections for it.
        self._servers[server] = self.loop.create_task(server.serve([]))
        limiter = ConnectionLimiter(self.loop, server, listener, self._limiters, certificate)
        self._limiters.append(limiter)

    def _run(self) -> None:
        while running := [task for task in self._servers.values() if not task.done()]:
            self.loop.run_until_complete(asyncio.gather(*running))


def _starlette(view: View, *routes: BaseRoute) -> Starlette:
    on_error = partial(_launcher_error, view)
    handlers: dict[Any, Any] = {404: _no_route, 405: _no_route, LauncherError: on_error}
    return Starlette(routes=routes, exception_handlers=handlers)


async def _no_route(request: Request, error: HTTPException) -> Response:
    return error_response(error.status_code, "no-route", "There is no such route")


async def _launcher_error(view: View, request: Request, error: LauncherError) -> Response:
    status = getattr(error, "status", 400 if isinstance(error, UsageError) else 409)
    try:
        message = translator_for(request, view).say(error.message)
    except UsageError:  # The request names an unknown language.
        message = str(error)
    return error_response(status, error.code, message)
