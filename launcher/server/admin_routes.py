"""Work that the daemon gives to a child process, which takes its time and memory away with it."""

import asyncio
import json
import math
import os
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, suppress
from typing import Any, NamedTuple
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from launcher.app import App
from launcher.errors import LauncherError
from launcher.paths import Home
from launcher.platforms import system
from launcher.server import request_parsing
from launcher.server.access import error_response
from launcher.server.health_monitor import HealthMonitor
from rules.wording import Message, Translator

_LONGEST_COMPLAINT = 300


class SubprocessResult(NamedTuple):
    """`complaint` is the last line of its standard error."""

    ok: bool
    complaint: str
    output: bytes = b""


class SubprocessRunner:
    """Each runs a module of this package at a low priority, and ends with the daemon."""

    def __init__(self) -> None:
        self._children: set[subprocess.Popen[bytes]] = set()

    def run(self, words: list[str], timeout_s: float) -> SubprocessResult:
        """It blocks. The output is kept in memory, so a full disk does not matter."""
        command, pipe = [sys.executable, "-m", *words], subprocess.PIPE
        env = {**os.environ, "LAUNCHER_URL": ""}  # it is about this table, and no other
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=env
        ) as child:
            self._children.add(child)
            system.lower_priority(child.pid)
            try:
                output, said = child.communicate(timeout=timeout_s)
            except subprocess.TimeoutExpired:
                child.kill()
                return SubprocessResult(False, f"It took more than {timeout_s:g} s")
            finally:
                self._children.discard(child)
        last_line = said.decode(errors="replace").strip().rpartition("\n")[2][:_LONGEST_COMPLAINT]
        if child.returncode:
            return SubprocessResult(False, last_line or "It was cut short", output)
        return SubprocessResult(True, last_line, output)

    def close(self) -> None:
        for child in list(self._children):
            child.kill()


# JOINED: The owner's routes on the page: `doctor`'s findings, a backup, and the printed card.


DOCTOR_PATIENCE_S = 90
FINDINGS_KEEP_S = 3
BACKUP_PATIENCE_S = 600  # to make it, and again to download it
_CHUNK_BYTES = 64 * 1024
_WORST_FIRST = ("fail", "warn", "ok", "skip")
Finding = dict[str, Any]


def _saved_as(name: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="{name}"'}


class AdminRoutes:
    """Nothing here touches a file on the server's loop, which must stay free for `stop`.

    `config` is the settings file that the daemon was told to use, if it was told.
    """

    def __init__(
        self,
        app: App,
        home: Home,
        config: str | None,
        lookout: HealthMonitor,
        join_address: Callable[[], str],
    ) -> None:
        self._view, self._home, self._config = app.view, home, config
        self._lookout, self._join_address = lookout, join_address
        self._errands = SubprocessRunner()
        self._examining, self._backing_up = asyncio.Lock(), asyncio.Lock()
        self._findings: list[Finding] = []
        self._found_s = -math.inf

    def routes(self) -> list[Route]:
        return [
            Route("/api/doctor", self._doctor),
            Route("/api/backup", self._backup),
            Route("/api/card", self._card),
        ]

    def close(self) -> None:
        self._errands.close()

    async def _doctor(self, request: Request) -> Response:
        wording = request_parsing.wording_for(request, self._view)
        async with self._examining:  # those who ask meanwhile share its findings
            if time.monotonic() - self._found_s > FINDINGS_KEEP_S:
                self._findings = await asyncio.to_thread(self._examine)
                self._found_s = time.monotonic()
        rest = [finding for finding in self._findings if finding["check"] != "power"]
        rest.sort(key=lambda finding: _WORST_FIRST.index(finding["status"]))
        checks = [_titled(finding, wording) for finding in (self._power(wording), *rest)]
        return JSONResponse({"checks": checks})

    def _examine(self) -> list[Finding]:
        config = [] if self._config is None else ["--config", self._config]
        try:
            words = ["launcher", "--json", *config, "doctor"]
            _, complaint, output = self._errands.run(words, DOCTOR_PATIENCE_S)
            with suppress(ValueError):
                report = json.loads(output)
                if "checks" in report:
                    return list(report["checks"])
                complaint = report["error"]["message"]
        except OSError as error:
            complaint = str(error)
        return [{"check": "doctor", "status": "fail", "detail": complaint, "fix": None}]

    def _power(self, wording: Translator) -> Finding:
        """The lookout knows of each sag since the daemon started, and `doctor` of any before."""
        found = [finding["status"] for finding in self._findings if finding["check"] == "power"]
        status = min([self._lookout.supply, *found], key=_WORST_FIRST.index)
        fix = wording.say(Message("check.power.fix")) if status in ("fail", "warn") else None
        detail = wording.say(Message(f"check.power.{status}"))
        return {"check": "power", "status": status, "detail": detail, "fix": fix}

    async def _backup(self, request: Request) -> Response:
        """It is whole before the first byte is sent, so that a failure is never a short file."""
        wording = request_parsing.wording_for(request, self._view)
        if self._backing_up.locked():
            return error_response(503, "busy", wording.say(Message("error.busy.backup")))
        async with AsyncExitStack() as until_sent:
            await until_sent.enter_async_context(self._backing_up)
            try:
                data, headers = await asyncio.to_thread(self._make_backup)
            except OSError as error:
                raise LauncherError(f"Cannot make a backup: {error}", "system") from None
            return _Download(data, headers, until_sent.pop_all())

    def _make_backup(self) -> tuple[bytes, dict[str, str]]:
        """Gives the file, and the headers to send it with."""
        home = self._home
        words = ["launcher.server.backup_process", home.state, home.config, home.sockets[0]]
        words += [home.real.state] if home.is_simulated else []
        ok, complaint, data = self._errands.run(words, BACKUP_PATIENCE_S)
        if not ok:
            raise LauncherError(complaint, "system")
        headers = _saved_as(time.strftime("launcher-%Y-%m-%d.zip"))
        headers["content-length"] = str(len(data))
        return data, headers | ({"launcher-warning": quote(complaint)} if complaint else {})

    async def _card(self, request: Request) -> Response:
        card = await asyncio.to_thread(
            self._make_card, request_parsing.wording_for(request, self._view)
        )
        return HTMLResponse(card, headers=_saved_as("launcher-card.html"))

    def _make_card(self, wording: Translator) -> str:
        from launcher.appliance.card import card_html
        from launcher.appliance.hotspot import hotspot_of

        return card_html(self._join_address(), wording, hotspot_of(self._home))


class _Download(StreamingResponse):
    """A backup on its way. `held` is let go however that ends."""

    def __init__(self, data: bytes, headers: dict[str, str], held: AsyncExitStack) -> None:
        async def chunks() -> AsyncIterator[bytes]:
            for start in range(0, len(data), _CHUNK_BYTES):
                yield data[start : start + _CHUNK_BYTES]

        super().__init__(chunks(), headers=headers, media_type="application/zip")
        self._held = held

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(TimeoutError):
            async with self._held, asyncio.timeout(BACKUP_PATIENCE_S):
                await super().__call__(scope, receive, send)


def _titled(finding: Finding, wording: Translator) -> Finding:
    title = f"check.{finding['check'].lower().replace(' ', '-')}"
    return finding | {
        "title": wording.say(Message(title)) if wording.knows(title) else finding["check"]
    }
