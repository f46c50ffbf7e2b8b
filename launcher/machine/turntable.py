"""Rotating to a table angle, gently, and knowing when it is there."""

import asyncio
import math
from collections.abc import Callable

from launcher.config import settings
from rules.angles import CIRCLE_DEG, degrees_apart

STEP_S = 0.02  # one servo frame
HOLD_S = 0.5  # pulses go on this long at rest, and then end so that the servo does not buzz


class Turntable:
    """The servo and gears that aim the toy.

    It moves in steps of fixed length, so a late loop makes it slower and never rougher.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        build: settings.TurntableSettings,
        set_pulse_us: Callable[[float | None], None],
        last_angle_deg: float,
    ) -> None:
        self._loop, self._build, self._set_pulse_us = loop, build, set_pulse_us
        self._angle_deg = self.target_deg = min(max(last_angle_deg, 0.0), build.reach_deg)
        self._speed_deg_s = 0.0
        self._certain_at_s = math.inf  # a servo cannot say where it is, until it has had time
        self._timer: asyncio.TimerHandle | None = None
        self._still = asyncio.Event()
        self._still.set()

    @property
    def moving(self) -> bool:
        return not self._still.is_set()

    def reaches(self, angle_deg: float) -> bool:
        return angle_deg % CIRCLE_DEG <= self._build.reach_deg

    def is_heading_for(self, angle_deg: float) -> bool:
        """Whether it is there, or on its way."""
        return self._certain_at_s < math.inf and (
            angle_deg == self.target_deg  # as it is at most presses
            or degrees_apart(self.nearest(angle_deg), self.target_deg) < 0.01
        )

    def rotate_to(self, angle_deg: float) -> None:
        if self.is_heading_for(angle_deg):
            return
        self.target_deg = self.nearest(angle_deg)
        if self._certain_at_s == math.inf:
            whole_travel_s = self._build.travel_deg / self._build.speed_deg_s
            self._certain_at_s = self._loop.time() + whole_travel_s
        self._still.clear()
        if not self._speed_deg_s:  # otherwise the next step is already due
            self._cancel_timer()
            self._step()

    async def until_still(self) -> None:
        """Return once it has arrived, or has been halted."""
        await self._still.wait()

    def halt(self) -> None:
        if self.moving:
            self._certain_at_s = math.inf  # it coasted, or was never found
        self._cancel_timer()
        self.target_deg, self._speed_deg_s = self._angle_deg, 0.0
        self._still.set()
        self._set_pulse_us(None)

    def nearest(self, angle_deg: float) -> float:
        """The closest servo position that faces `angle_deg`; the nearer end if none does."""
        reach_deg, angle_deg = self._build.reach_deg, angle_deg % CIRCLE_DEG
        if angle_deg > reach_deg:
            return min(0.0, reach_deg, key=lambda end_deg: degrees_apart(end_deg, angle_deg))
        laps = range(int((reach_deg - angle_deg) // CIRCLE_DEG) + 1)
        positions = (angle_deg + CIRCLE_DEG * lap for lap in laps)
        return min(positions, key=lambda position: abs(position - self._angle_deg))

    def _step(self) -> None:
        top_deg_s = self._build.table_speed_deg_s
        change = min(top_deg_s, top_deg_s * STEP_S / (self._build.ramp_ms / 1000))
        to_go_deg = self.target_deg - self._angle_deg
        last_deg_s = to_go_deg / STEP_S  # the speed that would get there in this step
        if abs(last_deg_s) <= change and abs(last_deg_s - self._speed_deg_s) <= 1.5 * change:
            self._angle_deg, self._speed_deg_s = self.target_deg, 0.0
            settled_s = self._loop.time() + self._build.settle_ms / 1000
            self._timer = self._loop.call_at(max(settled_s, self._certain_at_s), self._arrive)
        else:
            # The fastest speed from which whole steps of braking still stop in time.
            braking = change * (math.sqrt(0.25 + 2 * abs(to_go_deg) / (change * STEP_S)) - 0.5)
            wanted = math.copysign(min(top_deg_s, braking), to_go_deg)
            self._speed_deg_s += min(max(wanted - self._speed_deg_s, -change), change)
            angle_deg = self._angle_deg + self._speed_deg_s * STEP_S
            self._angle_deg = min(max(angle_deg, 0.0), self._build.reach_deg)
            self._timer = self._loop.call_later(STEP_S, self._step)
        self._set_pulse_us(self._pulse_us())

    def _pulse_us(self) -> float:
        build = self._build
        share = self._angle_deg / build.reach_deg
        share = 1 - share if build.reversed else share
        return build.min_pulse_us + share * (build.max_pulse_us - build.min_pulse_us)

    def _arrive(self) -> None:
        self._still.set()
        self._timer = self._loop.call_later(HOLD_S, self._set_pulse_us, None)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
