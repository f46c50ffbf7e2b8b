"""Monitoring the power supply and the speaker. Both are read from files, so it has a thread."""

import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

from launcher.admin.doctor.power import has_under_voltage
from launcher.app import App
from launcher.machine.backends.board import find_board
from launcher.paths import Home
from launcher.threads import call_unless_closed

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
            low, audience = self.supply == "fail", is_watched() or self._is_voice_audible()
            known = self._app.table.host_status
            if (low, audience) != (known.under_voltage, known.has_audience):
                report = partial(self._app.host.report, under_voltage=low, has_audience=audience)
                call_unless_closed(self._app.loop, report)
            self._closed.wait(POLL_S)

    def _is_voice_audible(self) -> bool:
        if not Path(self._home.voice_status).exists():
            return self._app.sim is not None  # On mock pins, the shell shows the announcements.
        from launcher.voice.status import read_status  # This cannot be imported on Windows.

        status = read_status(self._home)
        return bool(status and status.is_audible)
