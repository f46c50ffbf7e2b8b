"""Throwing cards with a motor and, if there is one, a sensor."""

import asyncio
from collections.abc import Callable

from launcher.clock import wait_for
from launcher.config.settings import Settings
from launcher.machine.motor import Motor
from launcher.machine.outputs import SERVO_FRAME_US
from launcher.machine.rig import Fault

# A card is stuck if it still breaks the beam this long after the motor stopped, or `card_ms` after
# if that is longer.
CARD_CLEARS_MS = 100
# A card breaks the beam for about a quarter of `card_ms`, and noise may split that span in two or
# three. So the sensor's debounce time is at most a twelfth of `card_ms`.
STEADY_SPANS_PER_CARD = 12
# A card that the roller's momentum carries out follows the last one closely, so the gap between
# them gets this shorter debounce time.
CLOSE_CARDS_STEADY_MS = 2
# The wait for the toy ends after this many times `toy_ms`, plus the time for its largest hit.
TOY_TIMEOUT_FACTOR = 5


class Thrower:
    """The steps of a throw: rest, feed, brake, pull back and brake again.

    A card counts when the sensor's light beam breaks and clears again, or when it stays broken.
    A "cut" is a call of `Motor.cut`, and a "slip" is a run that ends because no card came.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        settings: Settings,
        motor: Motor,
        set_warning: Callable[[bool], None],
    ) -> None:
        self._loop, self._motor, self._timing = loop, motor, settings.motor
        self._set_warning, self._warning_s = set_warning, settings.buzzer_warning_ms / 1000
        self._max_toy_cards = settings.most_cards_in_a_hit
        self._steady_ms = min(
            settings.inputs.sensor_steady_ms, settings.motor.card_ms // STEADY_SPANS_PER_CARD
        )
        self._has_sensor = settings.pins.sensor is not None
        self._presses_toy = settings.toy_picks_count
        self._press_s = settings.toy_press_ms / 1000
        self._has_finger = settings.has_finger
        self._changed = asyncio.Event()
        self._on_card: Callable[[], None] | None = None
        self._to_throw = 0
        self._feeding = self._ignoring_beam = False
        self._run_ends_s = 0.0
        self.beam_broken = False
        self.is_beam_broken_now: Callable[[], bool] = lambda: False  # It skips the debouncing.

    @property
    def busy(self) -> bool:
        return self._on_card is not None

    def beam_steady_ms(self, broken: bool) -> int:
        """The sensor's debounce time: how long the beam must stay broken, or clear, to count."""
        if broken or (self._feeding and not self._motor.is_cut):
            return self._steady_ms
        return min(self._steady_ms, CLOSE_CARDS_STEADY_MS)

    def beam_changed(self, broken: bool) -> None:
        self.beam_broken = broken
        if not broken and not self._ignoring_beam:
            self._count_card()
        self._changed.set()

    def notice_cut(self) -> None:
        self._changed.set()

    async def throw(self, cards: int, on_card: Callable[[], None]) -> Fault | None:
        self._on_card, self._to_throw = on_card, cards
        try:
            if self._presses_toy:
                return await self._press_toy()
            return await self._feed()
        finally:
            self._on_card, self._feeding, self._ignoring_beam = None, False, False
            self._motor.stop()

    async def _feed(self) -> Fault | None:
        slips = 0
        while self._to_throw > 0:
            await self._rest()
            if self.beam_broken:  # A card slid into the slot while the motor was off.
                return self._stuck_card()
            before = self._to_throw
            slipped = await self._run_forward()
            await self._wait_for_beam_to_clear()
            await self._pull_back()
            if self.beam_broken:
                return self._stuck_card()
            if self._motor.is_cut:
                return Fault.STOPPED
            slips = (slips if self._to_throw == before else 0) + slipped
            if slips > self._timing.retries and self._to_throw > 0:
                return Fault.NO_CARDS
        return None

    async def _rest(self) -> None:
        self._ignoring_beam = True  # No card can pass while the motor is still.
        if self._motor.needs_brake:  # The last throw was cut before its brake.
            await self._motor.pause()
        if rest_s := self._motor.rest_needed_s():
            await self._cool_down(rest_s)
        self._ignoring_beam = False

    async def _cool_down(self, rest_s: float) -> None:
        warning_s = min(rest_s, self._warning_s)
        await self._sleep_unless_cut(rest_s - warning_s)
        if warning_s and not self._motor.is_cut:
            # After a long rest, people may think that the throw has finished.
            self._set_warning(True)
            try:
                await self._sleep_unless_cut(warning_s)
            finally:
                self._set_warning(False)

    async def _run_forward(self) -> bool:
        """Run the motor once. Return whether the run ended because no card came."""
        timing, started_s = self._timing, self._loop.time()
        # A long run ends between two cards, early enough that the wait for one more card could not
        # take it past the motor's limit.
        self._run_ends_s = started_s + self._motor.longest_run_s - timing.stall_ms / 1000
        self._feeding = True
        self._motor.forward()
        timeout_s = (timing.stall_ms if self._has_sensor else timing.card_ms) / 1000
        deadline_s = started_s + timeout_s
        while self._feeding and not self._motor.is_cut:
            before = self._to_throw
            if not await self._changed_before(deadline_s):
                if self._has_sensor:
                    break
                self._count_card()
                deadline_s += timeout_s
            elif self._to_throw < before:
                deadline_s = self._loop.time() + timeout_s
        slipped, self._feeding = self._feeding, False
        return slipped

    def _count_card(self) -> None:
        if self._on_card is None:
            return
        self._to_throw -= 1
        if self._feeding and (self._to_throw <= 0 or self._loop.time() >= self._run_ends_s):
            self._feeding = False
            self._motor.brake()  # This comes before anything slower, such as the journal.
        self._on_card()

    def _stuck_card(self) -> Fault:
        self._count_card()
        return Fault.CARD_IN_SLOT

    async def _wait_for_beam_to_clear(self) -> None:
        deadline_s = self._loop.time() + max(CARD_CLEARS_MS, self._timing.card_ms) / 1000
        await self._motor.pause()
        while (self.beam_broken or self.is_beam_broken_now()) and await self._changed_before(
            deadline_s
        ):
            pass

    async def _pull_back(self) -> None:
        if not self._motor.pulls_back or self._motor.is_cut:
            return
        self._ignoring_beam = True  # If the beam clears now, that is a card going back in.
        self._motor.reverse()
        await self._sleep_unless_cut(self._timing.reverse_ms / 1000)
        await self._motor.pause()
        self._ignoring_beam = False

    async def _press_toy(self) -> Fault | None:
        await self._rest()
        if self._motor.is_cut:
            return Fault.STOPPED
        self._motor.forward()
        began_s = self._loop.time()
        await self._sleep_unless_cut(self._press_s)
        self._motor.stop()
        # The toy runs its own motor, which no cut can stop. So the wait goes on after a cut, and
        # the toy's cards are still counted.
        timing, released_s = self._timing, self._loop.time()
        deadline_s = released_s + max(timing.toy_ms, 1.5 * timing.card_ms) / 1000
        longest_ms = TOY_TIMEOUT_FACTOR * timing.toy_ms + self._max_toy_cards * timing.card_ms
        last_s = released_s + longest_ms / 1000
        while await self._changed_before(min(deadline_s, last_s)):
            deadline_s = max(deadline_s, self._loop.time() + timing.stall_ms / 1000)
        if self.beam_broken:
            return self._stuck_card()
        # The finger is a servo on the toy's button. Once it has begun to move it may have pressed,
        # and pressing again would double the hit.
        had_not_moved = self._has_finger and released_s - began_s < SERVO_FRAME_US / 1e6
        return Fault.STOPPED if had_not_moved else None

    async def _sleep_unless_cut(self, seconds: float) -> None:
        deadline_s = self._loop.time() + seconds
        while seconds and not self._motor.is_cut and await self._changed_before(deadline_s):
            pass

    async def _changed_before(self, deadline_s: float) -> bool:
        """Wait for a change of the beam, or a cut. Return False if the deadline came first."""
        self._changed.clear()
        return await wait_for(self._changed, deadline_s)
