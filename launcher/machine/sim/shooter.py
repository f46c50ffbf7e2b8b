"""The simulated toy's mechanism: its motor, tray and roller, and the beam across the slot."""

import asyncio
import math
from collections.abc import Callable
from enum import Enum, auto
from random import Random

from launcher.config.settings import Settings
from launcher.limits import FULL_TRAY_CARDS
from launcher.machine.sim.pins import WiredFactory
from rules.effects import Hit
from rules.odds import Odds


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
    """A DC motor's rotor. Speed is a fraction of top speed, and current of stall current."""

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


IN_BEAM_SHARE = 0.25  # A card is in the beam for this share of the time that it takes to feed.
GLITCH_S = 0.0004
OVERRUN_S = 0.006  # The motor's momentum can carry out one more card, this long after it stops.


class Shooter:
    """The simulated toy. It throws while driven forward, and calls `on_card` for each card."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        settings: Settings,
        factory: WiredFactory,
        rng: Random,
        on_card: Callable[[], None],
    ) -> None:
        self._loop, self._rng, self._on_card = loop, rng, on_card
        self._faults, self._card_s = settings.sim, settings.motor.card_ms / 1000
        self._toy_odds = Odds(settings.odds, rng) if settings.toy_picks_count else None
        pins = settings.pins
        self._forward = None if settings.has_finger else factory.pin(pins.forward)
        self._reverse = factory.pin(pins.reverse) if settings.has_h_bridge else None
        self._enable = factory.pin(pins.enable) if settings.has_h_bridge else None
        self._sensor = factory.pin(pins.sensor) if pins.sensor else None
        self._blocked_high = settings.inputs.sensor_blocked == "high"
        self.rotor = Rotor(loop)
        self.tray = FULL_TRAY_CARDS
        self.jammed = self.will_stick = self.sticking_out = False
        self._driven = self._in_beam = self._fed = False
        self._toy_cards = 0
        self._next_card: asyncio.TimerHandle | None = None
        self._update_sensor()
        for pin in filter(None, (self._forward, self._reverse, self._enable)):
            pin.watcher = self._on_pins

    @property
    def motor_on(self) -> bool:
        return bool(self._toy_cards) or self.rotor.drive in (Drive.FORWARD, Drive.REVERSE)

    def press_button(self) -> None:
        self._start()

    def take_card(self) -> None:
        self.sticking_out = False
        self._update_sensor()

    def _read_drive(self) -> Drive:
        """Decode the pins by a DRV8833's truth table, which with one pin is also a MOSFET's."""
        if not self._forward or (self._enable and not self._enable.state):
            return Drive.COAST
        if self._reverse and self._reverse.state:
            return Drive.BRAKE if self._forward.state else Drive.REVERSE
        return Drive.FORWARD if self._forward.state else Drive.COAST

    def _on_pins(self) -> None:
        # This may run on any thread, because a stop writes the pins from the thread that got it.
        self.rotor.set_drive(self._read_drive())
        driven = self.rotor.drive is Drive.FORWARD
        if driven != self._driven:
            self._driven = driven
            self._loop.call_soon_threadsafe(self._start if driven else self._stop)

    def _start(self) -> None:
        if self._toy_odds:
            if self._toy_cards:
                return
            self._toy_cards = self._toy_odds.hits(Hit(None))[0]
        self._fed = False
        self._schedule_card()

    def _stop(self) -> None:
        if self._toy_odds:
            return
        if self._next_card:
            self._next_card.cancel()
        self._overrun()

    def _schedule_card(self) -> None:
        if self._toy_cards or (self._driven and not self._toy_odds):
            self._next_card = self._loop.call_later(self._card_s * (1 - IN_BEAM_SHARE), self._feed)
        elif self._toy_odds:
            self._overrun()

    def _feed(self) -> None:
        if self._toy_odds:
            self._toy_cards -= 1
        if not self._can_feed or self._happens(self._faults.slip_chance):
            self._toy_cards = 0
            return
        self._fed = True
        self._eject_card()
        self._next_card = self._loop.call_later(self._card_s * IN_BEAM_SHARE, self._schedule_card)

    def _overrun(self) -> None:
        if self._fed and not self._in_beam and self._can_feed:
            if self.will_stick:
                self._loop.call_later(OVERRUN_S, self._stick)
            elif self._happens(self._faults.extra_chance):
                self._loop.call_later(OVERRUN_S, self._eject_card)
        self._fed = False

    @property
    def _can_feed(self) -> bool:
        return self.tray > 0 and not self.jammed and not self.sticking_out

    def _stick(self) -> None:
        self.will_stick, self.sticking_out = False, True
        self._leave_tray()

    def _eject_card(self) -> None:
        self._in_beam = True
        self._leave_tray()
        self._loop.call_later(self._card_s * IN_BEAM_SHARE, self._clear_beam)
        if self._happens(self._faults.noise_chance):
            self._loop.call_later(self._rng.uniform(0, self._card_s), self._glitch)

    def _leave_tray(self) -> None:
        self.tray = max(0, self.tray - 1)
        self._on_card()
        self._update_sensor()

    def _clear_beam(self) -> None:
        self._in_beam = False
        self._update_sensor()

    def _glitch(self) -> None:
        self._update_sensor(inverted=True)
        self._loop.call_later(GLITCH_S, self._update_sensor)

    def _update_sensor(self, inverted: bool = False) -> None:
        if self._sensor:
            blocked = (self._in_beam or self.sticking_out) != inverted
            self._sensor.drive(blocked == self._blocked_high)

    def _happens(self, chance: float) -> bool:
        return chance > 0 and self._rng.random() < chance
