"""Importing lgpio without littering, and finding the header's GPIO chip by its label."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from importlib import import_module
from typing import Any, NamedTuple

from launcher.errors import HardwareError
from launcher.machine.backends.board import system_root

HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
_GET_LGPIO = (
    "run `sudo apt-get install python3-lgpio`, and use an environment made with "
    "--system-site-packages, as the installer's is"
)


def import_lgpio() -> Any:
    lgpio = sys.modules.get("lgpio") or _import_elsewhere()
    if not hasattr(lgpio, "gpiochip_open"):
        raise HardwareError(
            f"This lgpio is pip's empty placeholder: run `pip uninstall lgpio`, {_GET_LGPIO}"
        )
    return lgpio


def _import_elsewhere() -> Any:
    # It makes a pipe, .lgd-nfy0, in LG_WD or else the working folder, and opens it in the latter.
    os.environ.pop("LG_WD", None)
    with tempfile.TemporaryDirectory(prefix="launcher-lgpio-") as folder, chdir(folder):
        try:
            return import_module("lgpio")
        except ImportError as error:
            raise HardwareError(f"lgpio cannot be imported ({error}): {_GET_LGPIO}") from None


class HeaderChip(NamedTuple):
    """The header's GPIO chip, open."""

    chip: int
    handle: int


@contextmanager
def open_header() -> Iterator[HeaderChip]:
    """The chip's number changes between kernels. lgpio sleeps as it closes one, so that is last."""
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
    """A line keeps its level when its owner dies, until somebody else claims it."""
    lgpio, errors = import_lgpio(), []
    for pin in pins:
        try:
            lgpio.gpio_claim_output(handle, pin, 0)
        except lgpio.error as error:  # any one of the others may still stop the motor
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
