"""The chip, running the same hex file that is flashed. Its only clock is its count of cycles."""

import ctypes
import re
from ctypes import POINTER, c_bool, c_char_p, c_double, c_uint8, c_uint32, c_uint64
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

FIRMWARE = Path(__file__).resolve().parent.parent
BUILD = FIRMWARE / "build"
CYCLES_PER_MS = 16_000

_PINS_H = (FIRMWARE / "src/pins.h").read_text()
PINS = {name.lower(): int(pin) for name, pin in re.findall(r"#define PIN_(\w+) (\d+)", _PINS_H)}
SEAT_PINS = [int(pin) for pin in re.findall(r"PIN_SEATS \{(.*)\}", _PINS_H)[0].split(",")]
OUTPUTS = ("forward", "reverse", "enable", "buzzer")


@dataclass(frozen=True)
class Change:
    """A change of an output's level."""

    cycle: int
    name: str
    high: bool


class _State(ctypes.Structure):
    _fields_ = (
        ("cycle", c_uint64),
        ("outputs", c_uint32),
        ("grounded", c_uint32),
        ("sent_bytes", c_uint32),
        ("sent", c_uint8 * 1024),
    )


@cache
def _library() -> ctypes.CDLL:
    library, chip = ctypes.CDLL(str(BUILD / "chip.so")), POINTER(_State)
    signatures: tuple[tuple[Any, Any, list[Any]], ...] = (
        (library.chip_make, chip, [c_char_p]),
        (library.chip_free, None, [chip]),
        (library.chip_run, c_bool, [chip, c_uint64]),
        (library.chip_receive, None, [chip, c_char_p, c_uint32]),
        (library.chip_reset, None, [chip, c_uint64]),
        (library.chip_hang, None, [chip, c_bool]),
        (library.chip_servo_us, c_double, [chip]),
        (library.chip_untouched_ram_bytes, c_uint32, [chip]),
    )
    for function, result, arguments in signatures:
        function.restype, function.argtypes = result, arguments
    return library


class Chip:
    """The simulated ATmega328P. `changes` holds every edge of every output except the servo's."""

    def __init__(self) -> None:
        self._library = _library()
        self._chip = self._library.chip_make(bytes(BUILD / "launcher.hex"))
        self._state = self._chip.contents
        self._outputs = 0
        self.cycle = 0
        self.changes: list[Change] = []

    @property
    def servo_us(self) -> float:
        return float(self._library.chip_servo_us(self._chip))

    @property
    def untouched_ram_bytes(self) -> int:
        return int(self._library.chip_untouched_ram_bytes(self._chip))

    def is_high(self, name: str) -> bool:
        return bool(self._outputs >> PINS[name] & 1)

    def ground(self, pin: int, grounded: bool) -> None:
        self._state.grounded = self._state.grounded & ~(1 << pin) | grounded << pin

    def run(self, cycles: int) -> None:
        self.cycle += cycles
        while self._state.cycle < self.cycle:
            if not self._library.chip_run(self._chip, self.cycle):
                raise RuntimeError(f"The firmware crashed at cycle {self._state.cycle}")
            self._note_changes(self._state.cycle)

    def receive(self, data: bytes) -> None:
        """Give bytes to the UART, which takes them at its own pace and can buffer 63."""
        self._library.chip_receive(self._chip, data, len(data))

    def take_sent(self) -> bytes:
        sent = bytes(self._state.sent[: self._state.sent_bytes])
        self._state.sent_bytes = 0
        return sent

    def reset(self, bootloader_ms: int = 0) -> None:
        self._library.chip_reset(self._chip, self.cycle + bootloader_ms * CYCLES_PER_MS)
        self._note_changes(self.cycle)

    def hang(self, *, interrupts: bool) -> None:
        self._library.chip_hang(self._chip, interrupts)

    def close(self) -> None:
        self._library.chip_free(self._chip)

    def _note_changes(self, cycle: int) -> None:
        changed, self._outputs = self._outputs ^ self._state.outputs, self._state.outputs
        if changed:
            names = [name for name in OUTPUTS if changed >> PINS[name] & 1]
            self.changes += [Change(cycle, name, self.is_high(name)) for name in names]
