"""A daemon on another computer: its address, as people give it, and its token."""

import os
import re
import socket
import time
from urllib.parse import parse_qs, urlsplit

from launcher.errors import NoDaemonError, UsageError
from launcher.limits import DEFAULT_PORT
from launcher.platforms import system

_GAP_S = 0.011  # The daemon accepts 100 requests a second from one address.
_IDLE_S = 10


class Remote:
    """A remote daemon. `url` is `host`, `host:port`, an `http://` address, or the page's link.

    The connection is direct, so no proxy or redirect gets the token. No error message repeats
    `url`, which may hold the token.
    """

    def __init__(self, url: str, token: str | None = None) -> None:
        url = url.strip()
        try:
            parts = urlsplit(url if "://" in url else f"//{url}")
            self._host = (parts.hostname or "").encode("idna").decode()
            self._port = parts.port or (80 if parts.scheme else DEFAULT_PORT)
        except ValueError:
            self._host = ""
        if not re.fullmatch(r"[\w.:%-]+", self._host) or parts.path.strip("/") or parts.username:
            raise UsageError("The table's address should look like http://launcher.local:8080")
        if parts.scheme not in ("", "http"):
            raise UsageError("The table speaks plain HTTP: its address begins with http://")
        self.name = (
            f"[{self._host}]:{self._port}" if ":" in self._host else f"{self._host}:{self._port}"
        )
        in_link = parse_qs(parts.query).get("token", [""])[0]
        self.token = (token or in_link or os.environ.get("LAUNCHER_TOKEN", "")).strip()
        if not re.fullmatch(r"[\w-]{0,200}", self.token, re.ASCII):
            raise UsageError("That is no token: it is what follows token= in `launcher page`")
        self._connected_s = -_GAP_S

    def connect(self, timeout_s: float) -> socket.socket:
        """Open a connection, slowly enough that a script is never refused as `too-fast`."""
        time.sleep(max(0.0, self._connected_s + _GAP_S - time.perf_counter()))
        self._connected_s = time.perf_counter()
        try:
            connection = socket.create_connection((self._host, self._port), timeout_s)
        except OSError as error:
            raise NoDaemonError(f"Cannot reach {self.name}: {error.strerror or error}") from None
        system.keep_alive(connection, _IDLE_S)
        return connection


def find_remote(url: str | None = None, token: str | None = None) -> Remote | None:
    """Return the daemon at `url`, or else at `LAUNCHER_URL`, or else None."""
    if url is None:
        url = os.environ.get("LAUNCHER_URL") or None
    return None if url is None else Remote(url, token)
