"""Monitoring the power supply and the speaker. Both are read from files, so it has a thread."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from launcher.app import App
from launcher.machine.backends.board import find_board, has_under_voltage
from launcher.paths import Home
from launcher.threads import call_unless_closed
from rules.wording import Message

POLL_S = 1.0  # The kernel reports an under-voltage for only two seconds.
RECENT_S = 600


class HealthMonitor:
    """Tells `app.host` whether the voltage is low, and whether announcements reach anybody."""

    def __init__(self, app: App, home: Home) -> None:
        self._app, self._home = app, home
        self._is_pi = find_board() is not None
        self._has_sensor = False
        self._last_low_s: float | None = None
        self._closed = threading.Event()

    def start(self, is_watched: Callable[[], bool]) -> None:
        """Call this before the loop runs. The first state then already has the voice's problem."""
        table = self._app.table
        table.host_status = replace(table.host_status, voice_problem=self._voice_problem())
        threading.Thread(target=self._run, args=[is_watched], name="health", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    @property
    def supply(self) -> Literal["ok", "warn", "fail", "skip"]:
        """The status for `doctor`. A recent under-voltage fails, and an earlier one warns."""
        if self._last_low_s is None:
            return "ok" if self._has_sensor else "skip"
        return "fail" if time.monotonic() - self._last_low_s < RECENT_S else "warn"

    def _run(self, is_watched: Callable[[], bool]) -> None:
        while not self._closed.is_set():
            is_low_now = has_under_voltage() if self._is_pi else None
            self._has_sensor = is_low_now is not None
            if is_low_now:
                self._last_low_s = time.monotonic()
            low, problem = self.supply == "fail", self._voice_problem()
            audience = is_watched() or problem is None or self._is_shown_by_the_shell()
            known, host, loop = self._app.table.host_status, self._app.host, self._app.loop
            if (low, audience) != (known.under_voltage, known.has_audience):
                report = partial(host.report, under_voltage=low, has_audience=audience)
                call_unless_closed(loop, report)
            if problem != known.voice_problem:
                call_unless_closed(loop, partial(host.report_voice, problem))
            self._closed.wait(POLL_S)

    def _is_shown_by_the_shell(self) -> bool:
        """On mock pins with no voice, the shell shows the announcements."""
        return self._app.sim is not None and not Path(self._home.voice_status).exists()

    def _voice_problem(self) -> Message | None:
        """Why the voice cannot be heard, or None if it can."""
        status = None
        if Path(self._home.voice_status).exists():
            from launcher.voice.status import read_status  # This cannot be imported on Windows.

            status = read_status(self._home)
        return status.problem if status else Message("sound.problem.not-running")
