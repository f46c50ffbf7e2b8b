"""The servo that presses the toy's own button."""

from launcher.config import settings
from launcher.machine.outputs import ServoSignal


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
