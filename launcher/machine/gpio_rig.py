"""A rig on gpiozero pins, real or mock."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import Any

from gpiozero import Factory

from launcher.config.settings import Settings
from launcher.machine.inputs import DebouncedInput
from launcher.machine.motor import Motor
from launcher.machine.outputs import Finger, FingerLine, OutputLine, PinLine, PinServo, ServoSignal
from launcher.machine.rig import Fault, RigListener
from launcher.machine.thrower import Thrower


class GpioRig:
    """A `Rig` on the pins of a gpiozero `factory`. It takes the factory over, and closes it last.

    `deadman` makes the dead man's switch, which is the one line that the motor cannot run without:
    the H-bridge's enable, the finger, or else the only motor pin. A real backend passes a line that
    another process turns off if this one dies or freezes.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        settings: Settings,
        factory: Factory,
        description: str,
        *,
        deadman: Callable[[int], OutputLine] | None = None,
        servo: Callable[[int], ServoSignal] | None = None,
    ) -> None:
        self.description = description
        self._loop, self._factory = loop, factory
        self._listener: RigListener | None = None
        self._finger: FingerLine | None = None
        self._lid_tripped = self._buzzing = self._warning = False
        pins = settings.pins
        line = partial(PinLine, factory=factory)
        with ExitStack() as self._cleanup:
            self._cleanup.callback(factory.close)
            servo = servo or partial(PinServo, factory=factory)
            if settings.has_finger and not deadman:
                deadman = partial(_finger, settings, servo)
            self._motor = self._make_motor(settings, line, deadman or line)
            self._thrower = Thrower(loop, settings, self._motor, self._set_warning)
            self._servo: ServoSignal | None = (
                self._close_later(servo(pins.servo)) if pins.servo else None
            )
            self._buzzer: OutputLine | None = (
                self._close_later(line(pins.buzzer)) if pins.buzzer else None
            )
            self._make_inputs(settings)
            self._cleanup = self._cleanup.pop_all()

    @property
    def obstacle(self) -> Fault | None:
        if self._lid and (self._lid.active or self._lid.active_now):
            return Fault.LID_OPEN
        if self._thrower.beam_broken and not self._thrower.busy:
            return Fault.CARD_IN_SLOT
        return None

    def listen(self, listener: RigListener) -> None:
        self._listener = listener

    async def throw(self, cards: int, on_card: Callable[[], None]) -> Fault | None:
        fault = await self._thrower.throw(cards, on_card)
        return Fault.LID_OPEN if fault is Fault.STOPPED and self._lid_tripped else fault

    def cut(self) -> None:
        self._motor.cut()
        self._loop.call_soon_threadsafe(self._thrower.notice_cut)

    def arm(self) -> None:
        self._lid_tripped = False
        self._motor.arm()

    def set_servo(self, pulse_us: float | None) -> None:
        if self._servo:
            self._servo.set_pulse(pulse_us)

    def set_finger(self, up_us: int, down_us: int) -> None:
        if self._finger:
            self._finger.set_pulses(up_us, down_us)

    def set_buzzer(self, on: bool) -> None:
        self._buzzing = on
        self._drive_buzzer()

    def close(self) -> None:
        try:
            self._motor.cut()
        finally:
            self._cleanup.close()

    def _set_warning(self, on: bool) -> None:
        self._warning = on
        self._drive_buzzer()

    def _drive_buzzer(self) -> None:
        if self._buzzer:
            (self._buzzer.on if self._buzzing or self._warning else self._buzzer.off)()

    def _close_later(self, part: Any) -> Any:
        return self._cleanup.enter_context(closing(part))

    def _make_motor(
        self,
        settings: Settings,
        line: Callable[[int], OutputLine],
        deadman: Callable[[int], OutputLine],
    ) -> Motor:
        pins, limits = settings.pins, settings.motor
        if settings.has_finger:
            lines = [self._close_later(deadman(pins.finger))]
            self._finger = lines[0]
            limits = replace(limits, max_run_ms=settings.toy_press_ms)
        elif settings.has_h_bridge:
            lines = [self._close_later(line(pins.forward)), self._close_later(line(pins.reverse))]
            lines.append(self._close_later(deadman(pins.enable)))
        else:
            lines = [self._close_later(deadman(pins.forward))]
        motor = Motor(self._loop, limits, *lines)
        self._close_later(motor)
        return motor

    def _make_inputs(self, settings: Settings) -> None:
        pins, inputs = settings.pins, settings.inputs
        switch = partial(
            DebouncedInput, self._loop, self._factory, steady_ms=lambda _: inputs.debounce_ms
        )
        for button, pin in pins.buttons().items():
            self._close_later(switch(pin, on_change=partial(self._on_button, button)))
        self._lid: DebouncedInput | None = None
        if pins.lid:
            # A high level means open, so a broken wire reads as an open lid.
            self._lid = self._close_later(
                switch(
                    pins.lid,
                    on_change=self._on_lid,
                    active_high=True,
                    on_raw_edge=self._cut_for_lid,
                )
            )
        if pins.sensor:
            beam = switch(
                pins.sensor,
                on_change=self._on_beam,
                steady_ms=self._thrower.beam_steady_ms,
                active_high=inputs.sensor_blocked == "high",
            )
            self._thrower.beam_broken = self._close_later(beam).active
            self._thrower.is_beam_broken_now = lambda: beam.active_now

    def _cut_for_lid(self) -> None:
        self._lid_tripped = True
        self.cut()

    def _on_button(self, button: int, pressed: bool) -> None:
        if self._listener:
            self._listener.button_changed(button, pressed)

    def _on_lid(self, is_open: bool) -> None:
        if self._listener:
            self._listener.obstacle_changed()

    def _on_beam(self, broken: bool) -> None:
        self._thrower.beam_changed(broken)
        if self._listener and not self._thrower.busy:
            self._listener.obstacle_changed()


def _finger(settings: Settings, servo: Callable[[int], ServoSignal], pin: int) -> OutputLine:
    return Finger(servo(pin), settings.finger)
