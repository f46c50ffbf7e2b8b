"""Detecting which Raspberry Pi this is."""

import os
from dataclasses import dataclass
from pathlib import Path

_BCM2712 = 4  # This is the Pi 5's value in the processor field of a revision code.


def system_root() -> Path:
    """The folder that holds /sys, /dev and /proc. Tests point it at a copy of a Pi's."""
    return Path(os.environ.get("LAUNCHER_SYSTEM_ROOT") or "/")


@dataclass(frozen=True)
class Board:
    model: str
    revision: int

    @property
    def has_rp1(self) -> bool:
        """Whether the pins are on the Pi 5 family's RP1 chip, which pigpio cannot drive."""
        return self.revision >> 12 & 0xF == _BCM2712


def find_board(root: Path | None = None) -> Board | None:
    tree = (root or system_root()) / "sys/firmware/devicetree/base"
    try:
        model = (tree / "model").read_text(errors="replace").rstrip("\0\n")
        revision = int.from_bytes((tree / "system/linux,revision").read_bytes(), "big")
    except OSError:
        return None
    return Board(model, revision) if model.startswith("Raspberry Pi") else None
