"""The motor's line on pigpio: a script inside pigpiod pulls it low unless the lease is renewed."""

import time
from typing import Any

import pigpio

from launcher.config.settings import FingerSettings
from launcher.errors import HardwareError
from launcher.machine.backends.lease import LEASE_S, REPLY_TIMEOUT_S, OnLost

STEP_MS = 50
# Count p1 down, and hold GPIO p0 low once it is below zero. It never raises the line, and it
# never ends: there is no moment at which the line can be high with nothing watching it.
SCRIPT = f"tag 0 mils {STEP_MS} dcr p1 jp 0 w p0 0 jmp 0"
# A finger is safe only when it is up, which takes the pulse in p3.
FINGER_SCRIPT = f"tag 0 mils {STEP_MS} dcr p1 jp 0 servo p0 p3 jmp 0"
_STEPS = round(LEASE_S * 1000 / STEP_MS)  # the line falls within one step after the lease ends
_SLOTS = 32
_MARK = int.from_bytes(b"UNO!", "big")  # in p2, since pigpiod cannot show a script's text


def clear_old_scripts(pi: Any) -> None:
    """A process that is killed leaves its script behind, and pigpiod has room for only 32."""
    for script in range(_SLOTS):
        status, parameters = pi.script_status(script)
        if status >= 0 and parameters[2:3] == (_MARK,):
            # First: a deleted script skips its remaining steps.
            _turn_off(pi, parameters[0], up_us=parameters[3])
            pi.delete_script(script)


def _turn_off(pi: Any, pin: int, *, up_us: int) -> None:
    if up_us:
        pi.set_servo_pulsewidth(pin, up_us)
    else:
        pi.write(pin, 0)


class ScriptedLine:
    """A `Line`. The client locks its socket, so any thread may call it."""

    def __init__(
        self, pi: Any, pin: int, on_lost: OnLost, finger: FingerSettings | None = None
    ) -> None:
        self._pi, self._pin, self._on_lost, self._finger = pi, pin, on_lost, finger
        self._up_us = finger.up_us if finger else 0
        self.off()
        clear_old_scripts(pi)
        if finger:
            self.off()  # an old script may have had another idea of up
        try:
            self._script = pi.store_script((FINGER_SCRIPT if finger else SCRIPT).encode())
        except pigpio.error as error:
            raise HardwareError(
                f"pigpiod refused the script that stops the motor ({error.value}): "
                "run `sudo systemctl restart pigpiod`"
            ) from None
        pi.update_script(self._script, [pin, _STEPS, _MARK, self._up_us])
        self._await(pigpio.PI_SCRIPT_HALTED)
        pi.run_script(self._script)
        self._await(pigpio.PI_SCRIPT_RUNNING)

    def on(self) -> None:
        if self._finger:
            self._pi.set_servo_pulsewidth(self._pin, self._finger.down_us)
        else:
            self._pi.write(self._pin, 1)

    def off(self) -> None:
        _turn_off(self._pi, self._pin, up_us=self._up_us)

    def renew(self) -> None:
        if self._is(pigpio.PI_SCRIPT_RUNNING):
            self._pi.update_script(self._script, [self._pin, _STEPS])
        else:
            self._on_lost("Something ended the script that stops the motor")

    def close(self) -> None:
        """The pin stays an output, and low; a finger stays up."""
        self.off()
        clear_old_scripts(self._pi)

    def _is(self, wanted: int) -> bool:
        status, parameters = self._pi.script_status(self._script)
        return bool(status == wanted and parameters[2] == _MARK)

    def _await(self, wanted: int) -> None:
        deadline_s = time.monotonic() + 4 * REPLY_TIMEOUT_S
        while not self._is(wanted):
            if time.monotonic() > deadline_s:
                raise HardwareError(
                    "pigpiod did not start the script that stops the motor: "
                    "run `sudo systemctl restart pigpiod`"
                )
            time.sleep(0.002)
