"""The motor's line on lgpio: the daemon's end of the guard process."""

import asyncio
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from gpiozero import GPIOZeroError

from launcher.config.settings import FingerSettings, Settings
from launcher.errors import HardwareError
from launcher.machine.backends import guard
from launcher.machine.backends.board import Board, find_board
from launcher.machine.backends.kernel_pwm import KernelServo, PwmChannel, lift_finger, servo_channel
from launcher.machine.backends.lease import REPLY_TIMEOUT_S, LeasedRig, OnLost
from launcher.machine.backends.lgpio_chip import find_chip, import_lgpio, pin_refused, pull_low
from launcher.machine.backends.wiring import deadman_pin
from launcher.machine.gpio_rig import GpioRig

START_S = 8.0  # an interpreter, from a cold SD card; within the service's watchdog


class GuardClient:
    """A `Line`. If the guard dies or freezes, this process calls `turn_off` in its place."""

    def __init__(
        self, arguments: list[object], turn_off: Callable[[], None], on_lost: OnLost
    ) -> None:
        self._turn_off, self._on_lost = turn_off, on_lost
        self._lock = threading.Lock()
        self._ended = False
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-m", guard.__name__, *map(str, arguments)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=Path(__file__).parents[2],  # so that it finds this very package
                start_new_session=True,  # out of reach of signals to the daemon's group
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
        self._order(guard.ON)

    def off(self) -> None:
        self._order(guard.OFF)

    def renew(self) -> None:
        self._order(guard.RENEW)

    def close(self) -> None:
        self.off()
        with self._lock:
            self._socket.close()  # the guard takes that as its leave
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(REPLY_TIMEOUT_S)
            self._end_guard()

    def _order(self, order: bytes) -> None:
        with self._lock:
            if self._ended:
                return
            with suppress(OSError):
                self._socket.send(order)
                # Any other echo is of an order that Ctrl-C cut short.
                while echo := self._socket.recv(1):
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


class GuardedLine(GuardClient):
    """A pin."""

    def __init__(self, chip: int, pin: int, on_lost: OnLost) -> None:
        super().__init__([chip, pin], lambda: pull_low(pin), on_lost)


class GuardedFinger(GuardClient):
    """A finger, on a channel that is set up."""

    def __init__(self, channel: PwmChannel, build: FingerSettings, on_lost: OnLost) -> None:
        duty_file = str(channel.folder / "duty_cycle")
        arguments: list[object] = [guard.FINGER, duty_file, build.up_us, build.down_us]
        super().__init__(arguments, lambda: guard.send_pulse(duty_file, build.up_us), on_lost)


# JOINED: A rig on lgpio, with the motor's line in a guard process and the servo on kernel PWM.


def open_lgpio_rig(
    loop: asyncio.AbstractEventLoop, settings: Settings, why: str, on_lost: OnLost
) -> LeasedRig:
    board, chip = _board(), find_chip()
    with ExitStack() as parts:
        # First of all, since a line that a killed guard left high is high until it is claimed.
        line = parts.enter_context(closing(_deadman(board, chip, settings, on_lost)))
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


def _deadman(board: Board, chip: int, settings: Settings, on_lost: OnLost) -> GuardClient:
    if settings.has_finger:
        return GuardedFinger(lift_finger(board, settings), settings.finger, on_lost)
    return GuardedLine(chip, deadman_pin(settings), on_lost)


def _board() -> Board:
    board = find_board()
    assert board, "lgpio is chosen only on a Pi"
    return board


def lgpio_factory(board: Board, chip: int) -> Any:
    """gpiozero's pins on this chip, which can be closed and opened again in one process."""
    lgpio = import_lgpio()  # before gpiozero imports it in the working folder
    from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin

    class Pin(LGPIOPin):  # type: ignore[misc]
        def close(self) -> None:
            # gpiozero leaves the callback with lgpio. At the reopened pin's first edge it would
            # raise, and end the one thread that reports the lid, the beam and the buttons.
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
