"""The routes for the page's admin screens: the check-up, a report, a backup and the card."""

import asyncio
import json
import math
import os
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from launcher.admin.doctor import Finding
from launcher.app import App
from launcher.appliance.card import card_html
from launcher.appliance.hotspot import hotspot_of
from launcher.appliance.root_tasks import RootTasks, State, Task
from launcher.errors import LauncherError
from launcher.paths import Home
from launcher.platforms import system
from launcher.server.access import Token
from launcher.server.health_monitor import HealthMonitor
from launcher.server.http_helpers import (
    StreamWithCleanup,
    attachment_header,
    error_response,
    in_chunks,
    json_response,
    translator_for,
)
from rules.wording import Message, Translator

DOCTOR_TIMEOUT_S = 90
FINDINGS_KEEP_S = 3
BACKUP_TIMEOUT_S = 600  # Making a backup may take this long, and so may downloading it.
LOGS_TIMEOUT_S = 30
_LOGS_POLL_S = 0.1
_MAX_ERROR_CHARS = 300
_WORST_FIRST = ("fail", "warn", "ok", "skip")
FindingJson = dict[str, Any]


@dataclass(frozen=True)
class SubprocessResult:
    """How a child process ended. `error` is the last line of its standard error."""

    ok: bool
    error: str
    output: bytes = b""


class SubprocessRunner:
    """Runs a module in a low-priority child process, which keeps the daemon small and quick."""

    def __init__(self) -> None:
        self._children: set[subprocess.Popen[bytes]] = set()

    def run(self, arguments: list[str], timeout_s: float) -> SubprocessResult:
        """Wait for the child. Its output is kept in memory, so a full disk does not matter."""
        command, pipe = [sys.executable, "-m", *arguments], subprocess.PIPE
        env = {**os.environ, "LAUNCHER_URL": ""}  # The child must not use a remote daemon.
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=env
        ) as child:
            self._children.add(child)
            system.lower_priority(child.pid)
            try:
                output, errors = child.communicate(timeout=timeout_s)
            except subprocess.TimeoutExpired:
                child.kill()
                return SubprocessResult(False, f"It took more than {timeout_s:g} s")
            finally:
                self._children.discard(child)
        last_line = errors.decode(errors="replace").strip().rpartition("\n")[2][:_MAX_ERROR_CHARS]
        if child.returncode:
            return SubprocessResult(False, last_line or "It was cut short", output)
        return SubprocessResult(True, last_line, output)

    def close(self) -> None:
        for child in list(self._children):
            child.kill()


