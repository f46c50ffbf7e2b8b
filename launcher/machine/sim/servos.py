"""The simulated servos: the turntable's platter, and the finger on the toy's button."""

import asyncio
import math
from collections.abc import Callable

from launcher.config import settings
from launcher.config.settings import Settings
from launcher.machine.outputs import SERVO_FRAME_US
from launcher.machine.sim.pins import WiredPin


class _Travel:
    """A position that moves towards its target at a constant speed."""

    def __init__(self, loop: asyncio.AbstractEventLoop, speed: float, position: float) -> None:
        self._loop, self._speed = loop, speed
        self.place(position)

    @property
    def position(self) -> float:
        to_go = self.target - self._start
        moved = self._speed * (self._loop.time() - self._started_s)
        return self._start + math.copysign(min(abs(to_go), moved), to_go)

    def place(self, position: float) -> None:
        """Put it somewhere by hand, where it stays until `target` is set."""
        self._start = self.target = position
        self._started_s = self._loop.time()


class Platter(_Travel):
    """The simulated turntable. With no pulses it stays where it is."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        config: settings.TurntableSettings,
        pin: WiredPin | None,
        angle_deg: float,
    ) -> None:
        start_deg = min(angle_deg, config.reach_deg) if pin else angle_deg
        super().__init__(loop, config.table_speed_deg_s, start_deg)
        self._config = config
        if pin:
            pin.watcher = lambda: self._on_pulse(pin.state * SERVO_FRAME_US)

    @property
    def angle_deg(self) -> float:
        return self.position

    def _on_pulse(self, pulse_us: float) -> None:
        self.place(self.angle_deg)
        if pulse_us:
            config = self._config
            share = (pulse_us - config.min_pulse_us) / (config.max_pulse_us - config.min_pulse_us)
            self.target = (1 - share if config.reversed else share) * config.reach_deg


# The finger's positions are pulse widths. These figures are guesses: nobody has measured the toy.
SPEED_US_S = 4000  # An SG90 under load turns 60° in a sixth of a second.
STROKE_US = 80  # The button clicks this far beyond where the finger first touches it.
REGISTERS_S = 0.03  # The toy ignores a shorter press.


def button_us(settings: Settings) -> int:
    """The position at which the button clicks. By default it is most of the way down."""
    finger = settings.finger
    return settings.sim.button_us or round(finger.up_us + 0.75 * (finger.down_us - finger.up_us))


class Fingertip(_Travel):
    """The simulated finger, and the toy's button beneath it. With no pulses it stays still."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        settings: Settings,
        pin: WiredPin,
        on_press: Callable[[], None],
    ) -> None:
        super().__init__(loop, SPEED_US_S, settings.finger.up_us)
        self._on_press = on_press
        self._button_us = button_us(settings)
        self.downwards = 1 if self._button_us > settings.finger.up_us else -1
        self._timer: asyncio.TimerHandle | None = None
        self._clicked_s: float | None = None
        self.presses = 0
        # The watcher may run on any thread, because a stop writes pins from the one that got it.
        pin.watcher = lambda: loop.call_soon_threadsafe(
            self._on_pulse, round(pin.state * SERVO_FRAME_US)
        )

    @property
    def touches(self) -> bool:
        return self._past_click_us(self.position) > -STROKE_US

    def _past_click_us(self, position_us: float) -> float:
        return (position_us - self._button_us) * self.downwards

    def _on_pulse(self, pulse_us: float) -> None:
        self.place(self.position)
        self.target = pulse_us or self._start
        now_s, past_us = self._loop.time(), self._past_click_us(self._start)
        ends_down = self._past_click_us(self.target) >= 0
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
