"""Rotating the turntable smoothly to an angle, and working out when it has arrived."""

import asyncio
import math
from collections.abc import Callable

from launcher.config import settings
from rules.angles import CIRCLE_DEG, degrees_apart

STEP_S = 0.02  # This is one servo frame.
# Pulses continue this long after a move, and then end so that the servo does not buzz.
HOLD_S = 0.5


class Turntable:
    """The servo and gears that aim the toy.

    It moves in steps of a fixed size, so a late loop makes a move slower but never jerkier.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        config: settings.TurntableSettings,
        set_pulse_us: Callable[[float | None], None],
        last_angle_deg: float,
    ) -> None:
        self._loop, self._config, self._set_pulse_us = loop, config, set_pulse_us
        self._angle_deg = self.target_deg = min(max(last_angle_deg, 0.0), config.reach_deg)
        self._speed_deg_s = 0.0
        # A servo cannot report its position. After a start or a halt, the position is known only
        # once the servo has had the time for its whole travel.
        self._position_known_at_s = math.inf
        self._timer: asyncio.TimerHandle | None = None
        self._still = asyncio.Event()
        self._still.set()

    @property
    def moving(self) -> bool:
        return not self._still.is_set()

    def reaches(self, angle_deg: float) -> bool:
        return angle_deg % CIRCLE_DEG <= self._config.reach_deg

    def is_heading_for(self, angle_deg: float) -> bool:
        """Whether the turntable is at that angle, or on its way there."""
        is_target = degrees_apart(self.nearest(angle_deg), self.target_deg) < 0.01
        return self._position_known_at_s < math.inf and is_target

    def rotate_to(self, angle_deg: float) -> None:
        if self.is_heading_for(angle_deg):
            return
        self.target_deg = self.nearest(angle_deg)
        if self._position_known_at_s == math.inf:
            whole_travel_s = self._config.travel_deg / self._config.speed_deg_s
            self._position_known_at_s = self._loop.time() + whole_travel_s
        self._still.clear()
        if not self._speed_deg_s:  # While it moves, the next step is already scheduled.
            self._cancel_timer()
            self._step()

    async def until_still(self) -> None:
        """Wait until the turntable has arrived, or has been halted."""
        await self._still.wait()

    def halt(self) -> None:
        if self.moving:
            self._position_known_at_s = math.inf  # It may coast on after the pulses end.
        self._cancel_timer()
        self.target_deg, self._speed_deg_s = self._angle_deg, 0.0
        self._still.set()
        self._set_pulse_us(None)

    def nearest(self, angle_deg: float) -> float:
        """The closest servo position that faces `angle_deg`, or else the nearer end of travel."""
        reach_deg, angle_deg = self._config.reach_deg, angle_deg % CIRCLE_DEG
        if angle_deg > reach_deg:
            return min(0.0, reach_deg, key=lambda end_deg: degrees_apart(end_deg, angle_deg))
        laps = range(int((reach_deg - angle_deg) // CIRCLE_DEG) + 1)
        positions = (angle_deg + CIRCLE_DEG * lap for lap in laps)
        return min(positions, key=lambda position: abs(position - self._angle_deg))

    def _step(self) -> None:
        top_deg_s = self._config.table_speed_deg_s
        # This is the most that the speed may change in one step.
        change = min(top_deg_s, top_deg_s * STEP_S / (self._config.ramp_ms / 1000))
        to_go_deg = self.target_deg - self._angle_deg
        last_deg_s = to_go_deg / STEP_S  # This speed would arrive in one step.
        if abs(last_deg_s) <= change and abs(last_deg_s - self._speed_deg_s) <= 1.5 * change:
            self._angle_deg, self._speed_deg_s = self.target_deg, 0.0
            settled_s = self._loop.time() + self._config.settle_ms / 1000
            self._timer = self._loop.call_at(
                max(settled_s, self._position_known_at_s), self._arrive
            )
        else:
            # This is the highest speed from which it can still brake in time, in whole steps.
            braking = change * (math.sqrt(0.25 + 2 * abs(to_go_deg) / (change * STEP_S)) - 0.5)
            wanted = math.copysign(min(top_deg_s, braking), to_go_deg)
            self._speed_deg_s += min(max(wanted - self._speed_deg_s, -change), change)
            angle_deg = self._angle_deg + self._speed_deg_s * STEP_S
            self._angle_deg = min(max(angle_deg, 0.0), self._config.reach_deg)
            self._timer = self._loop.call_later(STEP_S, self._step)
        self._set_pulse_us(self._pulse_us())

    def _pulse_us(self) -> float:
        config = self._config
        share = self._angle_deg / config.reach_deg
        share = 1 - share if config.reversed else share
        return config.min_pulse_us + share * (config.max_pulse_us - config.min_pulse_us)

    def _arrive(self) -> None:
        self._still.set()
        self._timer = self._loop.call_later(HOLD_S, self._set_pulse_us, None)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
