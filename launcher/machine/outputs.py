"""The outputs that a GPIO rig is built from: digital lines, servo signals and the finger."""

from typing import Protocol

from gpiozero import Factory, OutputDevice, PWMOutputDevice

from launcher.config import settings

SERVO_FRAME_US = 20_000


class OutputLine(Protocol):
    """One digital output, which starts low. Any thread may call `off`."""

    def on(self) -> None: ...
    def off(self) -> None: ...
    def close(self) -> None: ...


class FingerLine(OutputLine, Protocol):
    """An `OutputLine` that is a finger. Setting its pulse widths also lifts it."""

    def set_pulses(self, up_us: int, down_us: int) -> None: ...


class ServoSignal(Protocol):
    """A servo's 50 Hz signal, which starts with no pulses."""

    def set_pulse(self, pulse_us: float | None) -> None: ...
    def close(self) -> None: ...


class PinLine:
    """An `OutputLine` that this process drives itself, through gpiozero."""

    def __init__(self, pin: int, factory: Factory) -> None:
        self._device = OutputDevice(pin, initial_value=False, pin_factory=factory)

    def on(self) -> None:
        self._device.pin.state = True

    def off(self) -> None:
        self._device.pin.state = False

    def close(self) -> None:
        self.off()  # gpiozero would let the pin float without writing it low first.
        self._device.close()


class PinServo:
    """A `ServoSignal` from the pin factory's own PWM."""

    def __init__(self, pin: int, factory: Factory) -> None:
        frequency_hz = 1_000_000 // SERVO_FRAME_US
        self._device = PWMOutputDevice(pin, frequency=frequency_hz, pin_factory=factory)

    def set_pulse(self, pulse_us: float | None) -> None:
        self._device.value = (pulse_us or 0) / SERVO_FRAME_US

    def close(self) -> None:
        self.set_pulse(None)
        self._device.close()


class Finger:
    """The servo that presses the toy's own button, as a `FingerLine` that is on while down.

    Its pulses never end, because a servo with no pulses stays where it is, which may be on the
    button.
    """

    def __init__(self, servo: ServoSignal, finger: settings.FingerSettings) -> None:
        self._servo = servo
        self.set_pulses(finger.up_us, finger.down_us)

    def set_pulses(self, up_us: int, down_us: int) -> None:
        self._up_us, self._down_us = up_us, down_us
        self.off()

    def on(self) -> None:
        self._servo.set_pulse(self._down_us)

    def off(self) -> None:
        self._servo.set_pulse(self._up_us)

    def close(self) -> None:
        self.off()
