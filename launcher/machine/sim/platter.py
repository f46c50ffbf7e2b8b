"""A servo and its gears: the platter goes where the pulses say, no faster than it can."""

import asyncio
import math

from launcher.config import settings
from launcher.machine.outputs import SERVO_FRAME_US
from launcher.machine.sim.pins import WiredPin


class Platter:
    """The simulated turntable. With no pulses it stays where it is."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        build: settings.TurntableSettings,
        pin: WiredPin | None,
        angle_deg: float,
    ) -> None:
        self._loop, self._build = loop, build
        self.place(min(angle_deg, build.reach_deg) if pin else angle_deg)
        if pin:
            pin.watcher = lambda: self._on_pulse(pin.state * SERVO_FRAME_US)

    @property
    def angle_deg(self) -> float:
        to_go_deg = self._told_deg - self._was_deg
        moved_deg = self._build.table_speed_deg_s * (self._loop.time() - self._told_at_s)
        return self._was_deg + math.copysign(min(abs(to_go_deg), moved_deg), to_go_deg)

    def place(self, angle_deg: float) -> None:
        """Put it somewhere by hand."""
        self._was_deg = self._told_deg = angle_deg
        self._told_at_s = self._loop.time()

    def _on_pulse(self, pulse_us: float) -> None:
        self.place(self.angle_deg)
        if pulse_us:
            build = self._build
            share = (pulse_us - build.min_pulse_us) / (build.max_pulse_us - build.min_pulse_us)
            self._told_deg = (1 - share if build.reversed else share) * build.reach_deg
