"""A servo and its gears: the platter goes where the pulses say, no faster than it can."""

import asyncio
import math
from collections.abc import Callable

from launcher.config import settings
from launcher.config.settings import Settings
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


# JOINED: A small servo's horn, and the toy's button beneath it.


# Places are given as the pulse that leads there. These are guesses: nobody has measured the toy.
SPEED_US_S = 4000  # 60° in a sixth of a second: an SG90 under load
STROKE_US = 80  # from touching the button to its click
REGISTERS_S = 0.03  # the toy ignores a shorter press


def button_us(settings: Settings) -> int:
    """Where the button clicks: unless told, most of the way to where the finger is sent."""
    finger = settings.finger
    return settings.sim.button_us or round(finger.up_us + 0.75 * (finger.down_us - finger.up_us))


class Fingertip:
    """It goes where the pulses say, no faster than it can, and with none it stays where it is."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        settings: Settings,
        pin: WiredPin,
        on_press: Callable[[], None],
    ) -> None:
        self._loop, self._on_press = loop, on_press
        self._button_us = button_us(settings)
        self.downwards = 1 if self._button_us > settings.finger.up_us else -1
        self._timer: asyncio.TimerHandle | None = None
        self._clicked_s: float | None = None
        self.presses = 0
        self.place(settings.finger.up_us)
        # A stop writes pins from its own thread.
        pin.watcher = lambda: self._soon(pin.state * SERVO_FRAME_US)

    @property
    def position_us(self) -> float:
        to_go_us = self._told_us - self._was_us
        moved_us = SPEED_US_S * (self._loop.time() - self._told_at_s)
        return self._was_us + math.copysign(min(abs(to_go_us), moved_us), to_go_us)

    @property
    def touches(self) -> bool:
        return self._past_click_us(self.position_us) > -STROKE_US

    def place(self, position_us: float) -> None:
        """Put it somewhere by hand."""
        self._was_us = self._told_us = position_us
        self._told_at_s = self._loop.time()

    def _past_click_us(self, position_us: float) -> float:
        return (position_us - self._button_us) * self.downwards

    def _soon(self, pulse_us: float) -> None:
        self._loop.call_soon_threadsafe(self._on_pulse, round(pulse_us))

    def _on_pulse(self, pulse_us: float) -> None:
        self.place(self.position_us)
        self._told_us = pulse_us or self._was_us
        now_s, past_us = self._loop.time(), self._past_click_us(self._was_us)
        ends_down = self._past_click_us(self._told_us) >= 0
        if past_us < 0:
            self._clicked_s = now_s - past_us / SPEED_US_S if ends_down else None
        if self._timer:
            self._timer.cancel()
        if self._clicked_s is not None:
            released_s = math.inf if ends_down else now_s + past_us / SPEED_US_S
            if self._clicked_s + REGISTERS_S <= released_s:
                self._timer = self._loop.call_at(self._clicked_s + REGISTERS_S, self._register)

    def _register(self) -> None:
        self._clicked_s = None
        self.presses += 1
        self._on_press()
