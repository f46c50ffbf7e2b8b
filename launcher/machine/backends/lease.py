"""The terms on which the motor may run: only while this process keeps saying that it is alive."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # the guard process imports this module, and stays small
    from launcher.machine.rig import Rig

LEASE_S = 0.4  # this long after the last renewal, the line is pulled low from outside
RENEW_S = 0.1
ANSWER_S = 0.5  # a pigpiod or a guard that takes longer is given up for lost

OnLost = Callable[[str], None]
"""Told, from any thread, why the hardware can no longer be reached."""


class LeasedRig(NamedTuple):
    """A rig whose motor runs only while `renew` is being called. Renewing starts nothing."""

    rig: "Rig"
    renew: Callable[[], None]
