"""A thousand throws over a line that drops, repeats and corrupts bytes, and whole frames too."""

from random import Random

from firmware.tests.edges import runs_ms
from launcher.machine.backends.serial_protocol import END
from tests.support.framing import spoil

THROWS = 1000
QUICK_TOY = """
machine.wiring = "mosfet"
motor.card_ms = 30
motor.pause_ms = 30
motor.duty_percent = 75
"""


class Noise:
    """About one frame in twelve is spoilt, and now and then a few old ones come again."""

    def __init__(self, seed):
        self._chance, self._past = Random(seed), b""
        self.spoilt = self.repeated = 0

    def __call__(self, data):
        self._past = (self._past + data)[-100:]
        heard = spoil(data, self._chance, 0.005)
        self.spoilt += heard != data
        if data.endswith(END) and self._chance.random() < 0.03:
            self.repeated += 1
            heard += self._past
        return heard


def test_no_throw_is_lost_or_doubled(make_bench):
    bench, chance = make_bench(QUICK_TOY, connect=False), Random(1)
    noises = bench.cable.to_board, bench.cable.to_host = Noise(2), Noise(3)
    bench.connect()
    bench.sim.set_tray(10_000)
    asked = 0
    for _ in range(THROWS):
        cards = chance.choice([1, 1, 1, 2])
        asked += cards
        assert bench.throw(cards) is None
        assert bench.counted == bench.sim.thrown == asked
    bench.wait(1)
    assert (len(runs_ms(bench.chip)), bench.sim.thrown) == (THROWS, asked)
    assert (bench.obstacles, bench.buttons) == ([], [])
    assert all(noise.spoilt > 150 and noise.repeated > 50 for noise in noises)
