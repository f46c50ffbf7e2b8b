"""The whole simulated Launcher, with the players who sit round it and work its switches."""

import asyncio
import math
from collections import Counter
from collections.abc import Mapping
from random import Random

from launcher.config.settings import Settings
from launcher.limits import FULL_TRAY_CARDS, MAX_SIM_TRAY_CARDS, MENU_BUTTON
from launcher.machine.sim.pins import WiredFactory, WiredPin
from launcher.machine.sim.servos import Fingertip, Platter
from launcher.machine.sim.shooter import Shooter
from rules.angles import nearest_player
from rules.refusal import refusal
from rules.state import Seat

PRESS_S = 0.04
BOUNCE_S = 0.0008
DEBOUNCE_WAIT_S = 0.025  # This outlasts any debounce time, so the machine has seen the change.


class Simulator:
    """A Launcher that is wired to mock pins.

    `landed` is worked out from the pins alone: a card goes to the seat nearest the platter's angle.
    """

    def __init__(
        self, loop: asyncio.AbstractEventLoop, settings: Settings, angle_deg: float = 0.0
    ) -> None:
        self._loop, self._settings = loop, settings
        self._rng = Random(settings.sim.seed or None)
        self.factory = WiredFactory(loop)
        pins = settings.pins
        self._buttons = {button: self.factory.pin(pin) for button, pin in pins.buttons().items()}
        self._lid = self.factory.pin(pins.lid) if pins.lid else None
        servo = self.factory.pin(pins.servo) if pins.servo else None
        self.platter = Platter(loop, settings.turntable, servo, angle_deg)
        self.shooter = Shooter(loop, settings, self.factory, self._rng, self._land)
        self.fingertip = (
            Fingertip(loop, settings, self.factory.pin(pins.finger), self.shooter.press_button)
            if settings.has_finger
            else None
        )
        self.landed: Counter[str] = Counter()
        self.thrown = 0
        self._seats: Mapping[str, Seat] = {}
        self._released_s: dict[int, float] = {}
        self._tray_set_at_thrown: int | None = None
        if self._lid:
            self._lid.drive(False)

    def view(self) -> dict[str, object]:
        """The simulator's part of the API's state."""
        return {
            "landed": {player: self.landed[player] for player in self._seats},
            "thrown": self.thrown,
            "motor": self.shooter.motor_on,
            "tray": self.shooter.tray,
            "lid_open": bool(self._lid and self._lid.state),
            "jammed": self.shooter.jammed,
            "sticking_out": self.shooter.sticking_out,
        }

    def seat(self, seats: Mapping[str, Seat]) -> None:
        self._seats = seats

    def set_tray(self, cards: int) -> None:
        self.shooter.tray, self._tray_set_at_thrown = cards, self.thrown

    def add_to_tray(self, cards: int) -> None:
        self.shooter.tray = min(self.shooter.tray + cards, MAX_SIM_TRAY_CARDS)

    def refill(self) -> None:
        self.shooter.tray = max(self.shooter.tray, FULL_TRAY_CARDS)

    def gather_cards(self) -> None:
        """Refill the tray as people do between rounds, unless it was set after the last throw."""
        if self._tray_set_at_thrown != self.thrown:
            self.refill()

    async def set_lid(self, is_open: bool) -> None:
        if self._lid is None:
            raise refusal("not-fitted.lid")
        self._lid.drive(is_open)
        await asyncio.sleep(DEBOUNCE_WAIT_S)

    async def take_card(self) -> None:
        self.shooter.take_card()
        await asyncio.sleep(DEBOUNCE_WAIT_S)

    async def rest_hand(self, button: int) -> None:
        """Wait long enough that the next press of this button counts as a separate one."""
        rested_s = self._released_s.get(button, -math.inf) + DEBOUNCE_WAIT_S
        rested_s += self._settings.inputs.rearm_ms / 1000
        await asyncio.sleep(max(0.0, rested_s - self._loop.time()))

    async def press(self, button: int, hold_s: float = PRESS_S) -> None:
        if button == MENU_BUTTON and button not in self._buttons:
            raise refusal("not-fitted.menu")
        if button not in self._buttons:
            raise refusal("not-fitted.button", button=button)
        await self._switch(self._buttons[button], high=False)
        await asyncio.sleep(max(hold_s, PRESS_S))
        await self._switch(self._buttons[button], high=True)
        self._released_s[button] = self._loop.time()

    async def _switch(self, pin: WiredPin, *, high: bool) -> None:
        if self._rng.random() < self._settings.sim.bounce_chance:
            for level in [high, not high] * self._rng.randint(1, 5):
                pin.drive(level)
                await asyncio.sleep(self._rng.uniform(0, BOUNCE_S))
        pin.drive(high)

    def _land(self) -> None:
        self.thrown += 1
        if self._seats:
            self.landed[nearest_player(self._seats, self.platter.angle_deg)] += 1