class AdminRoutes:
    """The admin routes. None touches a file on the server's loop, which must be free for `stop`.

    `config` is the settings file from the daemon's `--config` option, if it had one.
    """

    def __init__(
        self,
        app: App,
        home: Home,
        config: str | None,
        health: HealthMonitor,
        token: Token,
        page_address: Callable[[], str],
    ) -> None:
        self._app, self._view, self._home = app, app.view, home
        self._config, self._root = config, RootTasks.of(home)
        self._health, self._token, self._page_address = health, token, page_address
        self._subprocesses = SubprocessRunner()
        self._doctor_lock, self._backup_lock = asyncio.Lock(), asyncio.Lock()
        self._report_lock = asyncio.Lock()
        self._findings: list[FindingJson] = []
        self._found_s = -math.inf

    def routes(self) -> list[Route]:
        return [
            Route("/api/doctor", self._doctor),
            Route("/api/report", self._report),
            Route("/api/backup", self._backup),
            Route("/api/card", self._card),
        ]

    def close(self) -> None:
        self._subprocesses.close()

    async def _doctor(self, request: Request) -> Response:
        translator = translator_for(request, self._view)
        findings = await self._check(translator)
        return json_response({"checks": [_translated(one, translator) for one in findings]})

    async def _check(self, translator: Translator) -> list[FindingJson]:
        async with self._doctor_lock:  # Requests that arrive during a run share its findings.
            if time.monotonic() - self._found_s > FINDINGS_KEEP_S:
                self._findings = await asyncio.to_thread(self._run_doctor)
                self._found_s = time.monotonic()
        rest = [finding for finding in self._findings if finding["check"] != "power"]
        rest.sort(key=lambda finding: _WORST_FIRST.index(finding["status"]))
        return [self._power_finding(translator), *rest]

    async def _report(self, request: Request) -> Response:
        findings = await self._check(Translator())
        async with self._report_lock:
            report = await asyncio.to_thread(self._make_report, findings)
        headers = attachment_header(time.strftime("launcher-report-%Y-%m-%d.txt"))
        return Response(report.encode(errors="replace"), headers=headers, media_type="text/plain")

    def _make_report(self, findings: list[FindingJson]) -> str:
        # Most daemons never make a report, so they are spared this module's imports.
        from launcher.admin.report import make_report

        hotspot = hotspot_of(self._home)
        secrets = [self._token.value, *([hotspot.password] if hotspot else [])]
        return make_report(self._app.settings, findings, _collect_logs(self._root), secrets)

    def _run_doctor(self) -> list[FindingJson]:
        config = [] if self._config is None else ["--config", self._config]
        try:
            arguments = ["launcher", "--json", *config, "doctor"]
            doctor = self._subprocesses.run(arguments, DOCTOR_TIMEOUT_S)
            detail = doctor.error
            with suppress(ValueError):
                report = json.loads(doctor.output)
                if "checks" in report:
                    return list(report["checks"])
                detail = report["error"]["message"]
        except OSError as error:
            detail = str(error)
        return [Finding("doctor", "fail", detail).as_json()]

    def _power_finding(self, translator: Translator) -> FindingJson:
        """The monitor knows of under-voltage since the daemon started, and `doctor` before it."""
        found = [finding["status"] for finding in self._findings if finding["check"] == "power"]
        status = min([self._health.supply, *found], key=_WORST_FIRST.index)
        detail, fix = Message(f"check.power.{status}"), Message("check.power.fix")
        if status in ("fail", "warn"):
            said = translator.say(detail), translator.say(fix)
            return Finding("power", status, *said, (detail, fix)).as_json()
        return Finding("power", status, translator.say(detail), None, (detail,)).as_json()

    async def _backup(self, request: Request) -> Response:
        """The backup is made before any of it is sent, so a failure never gives a short file."""
        translator = translator_for(request, self._view)
        if self._backup_lock.locked():
            return error_response(503, "busy", translator.say(Message("error.busy.backup")))
        async with AsyncExitStack() as until_sent:
            await until_sent.enter_async_context(self._backup_lock)
            backup = await asyncio.to_thread(self._make_backup)
            headers = attachment_header(time.strftime("launcher-%Y-%m-%d.zip"))
            headers["content-length"] = str(len(backup.output))
            if backup.error:
                headers["launcher-warning"] = quote(backup.error)
            cleanup = _with_download_timeout(until_sent.pop_all())
            return StreamWithCleanup(
                in_chunks(backup.output), cleanup, headers=headers, media_type="application/zip"
            )

    def _make_backup(self) -> SubprocessResult:
        home = self._home
        arguments = ["launcher.server.backup_process", home.state, home.config, home.sockets[0]]
        arguments += [home.real.state] if home.is_simulated else []
        try:
            backup = self._subprocesses.run(arguments, BACKUP_TIMEOUT_S)
        except OSError as error:
            raise LauncherError(f"Cannot make a backup: {error}", "system") from None
        if not backup.ok:
            raise LauncherError(backup.error, "system")
        return backup

    async def _card(self, request: Request) -> Response:
        translator = translator_for(request, self._view)
        card = await asyncio.to_thread(
            lambda: card_html(
                self._token.added_to(self._page_address()), translator, hotspot_of(self._home)
            )
        )
        return HTMLResponse(card, headers=attachment_header("launcher-card.html"))


@asynccontextmanager
async def _with_download_timeout(cleanup: AsyncExitStack) -> AsyncIterator[None]:
    with suppress(TimeoutError):
        async with cleanup, asyncio.timeout(BACKUP_TIMEOUT_S):
            yield


def _translated(finding: FindingJson, translator: Translator) -> FindingJson:
    """Add the `title` and the `text` that the page shows, in the phone's language."""
    key = f"check.{finding['check'].lower().replace(' ', '-')}"
    messages = [Message.from_data(data) for data in finding["messages"]]
    if not messages and finding["status"] in ("warn", "fail"):
        messages = [Message(f"{key}.problem")]
    text = " ".join(translator.say(one) for one in messages if translator.knows(one.id))
    title = translator.say(Message(key)) if translator.knows(key) else finding["check"]
    return finding | {"title": title, "text": text}


def _collect_logs(root: RootTasks | None) -> str:
    if not root:
        return "This Launcher is not the installed service, so its log is where it was started."
    root.ask(Task.COLLECT_LOGS)
    deadline_s = time.monotonic() + LOGS_TIMEOUT_S
    while not ((progress := root.progress(Task.COLLECT_LOGS)) and progress.has_ended):
        if time.monotonic() > deadline_s:
            return "The logs did not come in time. Something may be being installed."
        time.sleep(_LOGS_POLL_S)
    if progress.state is not State.DONE:
        return f"The logs could not be collected: {progress.detail}"
    return root.logs()
