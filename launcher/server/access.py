"""Access control: the table's token, and the checks of host, origin, token and request rate."""

import ipaddress
import logging
import math
import re
import secrets
import socket
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from launcher.appliance.address import local_name
from launcher.files import replace_file
from launcher.server.http_helpers import error_response
from launcher.server.page_files import PageFiles
from launcher.server.sockets import page_address

REQUESTS_A_SECOND = 100
REQUEST_BURST = 300
# These need no token. The join page uses them, and a phone fetches its icons with no cookie.
PUBLIC_PATHS = {
    "/api/join",
    "/api/join/answer",
    "/static/js/join.js",
    "/static/js/post.js",
    "/static/css/base.css",
    "/static/css/screens.css",
    "/static/icon.svg",
    "/static/icon-192.png",
    "/static/icon-512.png",
    "/static/manifest.webmanifest",
}
# Routers and mDNS add these to a computer's name. No stranger can register a name under one.
LAN_SUFFIXES = (
    *("local", "lan", "home", "home.arpa", "internal", "localdomain"),
    *("fritz.box", "speedport.ip"),
)
TICKET_LIFE_S = 600
_TICKETS_REMEMBERED = 16
_CLIENTS_REMEMBERED = 1024
_COOKIE_LIFE_S = 400 * 24 * 3600  # Browsers allow no longer.
_HOW_TO_JOIN = "To join this table, scan its QR code. `launcher page` shows it."
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'; object-src 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}
log = logging.getLogger(__name__)


class Token:
    """The table's secret. It is kept in a file, so that phones stay joined after a restart."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.value = ""
        self._tickets: dict[str, float] = {}  # Each has the time at which it expires.
        with suppress(OSError, UnicodeError):
            self.value = path.read_text("utf-8-sig").strip() if path else ""
        if not re.fullmatch(r"[\w-]{16,200}", self.value, re.ASCII):
            self.replace()

    def matches(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(errors="replace"), self.value.encode())

    def added_to(self, address: str) -> str:
        """Return the link that lets a phone join."""
        return f"{address}?token={self.value}"

    def new_ticket(self) -> str:
        """Make a secret that lets one browser join, once, within a few minutes."""
        ticket = secrets.token_urlsafe(16)
        self._tickets[ticket] = time.monotonic() + TICKET_LIFE_S
        if len(self._tickets) > _TICKETS_REMEMBERED:
            del self._tickets[next(iter(self._tickets))]
        return ticket

    def redeem(self, ticket: str) -> bool:
        return time.monotonic() < self._tickets.pop(ticket, -math.inf)

    def replace(self) -> None:
        self._tickets.clear()
        self.value = secrets.token_urlsafe(16)
        try:
            if self._path:
                replace_file(self._path, f"{self.value}\n".encode(), secret=True)
        except OSError as error:
            log.warning(
                "The page's token is not saved (%s): it lasts until a restart", error.strerror
            )


def too_fast_response() -> Response:
    response = error_response(429, "too-fast", "Too many requests: wait a second")
    response.headers["retry-after"] = "1"
    return response


class RateLimit:
    """A limit on the rate of requests, with one token bucket for each client address."""

    def __init__(self, per_second: float = REQUESTS_A_SECOND, burst: float = REQUEST_BURST) -> None:
        self._per_second, self._burst = per_second, burst
        self._buckets: dict[str, tuple[float, float]] = {}

    def allows(self, client: str, now_s: float) -> bool:
        left, then_s = self._buckets.pop(client, (self._burst, now_s))
        left = min(self._burst, left + (now_s - then_s) * self._per_second)
        self._buckets[client] = (left - 1 if left >= 1 else left), now_s
        if len(self._buckets) > _CLIENTS_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        return left >= 1


class AccessCheck:
    """Middleware for the page's TCP port. The owner's socket has file permissions instead."""

    def __init__(
        self, app: ASGIApp, token: Token, hosts: Iterable[str], port: int, files: PageFiles
    ) -> None:
        self._app, self._token, self._files = app, token, files
        self._rate = RateLimit(REQUESTS_A_SECOND, REQUEST_BURST)
        own = socket.gethostname().lower()
        self._hosts = {"localhost", own, f"{own}.local", *map(str.lower, hosts)}
        self._cookie = f"launcher-{port}"  # Cookies ignore ports, and a demo has its own token.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        # The join page sends whatever was pasted into it, which may be a whole address.
        offered = request.query_params.get("token", "").rpartition("token=")[2].strip()
        ticket = request.query_params.get("ticket", "")
        joining = scope["path"] == "/" and (
            self._token.matches(offered) or self._token.redeem(ticket)
        )

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if joining and message["status"] < 400:
                    headers["set-cookie"] = (
                        f"{self._cookie}={self._token.value}; Max-Age={_COOKIE_LIFE_S}; "
                        "Path=/; HttpOnly; SameSite=Lax"  # A restored tab sends no Strict cookie.
                    )
            await send(message)

        await (self._rejection(request, joining) or self._app)(scope, receive, send_with_headers)

    def _rejection(self, request: Request, joining: bool) -> Response | None:
        host, path = request.headers.get("host", "").lower(), request.scope["path"]
        if not self._is_own_host(host):
            if path.startswith("/api/"):
                return error_response(403, "bad-host", "Use the table's address, or see page.hosts")
            return self._files.bad_host_page(request, page_address(*request.scope["server"]))
        own_origin = f"{request.scope['scheme']}://{host}"
        if request.headers.get("origin", own_origin).lower() != own_origin:
            return error_response(403, "bad-origin", "Only the table's own page may do that")
        if not (joining or path in PUBLIC_PATHS or self._has_token(request)):
            if path.startswith("/api/"):
                return error_response(401, "no-token", _HOW_TO_JOIN)
            return self._files.join_page(request)
        if not self._rate.allows(request.client.host if request.client else "", time.monotonic()):
            if path != "/api/command":
                return too_fast_response()
            request.scope["too_fast"] = True  # The route refuses it, unless it is `stop`.
        return None

    def _is_own_host(self, host: str) -> bool:
        """Prevent DNS rebinding. Any IP address is safe, since only a name can be rebound."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or _is_own_lan_name(name) or bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    def _has_token(self, request: Request) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self._token.matches(bearer.strip())
        return self._token.matches(request.cookies.get(self._cookie, ""))


def _is_own_lan_name(name: str) -> bool:
    """Whether this is our name on a home network. A number is added if two computers share it."""
    own = re.escape(local_name().removesuffix(".local"))
    found = re.fullmatch(rf"{own}(?:-[0-9]+)?\.(.+?)\.?", name)
    return found is not None and found[1] in LAN_SUFFIXES


class KeyCheck:
    """Middleware for the owner's socket on Windows, where it has no file permissions.

    The key is not the page's token, so no phone can use this socket.
    """

    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._expected = app, f"Bearer {key}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        offered = dict(scope["headers"]).get(b"authorization", b"")
        if secrets.compare_digest(offered, self._expected):
            await self._app(scope, receive, send)
        else:
            refusal = error_response(401, "no-token", "This port is for the daemon's own user")
            await refusal(scope, receive, send)
