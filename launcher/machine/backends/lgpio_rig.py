"""A rig on lgpio, with the motor's line in a guard process and the servo on kernel PWM."""

import asyncio
from contextlib import ExitStack, closing
from typing import Any

from gpiozero import GPIOZeroError

from launcher.config.settings import Settings
from launcher.errors import HardwareError
from launcher.machine.backends.board import Board, find_board
from launcher.machine.backends.guarded_line import Guarded, GuardedFinger, GuardedLine
from launcher.machine.backends.kernel_pwm import KernelServo, lift_finger, servo_channel
from launcher.machine.backends.lease import LeasedRig, OnLost
from launcher.machine.backends.lgpio_chip import find_chip, import_lgpio, pin_refused
from launcher.machine.backends.wiring import deadman_pin
from launcher.machine.gpio_rig import GpioRig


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


def _deadman(board: Board, chip: int, settings: Settings, on_lost: OnLost) -> Guarded:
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
