"""Noticing that this process stood still, so that nothing decided before then is acted on."""

import asyncio
import math

FROZEN_S = 2.0  # a shorter silence is only a busy computer
THAW_S = 0.3  # presses and commands that piled up in a freeze are refused for this long


class Heartbeat:
    """Its owner beats it from a timer on the machine's loop."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._beat_s = math.inf  # a loop that has yet to start is not frozen
        self._thawed_s = -math.inf

    @property
    def thawing(self) -> bool:
        now_s = self._loop.time()
        return now_s < self._thawed_s or now_s - self._beat_s > FROZEN_S

    def beat(self) -> float:
        """Return the seconds since the last beat."""
        now_s = self._loop.time()
        silent_s, self._beat_s = now_s - self._beat_s, now_s
        if silent_s > FROZEN_S:
            self._thawed_s = now_s + THAW_S
        return silent_s
