"""A rig on pigpiod, the daemon that times the servo's pulses and outlives this process."""

import asyncio
import atexit
import io
from contextlib import ExitStack, closing, redirect_stdout
from functools import partial
from typing import Any

import pigpio
from gpiozero import GPIOZeroError
from gpiozero.pins.pigpio import PiGPIOFactory, PiGPIOPin

from launcher.config.settings import Settings
from launcher.errors import ConfigError, HardwareError
from launcher.machine.backends.lease import OnLost
from launcher.machine.backends.pigpio_script import ScriptedLine
from launcher.machine.backends.pigpio_socket import (
    HOST,
    CommandSocket,
    EdgeReader,
    pigpiod_answers,
    refused_by_pigpiod,
)
from launcher.machine.backends.supervised import LeasedRig
from launcher.machine.gpio_rig import GpioRig

SHORTEST_PULSE_US, LONGEST_PULSE_US = 500, 2500


class _Pin(PiGPIOPin):  # type: ignore[misc]
    def _set_state(self, value: float) -> None:
        # gpiozero would first ask for the pin's mode, which doubles the time to stop the motor.
        self.factory.connection.write(self._number, bool(value))

    def _enable_event_detect(self) -> None:
        self.factory.edges.watch(self._number, self._call_when_changed)

    def _disable_event_detect(self) -> None:
        self.factory.edges.forget(self._number)


class _Factory(PiGPIOFactory):  # type: ignore[misc]
    edges: EdgeReader | None = None

    def __init__(self, port: int, on_lost: OnLost) -> None:
        silent = f"pigpiod stopped answering at {HOST}:{port}"
        if not pigpiod_answers(port):  # pigpio's client would wait with no time limit.
            raise HardwareError(silent)
        try:
            with redirect_stdout(io.StringIO()):  # pigpio's client prints its failures.
                super().__init__(HOST, port)
        except OSError:
            raise HardwareError(silent) from None
        self.pin_class = _Pin
        pi, report_loss = self.connection, partial(on_lost, silent)
        atexit.unregister(pi.stop)
        pi.sl.s = CommandSocket(pi.sl.s, report_loss)
        try:
            pi._notify.stop()  # `EdgeReader` replaces the client's own thread.
            self.edges = EdgeReader(pi, port, report_loss)
        except OSError:
            self.close()
            raise HardwareError(silent) from None

    def close(self) -> None:
        if self.edges:
            self.edges.close()
        super().close()


class _Servo:
    def __init__(self, pi: Any, pin: int) -> None:
        self._pi, self._pin = pi, pin
        self.set_pulse(None)

    def set_pulse(self, pulse_us: float | None) -> None:
        self._pi.set_servo_pulsewidth(self._pin, round(pulse_us or 0))

    def close(self) -> None:
        self.set_pulse(None)


def open_pigpio_rig(
    loop: asyncio.AbstractEventLoop, settings: Settings, why: str, on_lost: OnLost
) -> LeasedRig:
    _require_servo_range(settings)
    try:
        with ExitStack() as parts:
            factory = parts.enter_context(closing(_Factory(settings.machine.pigpio_port, on_lost)))
            pi = factory.connection
            finger = settings.finger if settings.has_finger else None
            # The motor's line is made safe before any other pin is touched.
            line = ScriptedLine(pi, settings.deadman_pin, on_lost, finger)
            rig = GpioRig(
                loop,
                settings,
                factory,
                f"pigpio, {why}",
                deadman=lambda pin: line,
                servo=partial(_Servo, pi),
            )
            parts.pop_all()
    except (pigpio.error, GPIOZeroError, ValueError) as error:
        raise refused_by_pigpiod(error) from None
    return LeasedRig(rig, line.renew)


def _require_servo_range(settings: Settings) -> None:
    turntable = settings.turntable
    fits = (
        turntable.min_pulse_us >= SHORTEST_PULSE_US and turntable.max_pulse_us <= LONGEST_PULSE_US
    )
    if settings.pins.servo and not fits:
        raise ConfigError(
            f"pigpio's servo pulses run from {SHORTEST_PULSE_US} to {LONGEST_PULSE_US} µs: keep "
            'turntable.min_pulse_us and max_pulse_us within that, or set machine.backend = "lgpio"'
        )
