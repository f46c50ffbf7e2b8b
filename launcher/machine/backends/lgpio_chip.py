"""Finding the GPIO chip of the Pi's pin header, and driving its pins low."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from launcher.errors import HardwareError
from launcher.machine.backends.lgpio_library import import_lgpio, pin_refused
from launcher.paths import system_path

HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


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
        for device in sorted(system_path("/dev").glob("gpiochip[0-9]*")):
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
