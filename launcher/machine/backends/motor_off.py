"""`launcher motor-off`: driving every output low and lifting the finger, after any crash.

The motor may be running until this is done, so it imports little and lowers the pins first.
"""

import socket
from contextlib import suppress

from launcher.config.settings import Settings
from launcher.errors import HardwareError
from launcher.locks import hardware_lock
from launcher.machine.backends.board import find_board
from launcher.machine.backends.choose import choose_backend
from launcher.machine.backends.kernel_pwm import end_pulses, lift_finger, servo_channel
from launcher.machine.backends.lease import REPLY_TIMEOUT_S
from launcher.machine.backends.lgpio_chip import claim_low, open_header
from launcher.machine.backends.pigpio_socket import HOST, MinimalClient, refused_by_pigpiod


def force_motor_off(settings: Settings) -> str:
    """Stop the motor, and return a sentence that says what was done."""
    if not settings.has_wires:
        return "There are no wires to the toy, so nothing can be left running."
    backend = choose_backend(settings).backend
    if backend == "serial":
        return "The Arduino stops its own motor when the daemon falls silent."
    with hardware_lock():
        (_by_pigpio if backend == "pigpio" else _by_lgpio)(settings)
    if settings.has_finger:
        return f"The finger on GPIO {settings.pins.finger} is up, by {backend}."
    return f"The motor is off: GPIO {', '.join(map(str, settings.motor_pins))} low, by {backend}."


def _by_lgpio(settings: Settings) -> None:
    board = find_board()
    try:
        if board and settings.has_finger:
            lift_finger(board, settings)
        with open_header() as header:
            claim_low(header.handle, filter(None, (*settings.motor_pins, settings.pins.buzzer)))
    finally:
        with suppress(HardwareError):  # With no PWM channel there are no pulses to end.
            if board and (channel := servo_channel(board, settings)):
                end_pulses(channel)


def _by_pigpio(settings: Settings) -> None:
    port = settings.machine.pigpio_port
    pins = filter(None, (*settings.motor_pins, settings.pins.servo, settings.pins.buzzer))
    try:
        with socket.create_connection((HOST, port), REPLY_TIMEOUT_S) as connection:
            pi = MinimalClient(connection)
            finger, up_us = settings.pins.finger, settings.finger.up_us
            is_stuck = settings.has_finger and pi.set_servo_pulsewidth(finger, up_us) < 0
            refused = [f"GPIO {finger}"] * is_stuck
            # A write also ends a servo's pulses. A refused pin does not stop the other writes.
            refused += [f"GPIO {pin}" for pin in pins if pi.write(pin, 0) < 0]
            # This imports pigpio, which is slow, so it waits until the pins are low.
            from launcher.machine.backends.pigpio_script import clear_old_scripts

            clear_old_scripts(pi)
    except OSError:
        raise HardwareError(f"pigpiod stopped answering at {HOST}:{port}") from None
    if refused:
        raise refused_by_pigpiod(", ".join(refused))
