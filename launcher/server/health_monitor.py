"""Watching the supply and the speaker, in a thread of its own since both are read from files."""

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

LOOK_S = 1.0  # the kernel forgets a sag after two
RECENT_S = 600
Supply = Literal["ok", "warn", "fail", "skip"]


class HealthMonitor:
    """Tells the table's `Computer` of each change."""

    def __init__(self, app: App, home: Home) -> None:
        self._station, self._home = app, home
        self._is_pi = find_board() is not None
        self._has_sensor = False
        self._sagged_s: float | None = None
        self._closed = threading.Event()

    def start(self, is_watched: Callable[[], bool]) -> None:
        threading.Thread(target=self._run, args=[is_watched], name="lookout", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    @property
    def supply(self) -> Supply:
        """As a finding's status: a recent sag fails, and an earlier one warns."""
        if self._sagged_s is None:
            return "ok" if self._has_sensor else "skip"
        return "fail" if time.monotonic() - self._sagged_s < RECENT_S else "warn"

    def _run(self, is_watched: Callable[[], bool]) -> None:
        computer = self._station.host
        while not self._closed.is_set():
            self._look_at_the_supply()
            low, has_audience = self.supply == "fail", is_watched() or self._voice_plays()
            if (low, has_audience) != (
                self._station.table.host_status.under_voltage,
                self._station.table.host_status.has_audience,
            ):
                report = partial(computer.report, under_voltage=low, has_audience=has_audience)
                call_unless_closed(self._station.loop, report)
            self._closed.wait(LOOK_S)

    def _look_at_the_supply(self) -> None:
        sagging = has_under_voltage() if self._is_pi else None
        self._has_sensor = sagging is not None
        if sagging:
            self._sagged_s = time.monotonic()

    def _voice_plays(self) -> bool:
        """On mock pins with no voice at all, the menu is read in the shell."""
        if not Path(self._home.voice_status).exists():
            return self._station.sim is not None
        from launcher.voice.status import read_status  # only Linux has a voice

        status = read_status(self._home)
        return bool(status and status.is_audible)
