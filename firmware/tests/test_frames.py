"""The firmware's frame.c, compiled for this computer, has the host's parser's properties."""

import ctypes
from random import Random

import pytest

from firmware.sim.chip import BUILD
from launcher.machine.backends.serial_protocol import FrameParser, frame
from tests.support.framing import PROPERTIES, some_message, spoil

GUARD = b"\x55" * 16


class FirmwareParser:
    STATE_BYTES = 37

    def __init__(self):
        self._parse = ctypes.CDLL(str(BUILD / "frame.so")).frame_parse
        self._parse.restype = ctypes.c_uint8
        self._state = ctypes.create_string_buffer(bytes(self.STATE_BYTES) + GUARD)

    def feed(self, data):
        found = [self._state.raw[:n] for byte in data if (n := self._parse(self._state, byte))]
        assert self._state.raw[self.STATE_BYTES : -1] == GUARD
        return found


@pytest.mark.parametrize("holds", PROPERTIES)
def test_the_firmwares_parser(holds):
    holds(FirmwareParser, Random(1))


def test_both_ends_write_the_same_frames():
    chance, written = Random(2), bytearray()
    write = ctypes.CDLL(str(BUILD / "frame.so")).frame_write
    put = ctypes.CFUNCTYPE(None, ctypes.c_uint8)(written.append)
    for _ in range(500):
        message = some_message(chance)
        written.clear()
        write(message, len(message), put)
        assert written == frame(message)


def test_both_ends_read_a_spoilt_stream_alike():
    chance = Random(3)
    stream = spoil(b"".join(frame(some_message(chance)) for _ in range(3000)), chance, 0.03)
    found = FrameParser().feed(stream)
    assert 500 < len(found) < 2500
    assert FirmwareParser().feed(stream) == found
