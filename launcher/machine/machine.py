"""`Machine`, the only object that moves the motor and the turntable."""

import asyncio
import logging
import math
from collections.abc import Callable

from launcher.clock import wait_for
from launcher.config.settings import Settings
from launcher.errors import HardwareError
from launcher.machine.rig import Fault, Rig
from launcher.machine.turntable import Turntable

CHIRP_S = 0.04
OnButton = Callable[[int, bool, float], None]
"""A callback that gets a button, whether it went down, and the seconds since it last moved."""

log = logging.getLogger(__name__)


class Machine:
    """The Launcher as the table sees it: it warns, aims, throws and reports button presses.

    Its caller gives it one job at a time. Only `stop` may come from another thread.
    """

    def __init__(
        self, loop: asyncio.AbstractEventLoop, settings: Settings, rig: Rig, last_angle_deg: float
    ) -> None:
        self._loop, self.rig = loop, rig
        self._warning_s = settings.buzzer_warning_ms / 1000
        self.can_rotate = settings.pins.servo is not None
        self.turntable = Turntable(loop, settings.turntable, self._set_servo, last_angle_deg)
        self.stopped = False
        self.stops = 0
        self._halted = asyncio.Event()
        self._halted_by: Fault | None = None
        self._on_button: OnButton = lambda button, down, idle_s: None
        self._on_change: Callable[[], None] = lambda: None
        self._last_edge_s: dict[int, float] = {}
        self._buzzer_off: asyncio.TimerHandle | None = None
        self._delayed_aim: asyncio.TimerHandle | None = None
        self._delayed_aim_deg = 0.0

    def observe(self, on_button: OnButton, on_change: Callable[[], None]) -> None:
        """Report presses, and changes of the fault or the turntable, on the loop."""
        self._on_button, self._on_change = on_button, on_change
        self.rig.listen(self)

    @property
    def fault(self) -> Fault | None:
        return Fault.STOPPED if self.stopped else self.rig.obstacle

    @property
    def heading_deg(self) -> float:
        """The angle that the Launcher faces, or is about to turn to."""
        return self._delayed_aim_deg if self._delayed_aim else self.turntable.target_deg

    def stop(self) -> None:
        self.stops += 1
        self.stopped = True
        self.rig.cut()
        self._loop.call_soon_threadsafe(self.obstacle_changed)

    def begin_work(self) -> None:
        """Start a command's work. Any fault from now on ends that work, even one that clears."""
        self._cancel_delayed_aim()
        self._halted.clear()
        self._halted_by = None

    async def warn(self) -> None:
        if self._warning_s:
            self._buzz(self._warning_s)
            await wait_for(self._halted, self._loop.time() + self._warning_s)

    def chirp(self) -> None:
        """Beep, to tell a player that their press was registered though no card came."""
        self._buzz(CHIRP_S)

    async def aim(self, angle_deg: float | None) -> Fault | None:
        """Rotate to an angle and wait until it is reached. With no angle, only wait for a move."""
        if (
            angle_deg is not None
            and self.can_rotate
            and not (self.turntable.is_heading_for(angle_deg) or self._halted_by or self.fault)
        ):
            self.turntable.rotate_to(angle_deg)
        if self.turntable.moving:
            self._on_change()
            await self.turntable.until_still()
        return self.fault or self._halted_by

    async def throw(self, cards: int, on_card: Callable[[], None]) -> Fault | None:
        try:
            # Arm before checking for a fault, so that arming cannot undo a stop in between.
            self.rig.arm()
            if fault := self.fault or self._halted_by:
                return fault
            return await self.rig.throw(cards, on_card)
        except (HardwareError, OSError) as error:
            log.error("The throw failed: %s", error)
            return Fault.DISCONNECTED

    def aim_soon(self, angle_deg: float, *, warn: bool) -> None:
        """Rotate to an angle in the background. If `warn` is set, sound the buzzer first."""
        self._cancel_delayed_aim()
        if not self.can_rotate or self.fault or self.turntable.is_heading_for(angle_deg):
            return
        if warn and self._warning_s:
            self._buzz(self._warning_s)
            self._delayed_aim_deg = self.turntable.nearest(angle_deg)
            self._delayed_aim = self._loop.call_later(
                self._warning_s, lambda: self.aim_soon(angle_deg, warn=False)
            )
        else:
            self.turntable.rotate_to(angle_deg)

    def button_changed(self, button: int, pressed: bool) -> None:
        now_s = self._loop.time()
        idle_s = now_s - self._last_edge_s.get(button, -math.inf)
        # Every edge resets the idle time, so rapid repeated presses count as one.
        self._last_edge_s[button] = now_s
        self._on_button(button, pressed, idle_s)

    def obstacle_changed(self) -> None:
        if fault := self.fault:
            self._halted_by = fault
            self._halted.set()
            self._cancel_delayed_aim()
            self.turntable.halt()
        self._on_change()

    def close(self) -> None:
        self._cancel_delayed_aim()
        self.turntable.halt()
        if self._buzzer_off:
            self._buzzer_off.cancel()

    def _set_servo(self, pulse_us: float | None) -> None:
        try:
            self.rig.set_servo(pulse_us)
        except (HardwareError, OSError) as error:
            if pulse_us is not None:
                # The turntable is not where it was told to be, so no card may be thrown.
                log.error("The servo failed: %s", error)
                self._halted_by = Fault.DISCONNECTED
                self._loop.call_soon(self.turntable.halt)

    def _cancel_delayed_aim(self) -> None:
        if self._delayed_aim:
            self._delayed_aim.cancel()
            self._delayed_aim = None

    def _buzz(self, seconds: float) -> None:
        if self._buzzer_off:
            self._buzzer_off.cancel()
        self._set_buzzer(True)
        self._buzzer_off = self._loop.call_later(seconds, self._set_buzzer, False)

    def _set_buzzer(self, on: bool) -> None:
        try:
            self.rig.set_buzzer(on)
        except (HardwareError, OSError) as error:
            log.error("The buzzer failed: %s", error)
