import tracemalloc
from random import Random

import pytest

from launcher.machine.backends.serial_protocol import FrameParser, frame
from tests.support.framing import PROPERTIES


@pytest.mark.parametrize("holds", PROPERTIES)
def test_the_hosts_parser(holds):
    holds(FrameParser, Random(1))


def test_the_crc_has_its_published_check_value():
    assert frame(b"123456789") == b"\xc0123456789\x29\xb1\xc0"


def test_a_frame_that_never_ends_takes_no_memory():
    parser = FrameParser()
    tracemalloc.start()
    try:
        for _ in range(1000):
            parser.feed(bytes(4096))
        assert tracemalloc.get_traced_memory()[0] < 500_000
    finally:
        tracemalloc.stop()
