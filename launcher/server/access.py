"""The table's secret."""

import ipaddress
import logging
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
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from launcher.appliance.address import is_local_name
from launcher.files import replace_file
from launcher.server.page_files import PUBLIC_PATHS, PageFiles
from launcher.views.shapes import failure_json

log = logging.getLogger(__name__)


class Token:
    """Kept in a file, so that phones stay joined across restarts."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.value = ""
        with suppress(OSError, UnicodeError):
            self.value = path.read_text("utf-8-sig").strip() if path else ""
        if not re.fullmatch(r"[\w-]{16,200}", self.value, re.ASCII):
            self.replace()

    def matches(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(errors="replace"), self.value.encode())

    def added_to(self, address: str) -> str:
        """The address that lets a phone join."""
        return f"{address}?token={self.value}"

    def replace(self) -> None:
        self.value = secrets.token_urlsafe(16)
        if self._path is None:
            return
        try:
            replace_file(self._path, f"{self.value}\n".encode(), secret=True)
        except OSError as error:
            log.warning(
                "The page's token is not saved (%s): it lasts until a restart", error.strerror
            )


# JOINED: Who may use the page's address: the right host, the same origin, the token, a fair rate.


REQUESTS_A_SECOND = 100
REQUEST_BURST = 300
_CLIENTS_REMEMBERED = 1024
_COOKIE_LIFE_S = 400 * 24 * 3600  # the longest that browsers allow
_HOW_TO_JOIN = "To join this table, scan its QR code. `launcher page` shows it."
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'; object-src 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


def error_response(status: int, code: str, message: str) -> Response:
    return JSONResponse(failure_json(code, message), status)


def too_fast() -> Response:
    response = error_response(429, "too-fast", "Too many requests: wait a second")
    response.headers["retry-after"] = "1"
    return response


class RateLimit:
    """A bucket of requests for each client address."""

    def __init__(self) -> None:
        self._buckets: dict[str, tuple[float, float]] = {}

    def allows(self, client: str, now_s: float) -> bool:
        left, then_s = self._buckets.pop(client, (REQUEST_BURST, now_s))
        left = min(REQUEST_BURST, left + (now_s - then_s) * REQUESTS_A_SECOND)
        self._buckets[client] = (left - 1 if left >= 1 else left), now_s
        if len(self._buckets) > _CLIENTS_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        return left >= 1


class AccessCheck:
    """Wraps the app for TCP. The Unix socket has its file permissions instead."""

    def __init__(
        self, app: ASGIApp, token: Token, hosts: Iterable[str], port: int, files: PageFiles
    ) -> None:
        self._app, self._token, self._rate = app, token, RateLimit()
        self._files = files
        own = socket.gethostname().lower()
        self._hosts = {"localhost", own, f"{own}.local", *map(str.lower, hosts)}
        self._cookie = f"launcher-{port}"  # cookies ignore ports, and a demo has its own token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        # The join page sends whatever was pasted into it, which may be a whole address.
        offered = request.query_params.get("token", "").rpartition("token=")[2].strip()
        joining = scope["path"] == "/" and self._token.matches(offered)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if joining and message["status"] < 400:
                    headers["set-cookie"] = (
                        f"{self._cookie}={self._token.value}; Max-Age={_COOKIE_LIFE_S}; "
                        "Path=/; HttpOnly; SameSite=Lax"  # a restored tab drops a strict one
                    )
            await send(message)

        await (self._objection(request, joining) or self._app)(scope, receive, send_with_headers)

    def _objection(self, request: Request, joining: bool) -> Response | None:
        host, path = request.headers.get("host", "").lower(), request.scope["path"]
        if not self._is_own(host):
            return error_response(403, "bad-host", "Use the table's address, or see page.hosts")
        if request.headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return error_response(403, "bad-origin", "Only the table's own page may do that")
        if not (joining or path in PUBLIC_PATHS or self._has_token(request)):
            if path.startswith("/api/"):
                return error_response(401, "no-token", _HOW_TO_JOIN)
            return self._files.join_page(request)
        if not self._rate.allows(request.client.host if request.client else "", time.monotonic()):
            if path != "/api/command":
                return too_fast()
            request.scope["too_fast"] = True  # refused there, unless the command is `stop`
        return None

    def _is_own(self, host: str) -> bool:
        """Another site can point its own name at this machine, but cannot become an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or is_local_name(name) or bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    def _has_token(self, request: Request) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self._token.matches(bearer.strip())
        return self._token.matches(request.cookies.get(self._cookie, ""))


# JOINED: Guarding the owner's socket where it has no file permissions.


class KeyCheck:
    """Wraps the owner's app. The page's token is not this key, so it gets no phone in."""

    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._expected = app, f"Bearer {key}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        offered = dict(scope["headers"]).get(b"authorization", b"")
        if secrets.compare_digest(offered, self._expected):
            await self._app(scope, receive, send)
        else:
            refusal = error_response(401, "no-token", "This port is for the daemon's own user")
            await refusal(scope, receive, send)
