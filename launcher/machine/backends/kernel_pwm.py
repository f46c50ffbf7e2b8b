"""Servo pulses from the kernel's PWM driver. They do not jitter, and they outlive this process."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from launcher.config.settings import Settings
from launcher.errors import HardwareError
from launcher.machine.backends.board import Board
from launcher.paths import system_path

PERIOD_NS = 20_000_000
UDEV_S = 2.0  # This is the longest wait for udev to make a new channel's files writable.
_OVERLAY_FUNCTIONS = {12: 4, 13: 4, 18: 2, 19: 2}
_CHANNELS = {12: 0, 13: 1, 18: 0, 19: 1}
_RP1_CHANNELS = {12: 0, 13: 1, 18: 2, 19: 3}
# The chip is found by its address, because chip numbers change between kernels, and because a Pi
# 5's fan has a PWM chip too.
_ADDRESS, _RP1_ADDRESS = "20c000.pwm", "98000.pwm"
_OR_WITHOUT = 'set turntable.pulses = "software" (coarse) or pins.servo = false'


@dataclass(frozen=True)
class PwmChannel:
    chip: Path
    number: int

    @property
    def folder(self) -> Path:
        return self.chip / f"pwm{self.number}"


def pwm_pins(settings: Settings) -> list[int]:
    """The pins that the lgpio backend drives with the kernel's PWM."""
    servo = settings.pins.servo if settings.turntable.pulses == "hardware" else None
    return [pin for pin in (settings.pins.finger if settings.has_finger else None, servo) if pin]


def overlay_line(*pins: int) -> str | None:
    """The line of config.txt that turns on PWM for those of `pins` that support it."""
    if not (usable := _CHANNELS.keys() & pins):
        return None
    first, *second = sorted(usable, key=_CHANNELS.__getitem__)
    uses = f"pin={first},func={_OVERLAY_FUNCTIONS[first]}"
    uses += "".join(f",pin2={pin},func2={_OVERLAY_FUNCTIONS[pin]}" for pin in second)
    return f"dtoverlay={'pwm-2chan' if second else 'pwm'},{uses}"


def find_channel(board: Board, pin: int, settings: Settings) -> PwmChannel:
    """Find a pin's PWM channel. An error's advice covers every PWM pin in use."""
    channels, address = (_RP1_CHANNELS, _RP1_ADDRESS) if board.has_rp1 else (_CHANNELS, _ADDRESS)
    is_finger = settings.has_finger and pin == settings.pins.finger
    part, otherwise = ("finger", "") if is_finger else ("servo", f", or {_OR_WITHOUT}")
    if pin not in channels:
        raise HardwareError(
            f"GPIO {pin} has no hardware PWM: move the {part} to 12, 13, 18 or 19{otherwise}"
        )
    for chip in system_path("/sys/class/pwm").glob("pwmchip*"):
        if (chip / "device").resolve().name.endswith(address):
            return PwmChannel(chip, channels[pin])
    line = overlay_line(*pwm_pins(settings))
    raise HardwareError(
        f"The {part}'s PWM overlay is not loaded: add {line} to "
        f"/boot/firmware/config.txt and reboot{otherwise}"
    )


def servo_channel(board: Board, settings: Settings) -> PwmChannel | None:
    if settings.pins.servo and settings.turntable.pulses == "hardware":
        return find_channel(board, settings.pins.servo, settings)
    return None


def lift_finger(board: Board, settings: Settings) -> PwmChannel:
    """Lift the finger. The pulses outlive this process, and hold it up."""
    channel = find_channel(board, settings.pins.finger, settings)
    KernelServo(channel).set_pulse(settings.finger.up_us)
    return channel


def end_pulses(channel: PwmChannel) -> None:
    """End any pulses that a killed process left running."""
    duty = channel.folder / "duty_cycle"
    with suppress(FileNotFoundError):
        if int(duty.read_text()):  # A new channel has no period, and refuses even a 0.
            duty.write_text("0")


class KernelServo:
    """A `ServoSignal` on a PWM channel. When idle it stays enabled, which holds the pin low."""

    def __init__(self, channel: PwmChannel) -> None:
        self._folder = channel.folder
        try:
            if not self._folder.exists():
                (channel.chip / "export").write_text(str(channel.number))
            self._wait_for_udev()
            end_pulses(channel)
            self._write("period", PERIOD_NS)
            self._write("enable", 1)
        except OSError as error:
            fix = (
                "run the installer for its udev rules, and join the group gpio"
                if isinstance(error, PermissionError)
                else "end whatever else uses PWM, such as analogue audio"
            )
            raise HardwareError(f"Cannot set up {self._folder} ({error.strerror}): {fix}") from None

    def set_pulse(self, pulse_us: float | None) -> None:
        self._write("duty_cycle", round((pulse_us or 0) * 1000))

    def close(self) -> None:
        with suppress(OSError):  # A channel that has disappeared sends no pulses.
            self.set_pulse(None)

    def _write(self, name: str, value: int) -> None:
        (self._folder / name).write_text(str(value))

    def _wait_for_udev(self) -> None:
        files = [self._folder / name for name in ("period", "duty_cycle", "enable")]
        deadline_s = time.monotonic() + UDEV_S
        while not all(os.access(file, os.W_OK) for file in files):
            if time.monotonic() > deadline_s:
                raise PermissionError(0, "it never became writable")
            time.sleep(0.01)
