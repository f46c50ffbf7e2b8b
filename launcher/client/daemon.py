"""The HTTP client for a daemon, on this computer or another."""

import io
import json
import math
import os
import re
import socket
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException, HTTPResponse
from typing import Any, cast
from urllib.parse import parse_qs, urlsplit

from launcher.client.messages import MessageReader, StreamMessage
from launcher.errors import LauncherError, NoAnswerError, NoDaemonError, UsageError
from launcher.limits import DEFAULT_PORT, MAX_LINE_CHARS
from launcher.paths import Home
from launcher.platforms import system
from launcher.views.shapes import EventJson, ResultJson, StateJson
from rules.wording import Message

Json = dict[str, Any]
TIMEOUT_S = 10.0
RETRY_S = 0.5
SILENCE_S = 25.0  # A healthy daemon sends something on a stream every 10 s.
LONGEST_WAIT_S = 0.25  # On Windows, Ctrl-C is noticed only between two waits.
_MAX_BODY_BYTES = 128 * 2**20
_STOP_TRIES, _STOP_PAUSE_S = 5, 0.05
_BUSY_TIMEOUT_S = 0.3
_NO_ANSWER = Message("shell.no-answer")

_CONNECTION_GAP_S = 0.011  # The daemon accepts 100 requests a second from one address.
_KEEP_ALIVE_IDLE_S = 10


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
        self._connected_s = -_CONNECTION_GAP_S

    def connect(self, timeout_s: float) -> tuple[socket.socket, str]:
        """Return a connection and the token. It waits, to stay within the rate limit."""
        time.sleep(max(0.0, self._connected_s + _CONNECTION_GAP_S - time.perf_counter()))
        self._connected_s = time.perf_counter()
        try:
            connection = socket.create_connection((self._host, self._port), timeout_s)
        except OSError as error:
            raise NoDaemonError(f"Cannot reach {self.name}: {error.strerror or error}") from None
        system.keep_alive(connection, _KEEP_ALIVE_IDLE_S)
        return connection, self.token


def find_remote(url: str | None = None, token: str | None = None) -> Remote | None:
    """Return the daemon at `url`, or else at `LAUNCHER_URL`, or else None."""
    if url is None:
        url = os.environ.get("LAUNCHER_URL") or None
    return None if url is None else Remote(url, token)


class _SocketReader(io.RawIOBase):
    """A socket as `HTTPResponse` reads it. It waits in short steps, so that Ctrl-C is noticed."""

    def __init__(self, connection: socket.socket, timeout_s: float | None) -> None:
        self._connection, self.timeout_s = connection, timeout_s

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(self)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        deadline_s = time.monotonic() + (math.inf if self.timeout_s is None else self.timeout_s)
        while True:
            left_s = deadline_s - time.monotonic()
            self._connection.settimeout(min(max(left_s, 0.001), LONGEST_WAIT_S))
            try:
                return self._connection.recv_into(buffer)
            except TimeoutError as error:
                if error.errno or left_s <= LONGEST_WAIT_S:  # With an errno, the link is dead.
                    raise


