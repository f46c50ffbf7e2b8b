"""The terms on which the motor may run: only while this process keeps saying that it is alive."""

import asyncio
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # the guard process imports this module, and stays small
    from launcher.machine.rig import Rig

LEASE_S = 0.4  # this long after the last renewal, the line is pulled low from outside
RENEW_S = 0.1
REPLY_TIMEOUT_S = 0.5  # a pigpiod or a guard that takes longer is given up for lost

OnLost = Callable[[str], None]
"""Told, from any thread, why the hardware can no longer be reached."""


class LeasedRig(NamedTuple):
    """A rig whose motor runs only while `renew` is being called. Renewing starts nothing."""

    rig: "Rig"
    renew: Callable[[], None]


# JOINED: Noticing that this process stood still, so that nothing decided before then is acted on.


FROZEN_S = 2.0  # a shorter silence is only a busy computer
RECOVERY_S = 0.3  # presses and commands that piled up in a freeze are refused for this long


class Heartbeat:
    """Its owner beats it from a timer on the machine's loop."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._beat_s = math.inf  # a loop that has yet to start is not frozen
        self._thawed_s = -math.inf

    @property
    def recovering(self) -> bool:
        now_s = self._loop.time()
        return now_s < self._thawed_s or now_s - self._beat_s > FROZEN_S

    def beat(self) -> float:
        """Return the seconds since the last beat."""
        now_s = self._loop.time()
        silent_s, self._beat_s = now_s - self._beat_s, now_s
        if silent_s > FROZEN_S:
            self._thawed_s = now_s + RECOVERY_S
        return silent_s
