"""Renewing a rig's lease, and recovering when the lease expires or the hardware is lost."""

import asyncio
import logging
import math
from collections.abc import Callable
from dataclasses import dataclass

from launcher.errors import HardwareError, LauncherError
from launcher.machine.backends.lease import LEASE_S, RENEW_S, Heartbeat, OnLost
from launcher.machine.rig import Fault, Rig, RigListener

# This is a little less than the lease, because it is better to end a throw needlessly than to miss
# that its motor was cut.
LAPSE_S = LEASE_S - 0.05
REOPEN_S = 2.0
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LeasedRig:
    """A rig whose motor runs only while `renew` keeps being called. Renewing starts nothing."""

    rig: Rig
    renew: Callable[[], None]


class SupervisedRig:
    """A `Rig` that renews the lease from the machine's own loop, and reopens lost hardware."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, open_leased: Callable[[OnLost], LeasedRig]
    ) -> None:
        self._loop, self._open_leased = loop, open_leased
        self._listener: RigListener | None = None
        self._lost_because: str | None = None
        self._throwing = self._lapsed = self._closed = False
        self._heartbeat = Heartbeat(loop.time)
        self._reopen_s = -math.inf
        self._reported_disconnected = False
        self._open()
        self._timer: asyncio.Handle = loop.call_soon(self._on_timer)

    @property
    def description(self) -> str:
        return self._rig.description

    @property
    def obstacle(self) -> Fault | None:
        # Reading a pin may be what reveals the loss, so check again afterwards.
        obstacle = None if self._disconnected else self._rig.obstacle
        return Fault.DISCONNECTED if self._disconnected else obstacle

    def listen(self, listener: RigListener) -> None:
        self._listener = listener
        self._rig.listen(listener)

    async def throw(self, cards: int, on_card: Callable[[], None]) -> Fault | None:
        if not self._lost_because:
            self._renew_lease()
        if self._disconnected:
            return Fault.DISCONNECTED
        self._throwing, self._lapsed = True, False
        try:
            fault = await self._rig.throw(cards, on_card)
        finally:
            self._throwing = False
        if self._lost_because:
            return Fault.DISCONNECTED
        return Fault.INTERRUPTED if self._lapsed else fault

    def cut(self) -> None:
        self._rig.cut()

    def arm(self) -> None:
        self._rig.arm()

    def set_servo(self, pulse_us: float | None) -> None:
        if not self._closed:
            self._rig.set_servo(pulse_us)

    def set_finger(self, up_us: int, down_us: int) -> None:
        if not self._closed:
            self._rig.set_finger(up_us, down_us)

    def set_buzzer(self, on: bool) -> None:
        if not self._closed:
            self._rig.set_buzzer(on)

    def close(self) -> None:
        self._timer.cancel()
        self._close_rig()

    @property
    def _disconnected(self) -> bool:
        return bool(self._lost_because) or self._heartbeat.recovering

    def _on_timer(self) -> None:
        self._timer = self._loop.call_later(RENEW_S, self._on_timer)
        if not self._lost_because:
            self._renew_lease()
        elif (
            self._reported_disconnected
            and not self._throwing
            and self._loop.time() > self._reopen_s
        ):
            self._reopen()
        self._report_connection()

    def _renew_lease(self) -> None:
        silent_s = self._heartbeat.beat()
        if self._throwing and silent_s > LAPSE_S:
            # The lease has stopped the motor. Without a cut, the throw would start it again.
            log.warning("The machine stood still for %.1f s, so its throw was ended", silent_s)
            self._lapsed = True
            self._rig.cut()
        self._renew()

    def _on_lost(self, cause: str) -> None:
        if not self._lost_because:
            self._lost_because = cause
            # The report is deferred, because the caller may hold the motor's lock.
            self._loop.call_soon_threadsafe(self._report_connection)

    def _report_connection(self) -> None:
        if self._disconnected == self._reported_disconnected:
            return
        self._reported_disconnected = self._disconnected
        if self._lost_because:
            log.error("%s", self._lost_because)
            self._rig.cut()
        if self._listener:
            self._listener.obstacle_changed()

    def _open(self) -> None:
        self._lost_because = None
        leased = self._open_leased(self._on_lost)
        if self._lost_because:
            leased.rig.close()
            raise HardwareError(self._lost_because)
        self._rig: Rig = leased.rig
        self._renew: Callable[[], None] = leased.renew

    def _reopen(self) -> None:
        self._close_rig()
        try:
            self._open()
        except (LauncherError, OSError) as error:
            self._lost_because = str(error)
        else:
            log.info("Using %s, again", self.description)
            self._closed, self._heartbeat = False, Heartbeat(self._loop.time)
            if self._listener:
                self._rig.listen(self._listener)
        self._reopen_s = self._loop.time() + REOPEN_S

    def _close_rig(self) -> None:
        if not self._closed:
            self._closed = True
            self._rig.close()
