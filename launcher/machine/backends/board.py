"""Detecting which Raspberry Pi this is, and whether its supply is too low."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from launcher.paths import system_path

_BCM2712 = 4  # This is the Pi 5's value in the processor field of a revision code.


@dataclass(frozen=True)
class Board:
    model: str
    revision: int

    @property
    def has_rp1(self) -> bool:
        """Whether the pins are on the Pi 5 family's RP1 chip, which pigpio cannot drive."""
        return self.revision >> 12 & 0xF == _BCM2712


def find_board(root: Path | None = None) -> Board | None:
    tree = (root or system_path("/")) / "sys/firmware/devicetree/base"
    try:
        model = (tree / "model").read_text(errors="replace").rstrip("\0\n")
        revision = int.from_bytes((tree / "system/linux,revision").read_bytes(), "big")
    except OSError:
        return None
    return Board(model, revision) if model.startswith("Raspberry Pi") else None


def has_under_voltage() -> bool | None:
    """Whether there was under-voltage in the driver's latest two seconds. None with no driver."""
    for monitor in system_path("/sys/class/hwmon").glob("hwmon*"):
        with suppress(OSError, ValueError):
            if (monitor / "name").read_text().strip() == "rpi_volt":
                return bool(int((monitor / "in0_lcrit_alarm").read_text()))
    return None
