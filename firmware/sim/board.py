"""A simulated Arduino: the chip, wired to the USB cable on one side and the toy on the other."""

import asyncio
from functools import partial
from pathlib import Path

from firmware.sim.cable import Cable
from firmware.sim.chip import CYCLES_PER_MS, PINS, SEAT_PINS, Chip
from launcher.config.settings import Settings
from launcher.machine.outputs import SERVO_FRAME_US
from launcher.machine.sim.pins import WiredPin
from launcher.machine.sim.simulator import Simulator

STEP_S = 0.001
BYTES_PER_STEP = 10  # This is about what the serial line can carry.
BOOTLOADER_MS = 500


class Board:
    """The Arduino. It drives the same simulated toy as the mock pins do."""

    def __init__(self, loop: asyncio.AbstractEventLoop, settings: Settings, port: Path) -> None:
        self._loop = loop
        self.chip, self.cable, self.sim = Chip(), Cable(port), Simulator(loop, settings)
        self.bootloader_ms = BOOTLOADER_MS
        self.heard_at_cycle: int | None = None  # This is when the UART last got a byte.
        self._in_transit = b""
        self._changes_copied = 0
        self._pins = {
            name: self.sim.factory.pin(gpio)
            for name, gpio in settings.pins_in_use()
            if name != "seats"
        }
        self._wire_up(settings)
        self._due_s = loop.time()
        self._timer = loop.call_at(self._due_s, self._step)

    def reset(self) -> None:
        self.chip.reset(self.bootloader_ms)
        self.heard_at_cycle = None

    def close(self) -> None:
        self._timer.cancel()
        self.cable.unplug()
        self.chip.close()

    def _wire_up(self, settings: Settings) -> None:
        for name in ("forward", "reverse", "enable", "servo", "buzzer"):
            if name in self._pins:
                self._pins[name].function = "output"
        if "servo" in self._pins:
            self._pins["servo"].frequency = 1_000_000 // SERVO_FRAME_US
        switches = [
            (self._pins[n], PINS[n]) for n in ("button", "lid", "sensor") if n in self._pins
        ]
        seats = map(self.sim.factory.pin, settings.pins.seats)
        for switch, pin in (*switches, *zip(seats, SEAT_PINS, strict=False)):
            switch.pull = "up"
            switch.watcher = partial(self._copy_input, switch, pin)
            switch.watcher()

    def _copy_input(self, switch: WiredPin, pin: int) -> None:
        self.chip.ground(pin, not switch.state)

    def _step(self) -> None:
        self._due_s += STEP_S
        self._timer = self._loop.call_at(self._due_s, self._step)
        self._listen()
        self.chip.run(CYCLES_PER_MS)
        self.cable.write(self.chip.take_sent())
        self._copy_outputs()

    def _listen(self) -> None:
        was_open = self.cable.host_has_it_open
        self._in_transit += self.cable.read()
        # Opening the port resets a real board too.
        if self.cable.host_has_it_open and not was_open:
            self.reset()
        if self._in_transit:
            self.chip.receive(self._in_transit[:BYTES_PER_STEP])
            self._in_transit = self._in_transit[BYTES_PER_STEP:]
            self.heard_at_cycle = self.chip.cycle

    def _copy_outputs(self) -> None:
        for change in self.chip.changes[self._changes_copied :]:
            if change.name in self._pins:
                self._pins[change.name].state = change.high
        self._changes_copied = len(self.chip.changes)
        if servo := self._pins.get("servo"):
            share = self.chip.servo_us / SERVO_FRAME_US
            if share != servo.state:
                servo.state = share
