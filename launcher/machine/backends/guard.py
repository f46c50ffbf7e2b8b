"""The guard: a process that owns the motor's line, and lowers it if the daemon dies or freezes.

Run it as `python -m launcher.machine.backends.guard CHIP PIN`, or with the arguments `finger
DUTY_FILE UP_US DOWN_US`, and with a packet socket as its standard input. It first sends READY, or
else an error message. Then it echoes each order once it has carried that order out.
"""

import select
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from launcher.errors import HardwareError
from launcher.machine.backends.lease import LEASE_S
from launcher.machine.backends.lgpio_library import import_lgpio, pin_refused

READY, ON, OFF, RENEW = b"ready", b"1", b"0", b"r"
PULSES = b"p"  # This order is followed by a finger's new pulse widths, as in b"p 1500 1700".
MAX_ORDER_BYTES = 16
FINGER = "finger"


def run_orders(
    daemon: socket.socket,
    write: Callable[[bool], object],
    set_pulses: Callable[[int, int], None] | None = None,
) -> None:
    """Carry out the daemon's orders until it disconnects. The line is high only within a lease."""
    high, ends_s = False, 0.0
    while True:
        timeout_s = max(0.0, ends_s - time.monotonic()) if high else None
        has_order = select.select([daemon], [], [], timeout_s)[0]
        order = daemon.recv(MAX_ORDER_BYTES) if has_order else None
        if order == b"":
            return
        if set_pulses and order and order.startswith(PULSES):
            set_pulses(*map(int, order.split()[1:]))
            high = False
            write(high)
        now_s = time.monotonic()
        wanted = now_s < ends_s and order != OFF and (high or order == ON)
        if wanted != high:
            high = wanted
            write(high)
        if order == RENEW:
            ends_s = now_s + LEASE_S
        if order:
            daemon.send(order)


def guard_pin(daemon: socket.socket, chip: int, pin: int) -> None:
    lgpio = import_lgpio()
    try:
        handle = lgpio.gpiochip_open(chip)
        lgpio.gpio_claim_output(handle, pin, 0)
    except lgpio.error as error:
        raise pin_refused(pin, error) from None
    try:
        daemon.send(READY)
        run_orders(daemon, lambda high: lgpio.gpio_write(handle, pin, int(high)))
    finally:
        lgpio.gpio_write(handle, pin, 0)


def guard_finger(daemon: socket.socket, duty_file: str, up_us: int, down_us: int) -> None:
    """Guard a finger. The kernel keeps sending the last pulse width even if every process dies."""

    def move(down: bool) -> None:
        send_pulse(duty_file, down_us if down else up_us)

    def set_pulses(new_up_us: int, new_down_us: int) -> None:
        nonlocal up_us, down_us
        up_us, down_us = new_up_us, new_down_us

    try:
        daemon.send(READY)
        run_orders(daemon, move, set_pulses)
    finally:
        move(False)


def send_pulse(duty_file: str, pulse_us: int) -> None:
    with open(duty_file, "w") as duty:  # noqa: PTH123
        duty.write(str(pulse_us * 1000))


def main() -> None:
    # systemd signals every process of a service at once: SIGTERM to stop it, SIGABRT from its
    # watchdog, or whatever `systemctl kill` is given. The guard must outlive the daemon, so it
    # blocks every signal that it can.
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    with socket.socket(fileno=sys.stdin.fileno()) as daemon, suppress(ConnectionError):
        try:
            if sys.argv[1] == FINGER:
                guard_finger(daemon, sys.argv[2], *map(int, sys.argv[3:]))
            else:
                guard_pin(daemon, *map(int, sys.argv[1:]))
        except HardwareError as error:
            daemon.send(str(error).encode())


if __name__ == "__main__":
    main()
