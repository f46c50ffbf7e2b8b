"""The motor's lease, and detecting that this process was frozen.

The motor may run only while the daemon keeps renewing a lease, which shows that it is alive. The
guard process imports this module, so it must import very little.
"""

import math
from collections.abc import Callable

LEASE_S = 0.4  # Another process pulls the line low this long after the last renewal.
RENEW_S = 0.1
REPLY_TIMEOUT_S = 0.5  # A pigpiod or a guard that takes longer to reply is treated as lost.

OnLost = Callable[[str], None]
"""A callback, which any thread may call with the reason why the hardware cannot be reached."""


FROZEN_S = 2.0  # A shorter gap between two beats only means that the computer is busy.
RECOVERY_S = 0.3  # Presses and commands that piled up in a freeze are refused for this long.


class Heartbeat:
    """A detector of freezes, so that nothing which was decided before one is acted on after it.

    Its owner calls `beat` from a timer on the machine's loop.
    """

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._beat_s = math.inf  # A loop that has not started yet is not frozen.
        self._recovered_s = -math.inf

    @property
    def recovering(self) -> bool:
        """Whether the process is frozen, or was until less than `RECOVERY_S` ago."""
        now_s = self._clock()
        return now_s < self._recovered_s or now_s - self._beat_s > FROZEN_S

    def beat(self) -> float:
        """Return the seconds since the last beat."""
        now_s = self._clock()
        silent_s, self._beat_s = now_s - self._beat_s, now_s
        if silent_s > FROZEN_S:
            self._recovered_s = now_s + RECOVERY_S
        return silent_s
