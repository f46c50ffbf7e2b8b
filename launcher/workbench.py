"""The Launcher as the owner's tools see it, whoever is driving it."""

import asyncio
import time
from collections.abc import Callable

from launcher.errors import LauncherError
from launcher.machine.rig import Fault
from launcher.station import Station
from launcher.views.shapes import ResultJson

POLL_S = 0.02


class Workbench:
    """`station` is None when a daemon has the hardware. Make it before the station's loop runs."""

    def __init__(
        self, send: Callable[[str], ResultJson], description: str, station: Station | None = None
    ) -> None:
        self._send, self.description, self.station = send, description, station
        self.sim = station.sim if station else None
        self.pressed: set[int] = set()
        if station:
            station.rig.listen(self)  # so that a press is noted, and throws nothing

    @property
    def fault(self) -> Fault | None:
        fault = self._send("status")["state"]["fault"]
        return Fault(fault) if fault else None

    def move(self, line: str) -> ResultJson:
        """Run a command, and raise unless it did all that it was told."""
        result = self._send(line)
        if not result["ok"]:
            raise LauncherError(result["error"]["message"], result["error"]["code"])
        state = result["state"]
        if state["fault"] or result["unfinished"]:
            advice = state["advice"] or "The throw was cut short: try again"
            raise LauncherError(advice, state["fault"])
        return result

    def now_s(self) -> float:
        return self.station.loop.time() if self.station else time.monotonic()

    def wait_until(self, condition: Callable[[], bool], patience_s: float) -> bool:
        deadline_s = self.now_s() + patience_s
        while not condition():
            if self.now_s() > deadline_s:
                return False
            if self.station and not self.station.loop.is_running():
                self.station.loop.run_until_complete(asyncio.sleep(POLL_S))
            else:
                time.sleep(POLL_S)
        return True

    def button_changed(self, button: int, pressed: bool) -> None:
        if pressed:
            self.pressed.add(button)

    def obstacle_changed(self) -> None:
        if self.station:
            self.station.table.machine.obstacle_changed()
