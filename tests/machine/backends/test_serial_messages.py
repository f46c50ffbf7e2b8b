import re
from dataclasses import fields, replace
from pathlib import Path
from random import Random

import pytest

from launcher.config.settings import LONGEST_RUN_MS, InputsSettings, MotorSettings, Settings
from launcher.machine.backends import serial_protocol
from launcher.machine.backends.serial_protocol import (
    BoardStatus,
    Hello,
    Orders,
    ThrowOutcome,
    frame,
)

ROOT = Path(__file__).parents[3]
STATUS = bytes.fromhex("04 78563412 0900 01 05 0200 0100 00 01")


def test_a_status_is_read():
    assert serial_protocol.unpack(STATUS) == BoardStatus(
        0x12345678, 9, 1, ThrowOutcome.NO_CARDS, 2, 1, False, True
    )


def test_a_hello_of_any_version_is_read():
    assert serial_protocol.unpack(b"\x01Launcher\x63") == Hello(99)


@pytest.mark.parametrize(
    "message",
    [b"", STATUS[:-1], STATUS + b"\0", STATUS.replace(b"\x05", b"\x07"), b"\x01Printer!\x01"],
)
def test_anything_else_is_ignored(message):
    assert serial_protocol.unpack(message) is None


def test_no_status_makes_it_raise():
    chance = Random(1)
    found = {type(serial_protocol.unpack(b"\x04" + chance.randbytes(14))) for _ in range(2000)}
    assert found == {BoardStatus, type(None)}


@pytest.mark.parametrize(
    ("sequence", "than", "newer"),
    [(2, 1, True), (1, 1, False), (1, 2, False), (0, 65535, True), (65535, 0, False)],
)
def test_sequence_numbers_wrap(sequence, than, newer):
    assert serial_protocol.is_newer(sequence, than) is newer


def test_the_example_in_the_docs_is_a_real_frame():
    orders = Orders(0x12345678, sequence=7, throw_number=1, cards=3, servo_us=1472)
    assert (
        frame(serial_protocol.pack_orders(orders)).hex(" ")
        in (ROOT / "docs/firmware.md").read_text()
    )


def test_the_firmware_has_the_same_longest_run():
    bounds = (ROOT / "firmware/src/bounds.h").read_text()
    assert f"#define LONGEST_RUN_MS {LONGEST_RUN_MS}\n" in bounds


@pytest.mark.parametrize(
    ("section", "kind"), [("motor", MotorSettings), ("inputs", InputsSettings)]
)
def test_the_board_is_sent_every_setting_that_it_needs(section, kind):
    default = serial_protocol.pack_setup(1, Settings())
    unsent = set()
    for field in fields(kind):
        allowed = field.metadata["kind"].allowed
        highest = "high" if field.type is str else int(re.findall(r"\d+", allowed)[-1])
        settings = replace(Settings(), **{section: kind(**{field.name: highest})})
        if serial_protocol.pack_setup(1, settings) == default:
            unsent.add(field.name)
    assert unsent <= {"rearm_ms"}  # The daemon applies this one itself.
