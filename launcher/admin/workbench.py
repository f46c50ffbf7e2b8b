"""Access to the machine for `doctor` and `calibrate`, through a daemon or in this process."""

import asyncio
import time
from collections.abc import Callable

from launcher.app import App
from launcher.errors import LauncherError
from launcher.machine.rig import Fault
from launcher.views.shapes import ResultJson

POLL_S = 0.02


class Workbench:
    """Sends commands to the machine, and waits for its inputs.

    `app` is None when a daemon has the hardware. Otherwise, create this before the app's loop runs.
    """

    def __init__(
        self, send: Callable[[str], ResultJson], description: str, app: App | None = None
    ) -> None:
        self._send, self.description, self.app = send, description, app
        self.sim = app.sim if app else None
        self.pressed: set[int] = set()
        if app:
            app.rig.listen(self)  # A press is then only noted, and throws nothing.

    @property
    def fault(self) -> Fault | None:
        fault = self._send("status")["state"]["fault"]
        return Fault(fault) if fault else None

    def move(self, line: str) -> ResultJson:
        """Run a command, and raise if it is refused, ends in a fault or is cut short."""
        result = self._send(line)
        if not result["ok"]:
            raise LauncherError(result["error"]["message"], result["error"]["code"])
        state = result["state"]
        if state["fault"] or result["unfinished"]:
            advice = state["advice"] or "The throw was cut short: try again"
            raise LauncherError(advice, state["fault"])
        return result

    def now_s(self) -> float:
        return self.app.loop.time() if self.app else time.monotonic()

    def wait_until(self, condition: Callable[[], bool], timeout_s: float) -> bool:
        deadline_s = self.now_s() + timeout_s
        while not condition():
            if self.now_s() > deadline_s:
                return False
            if self.app and not self.app.loop.is_running():
                self.app.loop.run_until_complete(asyncio.sleep(POLL_S))
            else:
                time.sleep(POLL_S)
        return True

    def button_changed(self, button: int, pressed: bool) -> None:
        if pressed:
            self.pressed.add(button)

    def obstacle_changed(self) -> None:
        if self.app:
            self.app.table.machine.obstacle_changed()
