"""Checks of the Pi and its software. None of them claims a pin."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress

from launcher.admin.doctor.exposure import check_pigpiod
from launcher.admin.doctor.finding import Finding, failure
from launcher.admin.doctor.supply import is_sagging
from launcher.config.settings import Settings
from launcher.errors import HardwareError
from launcher.install import analogue_audio, boot_config
from launcher.machine.backends.board import Board, find_board, system_root
from launcher.machine.backends.choose import choose_backend
from launcher.machine.backends.kernel_pwm import find_channel, overlay_line, pwm_pins
from launcher.machine.backends.lgpio_chip import find_chip, import_lgpio

SUPPLY_RECORD = "/run/launcher-supply"  # from launcher-supply.service
_LOW_NOW, _LOW_SINCE_BOOT = 1 << 0, 1 << 16
_BETTER_POWER = "use the official supply, and give the motor and the servo their own"


def check_computer(settings: Settings, *, has_daemon: bool) -> Iterator[Finding]:
    board = find_board()
    yield Finding("board", "ok", board.model) if board else Finding("board", "skip", "not a Pi")
    try:
        backend, why = choose_backend(settings)
        if backend == "lgpio":
            import_lgpio()
    except HardwareError as error:
        yield failure("pin library", error)
    else:
        yield Finding("pin library", "ok", f"{backend}, {why}")
        if backend == "lgpio" and board:
            yield _permissions(has_daemon)
            yield from _pwm(board, settings, has_daemon)
            if pwm_pins(settings):
                yield _analogue_audio(board)
        else:
            yield Finding("permissions", "skip", f"{backend} needs no access to the GPIO chip")
            yield Finding("PWM overlay", "skip", f"{backend} needs none")
    yield check_pigpiod(settings.machine.pigpio_port)
    yield _power() if board else Finding("power", "skip", "only a Pi reports under-voltage")


def _permissions(has_daemon: bool) -> Finding:
    if has_daemon:
        return Finding("permissions", "ok", "the daemon has the pins, and you may reach it")
    try:
        return Finding("permissions", "ok", f"you may open /dev/gpiochip{find_chip()}")
    except HardwareError as error:
        return failure("permissions", error)


def _pwm(board: Board, settings: Settings, has_daemon: bool) -> Iterator[Finding]:
    if not (settings.pins.servo or settings.has_finger):
        yield Finding("PWM overlay", "skip", "no servo is fitted")
    if settings.pins.servo and settings.turntable.pulses == "software":
        fix = 'set turntable.pulses = "hardware"'
        yield Finding(
            "PWM overlay", "warn", "software pulses are too coarse to find most seats", fix
        )
    for pin in pwm_pins(settings):
        yield _channel(board, settings, pin, has_daemon)


def _channel(board: Board, settings: Settings, pin: int, has_daemon: bool) -> Finding:
    check = "PWM overlay"
    try:
        channel = find_channel(board, pin, settings)
    except HardwareError as error:
        return failure(check, error)
    if not has_daemon and not os.access(channel.chip / "export", os.W_OK):
        fix = "run the installer for its udev rules, and `sudo adduser $USER gpio`"
        return Finding(check, "fail", f"you may not use {channel.chip}", fix)
    function = _output_of("pinctrl", "get", str(pin))
    if b"//" in function and b"PWM" not in function:
        fix = f"put {overlay_line(*pwm_pins(settings))} in /boot/firmware/config.txt, and reboot"
        return Finding(check, "fail", f"GPIO {pin} is not connected to the PWM driver", fix)
    return Finding(check, "ok", f"{channel.chip.name}, channel {channel.number}")


def _analogue_audio(board: Board) -> Finding:
    check, path = "analogue audio", boot_config.PATH
    if board.has_rp1:
        return Finding(check, "ok", "a Pi 5 has none to share the servo's PWM")
    try:
        text = (system_root() / path.lstrip("/")).read_text("latin-1")
    except OSError as error:
        return Finding(check, "skip", f"cannot read {path}: {error.strerror}")
    if lines := analogue_audio.lines_that_start_it(text):
        fix = f"run `sudo launcher install`, or take audio out of {path}; then reboot"
        return Finding(check, "warn", f"{lines[0]} shares the servo's PWM, and can stop it", fix)
    with suppress(OSError):
        if b"bcm2835 Headphones" in (system_root() / "proc/asound/cards").read_bytes():
            fix = f"reboot; if it stays, look in the files that {path} includes"
            return Finding(check, "warn", "it is running, and shares the servo's PWM", fix)
    return Finding(check, "ok", "off, so the servo has the PWM to itself")


def _power() -> Finding:
    flags = _flags_in(_output_of("vcgencmd", "get_throttled"))
    if flags is None:
        flags = _flags_without_the_firmware()
    if flags is None:
        return Finding("power", "skip", "neither vcgencmd nor the rpi_volt driver answers")
    if flags & _LOW_NOW:
        return Finding("power", "fail", "under-voltage now", _BETTER_POWER)
    if flags & _LOW_SINCE_BOOT:
        return Finding("power", "warn", "there has been under-voltage since boot", _BETTER_POWER)
    return Finding("power", "ok", "no under-voltage")


def _output_of(*command: str) -> bytes:
    """Nothing, if the program is missing or does not answer."""
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.run(command, capture_output=True, timeout=5).stdout
    return b""


def _flags_in(answer: bytes) -> int | None:
    found = re.search(rb"throttled=(0x[0-9a-f]+)", answer)
    return int(found[1], 16) if found else None


def _flags_without_the_firmware() -> int | None:
    """As in the service's sandbox: the kernel's alarm, and what the firmware said at its start."""
    sagging, earlier = is_sagging(), 0
    with suppress(OSError):
        earlier = _flags_in((system_root() / SUPPLY_RECORD.lstrip("/")).read_bytes()) or 0
    if sagging:
        return _LOW_NOW
    if earlier & (_LOW_NOW | _LOW_SINCE_BOOT):
        return _LOW_SINCE_BOOT
    return None if sagging is None else 0
