"""The files that the checks compare with."""

import re
from pathlib import Path

from launcher.config.reader import parse_settings

HARDWARE = Path(__file__).parent.parent
FIRMWARE = HARDWARE.parent / "firmware" / "src"
STALE = "is out of date: run make -C hardware"
RECOMMENDED = parse_settings('machine.wiring = "finger"\npins.servo = 18', "the recommended build")


def committed(name: str) -> str:
    return (HARDWARE / name).read_text(encoding="utf-8")


def firmware_numbers(header: str, name: str) -> list[int]:
    """The number, or the list of numbers, in a #define."""
    text = (FIRMWARE / header).read_text(encoding="utf-8")
    define = re.search(rf"^#define {name}\s+(\d+|\{{.*?\}})", text, re.MULTILINE)
    assert define, f"{header} does not define {name}"
    return [int(number) for number in re.findall(r"\d+", define[1])]
