"""The motor's line on pigpio. A script inside pigpiod pulls it low unless the lease is renewed."""

import time
from typing import Any

import pigpio

from launcher.config.settings import FingerSettings
from launcher.errors import HardwareError
from launcher.machine.backends.lease import LEASE_S, REPLY_TIMEOUT_S, OnLost

STEP_MS = 50
# The script counts p1 down, and holds GPIO p0 low once p1 is below zero. It never raises the line
# and it never ends, so there is no moment at which the line can be high with nothing watching it.
SCRIPT = f"tag 0 mils {STEP_MS} dcr p1 jp 0 w p0 0 jmp 0"
# A finger is safe only when it is up, so its script sends the pulse width in p3.
FINGER_SCRIPT = f"tag 0 mils {STEP_MS} dcr p1 jp 0 servo p0 p3 jmp 0"
_STEPS = round(LEASE_S * 1000 / STEP_MS)  # The line falls within one step after the lease ends.
_SLOTS = 32
# p2 holds this mark, to identify our scripts: pigpiod cannot show a script's text.
_MARK = int.from_bytes(b"UNO!", "big")


def clear_old_scripts(pi: Any) -> None:
    """Delete the scripts that killed processes left behind, as pigpiod has room for only 32."""
    for script in range(_SLOTS):
        status, parameters = pi.script_status(script)
        if status >= 0 and parameters[2:3] == (_MARK,):
            # Turn the pin off first, because a deleted script skips its remaining steps.
            _turn_off(pi, parameters[0], up_us=parameters[3])
            pi.delete_script(script)


def _turn_off(pi: Any, pin: int, *, up_us: int) -> None:
    if up_us:
        pi.set_servo_pulsewidth(pin, up_us)
    else:
        pi.write(pin, 0)


class ScriptedLine:
    """An `OutputLine` that the script guards. pigpio's client makes it safe from any thread."""

    def __init__(
        self, pi: Any, pin: int, on_lost: OnLost, finger: FingerSettings | None = None
    ) -> None:
        self._pi, self._pin, self._on_lost = pi, pin, on_lost
        self._up_us, self._down_us = (finger.up_us, finger.down_us) if finger else (0, 0)
        self.off()
        clear_old_scripts(pi)
        if finger:
            self.off()  # An old script may have had a different up position.
        try:
            self._script = pi.store_script((FINGER_SCRIPT if finger else SCRIPT).encode())
        except pigpio.error as error:
            raise HardwareError(
                f"pigpiod refused the script that stops the motor ({error.value}): "
                "run `sudo systemctl restart pigpiod`"
            ) from None
        pi.update_script(self._script, [pin, _STEPS, _MARK, self._up_us])
        self._wait_for_status(pigpio.PI_SCRIPT_HALTED)
        pi.run_script(self._script)
        self._wait_for_status(pigpio.PI_SCRIPT_RUNNING)

    def set_pulses(self, up_us: int, down_us: int) -> None:
        self._up_us, self._down_us = up_us, down_us
        self._pi.update_script(self._script, [self._pin, _STEPS, _MARK, up_us])
        self.off()

    def on(self) -> None:
        if self._down_us:
            self._pi.set_servo_pulsewidth(self._pin, self._down_us)
        else:
            self._pi.write(self._pin, 1)

    def off(self) -> None:
        _turn_off(self._pi, self._pin, up_us=self._up_us)

    def renew(self) -> None:
        if self._has_status(pigpio.PI_SCRIPT_RUNNING):
            self._pi.update_script(self._script, [self._pin, _STEPS])
        else:
            self._on_lost("Something ended the script that stops the motor")

    def close(self) -> None:
        """Remove the script. The pin stays a low output, or the finger stays up."""
        self.off()
        clear_old_scripts(self._pi)

    def _has_status(self, wanted: int) -> bool:
        status, parameters = self._pi.script_status(self._script)
        return bool(status == wanted and parameters[2] == _MARK)

    def _wait_for_status(self, wanted: int) -> None:
        deadline_s = time.monotonic() + 4 * REPLY_TIMEOUT_S
        while not self._has_status(wanted):
            if time.monotonic() > deadline_s:
                raise HardwareError(
                    "pigpiod did not start the script that stops the motor: "
                    "run `sudo systemctl restart pigpiod`"
                )
            time.sleep(0.002)
