"""A rig on an Arduino, whose firmware does the throwing and debouncing and enforces the limits."""

import asyncio
import threading
from collections.abc import Callable

from launcher.config.settings import Settings
from launcher.errors import HardwareError
from launcher.machine.backends.serial_protocol import ThrowOutcome
from launcher.machine.backends.serial_session import Reconnector, SerialSession
from launcher.machine.rig import Fault, RigListener

_FAULTS = {
    ThrowOutcome.DONE: None,
    ThrowOutcome.STOPPED: Fault.STOPPED,
    ThrowOutcome.LID_OPEN: Fault.LID_OPEN,
    ThrowOutcome.CARD_IN_SLOT: Fault.CARD_IN_SLOT,
    ThrowOutcome.NO_CARDS: Fault.NO_CARDS,
    ThrowOutcome.HOST_QUIET: Fault.INTERRUPTED,
}


class SerialRig:
    """A `Rig` on an Arduino.

    Make it on the loop's thread while the loop is not running, as it runs the loop for the
    handshake. If the board is lost during a throw, the result is INTERRUPTED, because a card may
    have left without being reported.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop, settings: Settings) -> None:
        self._pins = settings.pins
        self._listener: RigListener | None = None
        self._changed = asyncio.Event()
        self._cut_lock = threading.Lock()  # No throw may begin between a cut and its order.
        self._is_cut = False
        self._reported_buttons = 0
        self._reported_obstacle: Fault | None = None
        self._reconnector = Reconnector(loop, settings, self._on_change)
        try:
            self._reconnector.wait_for_handshake()
        except BaseException:
            self._reconnector.close()
            raise
        how = "as asked" if settings.machine.serial_port else "found by its USB id"
        self.description = f"the Arduino on {self._reconnector.path}, {how}"

    @property
    def obstacle(self) -> Fault | None:
        session = self._reconnector.session
        if not session or not session.status or session.heartbeat.recovering:
            return Fault.DISCONNECTED
        if session.status.lid_open:
            return Fault.LID_OPEN
        if session.status.beam_broken and not session.throwing:
            return Fault.CARD_IN_SLOT
        return None

    def listen(self, listener: RigListener) -> None:
        self._listener = listener

    async def throw(self, cards: int, on_card: Callable[[], None]) -> Fault | None:
        session = self._reconnector.session
        while session and session.throwing:  # An abandoned throw's last card is still landing.
            await self._wait_for_change()
            session = self._reconnector.session
        if not session:
            return Fault.DISCONNECTED
        with self._cut_lock:
            if self._is_cut:
                return Fault.STOPPED
            if not cards:
                return None
            session.begin_throw(cards)
        try:
            return await self._follow_throw(session, on_card)
        except BaseException:
            session.order(cards=0)
            raise

    def cut(self) -> None:
        with self._cut_lock:
            self._is_cut = True
            self._order(cards=0)

    def arm(self) -> None:
        self._is_cut = False

    def set_servo(self, pulse_us: float | None) -> None:
        if not self._pins.servo:
            return
        if pulse_us is not None and not self._reconnector.session:
            raise HardwareError("The Arduino is disconnected")
        self._order(servo_us=round(pulse_us or 0))

    def set_finger(self, up_us: int, down_us: int) -> None:
        """The firmware drives no finger."""

    def set_buzzer(self, on: bool) -> None:
        if self._pins.buzzer:
            self._order(buzzer=on)

    def close(self) -> None:
        self._reconnector.close()

    async def _follow_throw(
        self, session: SerialSession, on_card: Callable[[], None]
    ) -> Fault | None:
        counted = 0
        while True:
            if status := session.throw_status:
                for _ in range(status.counted - counted):
                    on_card()
                counted = status.counted
                if status.outcome is not ThrowOutcome.THROWING:
                    return _FAULTS[status.outcome]
            if session.ended:
                return Fault.INTERRUPTED
            await self._wait_for_change()

    async def _wait_for_change(self) -> None:
        self._changed.clear()
        await self._changed.wait()

    def _order(self, **changes: int) -> None:
        if session := self._reconnector.session:
            session.order(**changes)

    def _on_change(self) -> None:
        self._changed.set()
        session = self._reconnector.session
        buttons = session.status.buttons if session and session.status else 0
        changed, self._reported_buttons = buttons ^ self._reported_buttons, buttons
        was, self._reported_obstacle = self._reported_obstacle, self.obstacle
        if not self._listener:
            return
        if was is not self._reported_obstacle:
            self._listener.obstacle_changed()
        for button in range(1 + len(self._pins.seats)):
            if changed >> button & 1:
                self._listener.button_changed(button, bool(buttons >> button & 1))
