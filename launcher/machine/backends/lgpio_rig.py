"""A rig on lgpio, with the motor's line in a guard process and the servo on the kernel's PWM."""

import asyncio
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from gpiozero import GPIOZeroError

from launcher.config.settings import Settings
from launcher.errors import HardwareError
from launcher.machine.backends import guard
from launcher.machine.backends.board import Board, find_board
from launcher.machine.backends.kernel_pwm import KernelServo, lift_finger, servo_channel
from launcher.machine.backends.lease import REPLY_TIMEOUT_S, OnLost
from launcher.machine.backends.lgpio_chip import find_chip, pull_low
from launcher.machine.backends.lgpio_library import import_lgpio, pin_refused
from launcher.machine.backends.supervised import LeasedRig
from launcher.machine.gpio_rig import GpioRig

# This lets Python start from a cold SD card, and is within the service's watchdog time.
START_S = 8.0


class GuardClient:
    """An `OutputLine` that a guard process drives.

    If the guard dies or freezes, this process calls `turn_off` in its place.
    """

    def __init__(
        self, arguments: list[object], turn_off: Callable[[], None], on_lost: OnLost
    ) -> None:
        self._turn_off, self._on_lost = turn_off, on_lost
        self._lock = threading.Lock()
        self._ended = False
        self._socket, guards_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with guards_end:
            self._process = subprocess.Popen(
                [sys.executable, "-m", guard.__name__, *map(str, arguments)],
                stdin=guards_end.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=Path(__file__).parents[3],  # The guard must import this copy of the package.
                start_new_session=True,  # Signals to the daemon's process group must not reach it.
            )
        greeting = b""
        with suppress(OSError):
            self._socket.settimeout(START_S)
            greeting = self._socket.recv(1024)
        if greeting != guard.READY:
            self._end_guard()
            raise HardwareError(greeting.decode() or "The motor's guard process did not start")
        self._socket.settimeout(REPLY_TIMEOUT_S)

    def on(self) -> None:
        self._send_order(guard.ON)

    def off(self) -> None:
        self._send_order(guard.OFF)

    def renew(self) -> None:
        self._send_order(guard.RENEW)

    def close(self) -> None:
        self.off()
        with self._lock:
            self._socket.close()  # The guard ends when its socket closes.
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(REPLY_TIMEOUT_S)
            self._end_guard()

    def _send_order(self, order: bytes) -> None:
        with self._lock:
            if self._ended:
                return
            with suppress(OSError):
                self._socket.send(order)
                # Any other echo belongs to an earlier order that Ctrl-C interrupted.
                while echo := self._socket.recv(guard.MAX_ORDER_BYTES):
                    if echo == order:
                        return
            self._end_guard()
            with suppress(HardwareError, OSError):
                self._turn_off()
            self._on_lost("The motor's guard process stopped answering")

    def _end_guard(self) -> None:
        self._ended = True
        self._socket.close()
        self._process.kill()
        self._process.wait()


class FingerGuardClient(GuardClient):
    """A `FingerLine` that a guard process drives, by writing to the kernel's `duty_file`."""

    def __init__(self, duty_file: str, up_us: int, down_us: int, on_lost: OnLost) -> None:
        self._duty_file, self._up_us = duty_file, up_us
        super().__init__([guard.FINGER, duty_file, up_us, down_us], self._lift, on_lost)

    def set_pulses(self, up_us: int, down_us: int) -> None:
        self._up_us = up_us
        self._send_order(b"%s %d %d" % (guard.PULSES, up_us, down_us))

    def _lift(self) -> None:
        guard.send_pulse(self._duty_file, self._up_us)


def open_lgpio_rig(
    loop: asyncio.AbstractEventLoop, settings: Settings, why: str, on_lost: OnLost
) -> LeasedRig:
    board = find_board()
    assert board, "lgpio is chosen only on a Pi"
    chip = find_chip()
    with ExitStack() as parts:
        # This comes first, because a line that a killed guard left high stays so until claimed.
        line = parts.enter_context(closing(_start_guard(board, chip, settings, on_lost)))
        channel = servo_channel(board, settings)
        description = f"lgpio on gpiochip{chip}, {why}"
        if settings.pins.servo:
            description += f"; the servo is on {'kernel PWM' if channel else 'software pulses'}"
        try:
            rig = GpioRig(
                loop,
                settings,
                lgpio_factory(board, chip),
                description,
                deadman=lambda pin: line,
                servo=(lambda pin: KernelServo(channel)) if channel else None,
            )
        except (GPIOZeroError, import_lgpio().error) as error:
            raise HardwareError(f"Cannot set up the pins ({error}): check [pins]") from None
        parts.pop_all()
    return LeasedRig(rig, line.renew)


def guarded_pin(chip: int, pin: int, on_lost: OnLost) -> GuardClient:
    return GuardClient([chip, pin], partial(pull_low, pin), on_lost)


def _start_guard(board: Board, chip: int, settings: Settings, on_lost: OnLost) -> GuardClient:
    if not settings.has_finger:
        return guarded_pin(chip, settings.deadman_pin, on_lost)
    duty_file = str(lift_finger(board, settings).folder / "duty_cycle")
    return FingerGuardClient(duty_file, settings.finger.up_us, settings.finger.down_us, on_lost)


def lgpio_factory(board: Board, chip: int) -> Any:
    """A gpiozero pin factory for this chip, whose pins can be closed and reopened."""
    # gpiozero imports lgpio too, which would leave a pipe in the working folder. So ours goes
    # first.
    lgpio = import_lgpio()
    from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin

    class Pin(LGPIOPin):  # type: ignore[misc]
        def close(self) -> None:
            # gpiozero leaves the old callback registered with lgpio. It would raise at the reopened
            # pin's first edge, and end the one thread that reports every input.
            try:
                self.when_changed = None
            finally:
                super().close()

    class Factory(LGPIOFactory):  # type: ignore[misc]
        def pin(self, name: int) -> Any:
            try:
                return super().pin(name)
            except lgpio.error as error:
                raise pin_refused(name, error) from None

        def _get_revision(self) -> int:
            return board.revision

    factory = Factory(chip)
    factory.pin_class = Pin
    return factory
