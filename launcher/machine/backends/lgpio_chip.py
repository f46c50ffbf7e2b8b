"""Importing lgpio without leaving files behind, and finding and claiming the header's GPIO pins."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from launcher.errors import HardwareError
from launcher.machine.backends.board import system_root

HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
_GET_LGPIO = (
    "run `sudo apt-get install python3-lgpio`, and use an environment made with "
    "--system-site-packages, as the installer's is"
)


def import_lgpio() -> Any:
    lgpio = sys.modules.get("lgpio") or _import_in_temporary_folder()
    if not hasattr(lgpio, "gpiochip_open"):
        raise HardwareError(
            f"This lgpio is pip's empty placeholder: run `pip uninstall lgpio`, {_GET_LGPIO}"
        )
    return lgpio


def _import_in_temporary_folder() -> Any:
    # On import, lgpio makes a pipe called .lgd-nfy0 in LG_WD or else in the working folder, and
    # then always opens it in the working folder.
    os.environ.pop("LG_WD", None)
    with tempfile.TemporaryDirectory(prefix="launcher-lgpio-") as folder, chdir(folder):
        try:
            return import_module("lgpio")
        except ImportError as error:
            raise HardwareError(f"lgpio cannot be imported ({error}): {_GET_LGPIO}") from None


@dataclass(frozen=True)
class HeaderChip:
    """The number of the pin header's GPIO chip, and an open handle to it."""

    chip: int
    handle: int


@contextmanager
def open_header() -> Iterator[HeaderChip]:
    """Open the header's chip. It is found by its label, as its number changes between kernels.

    lgpio sleeps when it closes a chip, so the other chips are closed only after the caller's work.
    """
    lgpio, refused = import_lgpio(), None
    with ExitStack() as opened:
        for device in sorted((system_root() / "dev").glob("gpiochip[0-9]*")):
            chip = int(device.name.removeprefix("gpiochip"))
            try:
                handle = lgpio.gpiochip_open(chip)
            except lgpio.error:
                refused = refused or device.name
                continue
            opened.callback(lgpio.gpiochip_close, handle)
            if lgpio.gpio_get_chip_info(handle)[3] in HEADER_LABELS:
                yield HeaderChip(chip, handle)
                return
    if refused:
        raise HardwareError(
            f"You may not open /dev/{refused}: run `sudo adduser $USER gpio`, then log in again"
        )
    raise HardwareError(
        "No GPIO pins were found, as no /dev/gpiochip is the header's: "
        "to use simulated ones, add --mock"
    )


def find_chip() -> int:
    with open_header() as header:
        return header.chip


def claim_low(handle: int, pins: Iterable[int]) -> None:
    """Claim the pins and drive them low. A pin keeps its level after its owner has died."""
    lgpio, errors = import_lgpio(), []
    for pin in pins:
        try:
            lgpio.gpio_claim_output(handle, pin, 0)
        except lgpio.error as error:  # Go on, as any other pin may still stop the motor.
            errors.append(pin_refused(pin, error))
    if errors:
        raise errors[0]


def pull_low(pin: int) -> None:
    with open_header() as header:
        claim_low(header.handle, [pin])


def pin_refused(pin: object, error: Any) -> HardwareError:
    return HardwareError(
        f"Cannot have GPIO {pin} ({error.value}): end the program or turn off the "
        "overlay (SPI, I2C, 1-Wire) that uses it, or choose another in [pins]"
    )