class Daemon:
    """A daemon's API: on the owner's socket of a `Home`, or at the address of a `Remote`."""

    def __init__(self, location: Home | Remote, language: str | None = None) -> None:
        self._location, self._language = location, language
        self._is_closed = False

    def is_running(self) -> bool:
        found = self._connect(TIMEOUT_S)
        if found:
            found[0].close()
        return found is not None

    def handles_commands(self) -> bool:
        """Whether commands must go to it. They never run locally for a remote one that is down."""
        return isinstance(self._location, Remote) or self.is_running()

    def send(self, line: str, seq: int | None = None) -> ResultJson:
        """Run a command. Ctrl-C during a throw sends `stop`."""
        result = self._send(line, seq)
        if "ok" not in result:
            raise self._not_a_daemon()
        if "events" not in result:
            raise NoDaemonError(Message("shell.old-daemon"))
        return result

    def _send(self, line: str, seq: int | None) -> ResultJson:
        try:
            # A line that is too long is cut, but stays long enough for the daemon to refuse it.
            body = {"line": line[: MAX_LINE_CHARS + 1], "seq": seq, "lang": self._language}
            if line == "stop":
                return cast(ResultJson, self._send_stop(body))
            timeout_s = TIMEOUT_S if line == "status" else None
            return cast(ResultJson, self.request("POST", "/api/command", body, timeout_s))
        except NoAnswerError:
            if line in ("status", "stop"):  # The user can safely repeat these.
                raise
            raise NoAnswerError(Message("shell.no-answer.command")) from None
        except KeyboardInterrupt:
            with suppress(NoDaemonError):
                if self._may_be_throwing():
                    self.send("stop")
            raise

    def _may_be_throwing(self) -> bool:
        """A game package can delay the state, and `stop` must not wait for that."""
        try:
            return bool(self.request("GET", "/api/state", timeout_s=_BUSY_TIMEOUT_S)["busy"])
        except NoAnswerError:
            return True

    def get(self, path: str) -> Json:
        return self.request("GET", self._with_language(path))

    def state(self) -> StateJson:
        return cast(StateJson, self.get("/api/state"))

    def request(
        self,
        method: str,
        path: str,
        body: Json | None = None,
        timeout_s: float | None = TIMEOUT_S,
        headers: str = "",
    ) -> Json:
        """Send a request once, and return its JSON. After `NoAnswerError` it may have arrived."""
        with self.response(method, path, body, timeout_s, headers) as response:
            if isinstance(self._location, Remote) and response.status not in (200, 409):
                raise self._error_from(response)
            data = response.read(_MAX_BODY_BYTES)
            if data and not data.startswith(b"{"):
                raise self._not_a_daemon()
            return cast(Json, json.loads(data))

    @contextmanager
    def response(
        self,
        method: str,
        path: str,
        body: Json | None = None,
        timeout_s: float | None = TIMEOUT_S,
        headers: str = "",
    ) -> Iterator[HTTPResponse]:
        """Send a request, and give the response to read. A failed read raises `NoAnswerError`."""
        with self.ask(method, path, body, timeout_s or TIMEOUT_S, headers) as connection:
            try:
                response = HTTPResponse(cast(socket.socket, _SocketReader(connection, timeout_s)))
                response.begin()
                yield response
            except (OSError, ValueError, HTTPException):
                raise NoAnswerError(_NO_ANSWER) from None

    def events(self, after: int | str | None = None) -> Iterator[tuple[str, Any]]:
        """Yield the name and data of each message on the stream, until the daemon ends.

        They are named `state` and `refused` or, with `after` (a number, or "now"), `state`,
        `event`, `behind` and `alive`.
        """
        with suppress(NoAnswerError):
            for message in filter(None, self._messages(after)):
                yield message.name, message.data

    def events_after(self, n: int, timeout_s: float | None) -> Generator[EventJson, None, None]:
        """Yield each event after number `n`, across restarts, until none comes for `timeout_s`."""
        limit_s = math.inf if timeout_s is None else timeout_s
        deadline_s = time.monotonic() + limit_s
        while not self._is_closed:
            has_caught_up = False
            try:
                for message in self._messages(n, min(limit_s, LONGEST_WAIT_S)):
                    if self._is_closed:
                        return
                    if message and message.name in ("event", "behind"):
                        n = message.data["n"]
                        yield message.data
                        deadline_s = time.monotonic() + limit_s
                    elif message:
                        has_caught_up = True  # The first state comes after the stored events.
                    elif has_caught_up and time.monotonic() >= deadline_s:
                        return
            except NoDaemonError:
                if (left_s := deadline_s - time.monotonic()) <= 0:
                    raise
                time.sleep(min(left_s, RETRY_S))

    def close(self) -> None:
        """End every `events_after`."""
        self._is_closed = True

    def ask(
        self, method: str, path: str, body: Json | None, timeout_s: float, headers: str = ""
    ) -> socket.socket:
        """Send a request, and return its socket. It is HTTP/1.0, so the response is not chunked."""
        found = self._connect(timeout_s)
        if found is None:
            raise NoDaemonError(Message("shell.no-daemon"))
        connection, token = found
        data = json.dumps(body).encode() if body else b""
        if isinstance(self._location, Remote):
            headers += f"Host: {self._location.name}\r\n"
        if token:
            headers += f"Authorization: Bearer {token}\r\n"
        head = f"{method} {path} HTTP/1.0\r\n{headers}Content-Length: {len(data)}\r\n\r\n"
        try:
            connection.sendall(head.encode() + data)
        except OSError:
            connection.close()
            raise NoAnswerError(_NO_ANSWER) from None
        return connection

    def _connect(self, timeout_s: float) -> tuple[socket.socket, str | None] | None:
        try:
            return self._location.connect(timeout_s)
        except TimeoutError:
            raise NoDaemonError(_NO_ANSWER) from None

    def _send_stop(self, body: Json) -> Json:
        """Retry, since a busy daemon may drop a connection. The key makes the stop act once."""
        timeout_s = TIMEOUT_S / _STOP_TRIES
        key = f"Idempotency-Key: {os.urandom(8).hex()}\r\n"
        for _ in range(_STOP_TRIES - 1):
            with suppress(NoDaemonError):
                return self.request("POST", "/api/command", body, timeout_s, key)
            time.sleep(_STOP_PAUSE_S)
        return self.request("POST", "/api/command", body, timeout_s, key)

    def _messages(
        self, after: int | str | None, pause_s: float = SILENCE_S
    ) -> Iterator[StreamMessage | None]:
        """Yield one stream's messages, and None after each `pause_s` of silence, until it fails."""
        path = "/api/events" if after is None else f"/api/events?after={after}&state=1"
        messages = MessageReader("state" if after is None else "event")
        with self.response("GET", self._with_language(path)) as response:
            if response.status != 200:
                raise self._error_from(response)
            cast(_SocketReader, response.fp.raw).timeout_s = pause_s
            last_data_s = time.monotonic()
            while True:
                try:
                    chunk = response.read1()
                except TimeoutError:
                    if time.monotonic() - last_data_s > SILENCE_S:
                        raise
                    yield None
                    continue
                if not chunk:
                    raise ConnectionResetError
                yield from messages.read(chunk)
                last_data_s = time.monotonic()

    def _error_from(self, response: HTTPResponse) -> LauncherError:
        """The error for a failed request. A redirect is never followed, as no daemon sends one."""
        answer = None
        with suppress(ValueError):
            answer = json.loads(response.read(_MAX_BODY_BYTES))
        match answer:
            case {"error": {"code": "no-token" as code}} if isinstance(self._location, Remote):
                fix = "set LAUNCHER_TOKEN to what follows token= in its `launcher page`"
                return LauncherError(f"{self._location.name} needs its token: {fix}", code)
            case {"error": {"code": NoDaemonError.code, "message": str(message)}}:
                return NoAnswerError(message)
            case {"error": {"code": str(code), "message": str(message)}}:
                return LauncherError(message, code)
        return self._not_a_daemon()

    def _not_a_daemon(self) -> NoDaemonError:
        name = (
            self._location.name if isinstance(self._location, Remote) else self._location.sockets[0]
        )
        return NoDaemonError(f"What answers at {name} is not a Launcher's daemon")

    def _with_language(self, path: str) -> str:
        separator = "&" if "?" in path else "?"
        return f"{path}{separator}lang={self._language}" if self._language else path
