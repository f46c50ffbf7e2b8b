"""The motor's speed, and the current that it draws as it starts."""

import asyncio
import math
from enum import Enum, auto


class Drive(Enum):
    """What the motor's driver is doing."""

    FORWARD = auto()
    REVERSE = auto()
    BRAKE = auto()
    COAST = auto()


# Time constants. They are guesses for a small toy motor: nobody has measured this one.
CONNECTED_S, COASTING_S = 0.012, 0.2
_FINAL_SPEED = {Drive.FORWARD: 1, Drive.REVERSE: -1, Drive.BRAKE: 0, Drive.COAST: 0}


class Rotor:
    """A DC motor's moving part. Speeds are shares of its top speed, and currents of its stall's."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop, self._since_s = loop, loop.time()
        self._speed = 0.0
        self.drive = Drive.COAST
        self.peak_current = 0.0

    def set_drive(self, drive: Drive) -> None:
        now_s, final = self._loop.time(), _FINAL_SPEED[self.drive]
        constant_s = COASTING_S if self.drive is Drive.COAST else CONNECTED_S
        self._speed = final + (self._speed - final) * math.exp((self._since_s - now_s) / constant_s)
        self.drive, self._since_s = drive, now_s
        if drive is not Drive.COAST:
            self.peak_current = max(self.peak_current, abs(_FINAL_SPEED[drive] - self._speed))
