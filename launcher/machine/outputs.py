"""The outputs that a GPIO rig is built from, and their plain gpiozero forms."""

from typing import Protocol

from gpiozero import Factory, OutputDevice, PWMOutputDevice

from launcher.config import settings

SERVO_FRAME_US = 20_000


class OutputLine(Protocol):
    """One digital output, low to begin with. `off` must be safe from any thread."""

    def on(self) -> None: ...
    def off(self) -> None: ...
    def close(self) -> None: ...


class ServoSignal(Protocol):
    """Pulses at 50 Hz, none to begin with."""

    def set_pulse(self, pulse_us: float | None) -> None: ...
    def close(self) -> None: ...


class PinLine:
    """A line that this process drives itself. It writes to the pin, as a device only passes on."""

    def __init__(self, pin: int, factory: Factory) -> None:
        self._device = OutputDevice(pin, initial_value=False, pin_factory=factory)

    def on(self) -> None:
        self._device.pin.state = True

    def off(self) -> None:
        self._device.pin.state = False

    def close(self) -> None:
        self.off()  # gpiozero lets a pin float without writing low first
        self._device.close()


class PinServo:
    """Servo pulses from the pin factory's own PWM."""

    def __init__(self, pin: int, factory: Factory) -> None:
        frequency_hz = 1_000_000 // SERVO_FRAME_US
        self._device = PWMOutputDevice(pin, frequency=frequency_hz, pin_factory=factory)

    def set_pulse(self, pulse_us: float | None) -> None:
        self._device.value = (pulse_us or 0) / SERVO_FRAME_US

    def close(self) -> None:
        self.set_pulse(None)
        self._device.close()


# JOINED: The servo that presses the toy's own button.


class Finger:
    """A `Line` that is on while the finger is down.

    Its pulses never end. A servo with none stays where it is, which may be on the button.
    """

    def __init__(self, servo: ServoSignal, build: settings.FingerSettings) -> None:
        self._servo, self._build = servo, build
        self.off()

    def on(self) -> None:
        self._servo.set_pulse(self._build.down_us)

    def off(self) -> None:
        self._servo.set_pulse(self._build.up_us)

    def close(self) -> None:
        self.off()
