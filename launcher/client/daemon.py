"""Talking to a daemon, here or elsewhere. http.client would take as long to import as all else."""

import json
import math
import os
import socket
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, cast

from launcher.client.messages import MessageReader, StreamMessage
from launcher.client.remote import Remote
from launcher.client.reply import LONGEST_WAIT_S, Reply
from launcher.errors import LauncherError, NoAnswerError, NoDaemonError
from launcher.limits import MAX_LINE_CHARS
from launcher.paths import Home
from launcher.platforms import system
from launcher.views.shapes import EventJson, ResultJson, StateJson
from rules.wording import Message

Json = dict[str, Any]
TIMEOUT_S = 10.0
RETRY_S = 0.5
SILENCE_S = 25.0  # a daemon that is well sends something on a stream every 10 s
_STOP_TRIES, _STOP_PAUSE_S = 5, 0.05
_BUSY_PATIENCE_S = 0.3
_NO_ANSWER = Message("shell.no-answer")


class Daemon:
    """A daemon's API: on the owner's socket of a `Home`, or at the address of a `Remote`."""

    def __init__(self, place: Home | Remote, language: str | None = None) -> None:
        self._place, self._language = place, language
        self._is_closed = False

    def is_running(self) -> bool:
        found = self._connect(TIMEOUT_S)
        if found:
            found[0].close()
        return found is not None

    def handles_commands(self) -> bool:
        """Whether commands belong to it. A remote one that is down has no stand-in here."""
        return isinstance(self._place, Remote) or self.is_running()

    def send(self, line: str, seq: int | None = None) -> ResultJson:
        result = self._send(line, seq)
        if "ok" not in result:
            raise self._not_a_daemon()
        if "events" not in result:
            raise NoDaemonError(Message("shell.old-daemon"))
        return result

    def _send(self, line: str, seq: int | None) -> ResultJson:
        try:
            # One character past the limit is enough to be refused for it.
            body = {"line": line[: MAX_LINE_CHARS + 1], "seq": seq, "lang": self._language}
            if line == "stop":
                return cast(ResultJson, self._insist(body))
            timeout_s = TIMEOUT_S if line == "status" else None
            return cast(ResultJson, self.request("POST", "/api/command", body, timeout_s))
        except NoAnswerError:
            if line in ("status", "stop"):  # these are worth sending again
                raise
            raise NoAnswerError(Message("shell.no-answer.command")) from None
        except KeyboardInterrupt:
            with suppress(NoDaemonError):
                if self._may_be_throwing():  # Ctrl-C is what a hand reaches for
                    self.send("stop")
            raise

    def _may_be_throwing(self) -> bool:
        """A game's package can hold up the state, and `stop` must not wait for that."""
        try:
            return bool(self.request("GET", "/api/state", timeout_s=_BUSY_PATIENCE_S)["busy"])
        except NoAnswerError:
            return True

    def get(self, path: str) -> Json:
        return self.request("GET", self._in_language(path))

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
        """It is sent once. `NoAnswerError` means that it may have arrived."""
        connection = self.ask(method, path, body, timeout_s or TIMEOUT_S, headers)
        with self._reading(connection) as reply:
            status = reply.read_status(timeout_s)
            if isinstance(self._place, Remote) and status not in (200, 409):
                raise self._objection(reply)
            return self._object(reply, timeout_s)

    def events(self, after: int | str | None = None) -> Iterator[tuple[str, Any]]:
        """The name and data of each message on the stream, until the daemon goes.

        They are named `state` and `refused` or, with `after` (a number, or "now"), `state`,
        `event`, `behind` and `alive`.
        """
        with suppress(NoAnswerError):
            yield from filter(None, self._messages(after))

    def events_after(self, n: int, timeout_s: float | None) -> Generator[EventJson, None, None]:
        """Each event after number `n`, through restarts, until none comes for `timeout_s`."""
        quiet_s = math.inf if timeout_s is None else timeout_s
        deadline_s = time.monotonic() + quiet_s
        while not self._is_closed:
            has_caught_up = False
            try:
                for message in self._messages(n, min(quiet_s, LONGEST_WAIT_S)):
                    if self._is_closed:
                        return
                    if message and message.name in ("event", "behind"):
                        n = message.data["n"]
                        yield message.data
                        deadline_s = time.monotonic() + quiet_s
                    elif message:
                        has_caught_up = True  # the first state follows the events that waited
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
        """Send a request, and return the connection on which its `Reply` will come."""
        found = self._connect(timeout_s)
        if found is None:
            raise NoDaemonError(Message("shell.no-daemon"))
        connection, token = found
        data = json.dumps(body).encode() if body else b""
        if isinstance(self._place, Remote):
            headers += f"Host: {self._place.name}\r\n"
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
        if isinstance(self._place, Remote):
            return self._place.connect(timeout_s), self._place.token
        try:
            return system.connect_as_owner(self._place, timeout_s)
        except TimeoutError:
            raise NoDaemonError(_NO_ANSWER) from None

    def _insist(self, body: Json) -> Json:
        """A crowded daemon may drop a connection. Of stops with one key, only the first acts."""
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
        """One connection's, with a None for each `pause_s` of silence. It ends by raising."""
        path = "/api/events" if after is None else f"/api/events?after={after}&state=1"
        messages = MessageReader("state" if after is None else "event")
        with self._reading(self.ask("GET", self._in_language(path), None, TIMEOUT_S)) as reply:
            if reply.read_status(TIMEOUT_S) != 200:
                raise self._objection(reply)
            heard_s = time.monotonic()
            while True:
                try:
                    chunk = reply.read_some(pause_s)
                except TimeoutError:
                    if time.monotonic() - heard_s > SILENCE_S:
                        raise
                    yield None
                    continue
                if not chunk:
                    raise ConnectionResetError
                yield from messages.read(chunk)
                heard_s = time.monotonic()

    @contextmanager
    def _reading(self, connection: socket.socket) -> Iterator[Reply]:
        try:
            with closing(Reply(connection)) as reply:
                yield reply
        except (OSError, ValueError):
            raise NoAnswerError(_NO_ANSWER) from None

    def _object(self, reply: Reply, timeout_s: float | None) -> Json:
        body = reply.read_all(timeout_s)
        if body and not body.startswith(b"{"):
            raise self._not_a_daemon()
        answer: Json = json.loads(body)
        return answer

    def _objection(self, reply: Reply) -> LauncherError:
        """Why a request failed. A redirect is never followed: no daemon makes one."""
        answer = None
        with suppress(ValueError):
            answer = json.loads(reply.read_all(TIMEOUT_S))
        match answer:
            case {"error": {"code": "no-token" as code}} if isinstance(self._place, Remote):
                fix = "set LAUNCHER_TOKEN to what follows token= in its `launcher page`"
                return LauncherError(f"{self._place.name} needs its token: {fix}", code)
            case {"error": {"code": NoDaemonError.code, "message": str(message)}}:
                return NoAnswerError(message)
            case {"error": {"code": str(code), "message": str(message)}}:
                return LauncherError(message, code)
        return self._not_a_daemon()

    def _not_a_daemon(self) -> NoDaemonError:
        name = self._place.name if isinstance(self._place, Remote) else self._place.sockets[0]
        return NoDaemonError(f"What answers at {name} is not a Launcher's daemon")

    def _in_language(self, path: str) -> str:
        return (
            f"{path}{'&' if '?' in path else '?'}lang={self._language}" if self._language else path
        )
