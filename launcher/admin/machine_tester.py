"""Access to the machine for `doctor` and `calibrate`, through a daemon or in this process."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass

from launcher.app import App
from launcher.errors import LauncherError
from launcher.machine.rig import Fault
from launcher.views.shapes import ResultJson
from rules.wording import Message

POLL_S = 0.02


@dataclass(frozen=True)
class FingerOutcome:
    """What the simulated finger did in a trial. On real pins, every field is None."""

    is_clear: bool | None = None
    went_towards: bool | None = None
    pressed: bool | None = None


class MachineTester:
    """Sends commands to the machine, and waits for its inputs.

    `app` is None when another process has the hardware. Otherwise, create and close this on the
    app's loop, or while that does not run.
    """

    def __init__(
        self, send: Callable[[str], ResultJson], description: str, app: App | None = None
    ) -> None:
        self._send, self.description, self.app = send, description, app
        self.sim = app.sim if app else None
        self.pressed: set[int] = set()
        self.obstacles_changed: set[Fault | None] = set()  # Each of these has come or gone.
        self._tried_up_us: int | None = None
        if app:
            self._obstacle = app.rig.obstacle
            app.rig.listen(self)  # A press is then only noted, and throws nothing.

    def close(self) -> None:
        """Give the buttons back to the game. The finger stays where it is, so nothing moves."""
        if self.app:
            self.app.rig.listen(self.app.table.machine)
            if self._tried_up_us:
                self.app.rig.set_finger(self._tried_up_us, self.app.settings.finger.down_us)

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
            advice = state["advice"] or Message("calibrate.cut-short")
            raise LauncherError(advice, state["fault"])
        return result

    def try_finger(self, up_us: int, down_us: int | None = None) -> FingerOutcome:
        """Move the finger's servo to `up_us`. If `down_us` is given, press once to that width.

        The press is an ordinary `fire`, so the lid, Stop and all the motor's time limits apply.
        """
        assert self.app, "Only the process that has the pins can try other pulse widths"
        tip = self.sim.fingertip if self.sim else None
        presses = tip.presses if tip else 0
        self.move("status")  # This raises on a fault, such as Stop, before the finger moves.
        self.app.run_and_wait(self._set_finger(self.app, up_us, down_us or up_us))
        self.move("fire" if down_us else "status")
        if not tip:
            return FingerOutcome()
        went_towards = ((down_us or up_us) - up_us) * tip.downwards > 0
        return FingerOutcome(not tip.touches, went_towards, tip.presses > presses)

    async def _set_finger(self, app: App, up_us: int, down_us: int) -> None:
        app.rig.set_finger(up_us, down_us)
        self._tried_up_us = up_us
        await asyncio.sleep(app.settings.finger.travel_ms / 1000)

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
            before, self._obstacle = self._obstacle, self.app.rig.obstacle
            if before != self._obstacle:
                self.obstacles_changed |= {before, self._obstacle}
            self.app.table.machine.obstacle_changed()
