"""Which Raspberry Pi this is."""

import os
from pathlib import Path
from typing import NamedTuple

_BCM2712 = 4  # in the processor field of a revision code


def system_root() -> Path:
    """Where /sys, /dev and /proc are. Tests point it at a folder shaped like a Pi."""
    return Path(os.environ.get("LAUNCHER_SYSTEM_ROOT") or "/")


class Board(NamedTuple):
    model: str
    revision: int

    @property
    def has_rp1(self) -> bool:
        """The Pi 5 family's pins are on a chip of their own, which pigpio cannot drive."""
        return self.revision >> 12 & 0xF == _BCM2712


def find_board(root: Path | None = None) -> Board | None:
    tree = (root or system_root()) / "sys/firmware/devicetree/base"
    try:
        model = (tree / "model").read_text(errors="replace").rstrip("\0\n")
        revision = int.from_bytes((tree / "system/linux,revision").read_bytes(), "big")
    except OSError:
        return None
    return Board(model, revision) if model.startswith("Raspberry Pi") else None
